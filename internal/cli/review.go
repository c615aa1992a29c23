package cli

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tagtrace/tagtrace/internal/render/terminal"
	"github.com/tagtrace/tagtrace/internal/review"
)

// ReviewOptions are the options of bot review.
type ReviewOptions struct {
	PullRequest, Commit string
	Plans               []string
	DryRun              bool
	Modules             ModuleSettings
}

var pullRequestName = regexp.MustCompile(`^` + ownerPattern + `/` + repositoryPattern + `#([1-9][0-9]{0,8})$`)

// Review reviews one pull request with GITHUB_TOKEN.
func (c Console) Review(ctx context.Context, options ReviewOptions) Status {
	outcome, err := c.review(ctx, options)
	if err != nil {
		const needs = "read access to contents and write access to pull requests; a fork's workflow has none, and can only use --dry-run"
		return c.Fail(advised(err, options.PullRequest, needs))
	}
	if options.DryRun {
		for _, comment := range outcome.Comments {
			c.printMarkdown(fmt.Sprintf("Comment on %s:%d", comment.At.Path, comment.At.Line), comment.Body)
		}
		c.printMarkdown("Summary", outcome.Summary)
	} else if !outcome.HasCheck {
		c.tell("GITHUB_TOKEN may not create a check run, so the exit status is the verdict")
	}
	fmt.Fprintf(c.Out, "%s at %.7s: %s (%s)\n", options.PullRequest, outcome.Commit, terminal.Inert(outcome.Title), outcome.Conclusion)
	switch {
	case outcome.Faults:
		return Faults
	case outcome.Incomplete:
		return CouldNotRun
	}
	return Clean
}

func (c Console) review(ctx context.Context, options ReviewOptions) (review.Outcome, error) {
	parts := pullRequestName.FindStringSubmatch(options.PullRequest)
	if parts == nil {
		return review.Outcome{}, fmt.Errorf("%q does not name a pull request; write OWNER/REPO#N, such as acme/infra#12", options.PullRequest)
	}
	owner, name := parts[1], parts[2]
	once := review.Once{Commit: options.Commit, DryRun: options.DryRun}
	once.Number, _ = strconv.Atoi(parts[3])
	for _, path := range options.Plans {
		file, plan, err := openPlan(path)
		if err != nil {
			return review.Outcome{}, err
		}
		defer file.Close()
		once.Plans = append(once.Plans, plan)
	}
	shown := c.startProgress("Reviewing " + options.PullRequest)
	defer shown.stop()
	reviewer, err := connect(options.Modules, owner, shown)
	if err == nil {
		reviewer.Repository, err = reviewer.Bearer.Find(ctx, owner, name)
	}
	if err != nil {
		return review.Outcome{}, err
	}
	return reviewer.Review(ctx, once)
}

// printMarkdown leaves out the marker, which means nothing off the pull request.
func (c Console) printMarkdown(title, body string) {
	fmt.Fprintf(c.Out, "--- %s\n\n", terminal.Inert(title))
	if strings.HasPrefix(body, "<!--") {
		_, body, _ = strings.Cut(body, "\n")
	}
	for line := range strings.SplitSeq(body, "\n") {
		fmt.Fprintln(c.Out, terminal.Inert(strings.ReplaceAll(line, "\t", "    ")))
	}
	fmt.Fprintln(c.Out)
}
