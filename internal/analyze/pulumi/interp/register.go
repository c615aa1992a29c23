package interp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
)

// registrationCost is in steps, and bounds how many resources a run can hand to the rules.
const registrationCost = 200

// declaration is the arguments of a resource's constructor, whatever the language.
type declaration struct {
	name          entry
	args, options value
}

func (in *interpreter) callProvider(f *foreign, c *call) value {
	name := f.last()
	isLookup := strings.HasPrefix(strings.ToLower(name), "get") || strings.HasPrefix(name, "Lookup")
	switch language := in.language(); {
	case name == "isInstance":
		return answer(in.isInstance(c.get(0), of(f.holder())))
	case name == "apply":
		return in.delayed(c.at, true, func() value { return in.apply(c.get(0), unknown) }).asOutput()
	case language == ir.Go && strings.HasPrefix(name, "New") && len(c.positional) >= 3:
		made := &foreign{origin: provider, pkg: f.pkg, path: strings.TrimSuffix(f.path, name) + strings.TrimPrefix(name, "New")}
		return in.list(plain(in.register(made, c.shifted())), null)
	case language == ir.Go && !isLookup && len(c.positional) == 1:
		return c.get(0)
	case c.isNew:
		return in.tracer.derivedShallow(plain(in.register(f, c)), f.name(), c.get(0))
	case language == ir.Python && isCapitalized(name):
		if _, named := c.find(0, "resource_name"); named == model.Yes && !strings.HasSuffix(name, "Args") {
			return in.tracer.derivedShallow(plain(in.register(f, c)), f.name(), c.get(0))
		}
		if strings.HasSuffix(name, "Dict") {
			return in.dict(c)
		}
		return in.propertyObject(f, c)
	case name == "get":
		// An existing resource, which the program does not manage.
		in.tracer.noteUnreadCall(c)
		return notNull
	case isLookup || language == ir.YAML:
		return in.invoke(f, c)
	}
	return in.pureResult(c)
}

func (in *interpreter) propertyObject(f *foreign, c *call) value {
	made := in.newCollection(recordKind)
	if made.typeName, made.state = f.name(), c.keywords(); len(c.positional) > 0 {
		made.open, made.layers = model.AnyKey, layered(made.layers, in.tracer.lost(c.values(0)...))
	}
	return of(made)
}

func (in *interpreter) invoke(f *foreign, c *call) value {
	function := f.typeOf()
	function.Name = program.CamelCase(function.Name)
	if rest, ok := strings.CutPrefix(function.Name, "lookup"); ok {
		function.Name = "get" + rest
	}
	name, isOutput := strings.CutSuffix(function.Name, "Output")
	function.Name = name
	args, options := c.get(0), c.get(1)
	switch in.language() {
	case ir.Python:
		args, options = in.collect(recordKind, c.keywords("opts")), c.get(-1, "opts")
	case ir.Go:
		args, options = c.get(1), in.mergeOptions(c.from(2))
	default:
	}
	if in.language() == ir.Python && !isOutput {
		// The SDK runs its event loop until the answer comes.
		in.yield()
	}
	result := notNull
	if converted := in.toModel(args, propertyKeys, 0); !in.dryRun && !in.unreachable {
		result = asNotNull(in.fromModelAs(in.host.Invoke(function, converted, in.options(options)), in.spelling(), propertyKeys, 0))
		if object, ok := result.collection(); ok && in.language() == ir.Python {
			object.kind = recordKind
		}
	}
	in.tracer.noteUnreadCall(c)
	result = in.tracer.returned(result, c, nil)
	result.isPromise = !isOutput && in.language() == ir.JavaScript
	if result.wrapped = isOutput && in.language() != ir.YAML; in.language() == ir.Go && !isOutput {
		return in.list(result, null)
	}
	return result
}

// spelling is how the language writes a property's name.
func (in *interpreter) spelling() func(string) string {
	switch in.language() {
	case ir.Python:
		return program.SnakeCase
	case ir.Go:
		return program.PascalCase
	default:
		return nil
	}
}

func (in *interpreter) declarationOf(c *call) declaration {
	d := declaration{args: c.get(1), options: c.get(2)}
	d.name, _ = c.find(0, "resource_name")
	switch in.language() {
	case ir.Go:
		d.options = in.mergeOptions(c.from(2))
	case ir.Python:
		// The second argument is either the options, or all the properties in one object.
		whole := c.get(1, "args")
		if object, ok := whole.collection(); ok && strings.HasSuffix(object.typeName, "Args") {
			d.args, d.options = whole, c.get(2, "opts")
		} else {
			rest := c.keywords("resource_name", "opts")
			if len(c.positional) > 1 && whole.isUnknown() || c.morePositional {
				rest.open, rest.layers = model.AnyKey, layered(c.layers, in.tracer.termOf(whole))
			}
			d.args, d.options = in.collect(recordKind, rest), c.get(1, "opts")
		}
	default:
	}
	return d
}

