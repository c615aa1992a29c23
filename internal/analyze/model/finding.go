package model

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Severity orders findings; greater is worse.
type Severity uint8

// The severities.
const (
	// Notice is worth knowing, and never fails anything.
	Notice Severity = iota
	// Warning means that the apply succeeds and the result is not what was written.
	Warning
	// Error means that the apply will fail, the policy is broken or a secret leaks.
	Error
)

func (s Severity) String() string { return [...]string{"notice", "warning", "error"}[s] }

// Finding is one cause, with everything that it reaches.
type Finding struct {
	Rule     string
	Severity Severity
	// At is the anchor. For a plan with no source it is the plan's name, with no line.
	At Range
	// Block names the declaration at the anchor, and stays the same when lines move.
	Block string

	Keys, Resources, Roots []string
	Names                  ResourceNames
	// Environments are the named stacks or variable sets that it holds for.
	Environments []string
	// Faults are what it is made of. One that holds in several environments is listed for each.
	Faults []FoundFault

	// Headline says what will happen, as a sentence without its full stop. Detail says why, and Advice what to do.
	Headline, Detail, Advice Text
	// Destinations are all the places to write at, when Advice cannot name them.
	Destinations []Destination
	// Trail is the way from the written key to the first resource.
	Trail []Step
	// Causes are the other places whose change can bring the fault in, likeliest first.
	Causes []Range
	// Fix is nil unless one was proven.
	Fix *Fix
	// SearchCutShort is set when it has no fix because the search for one reached a limit.
	SearchCutShort bool

	// NeedsPlan is set when source alone does not show the fault, so its absence without a plan proves nothing.
	NeedsPlan bool
	// Sensitive is set when the lines of the anchor or the fix may hold a secret. They must not be excerpted, and the
	// edits have no text.
	Sensitive bool
	// SecretLines are what a suggestion must not repeat of the file that the fix edits.
	SecretLines []Range
	// Locked is set when the policy lets no ignore comment or dismissal waive it.
	Locked bool
	// ExplainedBy is the fingerprint of another finding that names the cause of this one. The two share a thread.
	ExplainedBy string
	// ClearedBy is set when the edits of other findings clear all of this one, which is then a notice that only programs see.
	ClearedBy *Reference
	// StandsFor are the faults of such findings that this one's edit clears. Dismissing it dismisses them.
	StandsFor []FoundFault
	// FixFrom is the fingerprint of the one among them whose Fix this one offers, if it does.
	FixFrom string
}

// Reference points at a finding.
type Reference struct {
	Rule string
	At   Range
}

// IsRepeat reports whether other findings already tell people all that there is to do about this one.
func (f Finding) IsRepeat() bool { return f.ClearedBy != nil }

// WithoutRepeats lists the findings that people are shown.
func WithoutRepeats(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), Finding.IsRepeat)
}

// Destination is one place where a person has to write some keys.
type Destination struct {
	At Range
	// Name says what is there, and where that is.
	Name Text
	Keys []string
	// Resources counts those that get the keys.
	Resources int
}

// Line says it all, for a list.
func (d Destination) Line() Text {
	return Say("%s in %s, for %s", QuoteAll(d.Keys, "and"), d.Name, Count(d.Resources, "resource"))
}

// ResourceNames has what its program calls a resource, where that is not its address.
type ResourceNames map[string]Text

// Of is how people read a resource.
func (n ResourceNames) Of(address string) Text {
	if name, isNamed := n[address]; isNamed {
		return name
	}
	return Quote(address)
}

// Fingerprint identifies the finding across pushes. Threads and dismissals store it, so what it hashes never changes.
func (f Finding) Fingerprint() string {
	sum := sha256.Sum256([]byte(f.Rule + "\x00" + f.At.File + "\x00" + f.Block))
	return hex.EncodeToString(sum[:8])
}

// CountBySeverity words how many there are of each, as in "1 error and 2 warnings". It is nil when there are none.
func CountBySeverity(severities []Severity) Text {
	var found [Error + 1]int
	for _, severity := range severities {
		found[severity]++
	}
	var counts []Text
	for severity, count := range slices.Backward(found[:]) {
		if count > 0 {
			counts = append(counts, Count(count, Severity(severity).String()))
		}
	}
	return Enumerate(counts, "and")
}
