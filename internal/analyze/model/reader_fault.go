package model

// ReaderFault is a fault that only a reader can see, since the finished resource shows no trace of it.
type ReaderFault struct {
	// Rule is the id that it is reported under.
	Rule     string
	Severity Severity
	// Resource is the one that should have had the tags.
	Resource *Resource
	// Call is set instead of Resource for code in a call that the tool refuses.
	Call *Call
	// Tags may be empty for a dropped input in which none can be read.
	Tags []Entry
	// Input is the dropped argument, if a whole one was. Its last step is where the finding belongs; without one, that
	// is where each tag was written.
	Input *Trail

	// Outcome follows the keys in the headline, and has one %s for the resources. Empty means the rule's usual words.
	Outcome string
	// Why and Advice are whole sentences. Advice may have KeysSlot and EntriesSlot.
	Why, Advice Text
	// Package is what has the fault, where that depends on its version. Fixed is the first good one, or zero.
	Package Package
	Fixed   Version
	// Causes are further places whose change can bring the fault in.
	Causes []Range
	// EachValue makes the fault a new one whenever a tag's value changes.
	EachValue bool
	Remedy    Remedy
}

// The slots stand for the keys of a fault's finding, and for the lines that write them.
var (
	KeysSlot    = Text{{Kind: Slot, Text: "keys"}}
	EntriesSlot = Text{{Kind: Slot, Text: "entries"}}
)

// UpdateKind is a kind of change to the tags of a resource that exists.
type UpdateKind uint8

// The changes that some providers do not make.
const (
	// DefaultsAlone adds or changes a default tag, and leaves the resource's own as they are.
	DefaultsAlone UpdateKind = iota
	// BackToEmptyDefault takes away a resource's own tag whose default is empty.
	BackToEmptyDefault
	// Emptied gives a tag the empty value.
	Emptied
)
