package required

import (
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

// breach is what this family keeps of a fault.
type breach struct {
	requirement *policy.Requirement
	// launch is set for what is launched.
	launch *flow.Launch
	// usual is the map that the resource's neighbors take, if it should too.
	usual *usualMap
	// hasOwnTags is set when the resource's block sets some.
	hasOwnTags bool
	// listsTags is set when some of their keys are written in the block itself.
	listsTags bool
	// input is the argument of the call that the fault stands at, if it does.
	input string
	// exampleFolder is set for a root that only demonstrates a module.
	exampleFolder string
	// isLauncherBare is set when the launcher surely has the key only if defaults that are out of sight give it.
	isLauncherBare bool
	// isNotPropagated is set when the key is written for the launcher, and only fails to be passed on.
	isNotPropagated bool
	// lostKey is another key that is, if a switch would pass it on. This one must then take the same way.
	lostKey string
	// isDoubted is set when the repository speaks against the policy's default, and gives no value itself.
	isDoubted bool
	// isDeleted is set when the change took the key away.
	isDeleted bool
}

// FaultDetail marks the type as a detail.
func (breach) FaultDetail() {}

// breachOf is zero for a fault of another family.
func breachOf(f lint.Fault) breach {
	detail, _ := f.Detail.(breach)
	return detail
}

func policyKey(f lint.Fault) string { return breachOf(f).requirement.Name }
