package review

import (
	"context"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

func (a *analysis) summary(commit string, threads threadState) markdown.Summary {
	summary := markdown.Summary{
		Commit:     commit,
		Existing:   a.report.ExistingCount,
		Roots:      a.report.Roots,
		Offers:     a.placer.offers,
		Incomplete: a.report.Incomplete(),
		LosesSight: a.report.LosesSight(),
		NotChecked: a.report.NotChecked(),
		WillRetry:  a.willRetry,
	}
	if a.listsAll {
		summary.ExistingFindings = a.report.Existing
	}
	causes := a.causes()
	for i, finding := range a.report.Findings {
		if dismissal, dismissed := a.dismissalOf(finding); dismissed {
			summary.Dismissed = append(summary.Dismissed, markdown.Dismissed{Finding: finding, Dismissal: dismissal})
			continue
		}
		if finding.IsRepeat() {
			continue
		}
		listed, thread := markdown.Listed{Finding: finding}, threads.ofFinding[i]
		if cause := causes[i]; thread == nil && cause >= 0 && !a.isDismissed(a.report.Findings[cause]) {
			thread = threads.ofFinding[cause]
		}
		if thread != nil {
			listed.HasThread, listed.ThreadURL = true, thread.URL
		}
		summary.Findings = append(summary.Findings, listed)
	}
	for _, change := range a.report.Changes {
		summary.Changes = append(summary.Changes, markdown.TagChange{Name: change.Name(), Effect: change.Effect(), Reach: change.Reach()})
	}
	for _, thread := range threads.orphans {
		if a.isUnconfirmed(thread) {
			summary.Unconfirmed++
		}
	}
	for _, skip := range a.report.Skipped {
		if skip.Failed() {
			summary.Problems = append(summary.Problems, describeSkip(skip))
		} else {
			summary.Skipped = append(summary.Skipped, describeSkip(skip))
		}
	}
	// A workflow that uploads the binary plan beside its JSON has done nothing wrong.
	hasGoodPlan := a.hasPlan(model.PlanUsed)
	for _, plan := range a.report.Plans {
		switch {
		case plan.Status == model.PlanUsed:
			summary.Plans = append(summary.Plans, plan.Name)
		case plan.Status == model.PlanErrored, plan.Status == model.PlanWrongForm && !hasGoodPlan:
			summary.Problems = append(summary.Problems, model.Say("%s %s", model.Quote(plan.Name), plan.Problem))
		}
	}
	a.addPolicy(&summary)
	return summary
}

func describeSkip(skip model.Skip) model.Text {
	if skip.At.File == "" {
		return skip.Reason
	}
	return model.Say("%s: %s", model.Position(skip.At), skip.Reason)
}

// deservesComment leaves a plan in the wrong form to the check run when no infrastructure changed, since the workflow
// may upload it on every pull request.
func (a *analysis) deservesComment(summary markdown.Summary) bool {
	listsFindings := len(summary.Findings)+len(summary.ExistingFindings)+len(summary.Dismissed) > 0
	hasProblems := summary.Incomplete || len(summary.Problems) > 0 && a.touchesInfrastructure
	return listsFindings || hasProblems || summary.Policy.NeedsReader()
}

// reconcileSummary keeps a summary true once there is one, and starts one only when it is wanted.
func (j job) reconcileSummary(ctx context.Context, conversation github.Conversation, summary markdown.Summary, wanted bool) error {
	body := summary.Comment()
	if posted, exists := conversation.OwnComment(func(r github.Comment) bool { return !r.InThread && markdown.IsSummary(r.Body) }); exists {
		if markdown.SaysTheSame(posted.Body, body) {
			return nil
		}
		if err := j.client.EditComment(ctx, posted.ID, body); !github.IsNotFound(err) {
			return err
		}
	}
	if !wanted {
		return nil
	}
	return j.client.CreateComment(ctx, j.pull.Number, body)
}

// addPolicy gives a summary what the policy has to say.
func (a *analysis) addPolicy(summary *markdown.Summary) {
	fails := func(listed markdown.Listed) bool { return a.report.Gate.Fails(listed.Finding, model.Error) }
	summary.Policy = markdown.Policy{
		FailsIncomplete: a.report.FailsIncomplete(),
		Edited:          a.policyEdit.edited, Mistake: a.policyEdit.mistake, Unverified: a.report.Unverified(),
		Failing: a.policyEdit.mistake != "" || a.report.FailsIncomplete() || slices.ContainsFunc(summary.Findings, fails),
	}
	a.addUnaccepted(&summary.Policy)
	for _, comment := range a.report.IgnoreComments {
		summary.Policy.Ignores = append(summary.Policy.Ignores, model.Say("%s %s", model.Position(comment.At), comment.Description()))
	}
	for _, comment := range a.report.VoidComments {
		summary.Policy.VoidIgnores = append(summary.Policy.VoidIgnores, model.Say("%s %s", model.Position(comment.At), comment.Description()))
	}
}
