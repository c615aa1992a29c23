package model

import (
	"iter"

	"github.com/tagtrace/tagtrace/internal/source"
)

// Editor writes a remedy in the language of a deployment's source.
type Editor interface {
	// Propose yields ways to carry out the remedy, best first. They are guesses until proven. One file can have
	// thousands of findings, so a proposal's cost must not grow with the size of its files.
	Propose(remedy Remedy) iter.Seq[Proposal]
	// Secrets lists the parts of a file that hold a secret of the deployment's, whether or not a tag uses it.
	Secrets(file string) []Excerpt
}

// Proposal is one way to carry out a remedy.
type Proposal struct {
	Title Title
	// Splices are in file and byte order, and never overlap.
	Splices []source.Splice
	// Declares are the names that it brings in, as code would refer to them. Two proposals that bring in one name are
	// never made together.
	Declares []string
	// Restores are the tags that it puts back, as the merge base has them. Their values are the author's, and no defaults.
	Restores []Entry
	// IsWorkaround is set when it leaves the cause in place. That is worth offering only as the whole fix of a whole finding.
	IsWorkaround bool
}
