package analyze

import (
	"maps"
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

// trial is a fix in the making.
type trial struct {
	reader readers
	files  map[string]model.File
	titles []model.Text
	// caveats are those of the faults that were solved.
	caveats []model.Text
	// solved are the faults that were cleared on the way, and must not come back.
	solved []rules.ID
	// mayChange are the keys that the remedies set out to change.
	mayChange []string
	// confined are the keys that may come or go only where a fault of the goal is.
	confined []string
	// mustLand are the faults whose keys have to arrive, since an input can be accepted and still go nowhere.
	mustLand []rules.Fault
	verdicts []verdict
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
		if left, sound = s.assess(&tried, others); sound && len(left) == 0 {
			return tried, true
		}
	}
	return trial{}, false
}

func (t trial) with(proposal model.Proposal, solving rules.Fault) trial {
	next := trial{
		reader: t.reader.edited(proposal.Files), files: maps.Clone(t.files),
		titles: append(slices.Clone(t.titles), proposal.Title), solved: append(slices.Clone(t.solved), solving.ID),
		mayChange: slices.Clone(t.mayChange), confined: slices.Clone(t.confined), mustLand: slices.Clone(t.mustLand), caveats: append(slices.Clone(t.caveats), solving.Caveat),
	}
	for _, file := range proposal.Files {
		next.files[file.Path] = file
	}
	switch remedy := solving.Remedy.(type) {
	case model.SetTagValue:
		next.mayChange = append(next.mayChange, remedy.Tag.Key)
	case model.KeepTag:
		next.mayChange = append(next.mayChange, remedy.Tag.Key)
	case model.DeleteTag:
		next.mayChange = append(next.mayChange, remedy.Tag.Key)
	case model.IgnoreInProvider:
		next.mayChange = append(next.mayChange, remedy.Key)
	case model.LowerCaseTags:
		next.mayChange = append(next.mayChange, remedy.Keys...)
	case model.HonourInput:
		next.mustLand = append(next.mustLand, solving)
	case model.QuoteKey:
		next.mayChange = append(next.mayChange, remedy.Became)
	case model.PlaceTag:
		next.confined = append(next.confined, remedy.Key)
	case model.WithdrawTag:
		next.mayChange, next.confined = append(next.mayChange, remedy.Tag.Key), append(next.confined, remedy.Tag.Key)
	case model.RenameTag:
		next.mayChange = append(next.mayChange, remedy.Tag.Key)
	}
	return next
}

func (t trial) edited() []model.File {
	var files []model.File
	for _, path := range slices.Sorted(maps.Keys(t.files)) {
		files = append(files, t.files[path])
	}
	return files
}
