package e2e_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/e2e"
	"github.com/tagtrace/tagtrace/internal/github/githubtest"
)

const (
	maxRequests                 = 20
	maxRequestsNoInfrastructure = 7
)

// monorepo is made on demand, since each analysis starts this program again.
var monorepo = sync.OnceValue(func() files { return files(analyzetest.Monorepo(500)) })

// inRoot adds a topic to one root of the monorepo. Without tags it is a finding.
func inRoot(root int, tagged bool) files {
	name, tags := fmt.Sprintf("stacks/s%d/main.tf", root), ""
	if tagged {
		tags = "  tags = local.tags\n"
	}
	return files{name: monorepo()[name] + "\nresource \"aws_sns_topic\" \"added\" {\n  name = \"added\"\n" + tags + "}\n"}
}

// requestsSince leaves out the catching up on deliveries, which goes by the clock and belongs to no review.
func requestsSince(hub *githubtest.Server, earlier int) []string {
	return slices.DeleteFunc(hub.Requests()[earlier:], func(request string) bool { return request == "GET /app/hook/deliveries" })
}

// wantCost has the pull request changed, and gives the requests that its review takes.
func (w *world) wantCost(what, conclusion string, limit int, change func()) []string {
	w.t.Helper()
	earlier := len(w.GitHub.Requests())
	change()
	w.wantConclusion(w.reviewed(1), conclusion)
	requests := requestsSince(w.GitHub, earlier)
	w.t.Logf("%s: %d requests", what, len(requests))
	if len(requests) > limit {
		w.t.Errorf("%s: want %d requests at most, got:\n%s", what, limit, strings.Join(requests, "\n"))
	}
	return requests
}

// busyPull opens a pull request whose workflows start before its event is delivered, as they do on GitHub.
func (w *world) busyPull(head files) {
	held := make(chan struct{})
	defer close(held)
	w.GitHub.Intercept(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		<-held
		next.ServeHTTP(rw, r)
	})
	w.pull = w.repo.OpenPullRequest(author, head)
	w.pull.StartWorkflow("test", "in_progress")
	w.pull.StartWorkflow("lint", "queued")
}

func TestRequestsForOneRootOfFiveHundred(t *testing.T) {
	w := newWorld(t, monorepo())
	base, head := monorepo(), files{}
	open := func(change files) func() { return func() { head = base.With(change); w.busyPull(head) } }
	push := func(change files) func() { return func() { head = head.With(change); w.pull.Push(head) } }
	moveBase := func(root int) {
		base = base.With(inRoot(root, true))
		w.repo.Commit(base)
	}

	w.wantCost("cold, with a finding", "failure", maxRequests, open(inRoot(1, false)))
	w.wantCost("new and clean", "success", maxRequests, open(inRoot(2, true)))
	w.wantCost("a push with a finding", "failure", maxRequests, push(inRoot(2, false)))
	moveBase(3)
	w.wantCost("new with a finding, on a moved base", "failure", maxRequests, open(inRoot(4, false)))
	w.wantText(w.thread().Body, "`CostCenter`")
	moveBase(5)
	w.wantCost("a clean push, behind a moved base", "success", maxRequests, push(inRoot(4, true)))
	moveBase(6)
	w.wantCost("a rebase that brings the finding back, with another", "failure", maxRequests, func() {
		w.pull.Rebase(base.With(inRoot(4, false)).With(files{"stacks/s4/queue.tf": queue}))
	})
	if threads := w.pull.Threads(); len(threads) != 1 || threads[0].Resolved {
		t.Errorf("threads: %+v", threads)
	}
	w.wantText(w.thread().Body, "`aws_sns_topic.added`", "`aws_sqs_queue.jobs`")
}

func TestRequestsForOneRootWhenNoSourceHasBeenRead(t *testing.T) {
	w := newWorld(t, monorepo())
	w.open(monorepo().With(files{"README.md": "notes\n"}))
	base := monorepo().With(inRoot(1, true))
	w.repo.Commit(base)
	w.wantCost("new with a finding, on a moved base", "failure", maxRequests, func() { w.busyPull(base.With(inRoot(2, false))) })
}

func TestRequestsForANewTagThatIsComparedWithOtherRoots(t *testing.T) {
	w := newWorld(t, monorepo())
	const topic = "resource \"aws_sns_topic\" \"added\" {\n  tags = merge(local.tags, { Purpose = \"alerts\" })\n}\n"
	w.wantCost("cold, with a new tag", "success", maxRequests, func() { w.busyPull(monorepo().With(files{"stacks/s1/topic.tf": topic})) })
}

