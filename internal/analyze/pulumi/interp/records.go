package interp

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// fieldSpec is the type name of what dataclasses.field and pydantic.Field return.
const fieldSpec = "<field>"

// allFields lists the declared fields, ancestors' first.
func (c *class) allFields() []string {
	var names []string
	for _, ancestor := range slices.Backward(c.order) {
		for _, declared := range ancestor.fields {
			if !slices.Contains(names, declared.Name) {
				names = append(names, declared.Name)
			}
		}
	}
	return names
}

// declaredDefault gives a field's specification if it has one, or else its plain default.
func (in *interpreter) declaredDefault(c *class, name string) (spec value, fallback func() value) {
	declared, has := in.classMember(c.order, of(c), name)
	if record, ok := declared.collection(); !has || !ok || record.typeName != fieldSpec {
		return in.record(), func() value { return declared }
	}
	return declared, func() value {
		if factory, has := in.lookup(declared, "default_factory"); has == model.Yes {
			return in.apply(factory)
		}
		return in.lookupOr(declared, text("default"), unknown)
	}
}

func (in *interpreter) fillField(object *collection, name string, given entry, has model.Answer, fallback func() value) {
	switch has {
	case model.No:
		given = entry{value: fallback()}
	case model.Maybe:
		given.value = either(given.value, fallback())
	default:
	}
	given.key, given.maybe = name, false
	in.put(object, given)
}

func (in *interpreter) fillDataclass(object *collection, arguments *call) {
	position := 0
	for _, name := range object.class.allFields() {
		spec, fallback := in.declaredDefault(object.class, name)
		given, has := entry{}, model.No
		if in.truth(in.lookupOr(spec, text("init"), boolean(true))) != model.No {
			if in.truth(in.lookupOr(spec, text("kw_only"), null)) == model.Yes {
				given, has = arguments.find(-1, name)
			} else {
				given, has = arguments.find(position, name)
				position++
			}
		}
		in.fillField(object, name, given, has, fallback)
	}
	in.callIfDefined(object, "__post_init__")
}

func (in *interpreter) callIfDefined(object *collection, method string) {
	if defined, ok := in.classMember(object.class.order, of(object), method); ok {
		in.callValue(defined, &call{at: in.frame.latest, morePositional: true})
	}
}

// validators lists a model's methods in a role, bound for calling.
func (in *interpreter) validators(object *collection, wanted role, field string) []value {
	var names []string
	for _, c := range slices.Backward(object.class.order) {
		for _, e := range c.members.entries {
			f, ok := e.value.thing.(*closure)
			if ok && f.role == wanted && (field == "" || slices.Contains(f.validates, field) || slices.Contains(f.validates, "*")) {
				names = union(names, []string{e.key})
			}
		}
	}
	bound := make([]value, len(names))
	for i, name := range names {
		bound[i], _ = in.classMember(object.class.order, of(object), name)
	}
	return bound
}

func (in *interpreter) fillModel(object *collection, arguments *call) {
	input := in.collect(mapKind, arguments.keywords())
	for _, validator := range in.validators(object, validatorBefore, "") {
		input = in.apply(validator, input, unknown)
	}
	content := in.entriesOf(input)
	// Settings may also come from the environment.
	given := &call{named: content.entries, moreNamed: len(content.open) > 0 || object.class.base(libraryClass("BaseSettings")) != nil}
	fields := object.class.allFields()
	object.entries = slices.Grow(slices.Clip(object.entries), len(fields))
	for _, name := range fields {
		spec, fallback := in.declaredDefault(object.class, name)
		e, has := given.find(-1, name, in.lookupOr(spec, text("alias"), text(name)).Text)
		if has != model.No {
			for _, validator := range in.validators(object, fieldValidator, name) {
				in.when(has, func() { e.value = in.apply(validator, e.value, unknown) })
			}
			e.value = in.copyData(e.value, 1)
		}
		in.fillField(object, name, e, has, func() value { return in.copyData(fallback(), maxValueDepth) })
	}
	in.callIfDefined(object, "model_post_init")
	for _, validator := range in.validators(object, validatorAfter, "") {
		in.apply(validator, unknown)
	}
}

// copyData copies maps and lists to some depth. Objects keep their identity.
func (in *interpreter) copyData(v value, depth int) value {
	return in.copyWith(v, depth, func(c *collection) (kind, bool) { return c.kind, c.kind != recordKind })
}

// deepCopy copies objects too, except for components.
func (in *interpreter) deepCopy(v value, depth int) value {
	return in.copyWith(v, depth, func(c *collection) (kind, bool) { return c.kind, c.resource.Kind != model.Object })
}

