package review

import (
	"context"
	"errors"
	"slices"

	"github.com/rs/zerolog"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

// maxInline counts earlier threads too, or each run would post the next thirty.
const maxInline = 30

// reconcileThreads updates the threads that exist, starts the missing ones, and returns how things then stand.
func (j job) reconcileThreads(ctx context.Context, found *analysis, conversation github.Conversation) (threadState, error) {
	state, err := j.matchThreads(ctx, found, conversation.OwnThreads)
	if err != nil {
		return state, err
	}
	room := maxInline
	for i, thread := range state.ofFinding {
		if thread == nil {
			continue
		}
		if !found.isDismissed(found.report.Findings[i]) {
			room--
		}
		if err := j.updateThread(ctx, found, thread, found.report.Findings[i]); err != nil {
			return state, err
		}
	}
	if comments, _ := found.newComments(state, room); len(comments) > 0 {
		if err := j.post(ctx, comments, conversation.OwnReviews); err != nil {
			return state, err
		}
		// This also finds a push, which may be why a review was rejected.
		if conversation, err = j.readConversation(ctx); err != nil {
			return state, err
		}
		if state, err = j.matchThreads(ctx, found, conversation.OwnThreads); err != nil {
			return state, err
		}
	}
	for _, thread := range state.orphans {
		if err := j.updateOrphan(ctx, found, thread, state); err != nil {
			return state, err
		}
	}
	return state, nil
}

// updateThread makes a thread say what its finding now is.
func (j job) updateThread(ctx context.Context, found *analysis, thread *thread, finding model.Finding) error {
	told := found.withUnchecked(finding, thread)
	dismissal, dismissed := found.dismissalOf(finding)
	switch {
	case !dismissed:
		told.Faults = slices.DeleteFunc(slices.Clone(told.Faults), func(fault model.FoundFault) bool { return thread.elsewhere[fault.FaultID] })
		return j.refresh(ctx, thread, found.placer.bodyAt(told, thread.At))
	case len(told.Faults) > len(finding.Faults):
		thread.faults = slices.DeleteFunc(thread.faults, func(fault followed) bool { return fault.Outcome == model.Remains })
		return j.refresh(ctx, thread, markdown.FateComment(thread.marker, thread.Body, found.fate(thread), j.pull.HeadSHA, j.links(found)))
	}
	return j.closeThread(ctx, thread, markdown.DismissedComment(finding, dismissal, j.links(found)))
}

// updateOrphan makes a thread with no finding of its own say what has become of its faults.
func (j job) updateOrphan(ctx context.Context, found *analysis, thread *thread, state threadState) error {
	if found.isSettled(thread) {
		return nil
	}
	fate := found.fate(thread)
	if len(thread.findings) > 0 {
		host := found.findingFor(thread)
		if finding := found.report.Findings[host]; found.isDismissed(finding) {
			return j.updateThread(ctx, found, thread, thread.partOf(finding))
		}
		if state.ofFinding[host] != nil {
			fate.Thread = state.ofFinding[host].URL
		}
	}
	body := markdown.FateComment(thread.marker, thread.Body, fate, j.pull.HeadSHA, j.links(found))
	if fate.IsOpen() {
		return j.refresh(ctx, thread, body)
	}
	return j.closeThread(ctx, thread, body)
}

// findingFor picks, of the findings that have a thread's faults, one that is not dismissed if it can.
func (a *analysis) findingFor(t *thread) int {
	return t.findings[max(0, slices.IndexFunc(t.findings, func(i int) bool { return !a.isDismissed(a.report.Findings[i]) }))]
}

// newComments places the findings that deserve a thread and have none, and gives their positions among the findings.
func (a *analysis) newComments(state threadState, room int) (comments []github.InlineComment, placed []int) {
	causes := a.causes()
	for i, finding := range a.report.Findings {
		deservesThread := finding.Severity > model.Notice && !a.isDismissed(finding) && !a.sharesThread(causes[i], state)
		if deservesThread && state.ofFinding[i] == nil && len(comments) < room {
			if comment, ok := a.placer.newComment(finding); ok {
				comments, placed = append(comments, comment), append(placed, i)
			}
		}
	}
	return comments, placed
}

// sharesThread reports whether a finding is told in the thread of its cause. A cause that is a repeat starts none, but
// keeps one that it has.
func (a *analysis) sharesThread(cause int, state threadState) bool {
	return cause >= 0 && (!a.report.Findings[cause].IsRepeat() || state.ofFinding[cause] != nil)
}

// causes gives, for each finding, the position of the one that explains it, or -1.
func (a *analysis) causes() []int {
	positions := map[string]int{}
	for i, finding := range slices.Backward(a.report.Findings) {
		positions[finding.Fingerprint()] = i
	}
	causes := make([]int, len(a.report.Findings))
	for i, finding := range a.report.Findings {
		causes[i] = -1
		if cause, exists := positions[finding.ExplainedBy]; exists {
			causes[i] = cause
		}
	}
	return causes
}

// refresh reopens a thread only if the app closed it. It does so before the edit removes the marker that says so.
func (j job) refresh(ctx context.Context, thread *thread, body string) error {
	if thread.Resolved && thread.marker.WasClosed() {
		if err := j.ifAllowed(ctx, j.client.ReopenThread, thread); err != nil {
			return err
		}
	}
	if markdown.SaysTheSame(thread.Body, body) {
		return nil
	}
	return j.client.EditThread(ctx, thread.Thread, body)
}

// closeThread edits before it resolves, so that a thread is never resolved by the app without the marker that says so.
// One that has such a marker and is open was reopened by a person, and stays open.
func (j job) closeThread(ctx context.Context, thread *thread, body string) error {
	if !markdown.SaysTheSame(thread.Body, body) {
		if err := j.client.EditThread(ctx, thread.Thread, body); err != nil {
			j.undoEdit(ctx, thread)
			return err
		}
	}
	if thread.Resolved || thread.marker.WasClosed() {
		return nil
	}
	err := j.ifAllowed(ctx, j.client.ResolveThread, thread)
	if err != nil {
		j.undoEdit(ctx, thread)
	}
	return err
}

// undoEdit undoes the edit of a thread that could not be closed, or the next try would take it for a reopened one.
func (j job) undoEdit(ctx context.Context, thread *thread) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abandonTimeout)
	defer cancel()
	conversation, err := j.client.Conversation(ctx, j.pull.Number)
	editedButOpen := func(now github.Thread) bool { return now.ID == thread.ID && !now.Resolved && now.Body != thread.Body }
	if slices.ContainsFunc(conversation.OwnThreads, editedButOpen) {
		err = j.client.EditThread(ctx, thread.Thread, thread.Body)
	}
	if err != nil {
		zerolog.Ctx(ctx).Warn().Err(err).Msg("thread may be left unresolved")
	}
}

