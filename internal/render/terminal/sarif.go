package terminal

import (
	"io"
	"io/fs"
	"net/url"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

var (
	sarifLevels = map[model.Severity]string{model.Notice: "note", model.Warning: "warning", model.Error: "error"}
	// In a SARIF message, braces make a placeholder and [text](target) makes a link.
	sarifSyntax = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")
)

// ReportSARIF prints a report for code scanning, which wants paths from the top of the repository.
func ReportSARIF(w io.Writer, report analyze.Report, _ Files) error {
	run := sarif.NewRunWithInformationURI("tagtrace", model.ProjectURL)
	for _, finding := range model.WithoutRepeats(report.Findings) {
		run.AddRule(finding.Rule).WithDescription(finding.Rule).WithHelpURI(model.RulePage(finding.Rule))
		run.Results = append(run.Results, sarifResult(finding))
	}
	invocation, complete := sarif.NewInvocation(), true
	for _, skip := range report.Skipped {
		notification := sarif.NewNotification().WithLevel("note").WithMessage(sarifMessage(skip.Reason))
		if skip.Failed() {
			notification.Level, complete = "error", false
		}
		if skip.At.File != "" {
			notification.AddLocation(sarifLocation(skip.At))
		}
		invocation.ToolExecutionNotifications = append(invocation.ToolExecutionNotifications, notification)
	}
	run.Invocations = append(run.Invocations, invocation.WithExecutionSuccessful(complete))
	return writeJSON(w, sarif.NewReport().AddRun(run))
}

func sarifResult(finding model.Finding) *sarif.Result {
	text := message(finding)
	if finding.Fix != nil && finding.Fix.IsUnsafe() && len(finding.Advice) == 0 {
		text = model.Sentences(text, offer(finding.Fix))
	}
	result := sarif.NewResult().WithRuleID(finding.Rule).WithLevel(sarifLevels[finding.Severity]).WithMessage(sarifMessage(text))
	result.PartialFingerprints = map[string]string{"tagtrace/v1": finding.Fingerprint()}
	result.AddLocation(sarifLocation(finding.At))
	for _, step := range finding.Trail {
		if name := stepName(step); name != "" && fs.ValidPath(step.At.File) && !source.IsRemote(step.At.File) {
			related := sarifLocation(step.At).WithID(len(result.RelatedLocations) + 1).WithMessage(sarif.NewTextMessage(sarifSyntax.Replace(name)))
			result.RelatedLocations = append(result.RelatedLocations, related)
		}
	}
	return result
}

func sarifMessage(text model.Text) *sarif.Message {
	return sarif.NewTextMessage(sarifSyntax.Replace(Say(text, TreePaths{})))
}

// sarifLocation gives a whole file as its first line, since code scanning needs one.
func sarifLocation(at model.Range) *sarif.Location {
	uri := strings.ReplaceAll((&url.URL{Path: TreePaths{}.Shown(at.File)}).EscapedPath(), ":", "%3A")
	region := sarif.NewSimpleRegion(max(at.Line, 1), max(at.Line, at.EndLine, 1))
	return sarif.NewLocation().WithPhysicalLocation(sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(uri)).WithRegion(region))
}
