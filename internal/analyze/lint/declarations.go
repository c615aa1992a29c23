package lint

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Declarations holds the first lines of a deployment's resources, and of the calls that make them.
type Declarations map[firstLine]bool

type firstLine struct {
	file string
	line int
}

// DeclarationsOf leaves out a call that makes nothing, such as one of a tags module.
func DeclarationsOf(resources []*model.Resource) Declarations {
	all := Declarations{}
	for _, resource := range resources {
		for _, header := range declarations(resource) {
			all[firstLine{header.File, header.Line}] = true
		}
	}
	return all
}

// Has reports whether some code starts with a declaration.
func (d Declarations) Has(code model.Range) bool { return d[firstLine{code.File, code.Line}] }

// IsOf reports whether a fault belongs to the resource or call that some lines declare, as against only taking a map from it.
// What is launched belongs to its template too.
func (f Fault) IsOf(declared model.Range) bool {
	startsWithin := func(at model.Range) bool {
		at.EndLine = at.Line
		return declared.CoversLines(at)
	}
	if slices.ContainsFunc(declarations(f.Resource), startsWithin) {
		return true
	}
	steps := slices.Concat(f.Tag.Value.Trail.Steps(), f.Tag.Origin.Steps())
	if !slices.ContainsFunc(steps, func(step model.Step) bool { return startsWithin(step.At) }) {
		// Its check put it there, unless it has since been moved to a shared place.
		return startsWithin(f.Anchor.At) && (!f.IsShared || f.Part != "")
	}
	for _, last := range slices.Backward(steps) {
		if last.Kind == model.Setting {
			return startsWithin(last.At) || slices.ContainsFunc(steps, func(step model.Step) bool {
				return step.Kind == model.Argument && startsWithin(step.At) && strings.HasPrefix(last.Owner, step.Owner+".")
			})
		}
	}
	return false
}
