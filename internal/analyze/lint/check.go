// Package lint runs checks on a deployment, and makes findings of their faults: it groups, waives and words them, and
// compares them across commits. It knows no particular rule.
package lint

// Check finds one kind of fault. It sees the model only, and speaks only when it is sure.
type Check struct {
	// Name says what it finds.
	Name string
	// Rules are those that it may raise. There are several when one cause has several effects.
	Rules []*Rule
	Run   func(*Pass)

	// IsConvention is set when a fault is only a departure from what the repository does elsewhere. It never holds back
	// another rule's fix, and nothing asks for its keys.
	IsConvention bool
	// JoinRemedies, if set, may widen the remedies of a finding's faults, so that one proposal clears several.
	JoinRemedies func([]Fault)
	// PartialGoals, if set, lists the parts of a finding that a fix may settle for, the largest first.
	PartialGoals func(Group) []Group
	// AdvisedInput, if set, names the module's input that a grouped fault's resource is told to take, or nothing.
	AdvisedInput func(Fault) string
	// PolicyKey is set on a check of the policy, and gives the key by which that may waive a fault.
	PolicyKey func(Fault) string

	// survey is set on a check that compares deployments.
	survey *survey
}

func (c *Check) rule(id string) *Rule {
	for _, rule := range c.Rules {
		if rule.ID == id {
			return rule
		}
	}
	return nil
}
