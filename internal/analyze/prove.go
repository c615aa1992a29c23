package analyze

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/rules"
)

// The search for fixes is bounded by work, not by time, so that its result is always the same.
const (
	maxTrialsPerSearch = 150
	// maxResourcesJudged is shared by all the findings of one check, worst first, and keeps it well within its deadline.
	maxResourcesJudged = 400_000
	// maxResourcesHeld bounds the verdicts that one finding leaves for the next, which is mostly in the same roots.
	maxResourcesHeld = 10_000
)

// prover looks for fixes, and proves each by making it in memory and judging again.
type prover struct {
	*checkState
	// untouched holds verdicts from before any fix, and held counts their resources.
	untouched map[target]verdict
	held      int
	// judged is the work done so far.
	judged int
}

func newProver(state *checkState) *prover {
	return &prover{checkState: state, untouched: map[target]verdict{}}
}

// search is one attempt to clear a set of faults.
type search struct {
	*prover
	goal    map[rules.ID]bool
	watched []target
	// allows turns away a trial before it is judged.
	allows func(trial) bool
	trials int
}

// prove finds a fix for a group, and gives the files that result. It settles for one that leaves the group's notices
// when none clears them too, and prefers one that fits a single suggestion.
func (p *prover) prove(group rules.Group) (*model.Fix, []model.File) {
	serious := group.Serious()
	goals := []rules.Group{group}
	if len(serious) > 0 && len(serious) < len(group) {
		goals = append(goals, serious)
	}
	if p.held > maxResourcesHeld {
		p.untouched, p.held = map[target]verdict{}, 0
	}
	for _, goal := range goals {
		best, proven := p.solve(goal, func(trial) bool { return true })
		if !proven {
			continue
		}
		if p.Change != nil && !p.suggestable(best) {
			if compact, proven := p.solve(goal, p.suggestable); proven {
				best = compact
			}
		}
		return p.describe(best, group), best.edited()
	}
	return nil, nil
}

func (p *prover) solve(goal rules.Group, allows func(trial) bool) (trial, bool) {
	s := &search{prover: p, goal: map[rules.ID]bool{}, allows: allows}
	for _, fault := range goal {
		if fault.Remedy == nil || fault.Editor == nil {
			return trial{}, false
		}
		s.goal[fault.ID] = true
	}
	roots := goal.Roots()
	s.watched = slices.DeleteFunc(slices.Clone(p.targets), func(on target) bool { return !slices.Contains(roots, on.Root) })
	return s.extend(trial{reader: p.reader, files: map[string]model.File{}}, goal[0])
}

// extend tries each way to clear one fault, and goes on to those that are left. A fault that an edit brings in joins
// them: taking away a repeated tag can untag nodes, which a second edit then mends.
func (s *search) extend(from trial, next rules.Fault) (trial, bool) {
	if next.Remedy == nil {
		return trial{}, false
	}
	for proposal := range next.Editor.Propose(next.Remedy) {
		if s.trials++; s.trials > maxTrialsPerSearch || s.judged > maxResourcesJudged {
			break
		}
		tried := from.with(proposal, next)
		if !s.allows(tried) {
			continue
		}
		left, sound := s.assess(&tried, s.watched)
		if !sound {
			continue
		}
		if _, unmasks := next.Remedy.(model.StopIgnoring); unmasks && len(left) > 0 && !s.goal[left[0].ID] {
			// What the ignored key then turns out to miss is a matter for other findings, not for one sprawling fix.
			continue
		}
		if len(left) > 0 {
			if done, proven := s.extend(tried, left[0]); proven {
				return done, true
			}
			continue
		}
		// An edit to a shared module must also be harmless to the roots that had no such fault.
		others := slices.DeleteFunc(tried.reader.affected(pathsOf(tried.edited())), func(on target) bool {
			return slices.Contains(s.watched, on)
		})
		tried.confined = append(tried.confined, tried.deleted...)
		if left, sound = s.assess(&tried, others); sound && len(left) == 0 {
			return tried, true
		}
	}
	return trial{}, false
}
