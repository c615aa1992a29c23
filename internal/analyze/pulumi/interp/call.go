package interp

import (
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

type closure struct {
	node  *ir.Function
	file  *ir.File
	scope *scope
	name  string
	// defaults are Python's, which are evaluated once.
	defaults []value
	// owner is the class that defines a method, and receiver what it was read from.
	owner    *class
	receiver *value
	role     role
	// validates lists the fields of a validator.
	validates []string
}

type role uint8

const (
	plainMethod role = iota
	staticMethod
	classMethod
	getter
	// computedField is a getter that pydantic dumps with the fields.
	computedField
	// valueMethod is a Go method that works on a copy.
	valueMethod
	fieldValidator
	validatorBefore
	validatorAfter
)

func (in *interpreter) newClosure(n *ir.Function) *closure {
	f := &closure{node: n, file: in.frame.file, scope: in.scope}
	if f.scope.isClass {
		f.scope = f.scope.parent
	}
	if f.name = n.Name; n.Name == "" && in.frame.function != nil {
		f.name = in.frame.function.name
	}
	if n.Getter {
		f.role = getter
	}
	if in.language() == ir.Python {
		for _, parameter := range n.Parameters {
			f.defaults = append(f.defaults, in.eval(parameter.Default))
		}
	}
	return f
}

func (in *interpreter) evalCall(n *ir.Call) value {
	member, isMethod := n.Callee.(*ir.Member)
	isAwaited := in.awaited == n
	var callee value
	if isMethod {
		if callee = in.eval(member.Of); member.Optional && callee.isNull() {
			return null
		}
	} else {
		callee = in.eval(n.Callee)
	}
	if !n.Optional && (!isMethod || !member.Optional) {
		return in.completeCall(n, callee, isAwaited)
	}
	target := callee
	if object, ok := callee.collection(); n.Optional && isMethod && ok && object.kind == mapKind && !isCommonMethod(member.Name) {
		target = in.member(callee, member.Name)
	}
	if !is[*choice](target) && !target.isNull() {
		return in.completeCall(n, callee, isAwaited)
	}
	return in.branch(nullity(target), func() value { return null }, func() value { return in.completeCall(n, callee, isAwaited) })
}

// completeCall evaluates the arguments of a call and makes it. Callee is the holder, if a method is called.
func (in *interpreter) completeCall(n *ir.Call, callee value, isAwaited bool) value {
	member, isMethod := n.Callee.(*ir.Member)
	c := in.arguments(n, isAwaited)
	if n.At.File != "" {
		in.frame.latest = n.At
	}
	if c.callee = callee; !isMethod {
		return in.tracer.returned(in.callValue(callee, c), c, n.Arguments)
	}
	if c.method = member.Name; in.tracer != nil && trace.LooksUp(member.Name) && len(n.Arguments) > 0 {
		in.tracer.noteLookup(callee, c.get(0), trace.SiteOf(n.Arguments[0].Value))
	}
	return in.access(callee, member.Optional, func(receiver value) value {
		return in.tracer.returned(in.callMethod(receiver, member.Name, c), c, n.Arguments)
	})
}

// apply calls a function on behalf of a library.
func (in *interpreter) apply(callee value, arguments ...value) value {
	c := &call{at: in.frame.latest, callee: callee}
	for _, argument := range arguments {
		c.positional = append(c.positional, entry{value: argument})
	}
	return in.tracer.returned(in.callValue(callee, c), c, nil)
}

func (in *interpreter) callValue(callee value, c *call) value {
	if !in.spend(2) {
		return unknown
	}
	switch t := callee.boxed.(type) {
	case *choice:
		return in.forEachOption(callee, func(option value) value { return in.tracer.returned(in.callValue(option, c), c, nil) })
	case *closure:
		if c.isNew && t.receiver == nil {
			return in.construct(t, c)
		}
		return in.callClosure(t, c)
	case *native:
		return in.asSensitiveAs(t.call(c), c)
	case *class:
		return in.instantiate(t, c)
	case *foreign:
		if t.origin == core && foldName(t.last()) == "unsecret" {
			return in.callForeign(t, c)
		}
		return in.asSensitiveAs(in.callForeign(t, c), c)
	case *shape:
		return in.asSensitiveAs(convert(t, c.get(0)), c)
	case *collection:
		if method, defined := in.specialMethod(callee, "__call__"); defined && is[*closure](method) {
			return in.callValue(method, c)
		}
	}
	if callee.isNull() {
		return null
	}
	return in.callUnknown(c)
}

// construct is JavaScript's new on a plain function.
func (in *interpreter) construct(f *closure, c *call) value {
	object := of(in.newObject(in.prototypeOf(f)))
	if result := in.callValue(f.boundTo(object), c); !result.isNull() {
		return result
	}
	return object
}

func (in *interpreter) callUnknown(c *call) value {
	result := in.pureResult(c)
	for e := range c.all {
		// A Go function gets a copy of a struct.
		in.escape(in.copyStruct(e.value))
	}
	in.tracer.noteUnreadCall(c)
	return result
}

// pureResult is the result of a function that changes nothing.
func (in *interpreter) pureResult(c *call) value {
	var result value
	for e := range c.all {
		result.Sensitive = result.Sensitive || in.holdsSensitive(e.value)
	}
	return result
}

func (in *interpreter) callClosure(f *closure, c *call) value {
	if f.node.Generator || f.node.Async && !c.isAwaited {
		// Only an async function in JavaScript starts at once.
		return in.delayed(c.at, f.node.Generator || f.file.Language == ir.Python, func() value { return in.runClosure(f, c) })
	}
	return in.runClosure(f, c)
}

func (in *interpreter) runClosure(f *closure, c *call) value {
	branches := in.openBranches()
	if !in.mayEnter(f, c, branches) {
		// Calling back into closures among the arguments could start the recursion again.
		for e := range c.all {
			if !is[*closure](e.value) {
				in.escape(e.value)
			}
		}
		in.tracer.noteUnreadCall(c)
		return in.pureResult(c)
	}
	called := &frame{file: f.file, function: f, call: c, openBranches: branches, scope: &scope{parent: f.scope, isFunction: true}}
	in.enter(called, func() {
		in.bind(f, c)
		in.sequence(f.node.Body)
		in.finish(null, false)
		in.joinPaths(called.returns)
	})
	// The function was followed, so what is unknown of its result does not hide its arguments.
	result := in.checkType(in.resultOf(called), f.node.Result, f.file)
	if result.lacksTerm() {
		result = in.tracer.derivedShallow(result, f.name)
	}
	result.isPromise = result.isPromise || f.node.Async
	return result
}

func (in *interpreter) resultOf(called *frame) value {
	f, result := called.function, eitherOf(called.results)
	if f.node.Generator {
		return unknown
	}
	if called.mayFail {
		items := in.itemsOf(result)
		if f.node.Results < 2 || len(items.entries) == 0 {
			return unknown
		}
		items.entries[len(items.entries)-1].value = unknown
		return in.collect(listKind, items)
	}
	return result
}

func (in *interpreter) mayEnter(f *closure, c *call, branches int) bool {
	if in.tooDeep[f.node] {
		return false
	}
	calls, undecided := 0, 0
	for active := in.frame; active != nil; active = active.caller {
		if active.function == nil {
			continue
		}
		if calls++; active.function.node == f.node && active.openBranches < branches {
			undecided++
		}
	}
	in.copied += in.frame.depth
	if calls >= maxCallDepth {
		in.tooDeep[f.node] = true
		in.fail(c.at, "these calls nest too deeply to follow, so what they make is unknown")
		return false
	}
	// Recursion under a condition that cannot be decided would never find its end.
	return undecided < 2
}

// label tells calls apart by their first text.
func (f *frame) label(c *call) string {
	for e := range c.all {
		if e.value.Kind == model.String && !e.value.Sensitive {
			return f.sourceOf(*e)
		}
	}
	if len(c.positional) > 0 && f.file.Language != ir.Go {
		if source := f.sourceOf(c.positional[0]); !strings.ContainsAny(source, "({[") {
			return source
		}
	}
	return ""
}

const maxLabelBytes = 80

func (f *frame) sourceOf(e entry) string {
	if e.at == nil || e.at.File != f.file.Path {
		return ""
	}
	source := strings.Join(strings.Fields(f.file.Text[e.at.Start:min(e.at.End, e.at.Start+4*maxLabelBytes)]), " ")
	return strings.ToValidUTF8(source[:min(len(source), maxLabelBytes)], "")
}
