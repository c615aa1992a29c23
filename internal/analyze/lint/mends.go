package lint

import "github.com/tagtrace/tagtrace/internal/analyze/model"

// mend is the edit that a fault's Mend names.
type mend struct{ root, address, name string }

func (f *Fault) mend() mend { return mend{f.Root, f.Address, f.Mend} }

// gatherByMend moves the missing keys that wait for one mend to one home, so that one finding asks for it. That is the home of a
// key which needs nothing else, if there is one, also for another call of the same local module.
func gatherByMend(faults []Fault, homes []int) {
	waits := func(f *Fault) bool { return f.Mend != "" && f.Traits().MissesKey }
	type inBlock struct {
		header model.Range
		name   string
	}
	leads, ofBlock := map[mend]int{}, map[inBlock]int{}
	for i := range faults {
		if f := &faults[i]; waits(f) {
			if lead, exists := leads[f.mend()]; !exists || f.NeedsOnlyMend && !faults[lead].NeedsOnlyMend {
				leads[f.mend()] = i
			}
			if _, exists := ofBlock[inBlock{f.Resource.Header, f.Mend}]; !exists && f.NeedsOnlyMend && isInLocalModule(f.Resource) {
				ofBlock[inBlock{f.Resource.Header, f.Mend}] = i
			}
		}
	}
	for i := range faults {
		f := &faults[i]
		lead := leads[f.mend()]
		if other, exists := ofBlock[inBlock{f.Resource.Header, f.Mend}]; exists && !faults[lead].NeedsOnlyMend && f.Topic == "" {
			lead = other
		}
		if !waits(f) || homes[i] == homes[lead] {
			continue
		}
		homes[i], f.Anchor = homes[lead], faults[lead].Anchor
		if !f.NeedsOnlyMend {
			if f.IsShared {
				f.SuppliedAt = f.Met
			}
			f.FollowsMend, f.Remedy = true, nil
		}
		f.Met, f.IsShared = nil, false
	}
}
