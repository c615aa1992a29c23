package analyze

import (
	"iter"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/parallel"
	"github.com/tagtrace/tagtrace/internal/analyze/rules"
)

// assess judges a trial. Left are the faults still to clear, those that the trial brought in first. It is not sound
// if it breaks a file, fails to clear what it set out to, or loses a tag or a resource.
func (s *search) assess(tried *trial, targets []target) (left []rules.Fault, sound bool) {
	var brought []rules.Fault
	for before, after := range s.beforeAndAfter(tried.reader, targets) {
		if before.landing == nil {
			continue
		}
		if after.landing == nil || len(after.skipped) > len(before.skipped) || s.judged > maxResourcesJudged {
			return nil, false
		}
		known, count := newFaultSet(before.faults), len(brought)
		for _, fault := range after.faults {
			switch {
			case slices.Contains(tried.solved, fault.ID):
				return nil, false
			case s.goal[fault.ID]:
				left = append(left, fault)
			case !known[fault.ID] && fault.Age == rules.Undated:
				brought = append(brought, fault)
			}
		}
		if len(brought) == count && !harmless(before.landing, after.landing, tried.mayChange) {
			return nil, false
		}
		if slices.ContainsFunc(tried.mustLand, after.stillMisses) || !s.confines(tried.confined, before, after) {
			return nil, false
		}
		tried.verdicts = append(tried.verdicts, after)
	}
	return append(brought, left...), true
}

func harmless(before, after *flow.Landing, mayChange []string) bool {
	return flow.Keeps(before, after, mayChange) && flow.KeepsNodeSettings(before, after) &&
		!slices.ContainsFunc(flow.Disruptions(before, after).Removed, func(r *model.Resource) bool { return !cloud.IsSingleTag(r.Type) })
}

// confines reports whether the keys come or go only where a fault of the goal is.
func (s *search) confines(keys []string, before, after verdict) bool {
	return !slices.ContainsFunc(keys, func(key string) bool {
		return !flow.Confines(before.landing, after.landing, key, func(address string) bool {
			return slices.ContainsFunc(before.faults, func(f rules.Fault) bool { return s.goal[f.ID] && f.Key == key && f.Address == address })
		})
	})
}

// targetsAtOnce is small, since a trial that fails mostly does so on its first target. It does not follow the number
// of cores, because the work that is counted would then differ between machines.
const targetsAtOnce = 4

// beforeAndAfter yields each target's verdicts without an edit and with it, judging a few side by side.
func (p *prover) beforeAndAfter(edited readers, targets []target) iter.Seq2[verdict, verdict] {
	return func(yield func(before, after verdict) bool) {
		for batch := range slices.Chunk(targets, targetsAtOnce) {
			unjudged := slices.DeleteFunc(slices.Clone(batch), func(on target) bool {
				_, exists := p.untouched[on]
				return exists
			})
			verdicts := p.judgeAll(slices.Concat(readings(edited, batch), readings(p.reader, unjudged)))
			for _, before := range verdicts[len(batch):] {
				p.untouched[before.target], p.held = before, p.held+before.work()
			}
			for i, on := range batch {
				if !yield(p.untouched[on], verdicts[i]) {
					return
				}
			}
		}
	}
}

// reading is a target in one version of the tree.
type reading struct {
	from readers
	on   target
}

func readings(from readers, targets []target) []reading {
	all := make([]reading, len(targets))
	for i, on := range targets {
		all[i] = reading{from, on}
	}
	return all
}

func (p *prover) judgeAll(all []reading) []verdict {
	verdicts := parallel.Map(all, func(r reading) verdict { return p.judge(r.from, r.on) })
	for _, judged := range verdicts {
		p.judged += judged.work()
	}
	return verdicts
}

// work is what a verdict cost, in resources.
func (v verdict) work() int {
	if v.landing == nil {
		return 1
	}
	return 1 + len(v.landing.Resources) + v.landing.Effort
}

// before is the verdict that a trial's one for the same target was assessed against.
func (p *prover) before(on target) verdict { return p.untouched[on] }

// stillMisses reports whether the key of a dropped input is, in the deployment that dropped it, on nothing that the
// input's call makes.
func (v verdict) stillMisses(dropped rules.Fault) bool {
	var within string
	if call := dropped.Remedy.(model.HonourInput).Call; call != nil {
		within = call.Address + "."
	}
	return v.landing.Root == dropped.Root && v.landing.Environment == dropped.Environment &&
		!slices.ContainsFunc(v.landing.Maps(), func(tags flow.TagMap) bool {
			return strings.HasPrefix(tags.Address, within) && tags.Written.Has(dropped.Key) == model.Yes
		})
}
