package e2e_test

import (
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tagtrace/tagtrace/internal/github/githubtest"
)

func TestFixInAThreadThenByRuleThenByButton(t *testing.T) {
	w, base := newMaintainedRepo(t, files{"old.tf": "resource \"aws_sns_topic\" \"a\" {\n  tags = { CostCenter = \"1\" }\n}\n"})
	w.open(base.With(files{"a.tf": untagged("a"), "b.tf": untagged("b")}))
	thread := w.pull.Threads()[0]
	w.wantText(thread.Body, "`/tagtrace fix` · `/tagtrace dismiss <reason>`")
	w.wantText(w.askIn(thread, maintainer, "/tagtrace fix").Body, "Fixed 1 finding in", "`a.tf:")
	check := w.reviewed(1)
	if got := w.pull.Files(); !strings.Contains(got["a.tf"], "4100") || got["b.tf"] != untagged("b") || !w.pull.Threads()[0].Resolved {
		t.Fatalf("files: %v\nthreads: %v", got, w.pull.Threads())
	}

	w.wantText(w.askIn(thread, maintainer, "/tagtrace fix").Body, "no current finding")
	w.wantText(w.ask(maintainer, "/tagtrace fix perpetual-dif").Body, "the nearest rule is `perpetual-diff`")
	w.wantText(w.ask(maintainer, "/tagtrace fix perpetual-diff").Body, "nothing to fix")
	w.wantText(w.answerTo(func() { w.pull.Press(maintainer, check, only(t, check.Buttons).Identifier) }).Body, "Fixed 1 finding")
	if check = w.reviewed(1); check.Conclusion != "success" || len(check.Buttons) > 0 || len(w.pull.AppCommits()) != 2 {
		t.Errorf("check %+v, commits %q", check, w.pull.AppCommits())
	}
}

func TestFixReachesOutsideTheDiffInOneCommitAndKeepsANewerPush(t *testing.T) {
	module := files{"modules/q/main.tf": untagged("a")}
	module["modules/r/main.tf"] = strings.ReplaceAll(untagged("b"), "\n", "\r\n")
	w, base := newMaintainedRepo(t, module)
	head := base.With(files{"calls.tf": "module \"q\" {\n  source = \"./modules/q\"\n}\nmodule \"r\" {\n  source = \"./modules/r\"\n}\n"})
	w.wantConclusion(w.open(head), "failure")
	push := sync.OnceFunc(func() {
		w.pull.Push(head.With(files{"modules/q/main.tf": "# newer\n" + untagged("a")}))
	})
	w.GitHub.Intercept(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		if sends("createCommitOnBranch")(r) {
			push()
		}
		next.ServeHTTP(rw, r)
	})
	w.wantText(w.ask(maintainer, "/tagtrace fix required-tag-missing").Body, "Fixed 2 findings")
	w.wantConclusion(w.reviewed(1), "success")
	w.wantText(w.pull.Files()["modules/q/main.tf"], "# newer\n", "4100")
	w.wantText(w.pull.Files()["modules/r/main.tf"], "\"4100\"\r\n")
	if got := only(t, w.pull.AppCommits()); !regexp.MustCompile(`^Fix 2 tag faults\n\nRules: required-tag-missing\nAsked for by wren\.\n\nTagtrace-Command: c\d+\.0$`).MatchString(got) {
		t.Errorf("message: %q", got)
	}
}

func TestFixThatCannotBeCommittedIsAPatchThatGitApplies(t *testing.T) {
	for why, open := range map[string]func(*world, files){
		"cannot write to a fork": func(w *world, head files) { w.pull = w.repo.OpenFromFork(author, head) },
		"write access to contents": func(w *world, head files) {
			w.repo.SetContentsAccess(githubtest.Read)
			w.pull = w.repo.OpenPullRequest(author, head)
		},
		"did not take it": func(w *world, head files) {
			w.pull = w.repo.OpenPullRequest(author, head)
			w.pull.ProtectBranch()
		},
	} {
		t.Run(why, func(t *testing.T) {
			w, base := newMaintainedRepo(t, nil)
			open(w, base.With(files{"a.tf": untagged("a") + "\n" + untagged("b")}))
			if check := w.reviewed(1); why != "did not take it" {
				w.wantNoText(w.pull.Threads()[0].Body+w.summaryText(), "/tagtrace fix")
				if len(check.Buttons) > 0 {
					t.Errorf("buttons: %v", check.Buttons)
				}
			}
			answer := w.ask(maintainer, "/tagtrace fix").Body
			w.wantText(answer, "Nothing was committed", why)
			w.wantNoText(answer, "binary")
			w.pull.Push(applyPatch(t, w.pull.Files(), answer))
			w.wantConclusion(w.reviewed(1), "success")
		})
	}
}

func TestFixOfALinkedFileKeepsTheLink(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	link := githubtest.Symlink("shared/queue.hcl")
	w.open(base.With(files{"queue.tf": link, "shared/queue.hcl": untagged("a")}))
	w.wantText(w.ask(maintainer, "/tagtrace fix").Body, "Fixed 1 finding")
	if w.wantConclusion(w.reviewed(1), "success"); w.pull.Files()["queue.tf"] != link {
		t.Errorf("files: %q", w.pull.Files())
	}
}

func TestFixMakesTheFixThatABreachOffersForAnotherFinding(t *testing.T) {
	w, base := newMaintainedRepo(t, files{"main.tf": provider, policyPath: "required: [{key: Owner}]\n"})
	w.open(base.With(files{"a.tf": "resource \"aws_ecs_service\" \"it\" {\n  tags = { Team = \"web\" }\n}\n"}))
	answer := w.ask(maintainer, "/tagtrace fix required-tag-missing").Body
	if !strings.Contains(w.pull.Files()["a.tf"], "propagate_tags") {
		t.Errorf("the switch was not set:\n%s", answer)
	}
}
