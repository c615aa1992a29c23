package terminal

import (
	"io"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

const (
	maxExcerptLines = 8
	maxDiffLines    = 40
	maxLineRunes    = 200
)

// Report prints the report of a check that was not told to fix anything.
func Report(w io.Writer, report analyze.Report, files Files) error {
	return Fixing{}.Report(w, report, files)
}

// Report prints what was fixed, each finding with its source and fix, what was not checked, and a count.
func (f Fixing) Report(w io.Writer, report analyze.Report, files Files) error {
	report.Findings = model.WithoutRepeats(report.Findings)
	p := &page{files: files}
	p.fixed(report)
	for _, finding := range report.Findings {
		p.gap()
		p.finding(finding)
	}
	p.changes(report.Changes)
	p.skipped(report.Skipped)
	p.enforcement(report.Enforcement)
	p.overview(report)
	p.gap()
	p.line("%s", model.Sentences(tally(report), f.howToFix(report.Findings)))
	return p.writeTo(w)
}

func (p *page) finding(finding model.Finding) {
	p.line("%s: %s: %s [%s]", p.place(finding.At), finding.Severity, p.say(finding.Headline), finding.Rule)
	if !finding.Sensitive {
		p.excerpt(finding.At)
	}
	why := finding.Detail
	if finding.Fix == nil {
		why = model.Sentences(why, finding.Advice)
	}
	if len(why) > 0 {
		p.line("  %s", p.say(why))
	}
	p.destinations(finding.Destinations)
	p.affects(finding)
	if stops := p.trail(finding.Trail); len(stops) > 1 {
		p.line("  Through: %s", stops[0])
		for _, stop := range stops[1:] {
			p.line("        -> %s", stop)
		}
	}
	if finding.Fix != nil {
		p.proposed(finding)
		if len(finding.Advice) > 0 {
			p.line("  %s", p.say(finding.Advice))
		}
	}
}

func (p *page) excerpt(at model.Range) {
	if at.Line == 0 {
		return
	}
	if p.excerpted.path != at.File {
		p.excerpted.path, p.excerpted.lines = at.File, source.Lines(p.files.Content(at.File))
	}
	lines := p.excerpted.lines
	end := min(max(at.Line, at.EndLine), len(lines))
	last := min(end, at.Line+maxExcerptLines-1)
	width := len(strconv.Itoa(last))
	for number := at.Line; number <= last; number++ {
		p.line("    %*d | %s", width, number, sourceLine(string(lines[number-1])))
	}
	if last < end {
		p.line("    %*s | ...", width, "")
	}
}

var diffMarks = map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+", udiff.Equal: " "}

func (p *page) edit(edit source.Edit) {
	p.line("    %s", p.place(model.Range{File: edit.File, Line: edit.Line}))
	// With that much context there is one hunk. The edits are udiff's own, so they cannot be invalid.
	diff, _ := udiff.ToUnifiedDiff("", "", edit.Old, udiff.Lines(edit.Old, edit.Text), len(edit.Old))
	for _, hunk := range diff.Hunks {
		for _, line := range hunk.Lines[:min(len(hunk.Lines), maxDiffLines)] {
			p.line("    %s %s", diffMarks[line.Kind], sourceLine(line.Content))
		}
		if len(hunk.Lines) > maxDiffLines {
			p.line("      ...")
		}
	}
}

// sourceLine drops what only marks a file's encoding or line ends, and cuts a line too long to read.
func sourceLine(line string) string {
	line = strings.TrimRight(string(source.Decode([]byte(line))), "\r\n")
	if runes := []rune(line); len(runes) > maxLineRunes {
		line = string(runes[:maxLineRunes]) + "..."
	}
	return strings.ReplaceAll(line, "\t", "    ")
}
