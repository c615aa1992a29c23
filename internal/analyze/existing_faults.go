package analyze

import (
	"path"
	"slices"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/change"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/target"
)

// markExisting notes the faults that the merge base has too, and drops those that only follow from another or fix one.
func (c *checker) markExisting(result *summary, on target.ID, head *model.Deployment, bases []*change.Base, knowsBase bool) {
	result.existing = map[lint.ID]bool{}
	var fixed []lint.Fault
	for _, base := range bases {
		faults := c.datedFaults(base.Result)
		if c.baseline.promoted[on.RootID()] {
			faults = c.sharedWithCallers(target.RootID{Tool: on.Tool, Dir: base.Root}, faults)
		}
		before, remaining := target.NewFaultSet(faults), target.FaultSet{}
		for _, fault := range result.faults {
			for _, was := range formerIDs(fault, base, before) {
				result.existing[fault.ID], remaining[was] = true, true
			}
		}
		markCarriedOver(result, base, faults, before, remaining)
		fixed = append(fixed, slices.DeleteFunc(faults, func(fault lint.Fault) bool { return remaining[fault.ID] })...)
	}
	isBroken := func(base *change.Base) bool { return len(brokenFiles(base.Skipped)) > 0 }
	if (!knowsBase || slices.ContainsFunc(bases, isBroken)) && !c.baseline.promoted[on.RootID()] {
		c.markHidden(result, on, head)
	}
	c.markArrived(result, on, head, bases)
	introduced := slices.DeleteFunc(slices.Clone(result.faults), func(fault lint.Fault) bool { return result.existing[fault.ID] })
	causes := lint.NewChangeFaults(introduced, fixed)
	result.faults = slices.DeleteFunc(result.faults, causes.Explains)
}

// markCarriedOver notes the faults whose code the merge base has, though not their resource: those of a renamed block, and those
// of a line that reaches a further resource. A breach or an error is new with each resource that is made.
func markCarriedOver(result *summary, base *change.Base, faults []lint.Fault, before, remaining target.FaultSet) {
	lineOf := func(fault lint.Fault) lint.ID {
		return lint.ID{Rule: fault.Rule, Root: path.Dir(fault.Anchor.At.File), Address: fault.Anchor.Block, Key: fault.Key, Value: fault.Tag.Value.Text}
	}
	lines := map[lint.ID]bool{}
	for _, fault := range faults {
		if fault.IsOfLine {
			lines[lineOf(fault)] = true
		}
	}
	relabeling := sync.OnceValue(func() *change.Relabeling { return change.NewRelabeling(base) })
	for _, fault := range result.faults {
		if len(faults) == 0 || result.existing[fault.ID] || fault.IsBreach() || fault.Severity == model.Error {
			continue
		}
		was := fault.DatedID()
		was.Root, was.Address = base.Root, relabeling().FormerAddress(fault.Resource)
		if was.Address != "" && before.Has(was) {
			result.existing[fault.ID], remaining[was] = true, true
		} else if fault.IsOfLine && lines[lineOf(fault)] {
			result.existing[fault.ID] = true
		}
	}
}

// datedFaults finds the faults of a deployment at the merge base, each with its DatedID.
func (c *checker) datedFaults(base *flow.Result) []lint.Fault {
	faults := c.findFaults(&change.Set{Head: base})
	for i, fault := range faults {
		faults[i].ID = fault.DatedID()
	}
	return faults
}

// formerIDs lists those of a base's faults that a fault of the head continues.
func formerIDs(fault lint.Fault, base *change.Base, before target.FaultSet) (ids []lint.ID) {
	was := fault.DatedID()
	was.Root = base.Root
	for _, was.Address = range append(base.PreviousAddresses(fault.Address), fault.Address) {
		if before.Has(was) {
			ids = append(ids, was)
		}
	}
	return ids
}

// existed reports whether a fault of a target was there before the change.
func (c *checker) existed(on target.ID, fault lint.Fault) bool {
	if c.baseline == nil {
		return false
	}
	if fault.Age != lint.CompareWithBase {
		return fault.Age == lint.Existing
	}
	// What only a plan shows is new, since applying will do it, unless the plan leaves the resource as it is.
	isKept := fault.Resource.Plan != nil && fault.Resource.Plan.Action == model.Keep
	return c.summaries[on].existing[fault.ID] || isKept && c.needsPlan(fault)
}