// dump turns objects into maps.
func (in *interpreter) dump(v value) value {
	return in.copyWith(v, maxValueDepth, func(c *collection) (kind, bool) {
		if c.kind == recordKind {
			return mapKind, c.class != nil && c.resource.Kind != model.Object
		}
		return c.kind, true
	})
}

func (in *interpreter) copyWith(v value, depth int, as func(*collection) (kind, bool)) value {
	if is[*choice](v) {
		options := v.options()
		for i, option := range options {
			options[i] = in.copyWith(option, depth, as)
		}
		return eitherOf(options)
	}
	original, ok := v.collection()
	if !ok || depth == 0 || !in.spend(1+len(original.entries)) {
		return v
	}
	k, copies := as(original)
	if !copies {
		return v
	}
	copied := in.newCollection(k)
	if copied.state = original.clone(); k == original.kind {
		copied.class, copied.typeName = original.class, original.typeName
	}
	for i, e := range copied.entries {
		copied.entries[i].value = in.copyWith(e.value, depth-1, as)
	}
	v.thing = copied
	return v
}

func (in *interpreter) modelMethod(self value, name string, c *call) (value, bool) {
	switch name {
	case "model_dump", "dict":
		return in.dumpModel(self, c), true
	case "model_copy", "copy":
		depth := 1
		if in.truth(c.get(-1, "deep")) == model.Yes {
			depth = maxValueDepth
		}
		return in.replaced(self, depth, in.entriesOf(c.get(-1, "update"))), true
	case "model_dump_json", "json":
		return something.from(self), true
	}
	return unknown, false
}

func (in *interpreter) replaced(original value, depth int, changes state) value {
	copied := in.deepCopy(original, depth)
	in.change(copied, func(c *collection) { in.update(c, changes) })
	return copied
}

func (in *interpreter) dumpModel(self value, c *call) value {
	dumped := in.dump(self)
	fields, ok := dumped.collection()
	options := c.keywords("exclude_none", "exclude", "include", "mode")
	if !ok || fields.kind != mapKind || len(options.entries)+len(options.open) > 0 || !c.get(-1, "include").isNull() {
		return something
	}
	for _, e := range slices.Clone(fields.entries) {
		drop := func() { in.remove(fields, text(e.key)) }
		in.when(in.contains(c.get(-1, "exclude"), text(e.key)), drop)
		in.when(in.truth(c.get(-1, "exclude_none")), func() { in.when(nullity(e.value), drop) })
	}
	return dumped
}

// decorate gives a method a role.
func decorate(method value, r role, fields []string) value {
	f, ok := method.thing.(*closure)
	if !ok {
		return method
	}
	decorated := *f
	if decorated.role < fieldValidator {
		decorated.role, decorated.validates = r, fields
	}
	return of(&decorated)
}

// decorator serves one that may be used bare or with options.
func decorator(c *call, act func(value) value) value {
	if target := c.get(0); is[*closure](target) || is[*class](target) {
		return act(target)
	}
	return function(func(c *call) value { return act(c.get(0)) })
}

// recordLibrary is dataclasses, attrs and pydantic.
func (in *interpreter) recordLibrary(name string, c *call) (value, bool) {
	switch name {
	case "dataclass", "define", "frozen":
		return decorator(c, func(target value) value {
			if decorated, ok := target.thing.(*class); ok {
				decorated.isDataclass = true
			}
			return target
		}), true
	case "field", "Field", "PrivateAttr":
		spec := in.newCollection(recordKind)
		spec.typeName, spec.state = fieldSpec, c.keywords()
		if len(c.positional) > 0 {
			in.put(spec, entry{key: "default", value: c.get(0)})
		}
		if factory := c.get(-1, "factory"); !factory.isNull() {
			in.put(spec, entry{key: "default_factory", value: factory})
		}
		return of(spec), true
	case "asdict":
		return in.dump(c.get(0)), true
	case "replace", "evolve":
		copied := in.replaced(c.get(0), 1, c.keywords())
		in.change(copied, func(object *collection) {
			if object.class != nil {
				in.callIfDefined(object, "__post_init__")
			}
		})
		return copied, true
	case "field_validator", "validator":
		var fields []string
		for _, name := range c.values(0) {
			fields = append(fields, name.Text)
		}
		return decorator(c, func(method value) value { return decorate(method, fieldValidator, fields) }), true
	case "model_validator", "root_validator":
		r := validatorBefore
		if c.get(-1, "mode").Text == "after" {
			r = validatorAfter
		}
		return decorator(c, func(method value) value { return decorate(method, r, nil) }), true
	case "computed_field":
		return decorator(c, func(method value) value { return decorate(method, getter, nil) }), true
	}
	return unknown, false
}
