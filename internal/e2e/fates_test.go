package e2e_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tagtrace/tagtrace/internal/github/githubtest"
)

const envPolicy = "required: [{key: Env, values: [prod]}]\n"

func queueWith(name, tags string) string {
	return "resource \"aws_sqs_queue\" \"" + name + "\" {\n  tags = " + tags + "\n}\n"
}

func (w *world) push(head files, conclusion string) githubtest.CheckRun {
	w.t.Helper()
	w.pull.Push(head)
	check := w.reviewed(1)
	w.wantConclusion(check, conclusion)
	return check
}

// wantThread checks what the thread at a position says, and that only one that is fixed says so.
func (w *world) wantThread(position int, resolved bool, says string) {
	w.t.Helper()
	thread := w.pull.Threads()[position]
	if w.wantText(thread.Body, says); thread.Resolved != resolved {
		w.t.Errorf("resolved is %v:\n%s", thread.Resolved, thread.Body)
	}
	if !strings.Contains(says, "Fixed") {
		w.wantNoText(thread.Body, "Fixed")
	}
}

func TestThreadSaysWhatBecameOfItsFault(t *testing.T) {
	const unknown = "variable \"unknown\" {}\n"
	bad := queueWith("a", `{ Env = "qa" }`)
	for name, test := range map[string]struct {
		next       files
		conclusion string
		resolved   bool
		says       string
	}{
		"fixed":                 {files{"q.tf": queueWith("a", `{ Env = "prod" }`)}, "success", true, "Fixed as of"},
		"moved and fixed":       {files{"q.tf": queueWith("b", `{ Env = "prod" }`) + "moved {\n from = aws_sqs_queue.a\n to = aws_sqs_queue.b\n}\n"}, "success", true, "Fixed as of"},
		"moved into a local":    {files{"q.tf": queueWith("a", "local.tags") + "locals {\n  tags = { Env = \"qa\" }\n}\n"}, "failure", false, "`Env` will be `qa`"},
		"given a count":         {files{"q.tf": strings.Replace(bad, "{\n", "{\n  count = 2\n", 1)}, "failure", false, "`Env` will be `qa`"},
		"value became unknown":  {files{"q.tf": queueWith("a", "{ Env = var.unknown }") + unknown}, "success", false, "can no longer be checked, because `Env` on `aws_sqs_queue.a`"},
		"map became unknown":    {files{"q.tf": queueWith("a", "var.unknown") + unknown}, "success", false, "can no longer be checked"},
		"broken":                {files{"q.tf": "resource {{"}, "failure", false, "can no longer be checked, because [`q.tf:1`](https://"},
		"waived":                {files{"q.tf": "# tagtrace:ignore tag-value-not-allowed it is a trial\n" + bad}, "success", true, "waived by a comment at [`q.tf:1`](https://"},
		"removed":               {files{"q.tf": "# none\n"}, "success", true, "The resource was removed"},
		"no code changed now":   {files{"README.md": "notes\n"}, "success", true, "The resource was removed"},
		"in an unread module":   {files{"q.tf": "module \"m\" {\n  source = \"git::https://example.invalid/m.git\"\n}\nmoved {\n from = aws_sqs_queue.a\n to = module.m.aws_sqs_queue.a\n}\n"}, "success", false, "`module.m` could not be read"},
		"fixed beside a broken": {files{"q.tf": queueWith("a", `{ Env = "prod" }`), "other/main.tf": provider + "resource {{"}, "failure", true, "Fixed as of"},
	} {
		t.Run(name, func(t *testing.T) {
			w, base := newMaintainedRepo(t, files{policyPath: envPolicy})
			w.open(base.With(files{"q.tf": bad}))
			w.push(base.With(test.next), test.conclusion)
			w.wantThread(0, test.resolved, test.says)
			edits := w.thread().Edits
			w.pull.Say(author, recheck)
			if w.reviewed(2); w.thread().Edits != edits {
				t.Errorf("a second review wrote again:\n%s", w.thread().Body)
			}
			w.push(base.With(files{"q.tf": bad, "README.md": "again\n"}), "failure")
			w.wantThread(0, false, "`Env` will be `qa`, which the policy does not allow, on `aws_sqs_queue.a`")
		})
	}
}

