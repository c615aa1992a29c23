package lint

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Rule is an id, with how its faults behave whichever check raised them. Only the id is needed.
type Rule struct {
	// ID never changes: policies, ignore comments, fingerprints and people's scripts depend on it.
	ID string

	// InEntry is set when a fault lies in a map's entry itself, wherever the map is used.
	InEntry bool
	// LosesTag is set when a fault keeps a written tag from a resource, which may cause other faults there.
	LosesTag bool
	// FixedByKey is set when a fault is over once its key arrives, whatever the value.
	FixedByKey bool
	// AboutSelection is set when a fault lies in what a controller selects, so that a fix is meant to change that.
	AboutSelection bool
	// MissesKey is set when a fault is that a key is absent, so that no later step of its fix may take the key away.
	MissesKey bool
	// InValue is set when a fault lies in a tag's value, so that its fix does not keep that.
	InValue bool
	// NewWithEachValue is set when one bad value in place of another is a new fault.
	NewWithEachValue bool
	// EffectOf is the id of a rule whose fault, on the same key of the same thing, is the cause of this one's.
	EffectOf string
	// NoteOnCause is the sentence that the cause's finding then gets. Its %s stands for the keys.
	NoteOnCause string

	// Place, if set, replaces the line of a fault's entry as a place that it may share with others. It may give nil.
	Place func(Fault) *Place
	// Caveat gives what people should know of any fix for a finding, or nil.
	Caveat func(Group) model.Text
	// FollowsFrom replaces the usual test of whether a change's fault needs no finding of its own.
	FollowsFrom func(Fault, ChangeFaults) bool
	// Settle replaces the usual account of why a recorded fault is no longer raised on a resource.
	Settle func(pass *Pass, was model.RecordedFault, on *model.Resource) model.Outcome
	// Obscured says whether an unknown value among a resource's own tags may hide a recorded fault. Maybe leaves that to the
	// usual test.
	Obscured func(was model.RecordedFault, on *model.Resource) model.Answer
}

// RuleIDs lists the ids of the rules that some checks raise, sorted.
func RuleIDs(checks []*Check) []string {
	var ids []string
	for _, check := range checks {
		for _, rule := range check.Rules {
			ids = append(ids, rule.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// ruleOf finds a rule by its id. One that a later release recorded has no traits.
func ruleOf(checks []*Check, id string) *Rule {
	for _, check := range checks {
		if rule := check.rule(id); rule != nil {
			return rule
		}
	}
	return &Rule{ID: id}
}
