package change

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// headerLine is where a block starts.
type headerLine struct {
	file string
	line int
}

// Relabeling finds the blocks that a change gives another name and no move. What they make is new, but their code is not.
type Relabeling struct {
	hunks map[string][]model.Hunk
	// names has the blocks of the base.
	names map[headerLine]string
}

// NewRelabeling takes a base that was read.
func NewRelabeling(base *Base) *Relabeling {
	r := &Relabeling{hunks: map[string][]model.Hunk{}, names: map[headerLine]string{}}
	note := func(name string, header model.Range) { r.names[headerLine{header.File, header.Line}] = name }
	for _, resources := range base.gone {
		for _, resource := range resources {
			note(resource.Block, resource.Header)
			for call := resource.Call; call != nil; call = call.Parent {
				note(call.Block, call.Header)
			}
		}
	}
	for _, call := range base.Unread {
		note(call.Block, call.Header)
	}
	if len(r.names) > 0 {
		for _, hunk := range base.Diff() {
			r.hunks[hunk.Head.File] = append(r.hunks[hunk.Head.File], hunk)
		}
	}
	return r
}

// FormerName gives the name that a block of the head had: another if its header replaces one and at least half of its lines stay.
func (r *Relabeling) FormerName(name string, header, at model.Range) string {
	hunks, changed := r.hunks[header.File], 0
	i := slices.IndexFunc(hunks, func(hunk model.Hunk) bool { return hunk.Head.Line <= header.Line && header.Line <= hunk.Head.EndLine })
	if i < 0 {
		return name
	}
	for _, hunk := range hunks {
		changed += max(0, min(hunk.Head.EndLine, at.EndLine)-max(hunk.Head.Line, at.Line)+1)
	}
	if 2*changed > at.EndLine-at.Line+1 {
		return name
	}
	for line := hunks[i].Base.EndLine; line >= hunks[i].Base.Line; line-- {
		if former := r.names[headerLine{hunks[i].Base.File, line}]; former != "" {
			return former
		}
	}
	return name
}