func TestThreadIsOnlyEditedWithoutLeaveToResolveIt(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	w.repo.SetContentsAccess(githubtest.Read)
	head := base.With(files{"a.tf": untagged("a")})
	w.open(head)
	first := w.thread().Body
	w.push(base.With(files{"a.tf": queueWith("a", `{ CostCenter = "1" }`)}), "success")
	w.wantThread(0, false, "Fixed as of")
	if w.push(head, "failure"); w.thread().Body != first {
		t.Errorf("back again:\n%s", w.thread().Body)
	}
}

func TestThreadOfAModuleThatIsNoLongerReadStaysOpen(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	call := func(source string) files {
		return base.With(files{"m/main.tf": untagged("a"), "call.tf": "module \"m\" {\n  source = \"" + source + "\"\n}\n"})
	}
	w.open(call("./m"))
	check := w.push(call("git::https://example.invalid/m.git").Without("m/main.tf"), "success")
	w.wantThread(0, false, "`module.m` could not be read")
	w.wantText(check.Summary, "Left open: 1 earlier thread")
	w.push(call("./m").With(files{"m/main.tf": queueWith("a", `{ CostCenter = "1" }`)}), "success")
	w.wantThread(0, true, "Fixed as of")
}

func TestThreadSaysWhenThePolicyOrTheBaseTakesItsFault(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	head := base.With(files{"q.tf": untagged("a")})
	w.open(head)
	for i, waiver := range []string{costPolicy + "rules: {required-tag-missing: off}\n", costPolicy + "skip: [q.tf]\n", "required: [{key: Team}]\n", ""} {
		w.repo.Commit(base.With(files{policyPath: waiver}))
		w.pull.Say(author, recheck)
		w.wantConclusion(w.reviewed(2+i), "success")
		w.wantThread(0, true, "waived by the policy")
	}
	w.repo.Commit(head)
	w.pull.Rebase(head.With(files{"q.tf": untagged("a") + "# more\n"}))
	w.reviewed(1)
	w.wantThread(0, true, "The base branch now has this fault too")
}

func TestThreadIsNotFixedWhileOneOfItsFaultsIsOutOfSight(t *testing.T) {
	w, base := newMaintainedRepo(t, files{policyPath: envPolicy})
	queues := func(env, second string) files {
		return base.With(files{"q.tf": "locals {\n  tags = { Env = \"" + env + "\" }\n}\nvariable \"unknown\" {}\n" + queueWith("a", "local.tags") + queueWith("b", second)})
	}
	w.open(queues("qa", "local.tags"))
	w.push(queues("qa", "var.unknown"), "failure")
	w.wantThread(0, false, "1 earlier fault can no longer be checked")
	w.push(queues("prod", "var.unknown"), "success")
	w.wantThread(0, false, "Put right: 1 fault")
	w.push(queues("prod", "local.tags"), "success")
	w.wantThread(0, true, "Fixed as of")
}

func TestThreadsFollowFaultsIntoOneFindingAndBack(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	two := base.With(files{"a.tf": untagged("a"), "b.tf": untagged("b")})
	w.open(two)
	w.push(two.With(files{"main.tf": provider, "c.tf": untagged("c")}), "failure")
	w.wantThread(0, false, "3 resources")
	w.wantThread(1, false, "still there, and is now reported with other faults in [another thread]")
	w.push(two, "failure")
	w.wantThread(0, false, "`aws_sqs_queue.a`")
	w.wantThread(1, false, "`aws_sqs_queue.b`")

	w.push(two.With(files{"main.tf": provider, "c.tf": untagged("c")}), "failure")
	w.askIn(w.pull.Threads()[1], maintainer, "/tagtrace dismiss only this one")
	w.wantText(w.reviewed(2).Title, "1 error")
	w.wantThread(1, true, "Dismissed by")
}

