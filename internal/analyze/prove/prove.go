package prove

import (
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/selectors"
	"github.com/tagtrace/tagtrace/internal/analyze/target"
)

// Inputs are all that the prover knows of the check that found the faults.
type Inputs struct {
	// Readers read the tree that the faults were found in, and Targets were checked with them.
	Readers target.Readers
	Targets []Checked
	// WholeTree gives readers of every root in its own environments. It is nil when Readers are just that.
	WholeTree func() target.Readers
	// CustomVariables is set when Readers use other variable files or another workspace than the roots' own.
	CustomVariables bool

	// Selectors finds what in the repository selects by a tag.
	Selectors *selectors.Index
	// Dismissed are the faults that people chose to keep. No fix for another finding may clear them.
	Dismissed map[model.FaultID]bool
	// Suggestable are the runs of lines that one suggestion can replace. A fix that fits one is preferred.
	Suggestable []model.Range

	// Check reads a target and runs the rules on it. It must be safe for concurrent use.
	Check func(target.Readers, target.ID) target.Result
	// Doubter gives the Doubter of a deployment.
	Doubter func(*flow.Result) Doubter
	// Panics runs work and reports whether it panicked.
	Panics func(work func()) bool
}

// Doubter weighs the policy's default values against the repository.
type Doubter interface {
	// Doubts reports whether the repository speaks against giving a resource a default.
	Doubts(*model.Resource, model.Entry) bool
}

// Checked is what the prover needs to know of a target that was checked.
type Checked struct {
	ID target.ID
	// Editor is the one that the target's faults have. It is nil when there are none.
	Editor model.Editor
	// Undeployed holds the addresses of what surely does not exist yet, and so cannot be replaced.
	Undeployed map[string]bool
	// Work is what checking it cost.
	Work int
}

// Result is what became of the search for one finding's fix.
type Result struct {
	// Fix is nil when none was proven.
	Fix *model.Fix
	// Clears are the faults of other findings that the fix does away with.
	Clears []lint.Occurrence
	// CutShort is set when a limit may have cost the finding its fix, and Crashed when a panic did.
	CutShort, Crashed bool
}

// Fixes looks for a fix for each group. Each is sound alone; a Fixer makes several together.
func Fixes(in Inputs, groups []lint.Group) []Result {
	results := make([]Result, len(groups))
	for i, proved := range newProver(in, baseWork).proveAll(groups) {
		results[i] = Result{Fix: proved.fix, CutShort: proved.wasCutShort(), Crashed: proved.fix == nil && proved.crashed}
		for _, on := range proved.trial.checked {
			results[i].Clears = append(results[i].Clears, proved.trial.outcomes[on].clears...)
		}
	}
	return results
}
