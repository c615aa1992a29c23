package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

// FixButton identifies the check run's button, which stands for the command of the same name.
const FixButton = "fix"

// fix starts over when the branch moves, so that what it commits was always proven against the commit's parent.
func (e exchange) fix(ctx context.Context, argument string) (result outcome, err error) {
	for range maxStarts {
		if result, err = e.fixHead(ctx, argument); !errors.Is(err, github.ErrBranchMoved) {
			return result, err
		}
		if e.pull, err = e.client.PullRequest(ctx, e.pull.Number); err != nil || !e.pull.Open {
			return outcome{}, err
		}
	}
	return saying("Nothing was committed, because the branch kept moving. Try again once the pushes stop."), nil
}

func (e exchange) fixHead(ctx context.Context, argument string) (outcome, error) {
	found, err := e.analyse(ctx)
	if err == nil { // The comment's earlier commands may have dismissed something.
		e.said, err = e.client.Conversation(ctx, e.pull.Number)
	}
	if err == nil {
		err = e.hear(ctx, found, e.said)
	}
	if err != nil {
		return outcome{}, err
	}
	chosen, objection, err := e.chooseToFix(ctx, found, argument)
	if err != nil || objection != nil {
		return saying("%s", objection), err
	}
	var report analyze.Report
	if slices.ContainsFunc(chosen, hasFix) {
		request := found.request
		request.ApplyFixes = true
		for _, finding := range chosen {
			request.FixOnly = append(request.FixOnly, finding.Fingerprint())
		}
		fixed, err := e.check(ctx, request, found.commits)
		if err != nil {
			return outcome{}, err
		}
		report = fixed.report
	}
	switch {
	case len(report.Rewritten) > 0:
		left := slices.DeleteFunc(slices.Clone(chosen), func(finding model.Finding) bool { return indexOf(report.Findings, finding.Fingerprint()) < 0 })
		return e.deliver(ctx, found.commits.head, report, len(left))
	case len(chosen) > 0:
		return saying("Nothing was changed, because no fix could be proven for %s. The review says what to do instead.", model.Count(len(chosen), "finding")), nil
	case found.report.Incomplete():
		return saying("Nothing was changed: no finding matched, but not everything could be checked."), nil
	}
	return saying("There is nothing to fix."), nil
}

// chooseToFix leaves a dismissed finding alone unless it is the very one that was named.
func (e exchange) chooseToFix(ctx context.Context, found *analysis, argument string) (chosen []model.Finding, objection model.Text, _ error) {
	word, _ := firstWord(argument)
	if finding, named := found.findingWithID(word); named {
		return []model.Finding{finding}, nil, nil
	}
	if word != "" && !slices.Contains(policy.Rules, word) {
		return nil, model.Say("There is no rule or finding %s; the nearest rule is %s.", model.Quote(word), model.Quote(policy.NearestRule(word))), nil
	}
	if e.comment.InThread {
		finding, inOwnThread, err := e.findingOfThread(ctx, found)
		if !inOwnThread {
			return nil, model.Say("This thread has no current finding. Give the command in the conversation to fix them all."), err
		}
		return []model.Finding{finding}, nil, nil
	}
	return slices.DeleteFunc(found.undismissed(), func(finding model.Finding) bool { return word != "" && finding.Rule != word }), nil, nil
}

// deliver commits the fixes if it can, and otherwise answers with their patch.
func (e exchange) deliver(ctx context.Context, head *github.Tree, report analyze.Report, left int) (outcome, error) {
	obstacle, err := e.obstacleToCommit(ctx)
	if err != nil {
		return outcome{}, err
	}
	paths := make([]string, len(report.Rewritten))
	for i, file := range report.Rewritten {
		if paths[i] = file.Path; obstacle == nil && !head.IsPlainFile(file.Path) {
			obstacle = model.Say("%s is executable or a symlink, which a commit by an app would not keep", model.Quote(file.Path))
		}
	}
	if obstacle == nil {
		commit, err := e.client.Commit(ctx, e.pull, commitMessage(report.Fixed, e.comment.Author), report.Rewritten)
		if !errors.Is(err, github.ErrCommitRefused) {
			return outcome{answer: markdown.Committed(commit, report.Fixed, left)}, err
		}
		obstacle = model.Say("the branch did not take it (%s)", model.Quote(err.Error()))
	}
	originals, err := head.Read(ctx, paths)
	var edits []model.Edit
	for i, original := range originals {
		edits = append(edits, analyze.LineEdits(report.Rewritten[i], original.Data)...)
	}
	return outcome{answer: markdown.Patch(obstacle, report.Fixed, left, edits)}, err
}

// obstacleToCommit is nil when the app may write to the pull request's branch.
func (j job) obstacleToCommit(ctx context.Context) (model.Text, error) {
	if j.pull.FromFork {
		return model.Say("the app cannot write to a fork"), nil
	}
	if allowed, err := j.client.CanWriteContents(ctx); !allowed {
		return model.Say("the app does not have write access to contents"), err
	}
	return nil, nil
}

// commitMessage holds nothing from the pull request, since GitHub acts on mentions and references in it.
func commitMessage(fixed []model.Finding, login string) github.CommitMessage {
	rules := make([]string, len(fixed))
	for i, finding := range fixed {
		rules[i] = finding.Rule
	}
	slices.Sort(rules)
	return github.CommitMessage{
		Headline: "Fix " + model.Count(len(fixed), "tag fault").String(),
		Body:     fmt.Sprintf("Rules: %s\nAsked for by %s.", strings.Join(slices.Compact(rules), ", "), login),
	}
}
