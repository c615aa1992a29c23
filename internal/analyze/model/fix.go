package model

import "github.com/tagtrace/tagtrace/internal/source"

// Fix is a change that was applied in memory and shown to clear a finding.
type Fix struct {
	// Title is an imperative sentence without its full stop.
	Title Text
	// Consequence says what the fix replaces or rolls. It is nil for a safe one.
	Consequence Text
	// Caveats says what else people should know, such as what it leaves unfixed.
	Caveats Text
	// Leaves counts the resources on which it does not clear the whole finding.
	Leaves int
	// Left are the faults that it does not clear.
	Left []FaultID
	// Edits are in file and line order, never overlap, and refer to the untouched files.
	Edits []source.Edit
}

// IsUnsafe reports whether the fix must be asked for by name, and so is left out of a batch.
func (f Fix) IsUnsafe() bool { return f.Consequence != nil }

// Span is the range from the first edit to the last. There is none when they are in several files.
func (f Fix) Span() (Range, bool) {
	first, last := f.Edits[0], f.Edits[len(f.Edits)-1]
	return Range{File: first.File, Line: first.Line, EndLine: last.EndLine}, first.File == last.File
}