func TestDismissalCoversOnlyItsOwnFaults(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	head := base.With(files{"a.tf": untagged("a"), "b.tf": untagged("b")})
	w.open(head)
	w.askIn(w.pull.Threads()[0], maintainer, "/tagtrace dismiss the vendor pays")
	w.reviewed(2)
	for _, name := range []string{"c", "d"} {
		head = head.With(files{name + ".tf": untagged(name)})
		w.wantText(w.push(head, "failure").Summary, "Dismissed by `wren`")
		w.wantThread(0, true, "Dismissed by")
		w.wantThread(1, false, "will be missing")
	}
	w.ask(maintainer, "/tagtrace fix")
	w.wantConclusion(w.reviewed(1), "success")
	if now := w.pull.Files(); now["a.tf"] != head["a.tf"] || now["main.tf"] != head["main.tf"] {
		t.Errorf("the fix reached the dismissed queue:\n%s%s", now["main.tf"], now["a.tf"])
	}
	w.wantThread(1, true, "Fixed as of")

	w.repo.Commit(base.With(files{policyPath: "required: [{key: CostCenter}, {key: Team}]\n"}))
	check := w.push(w.pull.Files().With(files{"a.tf": queueWith("a", "{}")}), "failure")
	w.wantText(check.Summary, "`Team` will be missing from `aws_sqs_queue.a`", "`CostCenter` will be missing from `aws_sqs_queue.a`. Dismissed")
}

func TestDismissingABreachDismissesTheCauseThatItStandsFor(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	w.wantConclusion(w.open(base.With(files{"web.tf": "resource \"aws_ecs_service\" \"web\" {\n  tags = { CostCenter = \"4100\" }\n}\n"})), "failure")
	w.askIn(w.thread(), maintainer, "/tagtrace dismiss the tasks are short-lived")
	w.wantText(w.reviewed(2).Title, "2 findings dismissed")
	w.wantThread(0, true, "Dismissed by")
}

func TestFixLeavesADismissedKeyOfTheSameBlock(t *testing.T) {
	w, base := newMaintainedRepo(t, files{policyPath: "required: [{key: CostCenter, default: '4100'}, {key: Team, default: search}]\n"})
	w.open(base.With(files{"a.tf": untagged("a")}))
	w.askIn(w.thread(), maintainer, "/tagtrace dismiss the vendor pays")
	w.reviewed(2)
	w.push(base.With(files{"a.tf": queueWith("a", `{ Name = "a" }`)}), "failure")
	w.ask(maintainer, "/tagtrace fix")
	w.wantConclusion(w.reviewed(1), "success")
	w.wantNoText(w.pull.Files()["a.tf"], "CostCenter")

	w.askIn(w.pull.Threads()[0], maintainer, "/tagtrace fix")
	w.reviewed(1)
	w.wantText(w.pull.Files()["a.tf"], "CostCenter", "Team")
}

func TestDismissalFollowsARenamedRootAndNoOther(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	root := files{"main.tf": provider + untagged("a")}
	w.open(base.With(under("live", root)))
	w.askIn(w.thread(), maintainer, "/tagtrace dismiss the vendor pays")
	w.reviewed(2)
	w.push(base.With(under("prod", root)), "success")
	w.wantThread(0, true, "Dismissed by")
	w.wantText(w.push(base.With(under("live", root)).With(under("prod", root)), "failure").Title, "1 error")
}

func TestDismissalStaysInARootThatIsStillThere(t *testing.T) {
	w, base := newMaintainedRepo(t, files{"dev/main.tf": provider, "prod/main.tf": provider})
	w.open(base.With(files{"dev/a.tf": untagged("a")}))
	w.askIn(w.thread(), maintainer, "/tagtrace dismiss it is only a trial")
	w.reviewed(2)
	w.push(base.With(files{"prod/a.tf": untagged("a")}), "failure")
	w.wantThread(0, true, "The resource was removed")
	w.wantThread(1, false, "will be missing")
}

func TestDismissalFollowsARenameInAProgram(t *testing.T) {
	w, base := newMaintainedRepo(t, files{"infra/Pulumi.yaml": "name: infra\nruntime: nodejs\n"})
	program := func(names ...string) files {
		text := "import * as aws from \"@pulumi/aws\";\n"
		for _, name := range names {
			text += "new aws.sqs.Queue(\"" + name + "\", {});\n"
		}
		return base.With(files{"infra/index.ts": text})
	}
	w.open(program("jobs"))
	w.askIn(w.thread(), maintainer, "/tagtrace dismiss the vendor pays")
	w.reviewed(2)
	w.push(program("jobs.v2"), "success")
	w.wantText(w.thread().Body, "Dismissed by", "jobs.v2")
	w.push(program("jobs", "jobs.v2"), "failure")
}

