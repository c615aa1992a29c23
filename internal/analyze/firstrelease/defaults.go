package firstrelease

import (
	"path"

	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Gap is a key that resources of a root lack, under one provider block.
type Gap struct {
	root, key string
	provider  place
}

func gapOf(f *lint.Fault) (gap Gap, exists bool) {
	at, exists := sharedPlace(f)
	return Gap{f.Root, f.Key, at}, exists && f.Tag.Key == ""
}

// WideGaps lists those of a deployment that are on most of what the defaults reach. Only they were told at the provider.
func WideGaps(traced *flow.Result, faults []lint.Fault) map[Gap]bool {
	reached, lacking, wide := map[*model.Provider]int{}, map[*model.Provider]map[string]int{}, map[Gap]bool{}
	for _, tagged := range traced.Tagged {
		if flow.TakesDefaults(tagged.Resource) {
			reached[tagged.Provider]++
		}
	}
	for i := range faults {
		if gap, exists := gapOf(&faults[i]); exists && faults[i].Part == "" {
			provider := faults[i].Resource.Provider
			if lacking[provider] == nil {
				lacking[provider] = map[string]int{}
			}
			if lacking[provider][gap.key]++; lacking[provider][gap.key]*2 > reached[provider] {
				wide[gap] = true
			}
		}
	}
	return wide
}

// Unlikely gives the fingerprint of a provider block that roots may share, for each fault whose own root would not have
// had it told there.
func Unlikely(faults []lint.Fault, wide map[Gap]bool) map[model.FaultID]string {
	unlikely, hashed := map[model.FaultID]string{}, lint.Memo[place, string]{}
	for i := range faults {
		if gap, exists := gapOf(&faults[i]); exists && !wide[gap] && path.Dir(gap.provider.file) != gap.root {
			unlikely[faults[i].Identity()] = hashed.Get(gap.provider, gap.provider.fingerprint)
		}
	}
	return unlikely
}
