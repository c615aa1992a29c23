package interp

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

// suspendPath sets the current path aside, to be taken up again by joinPaths.
func (in *interpreter) suspendPath(paths *[]*snapshot) {
	if !in.unreachable {
		*paths = append(*paths, in.takeSnapshot())
		in.unreachable = true
	}
}

// joinPaths joins paths that were set aside with the current one.
func (in *interpreter) joinPaths(paths []*snapshot) {
	for _, path := range paths {
		switch {
		case in.outOfSteps:
			in.release(path)
		case in.unreachable:
			in.restore(path)
			in.unreachable = false
		default:
			in.merge(path, false)
		}
	}
}

// branch takes the way that a condition picks, or both. A nil way does nothing.
func (in *interpreter) branch(condition model.Answer, then, otherwise func() value) value {
	run := func(way func() value) value {
		if way == nil {
			return null
		}
		return way()
	}
	switch {
	case in.unreachable:
		return unknown
	case condition == model.Yes:
		return run(then)
	case condition == model.No:
		return run(otherwise)
	}
	in.undecided++
	defer func() { in.undecided-- }()
	before := in.takeSnapshot()
	first := run(then)
	var paths []*snapshot
	in.suspendPath(&paths)
	in.joinPaths([]*snapshot{before})
	result := run(otherwise)
	if in.unreachable {
		result = first
	} else if len(paths) > 0 {
		result = either(first, result)
	}
	in.joinPaths(paths)
	return result
}

// when acts if the condition holds.
func (in *interpreter) when(condition model.Answer, act func()) {
	in.branch(condition, func() value { act(); return null }, nil)
}

func (e entry) presence() model.Answer {
	if e.maybe {
		return model.Maybe
	}
	return model.Yes
}

// forEachOption acts on whichever value v is.
func (in *interpreter) forEachOption(v value, act func(value) value) value {
	if !is[*choice](v) {
		return act(v)
	}
	return in.forOneOf(narrowed(v, value.isNull).options(), act)
}

func (in *interpreter) forOneOf(options []value, act func(value) value) value {
	if len(options) == 1 {
		return act(options[0])
	}
	return in.branch(model.Maybe, func() value { return act(options[0]) }, func() value { return in.forOneOf(options[1:], act) })
}

// repeat stands for any number of iterations. A dry run first makes unknown whatever one hands to the next.
func (in *interpreter) repeat(iterate func()) {
	if !in.dryRun {
		in.dryRun = true
		in.anyNumberOf(iterate)
		in.dryRun = false
	}
	in.anyNumberOf(iterate)
}

func (in *interpreter) anyNumberOf(iterate func()) {
	if in.unreachable {
		return
	}
	before := in.takeSnapshot()
	iterate()
	if in.unreachable {
		in.joinPaths([]*snapshot{before})
	} else {
		in.merge(before, true)
	}
}

func (in *interpreter) throw(at model.Range) value {
	if in.unreachable {
		return unknown
	}
	if in.thrownAt = at; in.tracer != nil {
		in.tracer.record.Note(trace.Effect, trace.New(trace.Unknown, "raise", in.tracer.lastUndecided))
	}
	if len(in.catchers) > 0 {
		in.suspendPath(in.catchers[len(in.catchers)-1])
	}
	in.unreachable = true
	return unknown
}

// cleanup is the Finally of a Try that is being run.
type cleanup struct {
	body  ir.Node
	scope *scope
}

func (in *interpreter) try(n *ir.Try) {
	f := in.frame
	f.cleanups = append(slices.Clip(f.cleanups), cleanup{n.Finally, in.scope})
	in.handle(n)
	f.cleanups = f.cleanups[:len(f.cleanups)-1]
	in.eval(n.Finally)
}

// cleanUp runs, for a jump, the cleanups that it leaves: all but the outermost few.
func (in *interpreter) cleanUp(kept int) {
	pending, current := in.frame.cleanups, in.scope
	for i := len(pending) - 1; i >= kept; i-- {
		in.frame.cleanups, in.scope = pending[:i], pending[i].scope
		in.eval(pending[i].body)
	}
	in.frame.cleanups, in.scope = pending, current
}

// handle assumes that any statement may fail, since unknown code can.
func (in *interpreter) handle(n *ir.Try) {
	if len(n.Handlers) == 0 {
		in.eval(n.Body)
		return
	}
	before := in.takeSnapshot()
	before.certain = true
	var thrown, finished []*snapshot
	in.catchers = append(in.catchers, &thrown)
	in.eval(n.Body)
	in.catchers = in.catchers[:len(in.catchers)-1]
	if !in.unreachable {
		finished = append(finished, in.takeSnapshot())
	}
	in.joinPaths(append(thrown, before))
	handlers := make([]value, len(n.Handlers))
	for i := range handlers {
		handlers[i] = number(i)
	}
	in.forOneOf(handlers, func(chosen value) value {
		i, _ := chosen.asInt()
		return in.eval(n.Handlers[i])
	})
	in.joinPaths(finished)
}

// escape hands a value to unknown code, which may change what it holds and call it.
func (in *interpreter) escape(v value) { in.escapeOnce(v, map[boxed]bool{}) }

func (in *interpreter) escapeOnce(v value, seen map[boxed]bool) {
	if v.boxed == nil || seen[v.boxed] || !in.spend(1) {
		return
	}
	seen[v.boxed] = true
	switch t := v.boxed.(type) {
	case *choice:
		for _, option := range t.options {
			in.escapeOnce(option, seen)
		}
	case *reference:
		in.escapeOnce(t.load(), seen)
		in.tracer.noteEffect("pointer", v)
		t.store(unknown)
	case *closure:
		if in.tracer != nil {
			in.tracer.ran[t.node] = true
		}
		// It may be kept for later, as by setTimeout.
		in.delayed(in.frame.latest, true, func() value {
			in.repeat(func() {
				in.tracer.noteEffect("return", in.callValue(v, &call{at: in.frame.latest, morePositional: true, moreNamed: true}))
			})
			return unknown
		})
	case *collection:
		for _, e := range slices.Clone(t.entries) {
			if !is[*closure](e.value) {
				in.escapeOnce(e.value, seen)
			}
		}
		in.makeUnknown(t)
	}
}

// makeUnknown makes a collection open, and its values unknown.
func (in *interpreter) makeUnknown(c *collection) {
	in.touch(&c.store)
	if in.tracer != nil {
		c.layers = []*trace.Term{trace.New(trace.Unknown, "madeUnknown", in.tracer.stateTerm(c.state, c.isList))}
		in.tracer.record.Note(trace.Effect, c.layers[0])
	}
	c.open = model.AnyKey
	if c.isList {
		c.entries = nil
	}
	for i, e := range c.entries {
		c.entries[i].value, c.entries[i].overrides = plain(model.Value{Sensitive: e.value.Sensitive}), nil
	}
}
