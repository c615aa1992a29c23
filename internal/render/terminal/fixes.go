package terminal

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

// Fixing is which fixes a check was told to apply.
type Fixing struct {
	Asked, Unsafe bool
	// Rules is empty for all of them.
	Rules []string
}

// fixed prints each applied fix at a line that it edited, and then the files that were saved.
func (p *page) fixed(report analyze.Report) {
	for _, finding := range report.Fixed {
		at, edited := finding.At, finding.Fix.Edits[0]
		files := p.editedFiles(finding.Fix)
		if !slices.Contains(files, p.files.Shown(at.File)) {
			at = model.Range{File: edited.File, Line: edited.Line}
		}
		p.line("%s: fixed: %s [%s]", p.place(at), p.say(finding.Fix.Title), finding.Rule)
		if notes := caveats(finding.Fix); len(notes) > 0 {
			p.line("  %s", p.say(notes))
		}
		if at != finding.At {
			p.line("  For the fault at %s", p.place(finding.At))
		}
		if len(files) > 1 {
			p.line("  Edits: %s", strings.Join(files, ", "))
		}
	}
	if len(report.Rewritten) > 0 {
		p.gap()
		p.line("Changed:")
	}
	for _, file := range report.Rewritten {
		p.line("  %s", p.files.Shown(file.Path))
	}
}

// proposed prints a fix that was not applied.
func (p *page) proposed(finding model.Finding) {
	p.line("  %s", p.say(offer(finding.Fix)))
	if finding.Sensitive {
		p.line("  Edits: %s", strings.Join(p.editedFiles(finding.Fix), ", "))
		return
	}
	for _, edit := range finding.Fix.Edits {
		p.edit(edit)
	}
}

func (p *page) editedFiles(fix *model.Fix) []string {
	return slices.Compact(each(fix.Edits, func(edit source.Edit) string { return p.files.Shown(edit.File) }))
}

// offer says which kind a fix is, what it does, and what follows from it.
func offer(fix *model.Fix) model.Text {
	wording := "Fix: %s."
	if fix.IsUnsafe() {
		wording = "Unsafe fix: %s."
	}
	return model.Sentences(model.Say(wording, fix.Title), caveats(fix))
}

// message is a finding as one paragraph. Beside a fix the advice is an alternative, so the fix comes first.
func message(finding model.Finding) model.Text {
	var fix model.Text
	if finding.Fix != nil && len(finding.Advice) > 0 {
		fix = offer(finding.Fix)
	}
	return model.Sentences(sentence(finding.Headline), finding.Detail, fix, finding.Advice)
}

// caveats are all that people should know of a fix, the gravest first.
func caveats(fix *model.Fix) model.Text { return model.Sentences(fix.Consequence, fix.Caveats) }

// howToFix counts the findings that still have a fix, by what it takes to get it.
func (f Fixing) howToFix(findings []model.Finding) model.Text {
	var ready, unsafe, ofOtherRules int
	for _, finding := range findings {
		switch {
		case finding.Fix == nil:
		case len(f.Rules) > 0 && !slices.Contains(f.Rules, finding.Rule):
			ofOtherRules++
		case finding.Fix.IsUnsafe() && !f.Unsafe:
			unsafe++
		default:
			ready++
		}
	}
	toFix := "Add --fix to fix %s."
	if f.Asked {
		toFix = "Run it again to fix %s."
	}
	return model.Sentences(
		counting(toFix, ready),
		counting("--fix leaves %s with an unsafe fix, unless you add --unsafe-fixes.", unsafe),
		counting("--rule leaves %s with a fix for another rule.", ofOtherRules),
	)
}

func counting(wording string, faults int) model.Text {
	if faults == 0 {
		return nil
	}
	return model.Say(wording, model.Count(faults, "fault"))
}
