package prove

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/change"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/target"
)

// maxPending bounds the faults that an outcome holds. The rest show once those are cleared.
const maxPending = 2_000

// outcome is what a trial does to one target. The rest counts only if the answer is that it is sound.
type outcome struct {
	answer answer
	// left has one of the goal's faults for each resource that still has any, and introduced likewise for new faults.
	left, introduced []pending
	// remaining are the finding's faults that are still there.
	remaining target.FaultSet
	// changed are the addresses of the resources that it changes.
	changed []string
	// clears are the faults of other findings that it does away with.
	clears []lint.Occurrence
	sideEffects
}

// assess decides whether a trial is sound on one target. Its edit must clear what it set out to, change nothing but tags
// and what its remedies declare, and harm no tag.
func (c *comparison) assess(q *question, own *changes, tree *editedTree) outcome {
	result := outcome{answer: sound, remaining: target.FaultSet{}, changed: own.addresses}
	for _, address := range q.goal.addresses[c.before.Root] {
		for _, fault := range c.has[address] {
			if _, isOfFinding := q.goal.wanted[fault.ID]; isOfFinding {
				result.remaining[fault.ID] = true
			}
		}
		if faults := c.faultsOf(address, q.goal); len(faults) > 0 && len(result.left) < maxPending && q.goal.isIn(c.before.ID) {
			faults.JoinRemedies()
			result.left = append(result.left, pending{faults[0], tree})
		}
	}
	isListed := map[string]bool{}
	for _, fault := range own.introduced {
		if !isListed[fault.Address] && len(result.introduced) < maxPending {
			isListed[fault.Address], result.introduced = true, append(result.introduced, pending{fault, tree})
		}
	}
	switch {
	case slices.ContainsFunc(q.solved, func(step solved) bool { return c.stillHas(q.goal, step, own) }):
		return outcome{answer: ineffective}
	case slices.ContainsFunc(own.differences, func(difference model.Difference) bool { return !c.permits(q.effect, difference) }),
		slices.ContainsFunc(own.differences, clashesInUnreadModule),
		slices.ContainsFunc(own.addresses, func(address string) bool { return c.clearsDismissed(q.goal, address) }),
		c.mendsOthers(q, own),
		slices.ContainsFunc(own.tagDiffs, func(diff change.TagDiff) bool { return c.harms(q, diff, len(own.introduced) > 0) }):
		return outcome{answer: harmful}
	}
	result.sideEffects, result.clears = c.sideEffectsOf(q, own), c.clearedBeside(q, own)
	return result
}

// clearedBeside lists the faults of other findings that a trial clears. The round has other edits too, so a fault counts
// only if this one changed its key, or set out to clear the like.
func (c *comparison) clearedBeside(q *question, own *changes) (cleared []lint.Occurrence) {
	type kind struct{ rule, key string }
	diffs, meant := map[string][]change.TagDiff{}, map[kind]bool{}
	for _, diff := range own.tagDiffs {
		diffs[diff.Address] = append(diffs[diff.Address], diff)
	}
	for _, step := range q.solved {
		meant[kind{step.Rule, step.Key}] = true
	}
	for _, address := range own.addresses {
		for _, fault := range c.had[address] {
			_, isOfFinding := q.goal.wanted[fault.ID]
			changesKey := func(diff change.TagDiff) bool {
				before, after := diff.Before.Field(fault.Key), diff.After.Field(fault.Key)
				return diff.Before.Has(fault.Key) != diff.After.Has(fault.Key) || model.SameText(before, after) == model.No
			}
			if !isOfFinding && !c.hasFault(fault.ID) && (meant[kind{fault.Rule, fault.Key}] || slices.ContainsFunc(diffs[address], changesKey)) {
				cleared = append(cleared, fault.Occurrence())
			}
		}
	}
	return cleared
}

// stillHas reports whether a fault that a step set out to clear is there, or a key that must arrive is still on nothing.
func (c *comparison) stillHas(g *goal, step solved, own *changes) bool {
	// The same fault in another environment may be another finding's.
	isOfOtherFinding := !g.isIn(c.before.ID) && c.known[step.ID]
	switch {
	case step.Root != c.after.Root, c.after.Traced == nil, isOfOtherFinding:
		return false
	case c.hasFault(step.ID):
		return true
	case step.knownIn != nil && *step.knownIn == c.after.Traced.Environment && !hasKnownValue(c.after.Traced.At(step.Address), step.Key):
		// What the tag is made from has gone, which hides the fault and does not clear it.
		return true
	case step.arrival == nil || step.arrival.environment != c.after.Traced.Environment:
		return false
	}
	hasKey := func(tags flow.TagMap) bool { return tags.Written.Has(step.Key) == model.Yes }
	return !slices.ContainsFunc(own.addresses, func(address string) bool {
		return strings.HasPrefix(address, step.arrival.within) && slices.ContainsFunc(c.maps()[address], hasKey)
	})
}

func hasKnownValue(resource *model.Resource, key string) bool {
	return resource != nil && (flow.OwnTags(resource).Field(key).IsScalar() || flow.DefaultTags(resource.Provider).Field(key).IsScalar())
}

// mendsOthers reports whether a step for a fault that the fix spread to its own resources also clears that fault where it
// was before. That is another finding's fix.
func (c *comparison) mendsOthers(q *question, own *changes) bool {
	type kind struct{ rule, key string }
	spread := map[kind]bool{}
	for _, step := range q.solved {
		if _, isOfFinding := q.goal.wanted[step.ID]; !isOfFinding {
			spread[kind{step.Rule, step.Key}] = true
		}
	}
	isMended := func(fault *lint.Fault) bool { return spread[kind{fault.Rule, fault.Key}] && !c.hasFault(fault.ID) }
	return len(spread) > 0 && slices.ContainsFunc(own.addresses, func(address string) bool {
		return slices.ContainsFunc(c.had[address], isMended) && c.hadFaults(address, q.goal) == 0
	})
}

// clearsDismissed reports whether a fix for other faults would do away with one that a person chose to keep.
func (c *comparison) clearsDismissed(g *goal, address string) bool {
	return slices.ContainsFunc(c.had[address], func(fault *lint.Fault) bool {
		_, isOfFinding := g.wanted[fault.ID]
		return !isOfFinding && c.Dismissed[fault.Identity()] && !c.hasFault(fault.ID)
	})
}
