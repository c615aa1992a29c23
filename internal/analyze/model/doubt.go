package model

import "slices"

// Doubt is why a value is unknown. Readers put most in trails only when they are asked to explain, so a check pays nothing.
type Doubt uint8

// The doubts.
const (
	NoDoubt Doubt = iota
	UnsetVariable
	UnsetWorkspace
	UnsetStack
	UnsetSetting
	FromEnvironment
	FromDataSource
	FromResource
	FromUnreadModule
	FromDependency
	FromUnknownInstances
	FromComponent
	NoProviderBlock
	UnsupportedCall
	Unresolved
	Refused
	ChangesEachRun
	ToFillIn
	OverLimit
)

// DoubtAt is the trail of a value that is unknown because of what has the name. The name must hold no value's text.
func DoubtAt(doubt Doubt, name string, at Range) *Trail {
	trail := NewTrail(Step{Kind: Doubted, Doubt: doubt, Name: name, At: at})
	trail.cause = trail
	return trail
}

// Doubt is the step that says why a value with this trail is unknown, as a trail of its own. It is nil if none does.
func (t *Trail) Doubt() *Trail {
	if t == nil {
		return nil
	}
	return t.cause
}

// Because is v with the doubt, if there is one, in place of any other but a limit.
func (v Value) Because(doubt *Trail) Value {
	if doubt != nil && v.Trail.Doubt() != doubt && v.Trail.limit() == nil {
		if v.Trail = v.Trail.Then(doubt); v.Trail != doubt {
			v.Trail.cause = doubt
		}
	}
	return v
}

// Doubts say why v is unknown or open, each once. They say nothing of the values in it.
func (v Value) Doubts() []*Trail {
	if v.Kind == Object || !v.IsOpen() {
		return nil
	}
	var doubts []*Trail
	for _, source := range v.Sources() {
		if doubt := source.Doubt(); doubt != nil && !slices.Contains(doubts, doubt) {
			doubts = append(doubts, doubt)
		}
	}
	return doubts
}
