package model

import "slices"

// Remedy says what must change, and leaves how to the Editor.
type Remedy interface {
	// Effect is all that a fix by the remedy may do besides adding tags. The proof refuses anything more.
	Effect() Effect
}

// Resumable is a remedy that holds what only the whole finding or the merge base shows. A fix of several steps checks
// its target again after each, which shows neither.
type Resumable interface {
	// Resume gives the remedy for the same fault after an edit, from the resource and the remedy, if any, that it has then.
	Resume(resource *Resource, fresh Remedy) Remedy
}

// Effect is what a remedy may change. The zero Effect only adds tags.
type Effect struct {
	// Keys are the tags that may go or get another value. The empty key stands for those that are unknown.
	Keys []string
	// Confined are the keys that may come or go only where the finding is, and Local those that may only in its roots.
	Confined, Local []string
	// Renamed are those of Keys that live on under another spelling.
	Renamed []string
	// Moved are the keys that must still arrive another way, except where a resource of their own carries them.
	Moved []string
	// Defaults are the keys that get a value which the author did not write for them.
	Defaults []string
	// Arguments may change besides tags, with whatever they hold.
	Arguments []TypeArgument
	// Creates are the types of resource that may be added.
	Creates []string
	// SparesOlder is set when a fix for resources that are all new may tag no other. Borrows is set when it may bring
	// along keys that nobody asked for, which nothing may select by.
	SparesOlder, Borrows bool
	// AddsUnknown is set when it may add a map whose keys are not known.
	AddsUnknown bool

	// The rest is about one remedy's own fault, so And leaves it out.

	// Uncovers is set when the fix may show faults that were there all along, as when a key is no longer ignored.
	Uncovers bool
	// MustArrive is set when the fault can go while its key still reaches nothing. The key must then arrive on a
	// resource whose address starts with Within.
	MustArrive bool
	Within     string
}

// And is the effect of two remedies together.
func (e Effect) And(other Effect) Effect {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	isKnown := func(argument TypeArgument) bool {
		return slices.ContainsFunc(e.Arguments, func(known TypeArgument) bool {
			return known.Type == argument.Type && slices.Equal(known.Path, argument.Path)
		})
	}
	return Effect{
		Keys: union(e.Keys, other.Keys), Confined: union(e.Confined, other.Confined), Local: union(e.Local, other.Local),
		Renamed: union(e.Renamed, other.Renamed), Defaults: union(e.Defaults, other.Defaults), Creates: union(e.Creates, other.Creates),
		Moved: union(e.Moved, other.Moved), SparesOlder: e.SparesOlder || other.SparesOlder, Borrows: e.Borrows || other.Borrows,
		AddsUnknown: e.AddsUnknown || other.AddsUnknown,
		Arguments:   slices.Concat(e.Arguments, slices.DeleteFunc(slices.Clone(other.Arguments), isKnown)),
	}
}

// TypeArgument is an argument of every resource of a type. With no type it is a provider's.
type TypeArgument struct {
	Type string
	// Path names the argument and the blocks around it. Positions in it do not count.
	Path []string
}

// IgnoreChangesPath is where every reader shows the list of what a resource's tool leaves alone.
var IgnoreChangesPath = []string{"lifecycle", "ignore_changes"}

// ReplaceTriggerPath is where every reader shows that a change has a resource replaced, because its author says so.
var ReplaceTriggerPath = []string{"lifecycle", "replace_triggered_by"}

// ignoreTagsPath is where a provider lists the keys that it leaves alone.
var ignoreTagsPath = []string{"ignore_tags"}
