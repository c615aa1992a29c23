package target

import (
	"github.com/tagtrace/tagtrace/internal/analyze/change"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Result is a checked target. Traced is nil when the target could not be read.
type Result struct {
	ID
	Deployment *model.Deployment
	Traced     *flow.Result
	Changes    *change.Set
	Faults     []lint.Fault
	Skipped    []model.Skip
	// IsExempt is set for a root that the policy skips. Only a proof reads one.
	IsExempt bool
}

// Work is what checking the target cost, in resources.
func (r Result) Work() int { return 1 + len(r.Deployment.Resources) + r.Deployment.Effort }

// FaultsByAddress gives the faults of each resource.
func (r Result) FaultsByAddress() map[string][]*lint.Fault {
	index := map[string][]*lint.Fault{}
	for i := range r.Faults {
		index[r.Faults[i].Address] = append(index[r.Faults[i].Address], &r.Faults[i])
	}
	return index
}