func (in *interpreter) register(f *foreign, c *call) model.Value {
	d := in.declarationOf(c)
	if id, has := in.lookup(d.options, "id"); has == model.Yes && nullity(id) == model.No {
		// As with get, the resource exists and the program does not manage it.
		in.tracer.noteUnreadCall(c)
		return notNull.Value
	}
	resource := in.describe(in.frame, c, d)
	if resource.Type = f.typeOf(); resource.Type == (program.Type{Package: "aws", Module: "lambda", Name: "CallbackFunction"}) {
		// Node's SDK derives this class from Function, and passes its arguments on.
		resource.Type.Name = "Function"
	}
	resource.Block = in.frame.block(strings.Join(append(strings.Fields(resource.Type.Module), f.last(), resource.Block), "."))
	return in.submit(resource, d.args, func(string) {})
}

// describe gives all of a registration that does not depend on its type. From is the frame that makes the call.
func (in *interpreter) describe(from *frame, c *call, d declaration) *program.Registration {
	resource := &program.Registration{
		Name: in.toModel(d.name.value, dataKeys, 0), Options: in.options(d.options),
		Block: from.sourceOf(d.name), Header: c.at, At: c.at, MayNotExist: in.undecided > 0,
	}
	if resource.Header.EndLine = c.at.Line; c.at.File == from.file.Path {
		if end := strings.IndexAny(from.file.Text[c.at.Start:c.at.End], "\r\n"); end >= 0 {
			resource.Header.End = c.at.Start + end
		}
	}
	for f := from; f != nil; f = f.caller {
		if f.call != nil && f.call.at.File != "" {
			resource.Callers = append(resource.Callers, f.call.at)
		}
		if f.self != nil && f.self.resource.Ref != nil && resource.Within == "" {
			resource.Within = f.self.resource.Ref.Resource
		}
	}
	return resource
}

func (in *interpreter) submit(resource *program.Registration, args value, addressed func(address string)) model.Value {
	if in.dryRun || !in.spend(registrationCost) {
		return notNull.Value
	}
	sending := in.newSending(resource, args)
	converted := in.readFor(sending, sending.properties)
	if in.unreachable {
		return notNull.Value
	}
	address := in.host.Address(resource)
	addressed(address)
	written := map[string]*model.Range{}
	for _, e := range in.entriesOf(pointee(args).unwrapped().awaited()).entries {
		written[program.CamelCase(e.key)] = e.at
	}
	entries := converted.Entries()
	for i, e := range entries {
		at := *cmp.Or(written[e.Key], &resource.Header)
		entries[i].Origin = e.Origin.Then(model.NewTrail(model.Step{Kind: model.Setting, Name: e.Key, Block: resource.Block, Owner: address, At: at}))
	}
	open := slices.Clone(converted.Openness())
	if in.tracer != nil && converted.Kind == model.Unknown {
		open = in.tracer.record.Openness(open, in.tracer.termsOf(args))
	}
	resource.Args = model.MapValue(entries, open)
	in.registered++
	return in.send(sending)
}

// registerComponent is the call that makes an object a component: that of super, or Go's RegisterComponentResource.
func (in *interpreter) registerComponent(object *collection, c *call) {
	d := declaration{args: c.get(2, "props"), options: c.get(3, "opts")}
	d.name, _ = c.find(1, "name")
	constructor := in.frame
	if in.language() == ir.Go {
		d.args, d.options, constructor.self = null, in.mergeOptions(c.from(3)), object
	}
	for constructor.self == object && constructor.caller.self == object {
		constructor = constructor.caller
	}
	from, made := constructor.caller, constructor.call
	// A function that is handed to Pulumi has no caller in the program.
	hasConstructor := constructor.self == object && made != nil
	isDirect := !hasConstructor || in.language() == ir.Go && len(made.positional) < 2
	if isDirect {
		from, made, constructor.self = in.frame, c, nil
	}
	resource := in.describe(from, made, d)
	token := c.get(0, "t")
	if resource.Token = token.Text; token.Kind != model.String || token.Text == "" {
		resource.Token = "unknown:index:Component"
	}
	in.components[resource.Token] = true
	name := resource.Token
	if object.class != nil {
		name = object.class.name
	}
	resource.Block = from.block(name + "." + from.label(made))
	if !isDirect {
		resource.Unused = in.unusedInputs(constructor, c.at, resource.Block)
	}
	object.resource = in.submit(resource, d.args, func(address string) {
		if !isDirect {
			in.markArguments(constructor, model.Step{Kind: model.Argument, Block: resource.Block, Owner: address, At: resource.Header})
		}
	})
}

// markArguments puts Argument steps on what a component's constructor was given.
func (in *interpreter) markArguments(constructor *frame, step model.Step) {
	mark := func(name string, at *model.Range) *model.Trail {
		marked := step
		if marked.Name = name; at != nil && at.File != "" {
			marked.At = *at
		} else {
			marked.Kind = model.Omitted
		}
		return model.NewTrail(marked)
	}
	for position, parameter := range constructor.function.passedParameters() {
		variable := constructor.scope.variables[parameter.Name]
		v := variable.entries[0].value
		if bundle, ok := v.collection(); ok && !bundle.isList && !program.IsDataMap(parameter.Name) {
			in.save(&bundle.store)
			for i, e := range bundle.entries {
				bundle.entries[i].origin = e.origin.Then(mark(e.key, e.at))
			}
		} else if parameter.Spread == ir.Single {
			given, _ := constructor.call.find(position, parameter.Name)
			in.overwrite(variable, v.via(mark(parameter.Name, given.at)))
		}
	}
}
