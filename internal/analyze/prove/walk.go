package prove

import (
	"fmt"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/target"
)

// step is a proposal that sets out to clear a fault.
type step struct {
	model.Proposal
	solving pending
}

// kind is the same for the faults that an editor is likely to have the same proposals for.
func (p pending) kind() string {
	kind := fmt.Sprintf("%T %t %s", p.Remedy, p.Resource.Call == nil, p.Part)
	if p.Remedy != nil && len(p.Remedy.Effect().Defaults) > 0 {
		// Where a value can go depends on the value.
		kind += " " + p.Key
	}
	return kind
}

func (s step) String() string {
	return fmt.Sprintf("%T %q %#v", s.solving.Remedy, s.solving.Key, s.Splices)
}

// effect is the remedy's, but that a key which is put back gets no default.
func (s step) effect() model.Effect {
	effect := s.solving.Remedy.Effect()
	effect.Defaults = slices.DeleteFunc(slices.Clone(effect.Defaults), func(key string) bool { return s.restored(key).Key != "" })
	return effect
}

// restored is zero unless the step puts a key back.
func (s step) restored(key string) model.Entry {
	if i := slices.IndexFunc(s.Restores, func(tag model.Entry) bool { return tag.Key == key }); i >= 0 {
		return s.Restores[i]
	}
	return model.Entry{}
}

// walk goes through the proposals for one goal, depth first.
type walk struct {
	*search
	goal *goal
	// mayLeaveParts lets it go on past a part of the finding that it cannot fix.
	mayLeaveParts bool
	leftOut       leftOut
	// allows turns away a trial before it is checked.
	allows func(trial) bool
	// trials counts those since it last got further than before, and furthest is how many steps it had made then.
	trials, furthest int
	// harmful holds the steps that were found so, since each of a finding's faults may lead to the same one.
	harmful map[string]bool
	// worked gives the position of the proposal that last cleared a fault of each kind. Width is how many faults to try
	// it on at once: it grows while that works, so that a finding with many blocks takes few trials.
	worked map[string]int
	width  int
	// dependsOnOther ends the walk, which then has to be made again in isolation.
	dependsOnOther bool
}

func (w *walk) hasEnded() bool {
	return w.trials > maxTrials || w.dependsOnOther || w.isOverBudget || w.crashed
}

// extend tries each way to clear one fault, and goes on to those that are left. A fault that an edit brings in joins
// them: taking away a repeated tag can untag nodes, which a second edit then tags again.
func (w *walk) extend(from trial, next pending) (trial, bool) {
	if next.Remedy == nil {
		return trial{}, false
	}
	position := -1
	for proposal := range next.Editor.Propose(next.Remedy) {
		position++
		one := step{proposal, next}
		if w.harmful[one.String()] || one.IsWorkaround && len(from.solved) > 0 {
			continue
		}
		tried, answer := w.try(from, []step{one})
		w.harmful[one.String()] = answer == harmful
		if answer == sound && one.IsWorkaround && (!tried.isWhole() || len(w.unfixed(tried, w.group)) > 0) {
			answer = ineffective
		}
		if answer == sound && w.isTooUnsafe(tried) {
			w.leftOut.addCleared(w.goal, tried)
			break
		}
		if answer == sound {
			w.worked[next.kind()], w.width = position, min(2*w.width, maxPending)
			if done, proven := w.finish(tried, next); proven {
				return done, true
			}
		}
		if w.hasEnded() {
			break
		}
	}
	return trial{}, false
}

