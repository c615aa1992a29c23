package review

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

// maxInline counts earlier threads too, or each run would post the next thirty.
const maxInline = 30

type thread struct {
	github.Thread
	marker markdown.ThreadMarker
}

// threadState is how findings and threads line up.
type threadState struct {
	// ofFinding has each finding's thread, or nil.
	ofFinding []*thread
	// orphans are the threads whose finding was not reported.
	orphans []*thread
}

func (a *analysis) withoutThreads() threadState {
	return threadState{ofFinding: make([]*thread, len(a.report.Findings))}
}

func (a *analysis) lineUp(ctx context.Context, own []github.Thread) (threadState, error) {
	var threads []*thread
	var subjects []markdown.Subject
	for _, listed := range own {
		if marker, ok := markdown.ParseThreadMarker(listed.Body); ok {
			threads, subjects = append(threads, &thread{Thread: listed, marker: marker}), append(subjects, marker.Subject)
		}
	}
	matches, err := a.match(ctx, subjects, func(i int) bool { return !threads[i].marker.Fixed })
	state := a.withoutThreads()
	for i, at := range matches {
		// Two findings can have one fingerprint, and then each takes the next thread that has it.
		for at >= 0 && at < len(threads) && (slices.Contains(state.ofFinding, threads[at]) || subjects[at].Fingerprint != subjects[matches[i]].Fingerprint) {
			at++
		}
		if at >= 0 && at < len(threads) {
			state.ofFinding[i] = threads[at]
		}
	}
	state.orphans = slices.DeleteFunc(threads, func(t *thread) bool { return slices.Contains(state.ofFinding, t) })
	return state, err
}

// reconcileThreads updates the threads that exist, starts the missing ones, and returns how things then stand.
func (j job) reconcileThreads(ctx context.Context, found *analysis, said github.Conversation) (threadState, error) {
	findings := found.report.Findings
	state, err := found.lineUp(ctx, said.OwnThreads)
	if err != nil {
		return state, err
	}
	room := maxInline
	for i, thread := range state.ofFinding {
		if thread == nil {
			continue
		}
		if dismissal, dismissed := found.dismissalOf(findings[i]); dismissed {
			err = j.closeThread(ctx, thread, markdown.DismissedComment(findings[i], dismissal))
		} else {
			room--
			err = j.refresh(ctx, thread, found.placer.bodyAt(findings[i], thread.At))
		}
		if err != nil {
			return state, err
		}
	}
	for _, thread := range state.orphans {
		if found.provesFixed(thread) {
			if err := j.markGone(ctx, found, thread); err != nil {
				return state, err
			}
		}
	}
	comments, _ := found.newComments(state, room)
	if len(comments) == 0 {
		return state, nil
	}
	if err := j.post(ctx, comments, said.OwnReviews); err != nil {
		return state, err
	}
	// This also finds a push, which may be why a review was rejected.
	if said, err = j.conversation(ctx); err != nil {
		return state, err
	}
	return found.lineUp(ctx, said.OwnThreads)
}

// newComments places the findings that deserve a thread and have none, and gives their positions among the findings.
func (a *analysis) newComments(state threadState, room int) (comments []github.InlineComment, placed []int) {
	for i, finding := range a.report.Findings {
		if state.ofFinding[i] == nil && finding.Severity > model.Notice && finding.ExplainedBy == "" && !a.isDismissed(finding) && len(comments) < room {
			if comment, ok := a.placer.newComment(finding); ok {
				comments, placed = append(comments, comment), append(placed, i)
			}
		}
	}
	return comments, placed
}

// provesFixed reports whether the analysis would have found the thread's fault, were it still there.
func (a *analysis) provesFixed(thread *thread) bool {
	planRead := a.hasPlan(model.PlanUsed) && !a.hasPlan(model.PlanErrored)
	inModule := strings.HasPrefix(thread.marker.Block, "module.") || model.IsRemote(thread.marker.File)
	return !a.report.Incomplete() && (planRead || !thread.marker.NeedsPlan) && (!inModule || !a.moduleOutage)
}

// refresh reopens a thread only if the app closed it. It does so before the edit removes the marker that says so.
func (j job) refresh(ctx context.Context, thread *thread, body string) error {
	if thread.Resolved && (thread.marker.Fixed || thread.marker.Dismissed) {
		if err := j.ifAllowed(ctx, j.client.ReopenThread, thread); err != nil {
			return err
		}
	}
	if thread.Body == body {
		return nil
	}
	return j.client.EditThread(ctx, thread.Thread, body)
}

// markGone closes the thread of a finding that the pull request no longer brings. One that a person resolved is left
// as it is, so that the fault's return does not reopen it.
func (j job) markGone(ctx context.Context, found *analysis, thread *thread) error {
	switch {
	case thread.Resolved && !thread.marker.Dismissed:
		return nil
	case thread.marker.Fixed:
		return j.closeThread(ctx, thread, thread.Body)
	case indexOf(found.report.Standing, thread.marker.Fingerprint) >= 0:
		return j.closeThread(ctx, thread, markdown.InheritedComment(thread.marker, thread.Body))
	}
	return j.closeThread(ctx, thread, markdown.FixedComment(thread.marker, thread.Body, j.pull.HeadSHA))
}

// closeThread edits before it resolves, so that a thread is never resolved by the app without the marker that says so.
func (j job) closeThread(ctx context.Context, thread *thread, body string) error {
	if thread.Body != body {
		if err := j.client.EditThread(ctx, thread.Thread, body); err != nil {
			return err
		}
	}
	if thread.Resolved {
		return nil
	}
	return j.ifAllowed(ctx, j.client.ResolveThread, thread)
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
