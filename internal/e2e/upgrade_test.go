package e2e_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/github/githubtest"
)

// oldPull is a pull request with the very bytes that the first release wrote on it.
type oldPull struct {
	base, head files
	threads    []oldThread
}

// oldThread has a thread's body, and the answer with which that release dismissed it.
type oldThread struct {
	path, body, dismissal string
	line                  int
}

const oldPullsDir = "testdata/first_release/"

func readOldPull(t *testing.T, file string) oldPull {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	old := oldPull{base: files{}, head: files{}}
	for _, part := range archive.Files {
		switch kind, name, _ := strings.Cut(part.Name, "/"); kind {
		case "base":
			old.base[name] = string(part.Data)
		case "head":
			old.head[name] = string(part.Data)
		case "thread":
			path, number, _ := strings.Cut(name, ":")
			line, _ := strconv.Atoi(number)
			old.threads = append(old.threads, oldThread{path: path, line: line, body: strings.TrimSuffix(string(part.Data), "\n")})
		case "dismissal":
			old.threads[len(old.threads)-1].dismissal = strings.TrimSuffix(string(part.Data), "\n")
		}
	}
	old.head = old.base.With(old.head)
	return old
}

// upgrade lays out the old comments, with some of the dismissals, and has them reviewed. No thread may be added.
func (old oldPull) upgrade(t *testing.T, isDismissed func(thread int) bool) (*world, githubtest.CheckRun) {
	t.Helper()
	w := newWorld(t, old.base)
	w.repo.AddCollaborator(maintainer, githubtest.Write)
	w.pull = w.repo.OpenDraft(author, old.head)
	w.reviewed(1)
	for i, thread := range old.threads {
		w.pull.StartThread(githubtest.AppLogin, thread.path, thread.line, thread.body)
		if isDismissed(i) {
			w.pull.Reply(w.pull.Threads()[i], githubtest.AppLogin, thread.dismissal)
		}
	}
	w.pull.MarkReady()
	check := w.reviewed(2)
	w.wantDismissed(len(old.threads), isDismissed)
	return w, check
}

// wantDismissed wants the other threads open.
func (w *world) wantDismissed(count int, isDismissed func(thread int) bool) {
	w.t.Helper()
	for i, thread := range w.pull.Threads() {
		says := strings.Contains(thread.Body, "Dismissed by")
		if i >= count || thread.Resolved != isDismissed(i) || says != isDismissed(i) || strings.Contains(thread.Body, "Fixed") {
			w.t.Errorf("thread %d of %d, resolved: %t\n%s", i, count, thread.Resolved, thread.Body)
		}
	}
}

func noThread(int) bool { return false }

func TestUpgradingKeepsThreadsAndDismissals(t *testing.T) {
	archives, _ := filepath.Glob(oldPullsDir + "*.txtar")
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	for _, file := range archives {
		old, name := readOldPull(t, file), strings.TrimSuffix(filepath.Base(file), ".txtar")
		t.Run(name+"/all dismissed", func(t *testing.T) {
			w, check := old.upgrade(t, func(int) bool { return true })
			w.wantConclusion(check, "success")
			w.wantText(check.Title, "dismissed")
		})
		for parity := range min(2, len(old.threads)) {
			t.Run(fmt.Sprintf("%s/every other from %d", name, parity+1), func(t *testing.T) {
				if _, check := old.upgrade(t, func(i int) bool { return i%2 != parity }); check.Conclusion == "success" {
					t.Errorf("the check is green:\n%s", check.Summary)
				}
			})
		}
		t.Run(name+"/none dismissed", func(t *testing.T) {
			w, _ := old.upgrade(t, noThread)
			w.pull.Say(maintainer, recheck)
			w.reviewed(3)
			w.wantDismissed(len(old.threads), noThread)
		})
	}
}

func TestAnOldThreadIsResolvedWithItsOwnFaults(t *testing.T) {
	old := readOldPull(t, oldPullsDir+"two_queues.txtar")
	for fixed, name := range []string{"a", "b"} {
		t.Run(name, func(t *testing.T) {
			w, _ := old.upgrade(t, noThread)
			w.pull.Push(old.head.With(files{name + ".tf": queueWith(name, `{ CostCenter = "1" }`)}))
			w.reviewed(1)
			w.wantThread(fixed, true, "Fixed as of")
			w.wantThread(1-fixed, false, "CostCenter")
		})
	}
}

