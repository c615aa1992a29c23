package markdown

import (
	"strconv"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

const (
	dismissedBytes = 2_500
	existingBytes  = 12_000
)

// Dismissed is a finding that a person has let stand.
type Dismissed struct {
	Finding model.Finding
	Dismissal
}

func dismissedSection(dismissed []Dismissed, links Links) string {
	lines := make([]model.Text, len(dismissed))
	for i, entry := range dismissed {
		lines[i] = model.Say("%s: %s. Dismissed by %s: %s",
			model.Position(entry.Finding.At), entry.Finding.Headline, model.Quote(entry.By), model.Quote(entry.Reason))
	}
	return links.section("Dismissed", lines, dismissedBytes)
}

// existingSection lists the findings that were there before, in the room that the rest of a summary leaves.
func existingSection(findings []model.Finding, links Links, room int) string {
	if len(findings) == 0 {
		return ""
	}
	line := func(links Links, finding model.Finding) string { return Listed{Finding: finding}.line(links) }
	return paragraphs("#### Already on the base branch ("+strconv.Itoa(len(findings))+")", linkedBullets(findings, line, links, min(room, existingBytes)))
}
