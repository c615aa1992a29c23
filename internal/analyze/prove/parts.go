package prove

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/lint"
)

// part is a block of a root: a resource, or a call with all that it makes. A finding may have many, and one that cannot be
// fixed must not cost the others their fix.
type part struct{ root, block string }

func partOf(fault *lint.Fault) part {
	block := fault.Resource.Block
	for call := fault.Resource.Call; call != nil; call = call.Parent {
		block = call.Block
	}
	return part{fault.Root, block}
}

func hasSeveralParts(group lint.Group) bool {
	return slices.ContainsFunc(group, func(fault lint.Fault) bool { return partOf(&fault) != partOf(&group[0]) })
}

// fixableParts keeps the parts in which every fault has a remedy.
func fixableParts(group lint.Group) lint.Group {
	lacking := map[part]bool{}
	for i, fault := range group {
		if !isFixable(fault) {
			lacking[partOf(&group[i])] = true
		}
	}
	return group.Filter(func(fault lint.Fault) bool { return !lacking[partOf(&fault)] })
}

// maxFailures is how many parts of a root may fail in a row before the rest of it is left too.
const maxFailures = 8

// leftOut is what a walk has given up on: parts that it cannot fix, and faults whose fix is unsafe.
type leftOut struct {
	parts    map[part]bool
	failures map[string]int
	unsafe   map[lint.Occurrence]bool
}

func newLeftOut() leftOut {
	return leftOut{map[part]bool{}, map[string]int{}, map[lint.Occurrence]bool{}}
}

func (l leftOut) addPart(fault *lint.Fault) {
	l.parts[partOf(fault)] = true
	l.failures[fault.Root]++
}

// addCleared leaves out all that an unsafe trial clears. To fix those one by one instead would be no maintainer's choice.
func (l leftOut) addCleared(g *goal, tried trial) {
	for on, got := range tried.outcomes {
		for _, fault := range g.faults[on] {
			if !got.remaining[fault.ID] {
				l.unsafe[fault.Occurrence()] = true
			}
		}
	}
}

func (l leftOut) has(fault *lint.Fault) bool {
	return l.failures[fault.Root] >= maxFailures || l.parts[partOf(fault)] || l.unsafe[fault.Occurrence()]
}
