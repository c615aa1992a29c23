package model

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// Environment is one way in which roots are deployed, as the policy declares it.
type Environment struct {
	Name string
	// Roots are globs of root folders. None means every root.
	Roots     []string
	Workspace string
	// VarFiles are in order, and relative to the root's folder, or to the repository's top if they start with a slash.
	VarFiles []string
	// Env holds the environment variables that the pipeline sets.
	Env map[string]string
}

// AppliesTo reports whether a root is deployed to the environment.
func (e Environment) AppliesTo(root string) bool {
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, root) }
	return len(e.Roots) == 0 || slices.ContainsFunc(e.Roots, matches)
}

// EnvironmentSource says where one of a root's environments came from.
type EnvironmentSource struct {
	Root, Name string
	// At is the line of the pipeline that runs it. It is empty for one from the policy or from names.
	At Range
	// Digest is the same for two that give a root the same.
	Digest string
	// Overrules is set when the pipeline gives it values or files that its name alone would not.
	Overrules bool
}

// PipelineReader is a Reader that finds environments in the repository's pipeline.
type PipelineReader interface {
	EnvironmentSources(root string) []EnvironmentSource
	// PipelineProblems lists the files of the pipeline that were not followed to their end.
	PipelineProblems() []Skip
}
