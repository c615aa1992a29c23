package github

import (
	"context"
	"fmt"
	"net/http"

	rest "github.com/google/go-github/v62/github"
)

// Thread is a review thread that the app started, with its first comment.
type Thread struct {
	ID       string
	Resolved bool
	// At is where the thread is at the head. It has no lines when the thread is outdated.
	At        Position
	CommentID int64
	Body, URL string
}

// EditThread replaces the body of a thread's first comment.
func (r *Repository) EditThread(ctx context.Context, thread Thread, body string) error {
	_, _, err := r.rest.PullRequests.EditComment(ctx, r.owner, r.name, thread.CommentID, &rest.PullRequestComment{Body: &body})
	return failed("edit a review comment", err)
}

// ResolveThread marks a thread as resolved. It needs CanWriteContents.
func (r *Repository) ResolveThread(ctx context.Context, thread Thread) error {
	return r.mutateThread(ctx, "resolveReviewThread", thread)
}

// ReopenThread undoes ResolveThread.
func (r *Repository) ReopenThread(ctx context.Context, thread Thread) error {
	return r.mutateThread(ctx, "unresolveReviewThread", thread)
}

func (r *Repository) mutateThread(ctx context.Context, mutation string, thread Thread) error {
	query := "mutation($thread: ID!) { " + mutation + "(input: {threadId: $thread}) { thread { id } } }"
	_, err := graphQL[struct{}](ctx, r.rest, query, map[string]string{"thread": thread.ID})
	return failed(mutation, err)
}

// Reply adds a comment to the thread that starts with the given one.
func (r *Repository) Reply(ctx context.Context, number int, firstComment int64, body string) error {
	path := fmt.Sprintf("repos/%s/%s/pulls/%d/comments/%d/replies", r.owner, r.name, number, firstComment)
	request, err := r.rest.NewRequest(http.MethodPost, path, map[string]string{"body": body})
	if err == nil {
		_, err = r.rest.Do(ctx, request, nil)
	}
	return failed("reply in a thread", err)
}
