package interp

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
)

type loop struct {
	label    string
	isSwitch bool
	// cleanups counts those outside the loop.
	cleanups          int
	breaks, continues []*snapshot
}

func (in *interpreter) inLoop(l *loop, run func()) {
	f := in.frame
	f.loops, l.cleanups = append(f.loops, l), len(f.cleanups)
	run()
	f.loops = f.loops[:len(f.loops)-1]
	in.joinPaths(l.breaks)
}

// exitTo finds the loop that a jump is for, and runs the cleanups on the way.
func (in *interpreter) exitTo(label string, orSwitch bool) *loop {
	for _, l := range slices.Backward(in.frame.loops) {
		if (label == "" || l.label == label) && (orSwitch || !l.isSwitch) {
			in.cleanUp(l.cleanups)
			return l
		}
	}
	return &loop{}
}

func (in *interpreter) iterate(l *loop, body ir.Node) {
	in.eval(body)
	continues := l.continues
	l.continues = nil
	in.joinPaths(continues)
}

// reportLongLoop notes a loop that was cut short. Registered counts the resources that there were before the cut.
func (in *interpreter) reportLongLoop(at model.Range, registered int) {
	reason := model.Say("this loop has too many iterations to follow, so what it makes is partly unknown")
	at.File = cmp.Or(at.File, in.frame.file.Path)
	in.skip(model.Skip{At: at, Reason: reason, Cause: model.PastLimit, OnlyValues: in.registered == registered})
}

func (in *interpreter) each(n *ir.Each) {
	over := in.eval(n.Over)
	if count, ok := over.asInt(); ok {
		over = in.count(0, count, 1)
	}
	var items state
	switch n.Yields {
	case ir.Keys:
		items = in.keysOf(in.withInherited(over))
	case ir.Pairs:
		items = in.pairsOf(over)
	default:
		items = in.itemsOf(over)
	}
	if len(items.entries) > maxIterations {
		defer in.reportLongLoop(n.At, in.registered)
		items = state{open: model.AnyKey}
	}
	l := &loop{label: n.Label}
	iterate := func(item, _ value) {
		in.frame.latest = n.At
		in.inScope(func() {
			in.assign(n.Target, item, n.Declares, &model.Range{})
			in.iterate(l, n.Body)
		})
	}
	in.inLoop(l, func() {
		in.visit(items, in.following(over, n.Yields, iterate))
		// A list that grows gives its loop further iterations.
		if list, ok := over.collection(); ok && list.isList && len(items.open) == 0 && len(list.entries) > len(items.entries) {
			in.visit(state{open: model.AnyKey}, iterate)
		}
	})
}

// following has a loop see what its body does to the items that are still to come.
func (in *interpreter) following(over value, yields ir.Yield, act func(item, position value)) func(item, position value) {
	c, ok := over.collection()
	if !ok || c.isIterator || c.isList && yields != ir.Items || len(c.open) > 0 {
		return act
	}
	writes := c.writes
	return func(item, position value) {
		switch i, isPlaced := position.asInt(); {
		case c.writes == writes:
			act(item, position)
		case c.isList && isPlaced && c.isExact() && i >= len(c.entries):
		case c.isList:
			act(in.item(over, position), position)
		case item.isList():
			key := in.item(item, number(0))
			in.when(in.contains(over, key), func() { act(in.list(key, in.lookupOr(over, key, unknown)), position) })
		default:
			in.when(in.contains(over, item), func() { act(item, position) })
		}
	}
}

// count lists whole numbers. Past the most that a loop follows, it is open.
func (in *interpreter) count(from, until, step int) value {
	var numbers state
	for n := from; step > 0 && n < until || step < 0 && n > until; n += step {
		if len(numbers.entries) > maxIterations {
			numbers.open = model.AnyKey
			break
		}
		numbers.entries = append(numbers.entries, entry{value: number(n)})
	}
	return in.collect(listKind, numbers)
}

// maxUndecidedIterations is how long a loop is followed once it may already have ended.
const maxUndecidedIterations = 16

func (in *interpreter) while(n *ir.While) {
	l := &loop{label: n.Label}
	isCounted := true
	iterate := func() {
		in.frame.latest = n.At
		in.iterate(l, n.Body)
		if n.Rebinds && isCounted {
			in.rebind()
		}
		in.eval(n.Post)
	}
	in.inLoop(l, func() {
		branches := in.openBranches()
		for iterations := 0; !in.unreachable; iterations++ {
			goesOn := in.truth(in.eval(n.Condition))
			if goesOn == model.No {
				return
			}
			if iterations == maxIterations {
				defer in.reportLongLoop(n.At, in.registered)
			}
			if goesOn == model.Maybe || iterations == maxIterations || in.openBranches() > branches+maxUndecidedIterations {
				isCounted = false
				in.repeat(func() {
					iterate()
					in.eval(n.Condition)
				})
				return
			}
			iterate()
		}
	})
}

// rebind gives the next iteration variables of its own, so that the closures of this one keep theirs.
func (in *interpreter) rebind() {
	earlier := in.scope
	in.scope = &scope{parent: earlier.parent}
	for _, name := range slices.Sorted(maps.Keys(earlier.variables)) {
		in.declare(in.scope, name, earlier.variables[name].entries[0].value)
	}
}
