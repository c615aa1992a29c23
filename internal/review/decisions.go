package review

import (
	"context"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

// decisions are what people's commands have settled about a pull request's findings.
type decisions struct {
	// dismissals are by the present fingerprint of their finding.
	dismissals map[string]markdown.Dismissal
	// listsAll is set when the summary should list the findings that were there before.
	listsAll bool
}

// hear reads the decisions from the app's answers.
func (j job) hear(ctx context.Context, found *analysis, said github.Conversation) error {
	if j.once != nil || len(found.report.Findings)+len(found.report.Standing) == 0 {
		return nil
	}
	found.listsAll = hasLike(said, markdown.ListingAll(j.pull.HeadSHA))
	dismissals, err := j.validDismissals(ctx, said.Remarks, found.report.Approvers)
	if err != nil {
		return err
	}
	subjects := make([]markdown.Subject, len(dismissals))
	for i, dismissal := range dismissals {
		subjects[i] = dismissal.Subject
	}
	matches, err := found.match(ctx, subjects, func(int) bool { return true })
	if err != nil {
		return err
	}
	found.dismissals = map[string]markdown.Dismissal{}
	for i, finding := range found.report.Findings {
		at := matches[i]
		// A breach that shares the thread of its cause shares its dismissal.
		if cause := indexOf(found.report.Findings, finding.ExplainedBy); at < 0 && cause >= 0 && !found.report.Findings[cause].Locked {
			at = matches[cause]
		}
		if at >= 0 {
			found.dismissals[finding.Fingerprint()] = dismissals[at]
		}
	}
	return nil
}

// validDismissals lists, newest first, those that nobody has edited and whose giver the policy still accepts. The app
// never edits one, so this also rules out a marker that a writer put into some other comment of the app's.
func (j job) validDismissals(ctx context.Context, remarks []github.Remark, approvers []string) (valid []markdown.Dismissal, err error) {
	remarks = slices.DeleteFunc(slices.Clone(remarks), func(remark github.Remark) bool {
		return !remark.Own || remark.Edited || !IsDismissal(remark.Body)
	})
	slices.SortStableFunc(remarks, func(a, b github.Remark) int { return a.Created.Compare(b.Created) })
	approves := map[string]bool{}
	for _, remark := range slices.Backward(remarks) {
		dismissal, _ := markdown.ParseDismissal(remark.Body)
		if _, asked := approves[dismissal.By]; !asked {
			if approves[dismissal.By], err = j.mayExempt(ctx, approvers, dismissal.By); err != nil {
				return nil, err
			}
		}
		if approves[dismissal.By] {
			valid = append(valid, dismissal)
		}
	}
	return valid, nil
}

// IsDismissal reports whether body is that of a comment with which the app records a dismissal.
func IsDismissal(body string) bool {
	_, is := markdown.ParseDismissal(body)
	return is
}

func (j job) mayExempt(ctx context.Context, approvers []string, login string) (bool, error) {
	if len(approvers) == 0 || slices.ContainsFunc(approvers, func(name string) bool { return strings.EqualFold(name, login) }) {
		return true, nil
	}
	for _, approver := range approvers {
		if organisation, team, isTeam := strings.Cut(approver, "/"); isTeam {
			if member, err := j.client.InTeam(ctx, organisation, team, login); member || err != nil {
				return member, err
			}
		}
	}
	return false, nil
}

// dismissalOf asks about the lock here, since a locked finding can share its fingerprint with one that is not.
func (a *analysis) dismissalOf(finding model.Finding) (markdown.Dismissal, bool) {
	dismissal, exists := a.dismissals[finding.Fingerprint()]
	return dismissal, exists && !finding.Locked
}

func (a *analysis) isDismissed(finding model.Finding) bool {
	_, dismissed := a.dismissalOf(finding)
	return dismissed
}

func (a *analysis) undismissed() []model.Finding {
	return slices.DeleteFunc(slices.Clone(a.report.Findings), a.isDismissed)
}
