package interp

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
)

const ownerVariable = "<class>"

type class struct {
	name    string
	members *collection
	// order is the class and its ancestors, as attributes are looked for.
	order  []*class
	fields []field
	// library is set on a class that stands for a library's, and isUnread on one that stands for an unknown.
	library  *foreign
	isUnread bool
	// isPrototype is set on what stands for a plain function's, and hasPrivateFields on any JavaScript class.
	isPrototype, hasPrivateFields bool

	enum        enumKind
	isDataclass bool
	// underlying is what a Go type that is not a struct is made of.
	underlying *value
}

type field struct {
	ir.Field
	declared value
	file     *ir.File
}

// super is an object seen from a class, whose later ancestors it searches.
type super struct {
	self  value
	order []*class
}

func (c *class) base(matches func(*class) bool) *class {
	if c != nil {
		if i := slices.IndexFunc(c.order, matches); i >= 0 {
			return c.order[i]
		}
	}
	return nil
}

func isUnreadClass(c *class) bool   { return c.isUnread }
func isProviderClass(c *class) bool { return c.library != nil && c.library.origin == provider }

func libraryClass(names ...string) func(*class) bool {
	return func(c *class) bool { return c.library != nil && slices.Contains(names, c.library.last()) }
}

var (
	isModelClass = libraryClass("BaseModel", "BaseSettings")
	// isMarkerClass is true of bases that add nothing that matters here.
	isMarkerClass = libraryClass("object", "ABC", "Generic", "Protocol", "str", "int", "Enum", "StrEnum", "IntEnum",
		"TypedDict", "NamedTuple", "BaseModel", "BaseSettings", "Exception", "Error", "ValueError")
)

func (in *interpreter) asClass(base value) *class {
	if c, ok := base.boxed.(*class); ok {
		return c
	}
	c := &class{members: in.newCollection(recordKind)}
	c.order = []*class{c}
	c.library, _ = base.boxed.(*foreign)
	isUnderstood := c.library != nil && (c.library.origin == core || isProviderClass(c) || isMarkerClass(c))
	c.isUnread = !isUnderstood
	return c
}

func (in *interpreter) defineClass(n *ir.Class) value {
	c := &class{name: n.Name, members: in.newCollection(recordKind), hasPrivateFields: in.language() == ir.JavaScript}
	c.order = []*class{c}
	for _, base := range n.Bases {
		// A shared ancestor comes after all its heirs.
		for _, ancestor := range in.asClass(in.eval(base)).order {
			c.order = append(slices.DeleteFunc(c.order, func(earlier *class) bool { return earlier == ancestor }), ancestor)
		}
	}
	in.spend(len(c.order))
	if n.Underlying != nil {
		underlying := in.eval(n.Underlying)
		c.underlying = &underlying
	}
	for _, declared := range n.Fields {
		c.fields = append(c.fields, field{Field: declared, declared: in.eval(declared.Type), file: in.frame.file})
	}
	c.enum = enumKindOf(c)
	if in.language() == ir.JavaScript && n.Name != "" {
		// Static fields may name their own class.
		in.declare(in.scope, n.Name, of(c))
	}
	body := &scope{parent: in.scope, isFunction: true, isClass: true}
	in.scope = body
	for _, node := range n.Body {
		in.eval(node)
		if in.language() == ir.JavaScript {
			// Members are not variables there.
			in.addMembers(c, body)
			body.variables, body.order = nil, nil
		}
	}
	in.scope = body.parent
	in.addMembers(c, body)
	return of(c)
}

func (in *interpreter) addMembers(c *class, body *scope) {
	for _, name := range body.order {
		member, _ := in.variable(body, name)
		if f, ok := member.boxed.(*closure); ok && f.owner == nil {
			method := *f
			method.owner, method.name = c, c.name+"."+name
			member = of(&method)
		} else if c.enum != notEnum {
			member = c.declaredMember(name, member)
		}
		in.put(c.members, entry{key: name, value: member})
	}
}

// classMember looks a name up for a receiver, which is an object or a class.
func (in *interpreter) classMember(order []*class, receiver value, name string) (value, bool) {
	for _, c := range order {
		member, has := in.lookup(of(c.members), name)
		if has == model.No {
			continue
		}
		f, isMethod := member.boxed.(*closure)
		if !isMethod || f.role == staticMethod {
			return member, true
		}
		switch object, isObject := receiver.collection(); {
		case f.role == classMethod || f.role == fieldValidator || f.role == validatorBefore:
			if isObject {
				receiver = of(object.class)
			} else if receiver.named != nil {
				receiver = of(receiver.named)
			}
		case f.file.Language == ir.Go:
			receiver.pointer = f.role != valueMethod
		case is[*class](receiver) && f.file.Language == ir.Python:
			return member, true
		}
		if f.role == getter || f.role == computedField {
			return in.apply(f.boundTo(receiver)), true
		}
		return f.boundTo(receiver), true
	}
	if object, ok := receiver.collection(); ok && object.class != nil && (name == "__class__" || name == "constructor") {
		return of(object.class), true
	}
	return unknown, false
}

