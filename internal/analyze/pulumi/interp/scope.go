package interp

import (
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

type scope struct {
	variables map[string]*store
	parent    *scope
	// isFunction marks where Python's assignments and JavaScript's var declare.
	isFunction bool
	// isClass marks a class's body, which its methods do not see.
	isClass bool
	// order lists a class's names as they were bound.
	order []string
	// unreadImports is set once unknown names may have been imported.
	unreadImports bool
}

// frame is a function or module that is being run.
type frame struct {
	file     *ir.File
	caller   *frame
	function *closure
	call     *call
	scope    *scope
	// self is the object that a constructor is setting up, or the component that a Go function has registered.
	self *collection
	// depth counts the calls above, and openBranches the paths that were suspended before this one.
	depth, openBranches int
	latest              model.Range

	loops    []*loop
	cleanups []cleanup
	returns  []*snapshot
	results  []value
	// mayFail is set once a path that returns a Go error has been dropped.
	mayFail bool
}

// lazy is a variable that has not been assigned yet.
type lazy struct {
	node    *ir.Lazy
	file    *ir.File
	scope   *scope
	started bool
}

func (s *scope) find(name string) *store {
	for ; s != nil; s = s.parent {
		if variable, ok := s.variables[name]; ok {
			return variable
		}
	}
	return nil
}

// declaringScope is the scope that an assignment to a name goes to.
func (s *scope) declaringScope(name string, declares ir.Extent) *scope {
	for ; s.parent != nil && declares != ir.InBlock; s = s.parent {
		if declares == ir.InFunction && s.isFunction || declares == ir.Nowhere && s.variables[name] != nil {
			break
		}
	}
	return s
}

func (in *interpreter) declare(s *scope, name string, v value) {
	in.tracer.noteBinding(name, v)
	in.noteVariable(s, name, v)
	if variable, ok := s.variables[name]; ok {
		in.overwrite(variable, v)
		return
	}
	if s.variables == nil {
		s.variables = map[string]*store{}
	}
	if s.isClass {
		s.order = append(s.order, name)
	}
	// Variables are many, so each is one allocation.
	variable := &struct {
		store
		content [1]entry
	}{store: store{stamp: in.clock}, content: [1]entry{{value: v}}}
	variable.entries = variable.content[:]
	s.variables[name] = &variable.store
}

func (in *interpreter) overwrite(variable *store, v value) {
	if is[*lazy](variable.entries[0].value) {
		// The first value holds on every path, whichever came to need it.
		variable.entries[0].value = v
		return
	}
	in.touch(variable)
	variable.entries[0].value = v
}

func (in *interpreter) variable(s *scope, name string) (value, bool) {
	variable := s.find(name)
	if variable == nil {
		return unknown, false
	}
	if pending, ok := variable.entries[0].value.boxed.(*lazy); ok {
		in.force(pending)
	}
	switch v := variable.entries[0].value; {
	case is[*lazy](v):
		return unknown, true
	case in.delay != nil && !is[*foreign](v) && !is[*module](v) && in.isOvertaken(variable, program.DelayedRead{Variable: name}):
		return either(v, unknown), true
	default:
		return v, true
	}
}

func (in *interpreter) force(pending *lazy) {
	if !pending.started && in.frame.depth < maxIterations {
		pending.started = true
		in.enter(&frame{file: pending.file, scope: pending.scope}, func() { in.eval(pending.node.Assign) })
	}
}

func (in *interpreter) enter(f *frame, run func()) {
	outer := in.scope
	f.caller, f.depth, f.latest = in.frame, in.frame.depth+1, in.frame.latest
	in.frame, in.scope = f, f.scope
	run()
	in.frame, in.scope = f.caller, outer
}

func (in *interpreter) inScope(run func()) {
	in.scope = &scope{parent: in.scope}
	run()
	in.scope = in.scope.parent
}

// block names something after the function that it is in.
func (f *frame) block(name string) string {
	if f.function == nil || f.function.name == "" {
		return name
	}
	return f.function.name + "." + name
}

// named gives a value the Binding step of a name, if it is data.
func (in *interpreter) named(v value, name string, at model.Range) value {
	isData := v.boxed == nil || is[*collection](v) || is[*choice](v)
	if at.File == "" || !isData || v.Kind == model.Object {
		return v
	}
	return v.via(model.NewTrail(model.Step{Kind: model.Binding, Name: name, Block: in.frame.block(name), At: at}))
}

func (in *interpreter) assign(target ir.Node, v value, declares ir.Extent, at *model.Range) {
	if in.unreachable {
		return
	}
	switch target := target.(type) {
	case *ir.Name:
		v = in.named(in.copyStruct(v), target.Name, *at)
		in.declare(in.scope.declaringScope(target.Name, declares), target.Name, v)
	case *ir.Member:
		in.setMember(in.eval(target.Of), target.Name, v, at)
	case *ir.Index:
		if holder, key := in.eval(target.Of), in.eval(target.Key); !in.callSpecialMethod(holder, "__setitem__", key, v) {
			in.setItem(holder, key, v, at)
		}
	case *ir.Pattern:
		in.unpack(target, v, declares)
	case *ir.Unary:
		in.storeThrough(in.eval(target.Operand), v)
	case *ir.Call:
		// A slice is the only call that can be assigned to.
		if slice, ok := target.Callee.(*ir.Member); ok {
			in.escape(in.eval(slice.Of))
			in.tracer.noteEffect("set", v)
		}
	}
}

func (in *interpreter) setMember(holder value, name string, v value, at *model.Range) {
	if !in.callSpecialMethod(holder, name+ir.SetterSuffix, v) {
		in.setItem(holder, text(name), in.tracer.noteKeyText(name, v), at)
	}
}

func holderOf(target ir.Node) (ir.Node, bool) {
	switch target := target.(type) {
	case *ir.Member:
		return target.Of, true
	case *ir.Index:
		return target.Of, true
	}
	return nil, false
}

// assignInOrder is JavaScript's assignment to a part, which settles the place before it works out the value.
func (in *interpreter) assignInOrder(n *ir.Assign, holder value) value {
	var key value
	if index, ok := n.Target.(*ir.Index); ok {
		key = in.eval(index.Key)
	}
	v := in.tracer.noteValue(n.At, in.checkType(in.eval(n.Value), n.Declared, in.frame.file))
	switch member, isMember := n.Target.(*ir.Member); {
	case in.unreachable:
	case isMember:
		in.setMember(holder, member.Name, v, &n.At)
	case !key.IsScalar() || !in.callSpecialMethod(holder, key.Text+ir.SetterSuffix, v):
		in.setItem(holder, key, v, &n.At)
	}
	return v
}

func (s *scope) outermost() *scope {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

func (in *interpreter) unpack(pattern *ir.Pattern, v value, declares ir.Extent) {
	var taken []value
	var items state
	if len(pattern.Elements) > 0 && pattern.Elements[0].Key == nil {
		items = in.itemsOf(narrowed(v, value.isNull))
	}
	for i, element := range pattern.Elements {
		part := unknown.from(v)
		after := len(pattern.Elements) - i
		switch {
		case element.Key != nil && element.Rest:
			part = in.merged(v)
			for _, key := range taken {
				in.remove(part.boxed.(*collection), key)
			}
		case element.Key != nil:
			key := in.eval(element.Key)
			in.tracer.noteLookup(v, key, trace.Place{File: in.frame.file.Path, Span: element.KeyAt})
			part, taken = in.asDeclared(in.tracer.partOf(in.index(v, key), v, key), v, key), append(taken, key)
		case !items.isExact():
			part = in.tracer.partOf(part, v, number(i))
		case element.Rest:
			rest := items.entries[min(i, len(items.entries)):]
			kept := max(len(rest)-after+1, 0)
			part = in.collect(listKind, state{entries: rest[:kept]})
			items.entries = append(make([]entry, i+1), rest[kept:]...)
		case i < len(items.entries):
			part = items.entries[i].value
		default:
			part = null
		}
		if element.Default != nil {
			part = in.orDefault(part, func() value { return in.eval(element.Default) })
		}
		in.assign(element.Target, part, declares, &model.Range{})
	}
}

// orDefault applies a JavaScript default, which replaces undefined and not null.
func (in *interpreter) orDefault(v value, fallback func() value) value {
	undefined := commonAnswer(v, func(v value) model.Answer {
		if v.isNull() && v.Text != "" {
			return model.No
		}
		return nullity(v)
	})
	return in.branch(undefined, fallback, func() value {
		return narrowed(v, func(option value) bool { return option.isNull() && option.Text == "" })
	}).asInputIf(v.isInput)
}
