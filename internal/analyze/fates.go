package analyze

import (
	"slices"
	"time"

	"github.com/tagtrace/tagtrace/internal/analyze/change"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/rules"
	"github.com/tagtrace/tagtrace/internal/analyze/target"
	"github.com/tagtrace/tagtrace/internal/source"
)

// FatesRequest is what Fates is asked. Its Scope needs a Change.
type FatesRequest struct {
	Scope
	// Today decides which ignore comments have ended.
	Today time.Time
	// Faults were found at an earlier commit.
	Faults []model.RecordedFault
}

// FatesReport is the result of Fates.
type FatesReport struct {
	Coverage
	// Fates has one for each of the request's Faults.
	Fates []model.Fate
}

// Fates tells what has become of some earlier faults, whether or not the change still affects their roots. It fails as
// Check does.
func Fates(request FatesRequest, head, base source.Tree, modules source.Modules) (FatesReport, error) {
	a, err := newAnalysis(request.Scope, readOptions{modules: modules})
	if err != nil {
		return FatesReport{}, err
	}
	c := a.newChecker(head, base, request.Today)
	c.earlier = request.Faults
	report := FatesReport{Coverage: c.checkAll(c.earlierTargets(c.readers, a.affectedTargets(c.readers, c.baseline)))}
	report.Fates = c.fates(c.head)
	report.Crashes = a.crashes.traces
	return report, nil
}

// evidence is what one target shows of an earlier fault: the faults that it is now, and the fate of the rest of it.
type evidence struct {
	faults []lint.Fault
	model.Fate
}

// earlierTargets lists the environments of the roots that had the earlier faults, and that are still roots.
func (c *checker) earlierTargets(from target.Readers, affected []target.ID) []target.ID {
	dirs := map[string]bool{}
	for _, was := range c.earlier {
		dirs[was.Root] = true
	}
	return from.Targets(func(reader model.Reader) []string {
		var roots, others []string
		for dir := range dirs {
			if slices.ContainsFunc(affected, func(on target.ID) bool { return on.Root == dir && from[on.Tool] == reader }) {
				roots = append(roots, dir)
			} else if reader.Has(dir) {
				others = append(others, dir)
			}
		}
		if len(others) > 0 {
			all := reader.Roots()
			roots = append(roots, slices.DeleteFunc(others, func(dir string) bool { return !slices.Contains(all, dir) })...)
		}
		return distinct(roots)
	})
}

// gatherEvidence looks for the earlier faults in a target, while its traced tags are at hand.
func (c *checker) gatherEvidence(checked target.Result) map[int]evidence {
	if len(c.earlier) == 0 || checked.Traced == nil {
		return nil
	}
	resolver, raised := change.NewResolver(checked.Traced), checked.FaultsByAddress()
	recheck := lint.NewRecheck(rules.Checks, checked.Traced, c.policy)
	gathered := map[int]evidence{}
	for i, was := range c.earlier {
		if was.Root != checked.Traced.Root {
			continue
		}
		var seen evidence
		resources, hidden := resolver.Resolve(was.Resource)
		if standIn := recheck.StandInFor(was); standIn != nil {
			resources, hidden = []*model.Resource{standIn}, nil
		}
		for _, resource := range resources {
			before := len(seen.faults)
			for _, fault := range raised[resource.Address] {
				if fault.Rule == was.Rule && fault.Key == was.Key {
					seen.faults = append(seen.faults, *fault)
				}
			}
			if len(seen.faults) == before {
				seen.Fate = worse(seen.Fate, recheck.Fate(was, resource))
			}
			seen.Resources = append(seen.Resources, resource.Address)
		}
		if hidden != nil {
			seen.Fate = worse(seen.Fate, unchecked("%s", hidden))
		}
		if vocabulary := checked.Traced.Vocabulary; vocabulary != nil {
			seen.Why = vocabulary.Reword(seen.Why)
		}
		gathered[i] = seen
	}
	return gathered
}

func unchecked(wording string, parts ...model.Text) model.Fate {
	return model.Fate{Outcome: model.Unchecked, Why: model.Say(wording, parts...)}
}

// worse keeps the resources of both.
func worse(fate, other model.Fate) model.Fate {
	if other.Outcome > fate.Outcome {
		fate.Outcome, fate.Why = other.Outcome, other.Why
	}
	fate.Resources = append(fate.Resources, other.Resources...)
	return fate
}

