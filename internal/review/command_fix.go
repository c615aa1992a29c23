package review

import (
	"context"
	"errors"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
	"github.com/tagtrace/tagtrace/internal/analyze/rules"
	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

// FixButton identifies the check run's button, which stands for the command of the same name.
const FixButton = "fix"

// fix starts over when the branch moves, so that what it commits was always proven against the commit's parent.
func (c commandRun) fix(ctx context.Context, argument string) (outcome, error) {
	for range maxStarts {
		if result, err := c.fixHead(ctx, argument); !errors.Is(err, github.ErrBranchMoved) {
			return result, err
		}
		now, err := c.client.PullRequest(ctx, c.pull.Number)
		if err != nil || !now.Open {
			return outcome{}, err
		}
		if now.HeadSHA == c.pull.HeadSHA {
			// The pull request lags behind its branch, whose new commit may be this command's own.
			return outcome{}, github.ErrBranchMoved
		}
		c.pull = now
	}
	return replyWith("Nothing was committed, because the branch kept moving. Try again once the pushes stop."), nil
}

func (c commandRun) fixHead(ctx context.Context, argument string) (outcome, error) {
	found, err := c.analyzeAsDecided(ctx)
	if err != nil {
		return outcome{}, err
	}
	chosen, err := c.chooseToFix(ctx, found, argument)
	if err != nil {
		return outcome{}, err
	}
	switch commit, err := c.earlierCommit(ctx); {
	case commit != "" || err != nil:
		return outcome{answer: markdown.CommittedEarlier(commit, chosen.findings, c.links(found))}, err
	case chosen.refusal != nil:
		return replyWith("%s", chosen.refusal), nil
	}
	fixed := found.checked
	if slices.ContainsFunc(chosen.findings, chosen.mayFix) {
		request := found.request
		request.ApplyFixes, request.UnsafeFixes = true, chosen.byName
		request.FixDismissed = found.isDismissed(chosen.findings[0])
		for _, finding := range chosen.findings {
			request.FixOnly = append(request.FixOnly, finding.Fingerprint())
			if finding.FixFrom != "" {
				request.FixOnly = append(request.FixOnly, finding.FixFrom)
			}
		}
		if fixed, err = c.check(ctx, request, found.commits); err != nil {
			return outcome{}, err
		}
	}
	if len(fixed.report.Rewritten) == 0 {
		return whyNothingChanged(chosen.findings, fixed, c.links(found)), nil
	}
	return c.deliver(ctx, found, fixed.report, slices.DeleteFunc(chosen.among(fixed.report.Findings), func(left model.Finding) bool {
		return found.isDismissed(left) != found.isDismissed(chosen.findings[0])
	}))
}

func whyNothingChanged(chosen []model.Finding, result checked, links markdown.Links) outcome {
	switch {
	case len(chosen) > 0 && result.searchStopped != nil:
		return replyWith("Nothing was fixed, because %s.", result.searchStopped)
	case len(chosen) > 0:
		return outcome{answer: markdown.NothingFixed(chosen, links)}
	case result.report.Incomplete():
		return replyWith("Nothing was changed: no finding matched, but not everything could be checked.")
	}
	return replyWith("There is nothing to fix.")
}

// choice is the findings that a command asks to fix, or the objection to it.
type choice struct {
	findings []model.Finding
	// byName is set when one finding was picked out, which is what an unsafe fix needs.
	byName  bool
	refusal model.Text
}

func (c choice) mayFix(finding model.Finding) bool {
	return finding.Fix != nil && (c.byName || !finding.Fix.IsUnsafe())
}

// among gives the chosen findings as a later report has them.
func (c choice) among(findings []model.Finding) []model.Finding {
	chosen := map[string]bool{}
	for _, finding := range c.findings {
		chosen[finding.Fingerprint()] = true
	}
	return slices.DeleteFunc(slices.Clone(findings), func(finding model.Finding) bool { return !chosen[finding.Fingerprint()] })
}

// chooseToFix leaves a dismissed finding alone unless it is the very one that was named.
func (c commandRun) chooseToFix(ctx context.Context, found *analysis, argument string) (choice, error) {
	word, _ := firstWord(argument)
	if finding, named := found.findingWithID(word); named {
		return choice{findings: []model.Finding{finding}, byName: true}, nil
	}
	if word != "" && !slices.Contains(rules.IDs, word) {
		return choice{refusal: model.Say("There is no rule or finding %s; the nearest rule is %s.", model.Quote(word), model.Quote(policy.Nearest(word, rules.IDs)))}, nil
	}
	if c.comment.InThread {
		finding, thread, err := c.findingOfThread(ctx, found)
		if thread == nil {
			return choice{refusal: model.Say("This thread has no current finding. Give the command in the conversation for all the safe fixes.")}, err
		}
		return choice{findings: []model.Finding{finding}, byName: word == ""}, nil
	}
	return choice{findings: slices.DeleteFunc(found.undismissed(), func(finding model.Finding) bool { return word != "" && finding.Rule != word })}, nil
}
