package review

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
	"github.com/tagtrace/tagtrace/internal/source"
)

// maxAcceptedCommits bounds the commits that are read for what approvers have accepted. The newest count.
const maxAcceptedCommits = 10

// loadApprovals accepts each ignore comment that was already there, and no narrower, in a commit that an approver
// approved or accepted.
func (j job) loadApprovals(ctx context.Context, found *analysis, conversation github.Conversation) error {
	if len(found.report.UnacceptedComments) == 0 {
		return nil
	}
	commits, err := j.acceptedCommits(ctx, found, conversation)
	if err != nil {
		return err
	}
	var paths []string
	for _, comment := range found.report.UnacceptedComments {
		paths = append(paths, comment.At.File)
	}
	change := *found.request.Change
	for _, commit := range commits {
		tree, err := j.client.Tree(ctx, commit)
		// A force push may have left it behind.
		if _, tooLarge := errors.AsType[source.LimitError](err); tooLarge || github.IsNotFound(err) {
			continue
		} else if err != nil {
			return err
		}
		files, err := tree.Read(ctx, slices.DeleteFunc(sortedSet(paths), func(file string) bool { return !tree.Has(file) }))
		if err != nil {
			return err
		}
		change.Accepted = append(change.Accepted, files...)
	}
	if len(change.Accepted) == 0 {
		return nil
	}
	found.request.Change = &change
	return j.makeReport(ctx, found)
}

func (j job) acceptedCommits(ctx context.Context, found *analysis, conversation github.Conversation) (commits []string, _ error) {
	approvals := slices.Clone(conversation.Approvals)
	for _, comment := range j.records(conversation) {
		if login, commit, is := markdown.ParseAcceptance(comment.Body); is {
			approvals = append(approvals, github.Approval{By: login, Commit: commit, Given: comment.Created})
		}
	}
	slices.SortStableFunc(approvals, func(a, b github.Approval) int { return a.Given.Compare(b.Given) })
	for _, approval := range slices.Backward(approvals) {
		// An approval of the head settles everything.
		hasEnough := len(commits) == maxAcceptedCommits || slices.Contains(commits, j.pull.HeadSHA)
		if hasEnough || slices.Contains(commits, approval.Commit) {
			continue
		}
		if approves, err := j.mayExempt(ctx, found, approval.By); err != nil {
			return nil, err
		} else if approves {
			commits = append(commits, approval.Commit)
		}
	}
	return commits, nil
}

// unaccepted lists the ignore comments that still wait for an approver. A dismissal accepts those that stood for its faults.
func (a *analysis) unaccepted() []analyze.UnacceptedComment {
	return slices.DeleteFunc(slices.Clone(a.report.UnacceptedComments), func(comment analyze.UnacceptedComment) bool {
		return slices.Contains(a.dismissedWith, comment.ID)
	})
}

// failsUnaccepted holds even of a comment that silences nothing yet, since it would count once it was merged.
func (a *analysis) failsUnaccepted() bool {
	return len(a.unaccepted()) > 0 && a.report.Gate.Fails(model.Finding{Severity: model.Error}, model.Error)
}

// addUnaccepted lists a comment that a dismissal has accepted like any other that is added.
func (a *analysis) addUnaccepted(policy *markdown.Policy) {
	policy.Unaccepted, policy.Approvers = describeComments(a.unaccepted()), a.report.Approvers
	policy.Failing = policy.Failing || a.failsUnaccepted()
	policy.Ignores = describeComments(slices.DeleteFunc(slices.Clone(a.report.UnacceptedComments), func(comment analyze.UnacceptedComment) bool {
		return !slices.Contains(a.dismissedWith, comment.ID)
	}))
}

func describeComments(comments []analyze.UnacceptedComment) (lines []model.Text) {
	for _, comment := range comments {
		lines = append(lines, model.Say("%s %s", model.Position(comment.At), comment.Description()))
	}
	return lines
}

// accept is for an approver who cannot approve the pull request, or does not mean to approve the rest of it.
func (c commandRun) accept(ctx context.Context, _ string) (outcome, error) {
	found, err := c.analyzeAsDecided(ctx)
	if err != nil {
		return outcome{}, err
	}
	if len(found.unaccepted()) == 0 {
		return replyWith("No ignore comment is waiting for an approver."), nil
	}
	if approves, err := c.mayExempt(ctx, found, c.comment.Author); !approves {
		return onlyApprovers(found.report.Approvers, "accept an ignore comment"), err
	}
	return outcome{answer: markdown.Acceptance(c.comment.Author, c.pull.HeadSHA, describeComments(found.unaccepted()), c.links(found)), recheck: true}, nil
}

func onlyApprovers(approvers []string, act string) outcome {
	var teams model.Text
	if slices.ContainsFunc(approvers, func(name string) bool { return strings.Contains(name, "/") }) {
		teams = model.Say("A team counts only if the app may read the organization's members.")
	}
	return replyWith("%s", model.Sentences(model.Say("The policy lets only %s "+act+".", model.QuoteAll(approvers, "or")), teams))
}

// mayExempt reports whether the policy lets a person waive a fault.
func (j job) mayExempt(ctx context.Context, found *analysis, login string) (may bool, err error) {
	approvers := found.report.Approvers
	if len(approvers) == 0 || slices.ContainsFunc(approvers, func(name string) bool { return strings.EqualFold(name, login) }) {
		return true, nil
	}
	if may, asked := found.inApprovingTeam[login]; asked {
		return may, nil
	}
	for _, approver := range approvers {
		if organization, team, isTeam := strings.Cut(approver, "/"); isTeam && !may {
			if may, err = j.client.InTeam(ctx, organization, team, login); err != nil {
				return false, err
			}
		}
	}
	found.inApprovingTeam[login] = may
	return may, nil
}