// fates tells what has become of each of the earlier faults.
func (c *checker) fates(head source.Tree) []model.Fate {
	ofRoot, reported := map[string][]target.ID{}, map[lint.ID]bool{}
	for _, on := range c.targets {
		root := on.Root
		if root == "" {
			root = on.Plan.Path()
		}
		ofRoot[root] = append(ofRoot[root], on)
		for _, fault := range c.summaries[on].faults {
			reported[fault.ID] = true
		}
	}
	comments, fates := c.comments(), make([]model.Fate, len(c.earlier))
	for i, was := range c.earlier {
		targets, isGone := targetsOf(was, ofRoot[was.Root])
		if len(targets) == 0 {
			fates[i] = c.withoutTarget(was, head)
		}
		for _, on := range targets {
			seen := c.summaries[on].evidence[i]
			if len(seen.faults) == 0 && !c.canClear(was, on, seen, targets) {
				continue
			}
			fate := worse(seen.Fate, c.whyUnchecked(was, on, seen))
			for _, fault := range seen.faults {
				fate = worse(fate, comments.fateOf(on, fault, reported[fault.ID]))
			}
			fates[i] = worse(fates[i], fate)
		}
		if fates[i].Resources = distinct(fates[i].Resources); isGone && fates[i].Outcome == model.Fixed {
			fates[i].Outcome = model.Gone
		}
	}
	return fates
}

// targetsOf picks those of a root's targets that can tell what became of a fault. IsGone is set when its environment was deleted.
func targetsOf(was model.RecordedFault, all []target.ID) (_ []target.ID, isGone bool) {
	if own := slices.DeleteFunc(slices.Clone(all), func(on target.ID) bool { return on.Environment != was.Environment }); len(own) > 0 {
		return own, false
	}
	allNamed := !slices.ContainsFunc(all, func(on target.ID) bool { return on.Environment == "" })
	return all, allNamed && was.Environment != "" && was.Known&model.InPlan == 0
}

// canClear reports whether it means anything that a target lacks a fault, where plans and source share an environment.
func (c *checker) canClear(was model.RecordedFault, on target.ID, seen evidence, all []target.ID) bool {
	switch {
	case on.Plan != nil:
		return on.Fit != model.OtherInputs || was.Known&model.InPlan != 0 || len(all) == 1
	case was.Known&model.OnlyInPlan != 0:
		return !slices.ContainsFunc(all, func(other target.ID) bool { return other.Plan != nil })
	}
	left := c.unplanned[on]
	return left == nil || slices.ContainsFunc(seen.Resources, func(address string) bool { return left[address] })
}

var noPlan = unchecked("only a plan shows it, and there is none for this commit")

func (c *checker) withoutTarget(was model.RecordedFault, head source.Tree) model.Fate {
	switch exists := slices.ContainsFunc(tools, func(t tool) bool { return len(t.defining(head, was.Root)) > 0 }); {
	case was.Known&model.OnlyInPlan != 0 && (was.File == "" || was.File == was.Root): // The plan had no source.
		return noPlan
	case !exists:
		return model.Fate{Outcome: model.Gone, WithRoot: true}
	case c.policy.Skips(was.Root):
		return model.Fate{Outcome: model.Exempt}
	}
	return unchecked("%s is no longer judged as a root", model.Quote(was.Root))
}

// whyUnchecked says what keeps a target's silence from proving anything. It is the zero Fate when nothing does.
func (c *checker) whyUnchecked(was model.RecordedFault, on target.ID, seen evidence) model.Fate {
	result := c.summaries[on]
	// A module that is down hides only what is in it, or comes from it.
	broken := slices.IndexFunc(result.skipped, func(skip model.Skip) bool { return skip.Failed() && skip.Cause != model.Outage })
	switch {
	case len(seen.faults) > 0:
	case broken >= 0:
		skip := result.skipped[broken]
		return unchecked("%s could not be analyzed (%s)", model.Position(skip.At), model.Say(skip.Cause.String()))
	case !result.readable:
		return unchecked("%s could not be analyzed", model.Quote(was.Root))
	case was.Known&model.OnlyInPlan != 0 && on.Plan == nil:
		return noPlan
	}
	return model.Fate{}
}

// fateOf is for a fault that a rule still raises.
func (index commentIndex) fateOf(on target.ID, fault lint.Fault, isReported bool) model.Fate {
	decision := index.policy.Evaluate(fault.Query())
	switch comment, silenced := index.silencer(fault); {
	case !decision.Reported:
		return model.Fate{Outcome: model.Exempt}
	case silenced && !decision.Locked:
		return model.Fate{Outcome: model.Ignored, Why: model.Position(comment.At)}
	case !isReported:
		return model.Fate{Outcome: model.Consequent}
	case index.existed(on, fault):
		return model.Fate{Outcome: model.Inherited}
	}
	return model.Fate{Outcome: model.Remains}
}