// finish takes a sound trial to its end.
func (w *walk) finish(tried trial, last pending) (trial, bool) {
	for !w.hasEnded() {
		left := tried.left(w.goal, w.width, w.leftOut)
		if len(left) == 0 {
			return tried, tried.isWhole()
		}
		if w.isOutOfScope(tried, last, left[0]) {
			return trial{}, false
		}
		steps := w.repeatedSteps(left)
		if len(steps) < 2 {
			switch done, proven := w.extend(tried, left[0]); {
			case proven:
				return done, true
			case w.goal.wanted[left[0].ID] && w.leftOut.has(&left[0].Fault) && !tried.introducesFaults():
			case w.mayLeave(tried, left[0]):
				w.leftOut.addPart(&left[0].Fault)
			default:
				return trial{}, false
			}
			continue
		}
		wider, answer := w.try(tried, steps)
		addsFaults := func(on target.ID) bool {
			return len(wider.outcomes[on].introduced) > len(tried.outcomes[on].introduced)
		}
		if answer != sound || w.isTooUnsafe(wider) || slices.ContainsFunc(wider.checked, addsFaults) {
			w.width = len(steps) / 2
			continue
		}
		tried, last, w.width = wider, left[0], min(4*w.width, maxPending)
	}
	// A limit ends the fix where it has got to.
	return tried, w.mayLeaveParts && !w.dependsOnOther && !w.crashed && tried.isWhole()
}

func (w *walk) isTooUnsafe(tried trial) bool { return w.staysSafe && tried.consequence() != nil }

// mayLeave reports whether the walk may go on without a fault. If it has begun on the fault's part, another beginning may do better.
func (w *walk) mayLeave(tried trial, next pending) bool {
	isOfPart := func(step solved) bool { return step.part == partOf(&next.Fault) }
	return w.mayLeaveParts && w.goal.wanted[next.ID] && !tried.introducesFaults() && !slices.ContainsFunc(tried.solved, isOfPart)
}

// isOutOfScope reports whether the next fault is a matter for another finding, and not for one sprawling fix.
func (w *walk) isOutOfScope(tried trial, last, next pending) bool {
	if w.goal.wanted[next.ID] {
		return false
	}
	// The last step was itself for a fault that an earlier one introduced.
	isSecondDetour := !w.goal.wanted[last.ID] && next.Rule != last.Rule
	return last.Remedy.Effect().Uncovers || isSecondDetour || tried.isUndoneBy(next)
}

// repeatedSteps gives the first fault, and those after it that are of its kind, the proposal that has worked for that kind.
func (w *walk) repeatedSteps(left []pending) []step {
	position, hasWorked := w.worked[left[0].kind()]
	if !hasWorked || len(left) < 2 {
		return nil
	}
	var steps []step
	var made stepSet
	for _, next := range left {
		if next.kind() != left[0].kind() {
			continue
		}
		skipped := 0
		for proposal := range next.Editor.Propose(next.Remedy) {
			if skipped++; skipped <= position {
				continue
			}
			if one := (step{proposal, next}); !one.IsWorkaround && !w.harmful[one.String()] && made.add(one) {
				steps = append(steps, one)
			}
			break
		}
		if len(steps) == 0 {
			return nil
		}
	}
	return steps
}

// try has a round try a trial with some more steps, on every target that they reach.
func (w *walk) try(from trial, steps []step) (trial, answer) {
	tried, edited, fits := from.with(steps)
	if w.dependsOnOther = !fits; w.dependsOnOther || !w.allows(tried) {
		return trial{}, ineffective
	}
	if w.trials++; w.trials > maxTrials {
		w.hasTooManyTrials = true
		return trial{}, overBudget
	}
	// Most refusals come from where the fault is, so that goes first.
	solving, targets := steps[0].solving, slices.Clone(w.dependents.of(edited).targets)
	distance := func(on target.ID) int {
		switch {
		case on.Root == solving.Root && on.Environment == solving.Environment:
			return 0
		case w.goal.isIn(on):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(targets, func(a, b target.ID) int { return distance(a) - distance(b) })
	if !slices.ContainsFunc(targets, func(on target.ID) bool { return on.Root == solving.Root }) {
		return trial{}, ineffective
	}
	q := w.newQuestion(&tried, w.goal, targets)
	if q.overlaps = w.overlaps; w.isIsolated {
		q.partition = w.newNumber()
	}
	if !w.ask(q) {
		q.answer = overBudget
	}
	w.overlaps, w.isOverBudget, w.crashed = q.overlaps, w.isOverBudget || q.answer == overBudget, w.crashed || q.crashed
	if q.answer == sound {
		tried.record(q)
		if w.mayLeaveParts && len(tried.solved) > w.furthest {
			w.trials, w.furthest = 0, len(tried.solved)
			delete(w.leftOut.failures, solving.Root)
		}
	}
	return tried, q.answer
}
