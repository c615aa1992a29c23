package model

import "cmp"

// FaultID identifies a fault from one commit to the next, whichever finding it is in.
type FaultID struct {
	Rule, Root string
	// Resource is an address. An empty one stands for the whole root.
	Resource string
	// Key is empty for a fault that is about no one key.
	Key string
}

// Compare orders faults by each of their parts in turn.
func (id FaultID) Compare(other FaultID) int {
	return cmp.Or(cmp.Compare(id.Rule, other.Rule), cmp.Compare(id.Root, other.Root), cmp.Compare(id.Resource, other.Resource), cmp.Compare(id.Key, other.Key))
}

// RecordedFault is one thing wrong with one key of one resource, with what it takes to check it again at a later commit.
type RecordedFault struct {
	FaultID
	Circumstances
}

// Circumstances say where and how a fault was seen.
type Circumstances struct {
	Environment string
	// File declares the resource, or the outermost call that makes it.
	File string
	// Part is the launched thing or the further map that the fault is in, and Argument the dotted path to that map.
	Part, Argument string
	Known          Known
	// BlindSpots counts the unread calls and unknown ties of its deployment.
	BlindSpots int
}

// Known is how much was known of a fault's resource. A fault that goes while less is known has not been shown to be fixed.
type Known uint8

// What can be known. Comments store these bits.
const (
	// OpenTags, OpenDefaults and OpenMap are set when the resource's own tags, its provider's defaults or its further
	// map may have had more keys.
	OpenTags Known = 1 << iota
	OpenDefaults
	OpenMap
	// KnownValue and KnownDefault are set when the key had a known value, and a known default.
	KnownValue
	KnownDefault
	// InPlan is set when a plan listed the resource, and OnlyInPlan when source alone did not show the fault.
	InPlan
	OnlyInPlan
)

// FoundFault is a fault of a finding.
type FoundFault struct {
	RecordedFault
	// Locked is set when the policy lets nothing waive it.
	Locked bool
	// FirstFingerprints are those under which the first release could have reported it in a pull request.
	FirstFingerprints []string
	// UnlikelyFingerprint is the one of those, if any, that it would have had only if more of its root had had the fault.
	UnlikelyFingerprint string
	// Unaccepted identifies the ignore comment that would silence it if an approver accepted that, if there is one.
	Unaccepted string
}

// Fate is what has become of an earlier fault.
type Fate struct {
	Outcome Outcome
	// Resources are the addresses that its resource has now, after any move.
	Resources []string
	// Why reads on from "because" for an Unchecked fault, and is the place of the comment for an Ignored one.
	Why Text
	// WithRoot is set for one that is Gone because its whole root is.
	WithRoot bool
}

// Outcome is the kind of a fate. Where a fault has several, as in several environments, the greatest holds.
type Outcome uint8

// The outcomes.
const (
	// Gone means that its resource is no longer there.
	Gone Outcome = iota
	// Fixed means that its resource was checked, and the fault is gone.
	Fixed
	// Consequent means that it only follows from another fault, or from fixing one.
	Consequent
	// Inherited means that the merge base has it too.
	Inherited
	// Exempt means that the policy waives it, and Ignored that an ignore comment does.
	Exempt
	Ignored
	// Unchecked means that nothing shows whether it is still there.
	Unchecked
	// Remains means that it is still reported.
	Remains
)
