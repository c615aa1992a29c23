package github_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/github/githubtest"
)

func TestCommitArtifactsAreTheNewestOfEachWorkflow(t *testing.T) {
	f := newFixture(t, nil)
	f.hub.Limit(func(l *githubtest.Limits) { l.Page = 1 })
	plan := func(data string) githubtest.Artifact { return githubtest.Artifact{Name: "plan", Data: []byte(data)} }
	pull := f.repo.OpenPullRequest("mona", files{"a": "1"})
	pull.RunWorkflow("test", plan("of an older commit"))
	pull.Push(files{"a": "2"})
	pull.RunWorkflow("prod", plan("prod, first try"))
	pull.RunWorkflow("dev", githubtest.Artifact{Name: "old", Expired: true}, plan("dev"))
	pull.RunWorkflow("prod", plan("prod"))

	var got []string
	for _, artifact := range must(f.client.CommitArtifacts(t.Context(), pull.Head(), false))(t) {
		got = append(got, string(must(f.client.Download(t.Context(), artifact, 100))(t)))
	}
	if !slices.Equal(got, []string{"dev", "prod"}) || len(f.hub.Complaints()) > 0 {
		t.Errorf("got %q, with complaints %q", got, f.hub.Complaints())
	}
}

func TestDownloadFailures(t *testing.T) {
	f := newFixture(t, nil)
	run := f.repo.OpenPullRequest("mona", files{"a": "1"}).RunWorkflow("ci", githubtest.Artifact{Name: "plan", Data: []byte("12345")})
	artifact := must(f.client.RunArtifacts(t.Context(), run))(t)[0]
	if _, err := f.client.Download(t.Context(), artifact, 4); !errors.Is(err, github.ErrArtifactTooLarge) {
		t.Errorf("over the limit: %v", err)
	}
	if _, err := f.client.Download(t.Context(), github.Artifact{ID: 1}, 4); !errors.Is(err, github.ErrArtifactGone) {
		t.Errorf("deleted: %v", err)
	}

	storage := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer storage.Close()
	f.hub.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, storage.URL+"/?sig=secret", http.StatusFound)
	})
	if _, err := f.client.Download(t.Context(), artifact, 100); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("a broken download must fail without its URL: %v", err)
	}
}

func TestRunningWorkflowsAreSearchedOnlyIfAsked(t *testing.T) {
	f, pull := withPull(t)
	for _, status := range []string{"queued", "in_progress", "waiting"} {
		pull.StartWorkflow(status, status, githubtest.Artifact{Name: status})
	}
	if got := must(f.client.CommitArtifacts(t.Context(), pull.Head(), false))(t); len(got) != 1 || got[0].Name != "waiting" || f.count("/artifacts") != 1 {
		t.Errorf("got %v, after %q", got, f.hub.Requests())
	}
	if got := must(f.client.CommitArtifacts(t.Context(), pull.Head(), true))(t); len(got) != 3 {
		t.Errorf("with those running: %v", got)
	}
}

func TestAServerWithoutActionsHasNoArtifacts(t *testing.T) {
	f, pull := withPull(t)
	f.hub.Inject(1, githubtest.Call(http.MethodGet, "/actions/runs"), githubtest.NotThereYet)
	if got, err := f.client.CommitArtifacts(t.Context(), pull.Head(), false); got != nil || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}