func TestCommandsWorkInOldThreads(t *testing.T) {
	old := readOldPull(t, oldPullsDir+"two_queues.txtar")
	for i := range old.threads {
		t.Run(fmt.Sprint("fix in ", i), func(t *testing.T) {
			w, _ := old.upgrade(t, noThread)
			w.askIn(w.pull.Threads()[i], maintainer, "/tagtrace fix")
			only(t, w.pull.AppCommits())
			w.reviewed(1)
			w.wantThread(i, true, "Fixed as of")
		})
		t.Run(fmt.Sprint("dismiss in ", i), func(t *testing.T) {
			w, check := old.upgrade(t, noThread)
			// A thread that now speaks of both queues dismisses both.
			showsAll := check.Title == "1 error" && !strings.Contains(w.pull.Threads()[i].Body, "This said")
			w.askIn(w.pull.Threads()[i], maintainer, "/tagtrace dismiss the vendor pays")
			w.reviewed(3)
			w.wantDismissed(len(old.threads), func(other int) bool { return other == i || showsAll })
		})
	}
}

func TestAnOldDismissalAtASharedProviderKeepsToItsRoots(t *testing.T) {
	const provider = "generate \"provider\" {\n  path = \"provider.tf\"\n  if_exists = \"overwrite\"\n  contents = <<EOF\nprovider \"aws\" {\n  region = \"eu-west-1\"\n}\nEOF\n}\n"
	type queues struct{ lacking, tagged int }
	for name, test := range map[string]struct {
		counted string
		roots   map[string]queues
		// left is empty when all is dismissed.
		left string
	}{
		"all of them":                 {"5 resources in 2 roots", map[string]queues{"a": {3, 0}, "b": {2, 0}}, ""},
		"one more in its root":        {"3 resources", map[string]queues{"a": {4, 0}}, ""},
		"a root that was told apart":  {"3 resources", map[string]queues{"a": {3, 0}, "b": {3, 4}}, "b"},
		"only that root is left":      {"3 resources", map[string]queues{"a": {0, 3}, "b": {3, 4}}, "b"},
		"a root that came later":      {"7 resources in 2 roots", map[string]queues{"a": {3, 0}, "b": {4, 0}, "c": {2, 0}}, "c"},
		"two roots that it could fit": {"7 resources in 2 roots", map[string]queues{"a": {3, 0}, "b": {4, 0}, "c": {3, 0}}, "a c"},
	} {
		t.Run(name, func(t *testing.T) {
			old := oldPull{base: files{policyPath: "required: [{key: CostCenter, default: '4100'}]\n"}}
			old.head = old.base.With(files{"root.hcl": provider})
			for root, has := range test.roots {
				old.head[root+"/terragrunt.hcl"] = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n"
				for i := range has.lacking {
					old.head[root+"/main.tf"] += queueWith(fmt.Sprint("in_", root, i), "{}")
				}
				for i := range has.tagged {
					old.head[root+"/main.tf"] += queueWith(fmt.Sprint("tagged", i), `{ CostCenter = "1" }`)
				}
			}
			fingerprint := model.Finding{Rule: model.RequiredTagMissing, At: model.Range{File: "root.hcl"}, Block: "provider.aws"}.Fingerprint()
			w, _ := newMaintainedRepo(t, old.base)
			w.pull = w.repo.OpenDraft(author, old.head)
			w.reviewed(1)
			w.pull.Say(githubtest.AppLogin, fmt.Sprintf("<!-- tagtrace:v1 answer c5000000113.0 dismissal %s by 7772656e for 61 at %x.%x.1478cded -->\n"+
				"Dismissed by `wren`: `a`\n\n> **`CostCenter` will be missing from %s.**", fingerprint, "root.hcl", "provider.aws", test.counted))
			w.pull.MarkReady()
			w.reviewed(2)
			var open strings.Builder
			for _, thread := range w.pull.Threads() {
				open.WriteString(thread.Body)
			}
			for root := range test.roots {
				if strings.Contains(open.String(), ".in_"+root) != strings.Contains(test.left, root) {
					t.Errorf("want %q left, and %s is wrong:\n%s", test.left, root, &open)
				}
			}
		})
	}
}
