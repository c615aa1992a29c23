package review

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

const maxReasonCharacters = 500

func (e exchange) dismiss(ctx context.Context, argument string) (outcome, error) {
	found, err := e.analyse(ctx)
	if err != nil {
		return outcome{}, err
	}
	id, reason := firstWord(argument)
	finding, named := found.findingWithID(id)
	if !named && e.comment.InThread {
		reason = argument
		if finding, named, err = e.findingOfThread(ctx, found); err != nil {
			return outcome{}, err
		}
	}
	switch {
	case !named:
		return saying("That names no current finding. Reply in a finding's thread, or give its id from the summary: %s.", model.Quote("/tagtrace dismiss ID REASON")), nil
	case finding.Locked:
		return saying("The policy locks this finding, so it cannot be dismissed."), nil
	case reason == "":
		return saying("Nothing was dismissed. Add a reason on the same line, for whoever reads this later."), nil
	case utf8.RuneCountInString(reason) > maxReasonCharacters:
		return saying("Nothing was dismissed, because the reason is longer than %s.", model.Count(maxReasonCharacters, "character")), nil
	}
	approvers := found.report.Approvers
	if approves, err := e.mayExempt(ctx, approvers, e.comment.Author); !approves {
		var teams model.Text
		if slices.ContainsFunc(approvers, func(name string) bool { return strings.Contains(name, "/") }) {
			teams = model.Say("A team counts only if the app may read the organisation's members.")
		}
		return saying("%s", model.Sentences(model.Say("The policy lets only %s dismiss a finding.", model.QuoteAll(approvers, "or")), teams)), err
	}
	dismissal := markdown.Dismissal{Subject: markdown.SubjectOf(finding), By: e.comment.Author, Reason: reason}
	return outcome{answer: dismissal.Answer(finding), recheck: true}, nil
}

func (a *analysis) findingWithID(id string) (model.Finding, bool) {
	for _, finding := range a.report.Findings {
		if strings.EqualFold(markdown.ShortID(finding), id) {
			return finding, true
		}
	}
	return model.Finding{}, false
}

// findingOfThread is the finding whose thread the comment is in, if there is one at this head.
func (e exchange) findingOfThread(ctx context.Context, found *analysis) (model.Finding, bool, error) {
	threads, err := found.lineUp(ctx, e.said.OwnThreads)
	i := slices.IndexFunc(threads.ofFinding, func(t *thread) bool { return t != nil && t.CommentID == e.comment.InReplyTo })
	if err != nil || i < 0 {
		return model.Finding{}, false, err
	}
	return found.report.Findings[i], true, nil
}
