package github

import (
	"context"
	"net/http"
)

// listing is what GitHub says is in a commit or a folder.
type listing struct {
	items []listedItem
	// shallow is set when there was too much to list at every depth, and truncated when even the top is too much.
	shallow, truncated bool
}

type listedItem struct {
	Path, Type, Mode, SHA string
	Size                  int
}

// list takes the id of a commit or a tree, and never a name that could move.
func (r *Repository) list(ctx context.Context, id string) (listing, error) {
	if listed, cached := r.objects.listings.get(r.keyOf(id)); cached {
		return listed, nil
	}
	type tree struct {
		Tree      []listedItem
		Truncated bool
	}
	path := "repos/" + r.owner + "/" + r.name + "/git/trees/" + id
	answer, _, err := ask[tree](ctx, r.rest, http.MethodGet, path+"?recursive=1")
	shallow := answer.Truncated
	if shallow {
		answer, _, err = ask[tree](ctx, r.rest, http.MethodGet, path)
	}
	if err != nil {
		return listing{}, err
	}
	listed := listing{items: answer.Tree, shallow: shallow, truncated: answer.Truncated}
	r.objects.listings.add(r.keyOf(id), listed)
	return listed, nil
}
