package prove

import (
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/target"
)

// goal is the faults of a finding that a fix must clear.
type goal struct {
	// wanted holds every fault of the finding, and is true for those that must be cleared.
	wanted map[lint.ID]bool
	// addresses lists the finding's resources in each root.
	addresses map[string][]string
	// targets are those with a fault to clear, and faults lists those of each.
	targets []target.ID
	faults  map[target.ID][]*lint.Fault
	roots   map[string]bool
	// remedies are those that have more to them than a check of one target shows.
	remedies map[targetFault]model.Resumable
	// isAllNew is set when none of the finding's resources is deployed yet.
	isAllNew bool
}

// targetFault is a fault in one environment.
type targetFault struct {
	on target.ID
	id lint.ID
}

func (p *prover) newGoal(group, wanted lint.Group) *goal {
	g := &goal{wanted: map[lint.ID]bool{}, addresses: map[string][]string{}, faults: map[target.ID][]*lint.Fault{}, roots: map[string]bool{}}
	g.remedies, g.isAllNew = map[targetFault]model.Resumable{}, true
	for _, fault := range group {
		g.isAllNew = g.isAllNew && p.undeployed[p.targetOf[fault.Editor].WithoutPlan()][fault.Address]
		g.wanted[fault.ID], g.addresses[fault.Root] = false, append(g.addresses[fault.Root], fault.Address)
	}
	for root, addresses := range g.addresses {
		g.addresses[root] = distinct(addresses)
	}
	for i, fault := range wanted {
		g.wanted[fault.ID], g.roots[fault.Root] = true, true
		on := p.targetOf[fault.Editor]
		if !g.isIn(on) {
			g.targets = append(g.targets, on)
		}
		g.faults[on] = append(g.faults[on], &wanted[i])
		if remedy, isResumable := fault.Remedy.(model.Resumable); isResumable {
			g.remedies[targetFault{on, fault.ID}] = remedy
		}
	}
	return g
}

// resumed gives a fault that is left after an edit what its remedy had in the finding.
func (g *goal) resumed(on target.ID, fault lint.Fault) lint.Fault {
	if earlier := g.remedies[targetFault{on, fault.ID}]; earlier != nil {
		fault.Remedy = earlier.Resume(fault.Resource, fault.Remedy)
	}
	return fault
}

func (g *goal) addressesIn(on target.ID) []string {
	if !g.isIn(on) {
		return nil
	}
	return g.addresses[on.Root]
}

func (g *goal) isIn(on target.ID) bool {
	_, has := g.faults[on]
	return has
}

// search looks for one finding's fix.
type search struct {
	*prover
	searchResult
	group lint.Group
	// ask waits until a round has answered.
	ask func(*question) bool
	// isIsolated is set once a proposal has built on another search's edit, and keeps the rest away from those.
	isIsolated bool
	// staysSafe is set while it looks for what can be fixed without a consequence.
	staysSafe bool
	// overlaps are what its earlier trials turned out to share with other searches', as its later ones are likely to.
	overlaps []overlap
}

// run finds the fix. Where an unsafe one would not be made, it settles for that one's safe parts.
func (s *search) run() {
	s.reachGoals()
	if s.skipsUnsafe && s.fix != nil && s.fix.IsUnsafe() && hasSeveralParts(s.group) {
		s.staysSafe = true
		s.reachGoals()
	}
}

// reachGoals goes through the goals until one is reached in full, and takes the fix that clears most.
func (s *search) reachGoals() {
	most, hasParts := 0, hasSeveralParts(s.group)
	for _, whole := range s.group.Goals() {
		wanted := fixableParts(whole)
		if len(wanted) == 0 {
			continue
		}
		g := s.newGoal(s.group, wanted)
		best, proven := s.solve(g, hasParts, func(trial) bool { return true })
		if !proven {
			continue
		}
		isReached := len(s.unfixed(best, wanted)) == 0
		if isReached && len(s.Suggestable) > 0 && !s.suggestable(best) {
			if compact, proven := s.solve(g, false, s.suggestable); proven && (compact.consequence() == nil || best.consequence() != nil) {
				best = compact
			}
		}
		if cleared := len(s.group) - len(s.unfixed(best, s.group)); cleared > most {
			most, s.leavesParts = cleared, hasParts && cleared < len(s.group)
			s.accept(g, best)
		}
		if isReached && len(wanted) == len(whole) {
			return
		}
	}
}

// accept makes a proven trial the search's result.
func (s *search) accept(g *goal, proven trial) {
	s.goal, s.trial, s.fix = g, proven, s.describe(proven, s.group)
	for on, got := range proven.outcomes {
		for id := range got.remaining {
			// When it is made beside others, the fix is not held to what it leaves.
			g.wanted[id] = false
		}
		// The faults are let go, since they hold whole deployments.
		proven.outcomes[on] = outcome{changed: got.changed, clears: got.clears}
	}
}

// solve walks through the proposals for a goal, and once more in isolation if one builds on another search's edit.
func (s *search) solve(g *goal, mayLeaveParts bool, allows func(trial) bool) (trial, bool) {
	for {
		w := &walk{search: s, goal: g, mayLeaveParts: mayLeaveParts, leftOut: newLeftOut(), allows: allows, harmful: map[string]bool{}, worked: map[string]int{}, width: 1}
		done, proven := w.finish(trial{}, pending{})
		if !w.dependsOnOther || s.isIsolated {
			return done, proven
		}
		s.isIsolated = true
	}
}
