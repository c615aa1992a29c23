package github_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tagtrace/tagtrace/internal/github"
	"github.com/tagtrace/tagtrace/internal/github/githubtest"
)

type files = githubtest.Files

type fixture struct {
	hub    *githubtest.Server
	app    *github.App
	repo   *githubtest.Repository
	client *github.Repository
}

func newFixture(t *testing.T, base files) fixture {
	t.Helper()
	hub := githubtest.NewServer()
	t.Cleanup(hub.Close)
	f := fixture{hub: hub, app: must(github.NewApp(githubtest.AppID, hub.PrivateKey, hub.APIURL))(t)}
	return f.withRepository("infra", base)
}

func (f fixture) withRepository(name string, base files) fixture {
	f.repo = f.hub.NewRepository("acme", name, base)
	f.client = f.app.Repository(f.repo.Installation, f.repo.ID, f.repo.Owner, f.repo.Name)
	return f
}

// count is how many requests so far had part in them.
func (f fixture) count(part string) int {
	return len(slices.DeleteFunc(f.hub.Requests(), func(request string) bool { return !strings.Contains(request, part) }))
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestNewAppNamesTheBadSetting(t *testing.T) {
	key := newFixture(t, nil).hub.PrivateKey
	if _, err := github.NewApp(1, []byte("not a key"), ""); err == nil || !strings.Contains(err.Error(), "private key") {
		t.Errorf("bad key: %v", err)
	}
	if _, err := github.NewApp(1, key, "github.example/api"); err == nil || !strings.Contains(err.Error(), "github.example/api") {
		t.Errorf("bad URL: %v", err)
	}
}

func TestOnlyTheAppsOwnKeyAndIDGetAToken(t *testing.T) {
	f := newFixture(t, nil)
	other := must(rsa.GenerateKey(rand.Reader, 2048))(t)
	otherPEM := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(other)})
	for id, key := range map[int64][]byte{githubtest.AppID: otherPEM, githubtest.AppID + 1: f.hub.PrivateKey} {
		app := must(github.NewApp(id, key, f.hub.APIURL))(t)
		_, err := app.Repository(f.repo.Installation, f.repo.ID, "acme", "infra").CanWrite(t.Context(), "mona")
		if err == nil || !strings.Contains(err.Error(), "401") {
			t.Errorf("app %d: %v, want 401", id, err)
		}
	}
}

func TestTokenIsKeptUntilRefused(t *testing.T) {
	f := newFixture(t, nil)
	f.repo.OpenPullRequest("mona", files{"a": "1"})
	must(f.client.PullRequest(t.Context(), 1))(t)
	must(f.client.PullRequest(t.Context(), 1))(t)
	if got := f.count("access_tokens"); got != 1 {
		t.Errorf("%d tokens for two calls", got)
	}
	f.hub.ExpireTokens()
	if err := f.client.CreateComment(t.Context(), 1, "hello"); err != nil || f.count("access_tokens") != 2 {
		t.Errorf("with an expired token: %v, after %q", err, f.hub.Requests())
	}
}

func TestInstallationsAreKeptApart(t *testing.T) {
	first := newFixture(t, nil)
	second := first.withRepository("other", nil)
	var group sync.WaitGroup
	for _, f := range []fixture{first, second, first, second} {
		group.Go(func() {
			if allowed, err := f.client.CanWriteContents(t.Context()); !allowed || err != nil {
				t.Errorf("CanWriteContents = %v, %v", allowed, err)
			}
		})
	}
	group.Wait()
	second.repo.OpenPullRequest("mona", files{"a": "1"})
	_, err := first.app.Repository(first.repo.Installation, second.repo.ID, "acme", "other").PullRequest(t.Context(), 1)
	if !github.IsNotFound(err) {
		t.Errorf("another installation's token: %v", err)
	}
}

