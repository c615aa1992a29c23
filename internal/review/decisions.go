package review

import (
	"context"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

// decisions are what people's commands and approvals have settled about a pull request's faults.
type decisions struct {
	// dismissals are by the present name of each fault.
	dismissals map[model.FaultID]markdown.Dismissal
	// dismissedWith identifies the ignore comments that dismissals accept.
	dismissedWith []string
	// inApprovingTeam remembers GitHub's answer for each login.
	inApprovingTeam map[string]bool
	// listsAll is set when the summary should list the findings that were there before.
	listsAll bool
}

// loadDecisions reads dismissals and approvals, and analyzes the head again if they change its findings. Afterwards a finding is
// dismissed wholly or not at all.
func (j job) loadDecisions(ctx context.Context, found *analysis, conversation github.Conversation) error {
	found.decisions = decisions{dismissals: map[model.FaultID]markdown.Dismissal{}, inApprovingTeam: map[string]bool{}}
	found.listsAll = j.once == nil && hasSameAnswer(conversation, markdown.ListingAll(j.pull.HeadSHA))
	if err := j.loadApprovals(ctx, found, conversation); err != nil {
		return err
	}
	if err := j.loadDismissals(ctx, found, conversation); err != nil {
		return err
	}
	dismissed, needsAnalysis := map[model.FaultID]bool{}, false
	for _, finding := range found.report.Findings {
		allDismissed := found.isDismissed(finding)
		for _, fault := range finding.Faults {
			if found.covers(fault) {
				dismissed[fault.FaultID], needsAnalysis = true, needsAnalysis || !allDismissed
			}
		}
		// Its fix may reach a dismissed fault, and what it repeats may be dismissed.
		needsAnalysis = needsAnalysis || !allDismissed && finding.Fix != nil || finding.IsRepeat()
	}
	if found.request.Dismissed = dismissed; len(dismissed) > 0 && needsAnalysis {
		return j.makeReport(ctx, found)
	}
	return nil
}

// records lists, oldest first, the app's comments that nobody has edited. The app never edits an answer, so this also
// rules out a marker that a writer put into some other comment of the app's. Without the app there are no commands.
func (j job) records(conversation github.Conversation) []github.Comment {
	if j.once != nil {
		return nil
	}
	comments := slices.DeleteFunc(slices.Clone(conversation.Comments), func(comment github.Comment) bool { return !comment.Own || comment.Edited })
	slices.SortStableFunc(comments, func(a, b github.Comment) int { return a.Created.Compare(b.Created) })
	return comments
}

// loadDismissals keeps those whose author the policy still lets dismiss. Of two for one fault, the newer counts.
func (j job) loadDismissals(ctx context.Context, found *analysis, conversation github.Conversation) error {
	var dismissals []markdown.Dismissal
	var lists [][]model.RecordedFault
	annexes := map[string][]string{}
	for _, comment := range j.records(conversation) {
		if command, is := markdown.AnnexOf(comment.Body); is {
			annexes[command] = append(annexes[command], comment.Body)
		}
		dismissal, is := markdown.ParseDismissal(comment.Body)
		if !is {
			continue
		}
		if approves, err := j.mayExempt(ctx, found, dismissal.By); err != nil {
			return err
		} else if !approves {
			continue
		}
		record, isRecorded := markdown.RecordIn(comment.Body)
		if !isRecorded {
			record.Faults = found.unrecorded(dismissal.Subject, comment.Body).ofDismissal(found.report.Roots)
		}
		for _, annex := range annexes[markdown.Answered(comment.Body)] {
			more, _ := markdown.RecordIn(annex)
			record.Faults, record.Comments = append(record.Faults, more.Faults...), append(record.Comments, more.Comments...)
		}
		for _, fault := range record.Faults {
			found.dismissals[fault.FaultID] = dismissal
		}
		dismissals, lists, found.dismissedWith = append(dismissals, dismissal), append(lists, record.Faults), append(found.dismissedWith, record.Comments...)
	}
	if len(found.report.Findings) == 0 {
		return nil
	}
	for i, faults := range lists {
		// What stood in for an unread root or module does not stand for the faults that are found once it is read.
		lists[i] = slices.DeleteFunc(faults, func(fault model.RecordedFault) bool { return model.IsRootOrCall(fault.Resource) })
	}
	all, err := j.follow(ctx, found, lists)
	for i, faults := range all {
		for _, fault := range faults {
			found.dismissals[fault.FaultID] = dismissals[i]
		}
	}
	found.shareDismissalsOfCauses()
	return err
}

// shareDismissalsOfCauses gives a breach that shares the thread of its cause the same dismissal.
func (a *analysis) shareDismissalsOfCauses() {
	for _, finding := range a.report.Findings {
		if finding.ExplainedBy == "" || len(a.dismissals) == 0 {
			continue
		}
		i := indexOf(a.report.Findings, finding.ExplainedBy)
		if i < 0 || a.report.Findings[i].Locked {
			continue
		}
		for _, fault := range finding.Faults {
			cause := fault.FaultID
			cause.Rule = a.report.Findings[i].Rule
			if dismissal, dismissed := a.dismissals[cause]; dismissed && !a.covers(fault) {
				a.dismissals[fault.FaultID] = dismissal
			}
		}
	}
}

// IsWaiver reports whether body is that of a comment with which the app records a dismissal or an acceptance.
func IsWaiver(body string) bool {
	_, isDismissal := markdown.ParseDismissal(body)
	_, _, isAcceptance := markdown.ParseAcceptance(body)
	_, isAnnex := markdown.AnnexOf(body)
	return isDismissal || isAcceptance || isAnnex
}

func (a *analysis) covers(fault model.FoundFault) bool {
	_, dismissed := a.dismissals[fault.FaultID]
	return dismissed && !fault.Locked
}

// dismissalOf gives the dismissal of a finding's first fault, if all of them are dismissed.
func (a *analysis) dismissalOf(finding model.Finding) (markdown.Dismissal, bool) {
	if len(finding.Faults) == 0 || slices.ContainsFunc(finding.Faults, func(fault model.FoundFault) bool { return !a.covers(fault) }) {
		return markdown.Dismissal{}, false
	}
	return a.dismissals[finding.Faults[0].FaultID], true
}

func (a *analysis) isDismissed(finding model.Finding) bool {
	_, dismissed := a.dismissalOf(finding)
	return dismissed
}

func (a *analysis) undismissed() []model.Finding {
	return slices.DeleteFunc(slices.Clone(a.report.Findings), a.isDismissed)
}
