package prove

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

// describe turns a proven trial into the fix that people see.
func (p *prover) describe(proven trial, group lint.Group) *model.Fix {
	title := slices.Clone(model.Enumerate(joinTitles(proven.titles), "and"))
	title[0].Text = strings.ToUpper(title[0].Text[:1]) + title[0].Text[1:]
	unfixed := p.unfixed(proven, group)
	var left []model.FaultID
	for _, fault := range unfixed {
		left = append(left, fault.Identity())
	}
	return &model.Fix{
		Title: title, Consequence: proven.consequence(), Caveats: p.caveats(proven, group),
		Leaves: unfixed.CountResources(), Left: left, Edits: p.edits(proven),
	}
}

func withoutRepeats(texts []model.Text) []model.Text {
	var kept []model.Text
	for _, text := range texts {
		if !slices.ContainsFunc(kept, func(earlier model.Text) bool { return slices.Equal(earlier, text) }) {
			kept = append(kept, text)
		}
	}
	return kept
}

// suggestable reports whether one suggestion can hold all of a trial's edits.
func (p *prover) suggestable(tried trial) bool { return p.fitsOneRun(p.edits(tried)) }

func (p *prover) fitsOneRun(edits []source.Edit) bool {
	if len(edits) == 0 {
		return false
	}
	span, inOneFile := model.Fix{Edits: edits}.Span()
	return inOneFile && slices.ContainsFunc(p.Suggestable, func(run model.Range) bool { return run.CoversLines(span) })
}

// edits gives a trial as line edits. An insertion takes the line below with it, or the line above if only that fits.
func (p *prover) edits(tried trial) []source.Edit {
	var below, above []source.Edit
	for _, file := range tried.files() {
		if _, exists := p.lines[file]; !exists {
			p.lines[file] = source.NewLineIndex(p.Readers.Source(file))
		}
		below = append(below, p.lines[file].Edits(tried.splices[file], false)...)
		if len(p.Suggestable) > 0 {
			above = append(above, p.lines[file].Edits(tried.splices[file], true)...)
		}
	}
	if !p.fitsOneRun(below) && p.fitsOneRun(above) {
		return above
	}
	return below
}