func TestFindingWithMoreFaultsThanACommentHolds(t *testing.T) {
	w, base := newMaintainedRepo(t, files{policyPath: "required: [{key: CostCenter}]\n"})
	var names []string
	for i := range 1500 {
		names = append(names, fmt.Sprintf("\"%x\"", sha256.Sum256(fmt.Append(nil, i))))
	}
	queues := func(tags string) files {
		var text strings.Builder
		for i := 0; i < len(names); i += 150 {
			fmt.Fprintf(&text, "resource \"aws_sqs_queue\" \"q%d\" {\n  for_each = toset([%s])\n  tags = %s\n}\n", i, strings.Join(names[i:i+150], ", "), tags)
		}
		return base.With(files{"q.tf": text.String()})
	}
	w.wantText(w.open(queues("{}")).Summary, "1500 resources")
	w.push(queues(`{ CostCenter = "1" }`), "success")
	w.wantThread(0, true, "Fixed as of")
	w.push(queues("{ }"), "failure")
	w.askIn(w.thread(), maintainer, "/tagtrace dismiss all of them")
	w.wantConclusion(w.reviewed(2), "success")
	names[0] = `"new"`
	w.wantText(w.push(queues("{}"), "failure").Summary, "missing from `aws_sqs_queue.q0[\"new\"]`", "1499 resources", "more. Dismissed")
	answers := w.answers()
	w.pull.RemoveComment(maintainer, answers[len(answers)-1].ID)
	if check := w.reviewed(2); len(answers) < 2 || strings.Contains(check.Summary, "Dismissed") {
		t.Errorf("%d answers, and without the last:\n%s", len(answers), check.Summary)
	}
}

func TestThreadThatAPersonReopensStaysOpen(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	w.open(base.With(files{"a.tf": untagged("a"), "b.tf": untagged("b")}))
	w.askIn(w.pull.Threads()[0], maintainer, "/tagtrace dismiss the vendor pays")
	w.reviewed(2)
	head := base.With(files{"a.tf": untagged("a"), "b.tf": queueWith("b", `{ CostCenter = "1" }`)})
	w.push(head, "success")
	for _, thread := range w.pull.Threads() {
		w.pull.Unresolve(thread)
	}
	w.push(head.With(files{"README.md": "notes\n"}), "success")
	w.wantThread(0, false, "Dismissed by")
	w.wantThread(1, false, "Fixed as of")
	w.push(head.Without("a.tf"), "success")
	w.wantThread(0, false, "The resource was removed")
}

func TestThreadIsResolvedAfterGitHubFailsToOnce(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	w.open(base.With(files{"a.tf": untagged("a")}))
	var edited, failed atomic.Bool
	w.GitHub.Intercept(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		if edited.Load() && !failed.Swap(true) {
			rw.WriteHeader(http.StatusBadRequest)
			return
		}
		edited.Store(edited.Load() || r.Method == http.MethodPatch && strings.Contains(r.URL.Path, "/pulls/comments/"))
		next.ServeHTTP(rw, r)
	})
	w.push(base.With(files{"a.tf": queueWith("a", `{ CostCenter = "1" }`)}), "success")
	if w.wantThread(0, true, "Fixed as of"); !failed.Load() {
		t.Error("GitHub never failed")
	}
}

func TestOwnCommentsAreKnownByTheirAuthor(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	w.GitHub.DenyViewerDidAuthor()
	head := base.With(files{"a.tf": untagged("a"), "b.tf": untagged("b")})
	w.open(head)
	record := w.askIn(w.pull.Threads()[0], maintainer, "/tagtrace dismiss the vendor pays")
	w.reviewed(2)
	w.wantText(w.push(head.With(files{"README.md": "notes\n"}), "failure").Title, "1 error")
	if len(w.pull.Threads()) != 2 || len(w.ownComments()) != 1 || len(w.pull.Reviews()) != 1 {
		t.Errorf("something was repeated: %+v", w.allComments())
	}

	// A person can have the app's name, and another app can copy its words.
	for _, other := range []string{strings.TrimSuffix(githubtest.AppLogin, "[bot]"), "other[bot]"} {
		w.pull.Say(other, record.Body)
	}
	w.pull.RemoveComment(maintainer, record.ID)
	w.wantText(w.reviewed(2).Title, "2 errors")
}
