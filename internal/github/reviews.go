package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	rest "github.com/google/go-github/v62/github"
)

// ErrReviewRejected means that GitHub will not take a review as it is, most likely for one comment's position.
var ErrReviewRejected = errors.New("GitHub rejected the review")

// Side is a half of a diff.
type Side string

// Deleted lines are on the left, numbered as in the merge base. Added and context lines are on the right.
const (
	Left  Side = "LEFT"
	Right Side = "RIGHT"
)

// Position is the lines of a diff that a comment is on, both ends included.
type Position struct {
	Path          string
	Side          Side
	Line, EndLine int
}

// InlineComment starts a thread.
type InlineComment struct {
	At   Position
	Body string
}

// Review is a review of ours.
type Review struct {
	ID           int64
	Commit, Body string
	Pending      bool
}

// DeletePendingReview removes a review that was never submitted, and that would block the next.
func (r *Repository) DeletePendingReview(ctx context.Context, number int, id int64) error {
	_, _, err := r.rest.PullRequests.DeletePendingReview(ctx, r.owner, r.name, number, id)
	return failed("delete a pending review", err)
}

// CreateReview submits comments on the pull request's head. It may have taken effect even when it fails.
func (r *Repository) CreateReview(ctx context.Context, pull PullRequest, body string, comments []InlineComment) error {
	request := &rest.PullRequestReviewRequest{CommitID: &pull.HeadSHA, Event: new("COMMENT"), Body: &body}
	for _, comment := range comments {
		at := comment.At
		draft := &rest.DraftReviewComment{Path: &at.Path, Body: &comment.Body, Side: new(string(at.Side)), Line: &at.EndLine}
		if at.Line < at.EndLine {
			draft.StartSide, draft.StartLine = draft.Side, &at.Line
		}
		request.Comments = append(request.Comments, draft)
	}
	_, _, err := r.rest.PullRequests.CreateReview(ctx, r.owner, r.name, pull.Number, request)
	// Throttling is a 422 too, but it passes.
	if hasStatus(err, http.StatusUnprocessableEntity) && !strings.Contains(err.Error(), "too quickly") {
		return fmt.Errorf("%w: %w", ErrReviewRejected, err)
	}
	return failed("post a review", err)
}
