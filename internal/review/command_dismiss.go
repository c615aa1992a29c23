package review

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

const maxReasonCharacters = 500

func (c commandRun) dismiss(ctx context.Context, argument string) (outcome, error) {
	found, err := c.analyzeAsDecided(ctx)
	if err != nil {
		return outcome{}, err
	}
	id, reason := firstWord(argument)
	finding, named := found.findingWithID(id)
	if !named && c.comment.InThread {
		var in *thread
		if finding, in, err = c.findingOfThread(ctx, found); err != nil {
			return outcome{}, err
		}
		if reason, named = argument, in != nil; named {
			finding = in.partOf(finding)
		}
	}
	switch {
	case !named:
		return replyWith("That names no current finding. Reply in a finding's thread, or give its id from the summary: %s.", model.Quote("/tagtrace dismiss ID REASON")), nil
	case finding.Locked:
		return replyWith("The policy locks this finding, so it cannot be dismissed."), nil
	case reason == "":
		return replyWith("Nothing was dismissed. Add a reason on the same line, for whoever reads this later."), nil
	case utf8.RuneCountInString(reason) > maxReasonCharacters:
		return replyWith("Nothing was dismissed, because the reason is longer than %s.", model.Count(maxReasonCharacters, "character")), nil
	}
	if approves, err := c.mayExempt(ctx, found, c.comment.Author); !approves {
		return onlyApprovers(found.report.Approvers, "dismiss a finding"), err
	}
	// What the finding stood for would otherwise come up next, asking for the same edit.
	finding.Faults = slices.Concat(finding.Faults, finding.StandsFor)
	dismissal := markdown.Dismissal{Subject: markdown.SubjectOf(finding), By: c.comment.Author, Reason: reason}
	return outcome{answer: dismissal.Answer(finding, c.links(found)), recheck: true}, nil
}

// analyzeAsDecided gives the findings as a review would show them. It reads the conversation again, since the comment's
// earlier commands may have dismissed something.
func (c commandRun) analyzeAsDecided(ctx context.Context) (*analysis, error) {
	found, err := c.analyze(ctx)
	if err != nil {
		return nil, err
	}
	conversation, err := c.client.Conversation(ctx, c.pull.Number)
	if err != nil {
		return nil, err
	}
	return found, c.loadDecisions(ctx, found, conversation)
}

// findingWithID prefers the part of a block's finding that is not dismissed.
func (a *analysis) findingWithID(id string) (model.Finding, bool) {
	for _, finding := range slices.Concat(a.undismissed(), a.report.Findings) {
		if strings.EqualFold(markdown.ShortID(finding), id) {
			return finding, true
		}
	}
	return model.Finding{}, false
}

// findingOfThread is the finding that has the faults of the thread that the comment is in. The thread is nil if none has.
func (c commandRun) findingOfThread(ctx context.Context, found *analysis) (model.Finding, *thread, error) {
	threads, err := c.matchThreads(ctx, found, c.conversation.OwnThreads)
	isHere := func(t *thread) bool { return t != nil && t.CommentID == c.comment.InReplyTo }
	if i := slices.IndexFunc(threads.ofFinding, isHere); i >= 0 {
		return found.report.Findings[i], threads.ofFinding[i], nil
	}
	if i := slices.IndexFunc(threads.orphans, isHere); i >= 0 && len(threads.orphans[i].findings) > 0 {
		return found.report.Findings[found.findingFor(threads.orphans[i])], threads.orphans[i], nil
	}
	return model.Finding{}, nil, err
}

// partOf narrows a finding to the faults that the thread showed, which are what a reply in it is about.
func (t *thread) partOf(finding model.Finding) model.Finding {
	shown := map[model.FaultID]bool{}
	if t.isRecorded && t.marker.Fingerprint == finding.Fingerprint() {
		maps.Copy(shown, t.elsewhere)
	}
	for _, fault := range t.faults {
		shown[fault.FaultID] = true
	}
	share := slices.DeleteFunc(slices.Clone(finding.Faults), func(fault model.FoundFault) bool { return !shown[fault.FaultID] })
	if len(share) > 0 && len(share) < len(finding.Faults) {
		finding.Faults, finding.Headline = share, model.Say("This thread's part of: %s", finding.Headline)
		finding.StandsFor = nil
	}
	return finding
}
