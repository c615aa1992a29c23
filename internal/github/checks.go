package github

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	rest "github.com/google/go-github/v62/github"
)

const (
	checkName             = "tagtrace"
	annotationsPerRequest = 50
)

// Conclusion is how a check run ended.
type Conclusion string

// The conclusions. Success and Neutral satisfy a required check.
const (
	Success   Conclusion = "success"
	Neutral   Conclusion = "neutral"
	Failure   Conclusion = "failure"
	Cancelled Conclusion = "cancelled"
)

// Annotation is a check run's note on lines of the head, inside the diff or not. Its texts are plain.
type Annotation struct {
	Path           string
	Line, EndLine  int
	Failure        bool
	Title, Message string
}

// CheckResult is what a finished check run shows. Title is plain text, and Summary is Markdown.
type CheckResult struct {
	Conclusion     Conclusion
	Title, Summary string
	Annotations    []Annotation
	Buttons        []Button
}

// Button is an action on a finished check run. GitHub takes 20 characters for ID and Label, and 40 for Description.
type Button struct{ ID, Label, Description string }

// StartCheck creates a running check on the pull request's head, and returns its id.
func (r *Repository) StartCheck(ctx context.Context, pull PullRequest) (int64, error) {
	if err := noteCheckStart(ctx, pull.HeadSHA, strconv.Itoa(pull.Number)); err != nil {
		return 0, err
	}
	run, _, err := r.rest.Checks.CreateCheckRun(ctx, r.owner, r.name, rest.CreateCheckRunOptions{
		Name: checkName, HeadSHA: pull.HeadSHA, ExternalID: new(strconv.Itoa(pull.Number)), Status: new("in_progress"),
	})
	return run.GetID(), failed("start the check run", err)
}

// CheckedPullRequests lists the pull requests for which the app has a check run on a commit.
func (r *Repository) CheckedPullRequests(ctx context.Context, commit string) ([]int, error) {
	runs, err := r.ownChecks(ctx, commit, nil)
	var numbers []int
	for _, run := range runs {
		if number, _ := strconv.Atoi(run.GetExternalID()); number > 0 && !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers, err
}

// FinishCheck completes a check run. The conclusion goes with the last batch of annotations.
func (r *Repository) FinishCheck(ctx context.Context, id int64, result CheckResult) error {
	for pending := result.Annotations; ; {
		output := &rest.CheckRunOutput{Title: &result.Title, Summary: &result.Summary}
		for _, annotation := range pending[:min(len(pending), annotationsPerRequest)] {
			output.Annotations = append(output.Annotations, annotation.request())
		}
		pending = pending[len(output.Annotations):]
		update := rest.UpdateCheckRunOptions{Name: checkName, Output: output}
		if len(pending) == 0 {
			update.Conclusion = new(string(result.Conclusion))
			for _, button := range result.Buttons {
				update.Actions = append(update.Actions, &rest.CheckRunAction{Identifier: button.ID, Label: button.Label, Description: button.Description})
			}
		}
		if _, _, err := r.rest.Checks.UpdateCheckRun(ctx, r.owner, r.name, id, update); err != nil {
			return failed("finish the check run", err)
		}
		if len(pending) == 0 {
			noteCheckEnd(ctx)
			return nil
		}
	}
}

func (a Annotation) request() *rest.CheckRunAnnotation {
	level := "warning"
	if a.Failure {
		level = "failure"
	}
	return &rest.CheckRunAnnotation{
		Path: &a.Path, StartLine: &a.Line, EndLine: &a.EndLine, AnnotationLevel: &level, Title: &a.Title, Message: &a.Message,
	}
}

// PostCheck makes a check run that is already finished, without annotations or buttons. With a topic it stands beside
// the app's own, under a longer name. Its Re-run button reviews the pull request, if one is given.
func (r *Repository) PostCheck(ctx context.Context, topic, commit string, pullRequest int, result CheckResult) error {
	options := rest.CreateCheckRunOptions{
		Name: strings.TrimSpace(checkName + " " + topic), HeadSHA: commit, Conclusion: new(string(result.Conclusion)),
		Output: &rest.CheckRunOutput{Title: &result.Title, Summary: &result.Summary},
	}
	if pullRequest > 0 {
		options.ExternalID = new(strconv.Itoa(pullRequest))
	}
	_, _, err := r.rest.Checks.CreateCheckRun(ctx, r.owner, r.name, options)
	return failed("post a check run", err)
}

// ownChecks lists the app's check runs of a commit, with any status if that is nil.
func (r *Repository) ownChecks(ctx context.Context, commit string, status *string) ([]*rest.CheckRun, error) {
	runs, err := allPages(func(page rest.ListOptions) ([]*rest.CheckRun, *rest.Response, error) {
		list, response, err := r.rest.Checks.ListCheckRunsForRef(ctx, r.owner, r.name, commit, &rest.ListCheckRunsOptions{
			CheckName: new(checkName), AppID: &r.auth.app.id, Status: status, Filter: new("all"), ListOptions: page,
		})
		if err != nil {
			return nil, nil, err
		}
		return list.CheckRuns, response, nil
	})
	if hasStatus(err, http.StatusUnprocessableEntity) { // The commit is gone, and its check runs with it.
		return nil, nil
	}
	return runs, failed("list check runs", err)
}
