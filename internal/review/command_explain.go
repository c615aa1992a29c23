package review

import (
	"context"
	"errors"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
	"github.com/tagtrace/tagtrace/internal/sandbox"
	"github.com/tagtrace/tagtrace/internal/source"
)

func (c commandRun) explain(ctx context.Context, argument string) (outcome, error) {
	address := strings.Trim(argument, "`")
	if address == "" {
		return replyWith("Name a resource or a module call, as in %s.", model.Quote("/tagtrace explain module.eks")), nil
	}
	var explanation analyze.Explanation
	read, err := c.fetchCommits(ctx)
	if err == nil {
		explanation, err = c.explanationOf(ctx, read, address)
	}
	_, refused := errors.AsType[*sandbox.RefusedError](err)
	_, tooLarge := errors.AsType[source.LimitError](err)
	switch {
	case refused || tooLarge:
		return replyWith("Nothing could be explained, because the analysis stopped: %s", model.Quote(err.Error())), nil
	case err != nil:
		return outcome{}, err
	case len(explanation.Resources) == 0:
		return replyWith("Nothing that holds tags was found at or under %s. Give the whole address, with the modules that it is in.", model.Quote(address)), nil
	}
	return outcome{answer: markdown.Explanation(explanation.Resources, c.pull.HeadSHA, c.linksAt(read, nil))}, nil
}

// explanationOf looks in the roots that the pull request affects before it reads them all.
func (j job) explanationOf(ctx context.Context, commits commits, address string) (none analyze.Explanation, _ error) {
	plans, err := j.findPlans(ctx)
	if err == nil {
		err = plans.download(ctx, j.client)
	}
	if err != nil {
		return none, err
	}
	request := analyze.ExplainRequest{Scope: analyze.Scope{Dir: ".", Plans: plans.files, Change: &analyze.Change{Paths: commits.Changed}}, Resource: address}
	if request.Policies, err = j.policies(ctx, commits); err != nil {
		return none, err
	}
	modules := j.startModules(ctx, commits, request.Policies)
	if explanation, err := sandbox.Explain(ctx, request, commits.head, modules); err != nil || len(explanation.Resources) > 0 {
		return explanation, err
	}
	request.Change = nil
	return sandbox.Explain(ctx, request, commits.head, modules)
}
