package review

import (
	"context"
	"errors"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/sandbox"
)

// commits are a pull request's head, and what it is measured against.
type commits struct {
	github.Comparison
	head *github.Tree
	// links gives the file that each of the head's symlinks leads to.
	links map[string]string
}

func (j job) fetchCommits(ctx context.Context) (c commits, err error) {
	if c.Comparison, err = j.client.Compare(ctx, j.pull); err != nil {
		return c, err
	}
	if j.queuedOn != "" {
		c.MergeBase, c.Changed = j.queuedOn, nil
	}
	if c.head, err = j.client.Tree(ctx, j.pull.HeadSHA); err != nil {
		return c, err
	}
	if c.Changed == nil {
		base, err := j.client.Tree(ctx, c.MergeBase)
		if err != nil {
			return c, err
		}
		c.Changed = c.head.Differences(base)
	}
	c.links, err = c.head.Links(ctx, analyze.Reads)
	c.Changed = withLinks(c.Changed, c.links)
	return c, err
}

// withLinks counts a symlink as changed when its target is, since whoever reads it gets other content.
func withLinks(changed []string, links map[string]string) []string {
	slices.Sort(changed)
	all := slices.Clone(changed)
	for link, target := range links {
		if _, found := slices.BinarySearch(changed, target); found {
			all = append(all, link)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// touchInfrastructure reads files only when paths cannot tell, and then only the infrastructure's own.
func (c commits) touchInfrastructure(ctx context.Context) (bool, error) {
	listed, err := c.head.List(ctx, ".")
	if answer := analyze.Touches(c.Changed, listed); answer != model.Maybe || err != nil {
		return answer == model.Yes, err
	}
	affects, err := sandbox.Affects(ctx, c.Changed, c.head)
	if _, refused := errors.AsType[*sandbox.RefusedError](err); refused {
		return true, nil // The analysis will be refused too, and says why.
	}
	return affects, err
}

// unreadSubmodules names all of them when source was analysed, and otherwise those that the pull request moves.
func (c commits) unreadSubmodules(analysed bool) []model.Skip {
	named := slices.DeleteFunc(c.head.Submodules(), func(dir string) bool { return !analysed && !slices.Contains(c.Changed, dir) })
	if len(named) == 0 {
		return nil
	}
	return []model.Skip{{Reason: model.Say("Git submodules are not read: %s.", model.QuoteAll(named, "and"))}}
}
