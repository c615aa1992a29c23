package markdown

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Each part of a summary has its own share of MaxBytes, so that many findings cannot crowd out what was not checked.
const (
	listBytes     = 17_000
	fullBytes     = 19_500
	problemsBytes = 8_000
	skippedBytes  = 4_000
	titleBytes    = 2_000
	// checkTitleBytes is about what GitHub shows beside a check's name.
	checkTitleBytes = 250
)

// Summary is the outcome of one analysis, for the summary comment and the check run.
type Summary struct {
	Commit string
	// Findings are worst first.
	Findings []Listed
	// Existing counts the findings that the merge base has too.
	Existing int
	// ExistingFindings lists them, when someone has asked for that.
	ExistingFindings []model.Finding
	Dismissed        []Dismissed
	Offers           Offers
	// Unconfirmed counts the threads that stay open because this analysis could not tell whether they are fixed.
	Unconfirmed int
	// Changes is what the pull request does to tags.
	Changes []TagChange
	// Roots and Plans are what was read.
	Roots, Plans []string
	// Problems are things that a person should put right, and Skipped those that are merely out of reach.
	Problems, Skipped []model.Text
	// Incomplete is set when a problem means that faults may have been missed.
	Incomplete bool
	// LosesSight is set when the change drops an environment from its pipeline, or hides a required key there.
	LosesSight bool
	// NotChecked says what was not checked and why, and WillRetry that another review follows by itself.
	NotChecked model.Text
	WillRetry  bool
	Policy     Policy
}

// Listed is a finding in a summary. One without a thread is explained there in full.
type Listed struct {
	model.Finding
	HasThread bool
	ThreadURL string
}

// Title is a short line of plain text.
func (s Summary) Title() string { return Plain(s.title().String(), checkTitleBytes) }

func (s Summary) title() model.Text {
	var severities []model.Severity
	for _, finding := range s.Findings {
		severities = append(severities, finding.Severity)
	}
	found := model.CountBySeverity(severities)
	switch {
	case s.Policy.Mistake != "":
		return model.Say("The new policy is not valid")
	case found != nil:
	case len(s.Policy.Unaccepted) == 1:
		found = model.Say("1 ignore comment needs an approver")
	case len(s.Policy.Unaccepted) > 1:
		found = model.Say("%s need an approver", model.Count(len(s.Policy.Unaccepted), "ignore comment"))
	case s.Incomplete, s.NotChecked != nil && len(s.Roots)+len(s.Plans) == 0:
		return model.Say("Not checked: %s", s.NotChecked)
	case len(s.Dismissed) > 0:
		found = model.Say("%s dismissed", model.Count(len(s.Dismissed), "finding"))
	case len(s.Roots)+len(s.Plans) == 0:
		found = model.Say("No infrastructure changes to check")
	default:
		found = model.Say("No new tag faults")
	}
	if s.NotChecked != nil {
		return model.Say("%s; not checked: %s", found, s.NotChecked)
	}
	return found
}

// Comment is the body of the summary comment.
func (s Summary) Comment() string {
	return marker("summary") + "\n" + paragraphs("### tagtrace: "+inline(s.title()), s.Body())
}

// Body is the summary without its title.
func (s Summary) Body() string {
	var listed, full []string
	links, room := s.Offers.Links, fullBytes
	for _, finding := range s.Findings {
		if !finding.HasThread {
			section := finding.inFull(s.Offers)
			if len(section) <= room {
				room -= len(section)
				full = append(full, section)
				continue
			}
		}
		listed = append(listed, finding.line(links)+s.Offers.unsafeFix(finding.Finding))
	}
	body := paragraphs(
		bullets(listed, listBytes),
		paragraphs(full...),
		dismissedSection(s.Dismissed, links),
		s.Policy.awaitingApproval(s.Offers),
		s.Policy.body(links),
		changeTable(s.Changes),
		links.section("Needs attention", s.Problems, problemsBytes),
		links.section("Not checked", s.Skipped, skippedBytes),
	)
	end := paragraphs(s.notes(), s.footer())
	return paragraphs(body, existingSection(s.ExistingFindings, links, MaxBytes-len(body)-len(end)-titleBytes), end)
}

func (f Listed) where(links Links) string {
	severity := f.Severity.String()
	place := links.inline(model.Position(f.At))
	if f.ThreadURL != "" {
		place += " ([thread](" + f.ThreadURL + "))"
	}
	return strings.ToUpper(severity[:1]) + severity[1:] + " at " + place
}

func (f Listed) line(links Links) string {
	return f.where(links) + ": " + links.inline(f.Headline) + "."
}

func (f Listed) inFull(offers Offers) string {
	return paragraphs("#### "+f.where(offers.Links), headline(f.Finding, offers.Links), explanation(f.Finding, nil, offers.Links), offers.inSummary(f.Finding))
}

func (s Summary) notes() string {
	var existing, unconfirmed, retry model.Text
	if s.WillRetry {
		retry = model.Say("The review is tried again by itself for about an hour and a half.")
	}
	if s.Existing > len(s.ExistingFindings) {
		existing = model.Say("Not listed: %s that the base branch already had.", model.Count(s.Existing, "fault"))
	}
	if s.Unconfirmed > 0 {
		unconfirmed = model.Say("Left open: %s that this run could not check again.", model.Count(s.Unconfirmed, "earlier thread"))
	}
	unsafe := 0
	for _, finding := range s.Findings {
		if s.Offers.Commit && hasUnsafeFix(finding.Finding) {
			unsafe++
		}
	}
	const batch = "A batch of fixes leaves %s with an unsafe fix: ask for each in its thread or by its id."
	return inline(model.Sentences(retry, counting(batch, unsafe), existing, unconfirmed))
}

// OffersSafeFixes reports whether a bare /tagtrace fix would commit something.
func (s Summary) OffersSafeFixes() bool {
	return s.Offers.Commit && slices.ContainsFunc(s.Findings, func(f Listed) bool { return f.Fix != nil && !f.Fix.IsUnsafe() })
}

func (s Summary) footer() string {
	parts := []string{"Commit " + shortCommit(s.Commit)}
	if len(s.Roots) > 0 {
		read := inline(model.Count(len(s.Roots), "root"))
		if len(s.Plans) == 0 {
			read += ", from source alone"
		}
		parts = append(parts, read)
	}
	if len(s.Plans) > 0 {
		plans := "plans: " + inline(model.QuoteAll(s.Plans, "and"))
		if len(plans) > skippedBytes {
			plans = inline(model.Count(len(s.Plans), "plan"))
		}
		parts = append(parts, plans)
	}
	if s.OffersSafeFixes() {
		parts = append(parts, "`/tagtrace fix` commits the safe fixes")
	}
	if s.Offers.Commands && s.Existing > len(s.ExistingFindings) {
		parts = append(parts, "`/tagtrace recheck all` lists the older faults")
	}
	if s.Offers.Commands {
		parts = append(parts, "`/tagtrace recheck` runs this again", "`/tagtrace help`")
	}
	return small(parts)
}