func TestRequestsWithNoInfrastructureCode(t *testing.T) {
	project := files{
		"infra/Pulumi.yaml": "name: infra\nruntime: nodejs\n",
		"infra/index.ts":    "import * as aws from \"@pulumi/aws\";\nnew aws.sqs.Queue(\"jobs\", { tags: { Team: \"search\" } });\n",
	}
	changes := []files{
		{"README.md": "# Notes\n"},
		{"cmd/api/main.go": "package main\n", "go.mod": "module example.com/api\n"},
		{"web/server.ts": "export const port = 80;\n", "web/package.json": "{}\n"},
		{".github/dependabot.yml": "version: 2\n"},
		{"testdata/user.json": "{\"name\": \"lee\"}\n"},
	}
	for name, test := range map[string]struct{ base, earlier files }{
		"no infrastructure":    {files{"main.go": "package main\n"}, files{"NOTES.md": "notes\n"}},
		"Terraform":            {monorepo(), inRoot(1, true)},
		"Terraform and Pulumi": {monorepo().With(project), files{"infra/index.ts": project["infra/index.ts"] + "// reworded\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, test.base)
			w.open(test.base.With(test.earlier))
			for i, change := range changes {
				base := test.base.With(files{"CHANGES.md": fmt.Sprintln(i)})
				w.repo.Commit(base)
				what := fmt.Sprint(slices.Sorted(maps.Keys(change)))
				requests := w.wantCost(what, "success", maxRequestsNoInfrastructure, func() { w.busyPull(base.With(change)) })
				w.pull.Say("lee", "Thanks.")
				w.pull.StartThread("lee", "CHANGES.md", 1, "Why?")
				requests = append(requests, w.wantCost("a push", "success", maxRequestsNoInfrastructure, func() {
					w.pull.Push(w.pull.Files().With(files{"MORE.md": "more\n"}))
				})...)
				w.wantNoText(strings.Join(requests, "\n"), "blobs", "/contents/")
				w.wantText(w.reviewed(1).Title, "No infrastructure changes")
			}
		})
	}
}

func TestRequestsWithNoInfrastructureCodeBehindAMovedBase(t *testing.T) {
	base := files{"main.tf": provider + queue}
	w := newWorld(t, base)
	w.open(base.With(files{"README.md": "notes\n"}))
	w.repo.Commit(base.With(files{"CHANGES.md": "moved\n"}))
	push := func(text string) func() { return func() { w.pull.Push(base.With(files{"README.md": text})) } }
	w.wantCost("the first to meet the new tip", "success", maxRequestsNoInfrastructure+1, push("more\n"))
	w.wantCost("with the tip's listing cached", "success", maxRequestsNoInfrastructure, push("yet more\n"))
}

// BenchmarkWebhookToCheck reports the time from a delivery to its finished check as ms/review. Its ns/op also holds
// the local GitHub's making of commits.
func BenchmarkWebhookToCheck(b *testing.B) {
	for _, test := range []struct {
		name   string
		cold   bool
		change func(root int) files
	}{
		{"clean", false, func(root int) files { return inRoot(root, true) }},
		{"finding", false, func(root int) files { return inRoot(root, false) }},
		{"no-infrastructure", false, func(root int) files { return files{"README.md": fmt.Sprintln(root)} }},
		{"cold", true, func(root int) files { return inRoot(root, false) }},
	} {
		b.Run(test.name, func(b *testing.B) {
			stack, err := e2e.Start(b.Context(), b.TempDir(), zerolog.Nop())
			if err != nil {
				b.Fatal(err)
			}
			defer stack.Close()
			review := func(repo *githubtest.Repository, change files) (time.Duration, int) {
				earlier := len(stack.GitHub.Requests())
				if _, err := stack.Reviewed(b.Context(), repo.OpenPullRequest(author, monorepo().With(change)), 1); err != nil {
					b.Fatal(err)
				}
				deliveries := stack.GitHub.Deliveries()
				return time.Since(deliveries[len(deliveries)-1].At), len(requestsSince(stack.GitHub, earlier))
			}
			repo := stack.GitHub.NewRepository("acme", "infra", monorepo())
			review(repo, inRoot(0, true))
			var total time.Duration
			var reviews, requests int
			for b.Loop() {
				if reviews++; test.cold {
					repo = stack.GitHub.NewRepository("acme", fmt.Sprint("infra", reviews), monorepo())
				}
				took, made := review(repo, test.change(reviews%500))
				total, requests = total+took, requests+made
			}
			b.ReportMetric(total.Seconds()*1000/float64(reviews), "ms/review")
			b.ReportMetric(float64(requests)/float64(reviews), "requests/review")
		})
	}
}