// specialMethod finds a method by which an object's class takes over an operation.
func (in *interpreter) specialMethod(v value, name string) (value, bool) {
	if object, ok := v.collection(); ok && object.class != nil {
		return in.classMember(object.class.order, v, name)
	}
	return unknown, false
}

func (in *interpreter) defines(v value, name string) bool {
	_, defined := in.specialMethod(v, name)
	return defined
}

// callSpecialMethod calls a special method, if there is one.
func (in *interpreter) callSpecialMethod(v value, name string, arguments ...value) bool {
	method, defined := in.specialMethod(v, name)
	if defined {
		in.apply(method, arguments...)
	}
	return defined
}

func (f *closure) boundTo(receiver value) value {
	bound := *f
	bound.receiver = &receiver
	return of(&bound)
}

func (in *interpreter) currentSuper() value {
	self, _ := in.variable(in.scope, ir.Receiver)
	owner, _ := in.variable(in.scope, ownerVariable)
	actual, _ := self.boxed.(*class)
	if object, ok := self.collection(); ok {
		actual = object.class
	}
	if from, ok := owner.boxed.(*class); ok && actual != nil && slices.Contains(actual.order, from) {
		return of(&super{self: self, order: actual.order[slices.Index(actual.order, from)+1:]})
	}
	return unknown
}

func (in *interpreter) superMember(s *super, name string) (value, bool) {
	if object, ok := s.self.collection(); ok && name == ir.Constructor {
		return function(func(c *call) value {
			in.initialize(object, s.order, c)
			return null
		}), true
	}
	if inherited, has := in.classMember(s.order, s.self, name); has || name != "__new__" && name != "__setattr__" {
		return inherited, has
	}
	method := of(&foreign{origin: standard, path: "object." + name})
	if name == "__setattr__" {
		method = in.partial(method, &call{positional: []entry{{value: s.self}}})
	}
	return method, true
}

func (in *interpreter) instantiate(c *class, arguments *call) value {
	switch {
	case in.language() == ir.Go:
		return in.convertTo(c, arguments.get(0))
	case c.enum != notEnum:
		in.checkMember(c, arguments.get(0))
		return c.member(arguments.get(0))
	case c.base(libraryClass("TypedDict")) != nil:
		return in.checkType(in.dict(arguments), &ir.Declared{Type: &ir.Type{Name: c.name}, Within: arguments.at}, in.frame.file)
	}
	allocate, defined := in.classMember(c.order, of(c), "__new__")
	if !defined {
		return in.setUp(in.newObject(c), arguments)
	}
	allocated := in.callValue(in.partial(allocate, &call{positional: []entry{{value: of(c)}}}), arguments)
	return in.forEachOption(allocated, func(made value) value {
		if object, ok := made.collection(); ok && object.class == c {
			return in.setUp(object, arguments)
		}
		return made
	})
}

func (in *interpreter) newObject(c *class) *collection {
	object := in.newCollection(recordKind)
	if object.class = c; in.language() == ir.JavaScript {
		object.kind = mapKind
	}
	return object
}

func (in *interpreter) setUp(object *collection, arguments *call) value {
	in.initialize(object, object.class.order, arguments)
	for i, e := range object.entries {
		// To the object's users, a field was written in this call, and not where the constructor copied it.
		if e.at != nil && !arguments.at.Contains(*e.at) {
			given, _ := arguments.find(-1, e.key)
			object.entries[i].at = given.at
		}
	}
	return of(object)
}

// initialize runs the first constructor that the classes have.
func (in *interpreter) initialize(object *collection, order []*class, arguments *call) {
	for _, c := range order {
		if constructor, ok := in.classMember([]*class{c}, of(object), ir.Constructor); ok {
			in.callValue(constructor, arguments)
			return
		}
		switch {
		case c.isDataclass || libraryClass("NamedTuple")(c):
			in.fillDataclass(object, arguments)
		case isModelClass(c):
			in.fillModel(object, arguments)
		case c.isUnread:
			in.callUnknown(arguments)
			in.makeUnknown(object)
		case c.library != nil && !isMarkerClass(c):
			in.initializeFromLibrary(object, c.library, arguments)
		default:
			continue
		}
		return
	}
}

func (in *interpreter) initializeFromLibrary(object *collection, library *foreign, arguments *call) {
	switch {
	case library.origin == provider:
		object.resource = in.register(library, arguments)
	case library.last() == "ComponentResource":
		in.registerComponent(object, arguments)
		if method, defined := in.specialMethod(of(object), "initialize"); defined && in.language() == ir.JavaScript {
			in.apply(method, arguments.get(2))
		}
	default:
		// A dynamic resource gets its attributes from the engine.
		in.tracer.noteUnreadCall(arguments)
		in.makeUnknown(object)
	}
}
