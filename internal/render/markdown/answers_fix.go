package markdown

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

const (
	maxPatchBytes   = 40_000
	fixedListBytes  = 12_000
	unsafeListBytes = 5_000
)

// Committed reports a commit of fixes. Left are the chosen findings that it does not fix.
func Committed(commit string, fixed, left []model.Finding, links Links) Answer {
	opening := "Fixed " + inline(model.Count(len(fixed), "finding")) + " in " + shortCommit(commit) + "."
	return Answer{text: paragraphs(opening, linkedBullets(fixed, Links.fixedLine, links, fixedListBytes), leftOver(left, links))}
}

// CommittedEarlier reports a commit that an interrupted attempt at the same command made.
func CommittedEarlier(commit string, left []model.Finding, links Links) Answer {
	return Answer{text: paragraphs("Fixed in "+shortCommit(commit)+".", leftOver(left, links))}
}

// Patch gives fixes that could not be committed, and says why not.
func Patch(why model.Text, fixed, left []model.Finding, files []EditedFile, links Links) Answer {
	patch := gitPatch(files)
	switch {
	case slices.ContainsFunc(fixed, func(finding model.Finding) bool { return finding.Sensitive }):
		patch = "The lines may hold a secret, so the patch is not shown. " + fixCommand(fixed...) + " makes it."
	case len(patch) > maxPatchBytes:
		patch = "The patch is too long to show. " + fixCommand(fixed...) + " makes it."
	}
	return Answer{text: paragraphs(inline(model.Say("Nothing was committed, because %s.", why)), linkedBullets(fixed, Links.fixedLine, links, fixedListBytes), leftOver(left, links), patch)}
}

// NothingFixed answers a command that fixed none of the findings that it chose.
func NothingFixed(chosen []model.Finding, links Links) Answer {
	if !slices.ContainsFunc(chosen, hasUnsafeFix) {
		return Answer{text: inline(model.Sentences(
			model.Say("Nothing was changed, because no fix could be proven for %s.", model.Count(len(chosen), "finding")),
			cutShort(chosen), model.Say("The review says what to do instead."),
		))}
	}
	return Answer{text: paragraphs("Nothing was changed, because there is no safe fix.", leftOver(chosen, links))}
}

func (l Links) fixedLine(finding model.Finding) string {
	var files []string
	for _, edit := range finding.Fix.Edits {
		files = append(files, edit.File)
	}
	var elsewhere model.Text
	if files = slices.Compact(files); !slices.Equal(files, []string{finding.At.File}) {
		elsewhere = model.Say("It edits %s.", model.QuoteAll(files, "and"))
	}
	line := l.inline(model.Sentences(model.Say("%s: %s.", model.Position(finding.At), finding.Fix.Title), elsewhere, finding.Fix.Caveats))
	if finding.Fix.IsUnsafe() {
		line += " " + l.bold(finding.Fix.Consequence)
	}
	return line
}

// leftOver counts the findings that are not fixed, and gives the command for each that has an unsafe fix.
func leftOver(left []model.Finding, links Links) string {
	var unsafe []model.Finding
	var unproven, postponed int
	for _, finding := range left {
		switch {
		case finding.Fix == nil:
			unproven++
		case finding.Fix.IsUnsafe():
			unsafe = append(unsafe, finding)
		default:
			postponed++
		}
	}
	return paragraphs(inline(model.Sentences(
		counting("That leaves %s with no proven fix.", unproven),
		cutShort(left),
		counting("Give the command again to fix %s that it did not reach.", postponed),
		counting("It leaves %s with an unsafe fix, which has to be asked for in its thread or by its id:", len(unsafe)),
	)), linkedBullets(unsafe, Links.unsafeLine, links, unsafeListBytes))
}

func (l Links) unsafeLine(finding model.Finding) string {
	return fixByID(finding) + " for " + l.inline(model.Position(finding.At)) + ": " + l.bold(finding.Fix.Consequence)
}

func cutShort(findings []model.Finding) model.Text {
	stopped := slices.DeleteFunc(slices.Clone(findings), func(finding model.Finding) bool { return !finding.SearchCutShort })
	return counting("The search reached its limit of trials or resources on %s, so a fix may still exist.", len(stopped))
}

func counting(wording string, findings int) model.Text {
	if findings == 0 {
		return nil
	}
	return model.Say(wording, model.Count(findings, "finding"))
}
