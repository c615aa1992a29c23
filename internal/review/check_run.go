package review

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
	"github.com/tagtrace/tagtrace/internal/source"
)

const (
	maxAnnotations         = 200
	annotationMessageBytes = 4_000
)

func checkResult(summary markdown.Summary) github.CheckResult {
	result := github.CheckResult{Conclusion: github.Success, Title: summary.Title(), Summary: summary.Body()}
	worst := model.Notice
	for _, finding := range summary.Findings {
		worst = max(worst, finding.Severity)
		onALine := finding.At.Line > 0 && !source.IsRemote(finding.At.File)
		needsAnnotation := !finding.HasThread && finding.Severity > model.Notice
		if needsAnnotation && onALine && len(result.Annotations) < maxAnnotations {
			result.Annotations = append(result.Annotations, annotation(finding.Finding))
		}
	}
	if summary.OffersSafeFixes() {
		result.Buttons = []github.Button{{ID: FixButton, Label: "Fix", Description: "Commit the safe fixes to the branch"}}
	}
	switch {
	case summary.Policy.Failing:
		result.Conclusion = github.Failure
	case worst > model.Notice, summary.Incomplete, summary.LosesSight:
		result.Conclusion = github.Neutral
	}
	return result
}

func annotation(finding model.Finding) github.Annotation {
	at := linesOf(finding.At)
	var fix model.Text
	if finding.Fix != nil {
		fix = model.Sentences(model.Say("Fix: %s.", finding.Fix.Title), finding.Fix.Consequence)
	}
	message := model.Sentences(model.Say("%s.", finding.Headline), finding.Detail, fix, finding.Advice)
	return github.Annotation{
		Path: finding.At.File, Line: at.first, EndLine: at.last,
		Failure: finding.Severity == model.Error,
		Title:   finding.Rule,
		Message: markdown.Plain(plainText(message), annotationMessageBytes),
	}
}

// plainText is for an annotation, which does not pass through the Markdown renderer.
func plainText(text model.Text) string {
	text = slices.Clone(text)
	for i, span := range text {
		if span.Kind == model.Location {
			text[i].Text = strings.TrimPrefix(span.Text, source.RemotePrefix)
		}
	}
	return text.String()
}
