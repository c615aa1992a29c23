package markdown

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

const (
	// MaxFixBytes is the largest suggestion or diff that is shown.
	MaxFixBytes = 8_000

	maxTrailSteps = 12
	// maxInHeadline is how many resources a headline names, and maxReachBytes bounds the list of them all.
	maxInHeadline = 3
	maxReachBytes = 2_500
)

// Comment is the first comment of a finding's thread. Suggestion replaces the lines that the comment is on, and has LF
// line ends; when it is nil, a fix is shown as a diff.
func Comment(finding model.Finding, suggestion *string, offers Offers) string {
	mark := ThreadMarker{Subject: SubjectOf(finding), NeedsPlan: finding.NeedsPlan}
	return threadComment(mark, faultsOf(finding), paragraphs(headline(finding, offers.Links), explanation(finding, suggestion, offers.Links), offers.inThread(finding)))
}

// DismissedComment replaces a thread's first comment while its finding is dismissed.
func DismissedComment(finding model.Finding, dismissal Dismissal, links Links) string {
	mark := ThreadMarker{Subject: SubjectOf(finding), NeedsPlan: finding.NeedsPlan, Dismissed: true}
	return threadComment(mark, faultsOf(finding), paragraphs(dismissal.sentence(), "> "+headline(finding, links)))
}

// ReviewBody introduces a review's comments. It differs whenever they do, so a review that was sent can be recognized.
func ReviewBody(comments []string) string {
	digest := sha256.Sum256([]byte(strings.Join(comments, "\x00")))
	found := model.Say("tagtrace found %s.", model.Count(len(comments), "new tag fault"))
	return marker(fmt.Sprintf("review %x", digest[:8])) + "\n" + inline(found)
}

// headline is bold up to the colon that starts its list of resources.
func headline(finding model.Finding, links Links) string {
	if colon := slices.Index(finding.Headline, model.Span{Kind: model.Prose, Text: ": "}); colon > 0 {
		return links.bold(finding.Headline[:colon]) + links.inline(finding.Headline[colon:]) + "."
	}
	return "**" + links.inline(finding.Headline) + ".**"
}

// explanation puts the advice after the fix, to which it is then the alternative.
func explanation(finding model.Finding, suggestion *string, links Links) string {
	return paragraphs(links.inline(finding.Detail), fix(finding, suggestion, links), links.inline(finding.Advice), destinations(finding, links), reach(finding, links), trail(finding, links))
}

// destinations lists the places to write at that the advice cannot name.
func destinations(finding model.Finding, links Links) string {
	if len(finding.Destinations) == 0 {
		return ""
	}
	line := func(links Links, to model.Destination) string { return links.inline(to.Line()) }
	return details(inline(model.Count(len(finding.Destinations), "place"))+" to write", linkedBullets(finding.Destinations, line, links, maxReachBytes))
}

// reach lists the resources of a finding whose headline cannot name them all.
func reach(finding model.Finding, links Links) string {
	var lines []model.Text
	if len(finding.Roots) > 1 {
		seen := map[[2]string]bool{}
		for _, fault := range finding.Faults {
			if one := [2]string{fault.Root, fault.Resource}; !seen[one] {
				seen[one], lines = true, append(lines, model.Say("%s in %s", finding.Names.Of(fault.Resource), model.Quote(fault.Root)))
			}
		}
	} else {
		for _, address := range finding.Resources {
			lines = append(lines, finding.Names.Of(address))
		}
	}
	if len(lines) <= maxInHeadline {
		return ""
	}
	return details(inline(model.Count(len(lines), "resource")), linkedBullets(lines, Links.inline, links, maxReachBytes))
}

func fix(finding model.Finding, suggestion *string, links Links) string {
	if finding.Fix == nil {
		return ""
	}
	words := links.inline(model.Sentences(model.Say("%s.", finding.Fix.Title), finding.Fix.Caveats))
	consequence := links.bold(finding.Fix.Consequence)
	elsewhere := " " + fixCommand(finding) + " makes this change."
	if finding.Sensitive {
		return paragraphs(words+" The lines may hold a secret, so they are not shown."+elsewhere, consequence)
	}
	if suggestion != nil {
		return paragraphs(words, consequence, fenced("suggestion", *suggestion))
	}
	patch := unifiedDiff(finding.Fix.Edits)
	if len(patch) > MaxFixBytes {
		return paragraphs(words+" It is too long to show."+elsewhere, consequence)
	}
	return paragraphs(words, consequence, fenced("diff", patch))
}

// fixCommand is what makes the findings' fixes in a terminal.
func fixCommand(findings ...model.Finding) string {
	if slices.ContainsFunc(findings, hasUnsafeFix) {
		return "`bot check --fix --unsafe-fixes`"
	}
	return "`bot check --fix`"
}

// trail shows where the key was written, and each declaration that it passed through.
func trail(finding model.Finding, links Links) string {
	var stops []string
	for i, step := range finding.Trail {
		if i > 0 && step.Block == "" {
			continue
		}
		stop := links.inline(model.Position(step.At))
		if name := stepName(step); name != "" {
			stop = code(name) + " at " + stop
		}
		if !slices.Contains(stops, stop) {
			stops = append(stops, stop)
		}
	}
	if len(stops) < 2 {
		return ""
	}
	if len(stops) > maxTrailSteps {
		stops = slices.Replace(stops, maxTrailSteps/2, len(stops)-maxTrailSteps/2, ellipsis)
	}
	way := strings.Join(stops, " → ")
	if more := len(finding.Resources) - 1; more > 0 {
		way += inline(model.Say(", and %s", model.Count(more, "more resource")))
	}
	if len(way) > maxTextBytes {
		return ""
	}
	return details("How the tags get there", way)
}

func stepName(step model.Step) string {
	if step.Block != "" {
		return step.Block
	}
	// A literal's name may be a tag's value, and so a secret.
	if step.Kind == model.Literal {
		return ""
	}
	return step.Name
}