func TestSuspendedInstallationIsLasting(t *testing.T) {
	f := newFixture(t, nil)
	f.repo.Suspend()
	if _, err := f.client.PullRequest(t.Context(), 1); !errors.Is(err, github.ErrNotInstalled) {
		t.Errorf("err = %v", err)
	}
}

func TestRedirectsNeverLeakTheTokenOrDropAWrite(t *testing.T) {
	f := newFixture(t, nil)
	f.repo.OpenPullRequest("mona", files{"a": "1"})
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("followed to another host") }))
	defer elsewhere.Close()
	f.hub.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		switch {
		case strings.HasSuffix(r.URL.Path, "/pulls/1"):
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
		case r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/comments"):
			http.Redirect(w, r, r.URL.Path, http.StatusMovedPermanently)
		default:
			next.ServeHTTP(w, r)
		}
	})
	if _, err := f.client.PullRequest(t.Context(), 1); err == nil || !strings.Contains(err.Error(), "another host") {
		t.Errorf("read: %v", err)
	}
	if err := f.client.CreateComment(t.Context(), 1, "hello"); err == nil || !strings.Contains(err.Error(), "drop a write") {
		t.Errorf("write: %v", err)
	}
}

func TestComparisonFollowsTheBranchAndListsAllFilesOrNone(t *testing.T) {
	f := newFixture(t, nil)
	forked := f.repo.Commit(files{"a": "1", "old": "same"})
	opened := f.repo.OpenPullRequest("mona", files{"a": "2", "new": "same"})
	base := files{"a": "1", "old": "same", "b": "1"}
	tip := f.repo.Commit(base)
	want := func(want github.Comparison) {
		t.Helper()
		if got := must(f.client.Compare(t.Context(), must(f.client.PullRequest(t.Context(), 1))(t)))(t); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	want(github.Comparison{MergeBase: forked, Tip: tip, Changed: []string{"a", "new", "old"}})
	opened.Rebase(base.With(numbered(301)))
	want(github.Comparison{MergeBase: tip, Tip: tip})
}

func TestChangedFilesHavePatchesAndRenames(t *testing.T) {
	f := newFixture(t, files{"old.tf": "same\n", "main.tf": "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12", "gone.tf": "x\n"})
	f.hub.Limit(func(l *githubtest.Limits) { l.Page = 2 })
	f.repo.OpenPullRequest("mona", files{"new.tf": "same\n", "main.tf": "one\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n", "logo.png": "\x00"})
	want := []github.ChangedFile{
		{Path: "gone.tf", Patch: "@@ -1 +0,0 @@\n-x"},
		{Path: "logo.png"},
		{Path: "main.tf", Patch: "@@ -1,4 +1,4 @@\n-1\n+one\n 2\n 3\n 4\n@@ -9,4 +9,4 @@\n 9\n 10\n 11\n-12\n\\ No newline at end of file\n+12"},
		{Path: "new.tf", RenamedFrom: "old.tf"},
	}
	if got := must(f.client.ChangedFiles(t.Context(), 1))(t); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestCheckRunTakesAnnotationsInBatches(t *testing.T) {
	f := newFixture(t, nil)
	opened := f.repo.OpenPullRequest("mona", files{"a": "1"})
	id := must(f.client.StartCheck(t.Context(), must(f.client.PullRequest(t.Context(), 1))(t)))(t)
	result := github.CheckResult{Conclusion: github.Failure, Title: "title", Summary: "summary"}
	for line := 1; line <= 101; line++ {
		result.Annotations = append(result.Annotations, github.Annotation{Path: "a", Line: line, EndLine: line, Message: fmt.Sprint(line)})
	}
	if err := f.client.FinishCheck(t.Context(), id, result); err != nil {
		t.Fatal(err)
	}
	if run := opened.FinishedChecks()[0]; run.Conclusion != "failure" || len(run.Annotations) != 101 || run.ExternalID != "1" {
		t.Errorf("%s for %q with %d annotations", run.Conclusion, run.ExternalID, len(run.Annotations))
	}
}
