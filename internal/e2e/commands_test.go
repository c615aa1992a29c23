package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tagtrace/tagtrace/internal/github/githubtest"
)

func TestHelpIsGivenOnceAndMistakesGetTheNearestName(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	w.open(base.With(files{"README.md": "notes\n"}))
	w.pull.Say("stranger", "/tagtrace help")
	again := w.pull.Say("passer-by", "/tagtrace")
	if got := w.reactionTo(again); got != "eyes" {
		t.Errorf("reaction = %s", got)
	}
	w.waitFor("the table", func() bool { return len(w.answers()) > 0 })
	w.wantText(w.answers()[0].Body, "| `/tagtrace dismiss [ID] REASON` | writers |")
	w.wantText(w.ask(author, "/tagtrace rechek").Body, "no command `rechek`; the nearest is `/tagtrace recheck`")
	if got := len(w.answers()); got != 2 {
		t.Errorf("%d answers: %v", got, w.answers())
	}
}

func TestEachCommandHasItsPermission(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	w.repo.AddCollaborator("reader", githubtest.Read)
	check := w.open(base.With(files{"queue.tf": untagged("jobs")}))
	head := w.pull.Head()
	w.wantText(w.answerTo(func() { w.pull.Press("presser", check, "fix") }).Body, "not run for `presser`")
	for login, commands := range map[string][]string{
		author:   {"fix", "dismiss because"},
		"reader": {"fix", "dismiss because", "recheck", "recheck all", "explain aws_sqs_queue.jobs", "fxi"},
	} {
		w.wantText(w.askIn(w.thread(), login, "/tagtrace "+commands[0]).Body, "not run for `"+login+"`")
		for _, command := range commands[1:] {
			if got := w.reactionTo(w.pull.Say(login, "/tagtrace "+command)); got != "confused" {
				t.Errorf("%s by %s got %s", command, login, got)
			}
		}
	}
	if len(w.answers()) != 3 || w.pull.Head() != head || len(w.repo.CheckRuns()) != 1 {
		t.Errorf("want one refusal each and nothing done: %v", w.answers())
	}
}

func TestRecheckAllLastsUntilTheNextPush(t *testing.T) {
	w, base := newMaintainedRepo(t, files{"old.tf": untagged("old")})
	head := base.With(files{"main.tf": provider + "# reworded\n"})
	first := w.open(head)
	w.wantSilence(first)

	w.ask(author, "/tagtrace recheck all")
	w.wantConclusion(w.reviewed(2), "success")
	w.pull.Press(maintainer, first, "")
	w.reviewed(3)
	w.wantText(w.summaryText(), "Already on the base branch (1)", "`old.tf:", "`CostCenter`")

	w.pull.Push(head.With(files{"README.md": "notes\n"}))
	w.reviewed(1)
	w.wantText(w.summaryText(), "Not listed: 1 fault", "`/tagtrace recheck all`")
	w.wantNoText(w.summaryText(), "old.tf")
}

func TestExplainShowsOriginsAndLaunchedThings(t *testing.T) {
	const group = `resource "aws_autoscaling_group" "web" {
  tag {
    key                 = "Team"
    value               = "a|b @acme/all"
    propagate_at_launch = true
  }
  tag {
    key                 = "Stays"
    value               = "here"
    propagate_at_launch = false
  }
}
`
	w, base := newMaintainedRepo(t, files{"web.tf": group})
	w.open(base.With(files{"README.md": "notes\n"}))
	answer := w.ask(author, "/tagtrace explain `aws_autoscaling_group.web`").Body
	w.wantText(answer, "| On the resource | On the instances |", "| `Team` | `a¦b @acme/all` | [`web.tf:3`](", "/web.tf#L3) | yes | yes |", "| `Stays` | `here` | [`web.tf:8`](", "/web.tf#L8) | yes | unknown |")
	w.wantText(w.ask(author, "/tagtrace explain aws_vpc.none").Body, "Nothing that holds tags", "`aws_vpc.none`")
	w.wantText(w.ask(author, "/tagtrace explain").Body, "Name a resource")
}

func TestFloodIsLimitedForAnHour(t *testing.T) {
	w, base := newMaintainedRepo(t, nil)
	w.open(base.With(files{"README.md": "notes\n"}))
	for range 4 {
		w.pull.Say(author, strings.Repeat("/tagtrace explain\n", 9))
	}
	w.waitFor("five answers to each", func() bool { return len(w.answers()) == 20 })
	w.wantText(w.ask(author, "/tagtrace explain").Body, "too many commands")
	w.wantText(w.ask(maintainer, "/tagtrace explain").Body, "Name a resource")
	w.pull.AgeComments(61 * time.Minute)
	w.wantText(w.ask(author, "/tagtrace explain").Body, "Name a resource")

	for i := range 10 {
		w.ask(fmt.Sprint("stranger", i), recheck)
	}
	asked := func() int { return strings.Count(strings.Join(w.GitHub.Requests(), "\n"), "/collaborators/late/") }
	w.pull.Say("late", recheck)
	w.waitFor("the late command", func() bool { return asked() > 0 })
	w.wantText(w.ask(maintainer, "/tagtrace explain").Body, "Name a resource")
	w.wantNoText(fmt.Sprint(w.answers()), "`late`")
}

func TestRecheckIsForTheAuthorAndWriters(t *testing.T) {
	good, bad := overlap(t)
	w := newWorld(t, good)
	w.repo.AddCollaborator("writer", githubtest.Write)
	w.repo.AddCollaborator("admin", githubtest.Admin)
	w.repo.AddCollaborator("reader", githubtest.Read)
	w.pull = w.repo.OpenFromFork(author, bad)
	w.reviewed(1)

	w.pull.Say("other[bot]", recheck)
	w.pull.Say("writer", "> "+recheck)
	for _, login := range []string{"reader", "stranger", "stranger"} {
		if got := w.reactionTo(w.pull.Say(login, recheck)); got != "confused" {
			t.Errorf("%s got %s", login, got)
		}
	}
	for i, login := range []string{author, "writer", "admin"} {
		if got := w.reactionTo(w.pull.Say(login, recheck)); got != "eyes" {
			t.Errorf("%s got %s", login, got)
		}
		w.reviewed(2 + i)
	}
	w.pull.Reply(w.thread(), "writer", "Fixed elsewhere.\n"+recheck)
	w.reviewed(5)

	if reply := only(t, w.thread().Replies); !slices.Equal(reply.Reactions, []string{"eyes"}) {
		t.Errorf("the reply got %q", reply.Reactions)
	}
	own := w.ownComments()
	if runs := w.repo.CheckRuns(); len(runs) != 5 || len(own) != 3 {
		t.Fatalf("%d check runs, and want a summary and two refusals: %v", len(runs), own)
	}
	w.wantText(own[1].Body, "write access", "`reader`")
	w.wantText(own[2].Body, "write access", "`stranger`")
}