// ifAllowed resolves or reopens a thread, which takes write access to contents. A given token does not say whether it
// has that, so it is tried.
func (j job) ifAllowed(ctx context.Context, change func(context.Context, github.Thread) error, thread *thread) error {
	if j.once == nil {
		if allowed, err := j.client.CanWriteContents(ctx); !allowed {
			return err
		}
	}
	if err := change(ctx, thread.Thread); !github.IsForbidden(err) {
		return err
	}
	return nil
}

// post sends a review once. When GitHub rejects it, its findings are left without threads, and so go in the summary.
func (j job) post(ctx context.Context, comments []github.InlineComment, earlier []github.Review) error {
	bodies := make([]string, len(comments))
	for i, comment := range comments {
		bodies[i] = comment.Body
	}
	body := markdown.ReviewBody(bodies)
	for _, review := range earlier {
		if review.Pending && j.once != nil {
			return nil // It may be a person's own draft. It blocks ours, so the findings go in the summary.
		}
		if review.Pending {
			if err := j.client.DeletePendingReview(ctx, j.pull.Number, review.ID); err != nil {
				return err
			}
		} else if review.Commit == j.pull.HeadSHA && review.Body == body {
			return nil
		}
	}
	err := j.client.CreateReview(ctx, j.pull, body, comments)
	if errors.Is(err, github.ErrReviewRejected) {
		zerolog.Ctx(ctx).Warn().Err(err).Msg("review rejected")
		return nil
	}
	return err
}
