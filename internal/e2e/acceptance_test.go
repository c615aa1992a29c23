package e2e_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/github/githubtest"
)

const approver = "fin"

func newApprovals(t *testing.T, more files) (*world, files) {
	t.Helper()
	w, base := newMaintainedRepo(t, files{policyPath: costPolicy + "exemption_approvers: [fin, acme/finops]\n"}.With(more))
	w.repo.AddCollaborator(approver, githubtest.Write)
	return w, base
}

func TestIgnoreCommentCountsOnceAnApproverApproves(t *testing.T) {
	w, base := newApprovals(t, nil)
	head := base.With(files{"a.tf": ignoreCostCenter + untagged("a")})
	w.wantConclusion(w.open(head), "failure")
	w.wantText(w.summaryText(), "`fin` or `acme/finops` must approve this pull request", "/a.tf#L1) silences")
	w.wantConclusion(w.queued(nil), "failure")
	w.pull.Approve(maintainer)
	w.wantConclusion(w.reviewed(2), "failure")
	w.pull.Approve(approver)
	w.wantConclusion(w.reviewed(3), "success")
	w.wantThread(0, true, "waived by a comment")

	head = head.With(files{"a.tf": "\n" + head["a.tf"]})
	w.push(head, "success")
	w.wantConclusion(w.queued(files{"ahead.tf": untagged("ahead")}), "success")
	w.pull.RequestChanges(approver)
	w.wantConclusion(w.reviewed(2), "failure")
	w.repo.AddToTeam("finops", "teammate")
	w.pull.Approve("teammate")
	w.wantConclusion(w.reviewed(3), "success")

	w.wantText(w.push(head.With(files{"b.tf": ignoreCostCenter + untagged("b")}), "failure").Title, "1 error")
	w.push(head.With(files{"a.tf": strings.Replace(head["a.tf"], "missing", "missing,invalid-tag", 1)}), "failure")
	w.push(head, "success")
	w.pull.DismissApprovalOf("teammate")
	w.wantConclusion(w.reviewed(2), "failure")
}

func TestDismissalAcceptsTheIgnoreCommentAsItThenStood(t *testing.T) {
	w, base := newApprovals(t, nil)
	dated := strings.Replace(ignoreCostCenter, "ask", "until=2999-01-01 ask", 1)
	w.open(base.With(files{"a.tf": dated + untagged("a")}))
	w.askIn(w.thread(), approver, "/tagtrace dismiss agreed")
	w.wantConclusion(w.reviewed(2), "success")
	w.wantConclusion(w.queued(nil), "success")
	w.wantText(w.push(base.With(files{"a.tf": ignoreCostCenter + untagged("a")}), "failure").Title, "1 ignore comment needs an approver")
}

func TestIgnoreCommentThatSilencesNothingYetStillNeedsAnApprover(t *testing.T) {
	w, base := newApprovals(t, nil)
	w.wantConclusion(w.open(base.With(files{"a.tf": ignoreCostCenter + queueWith("a", `{ CostCenter = "1" }`)})), "failure")
	w.wantText(w.ask(maintainer, "/tagtrace accept").Body, "lets only `fin`")
	record := w.ask(approver, "/tagtrace accept")
	w.wantConclusion(w.reviewed(2), "success")
	w.wantText(w.ask(approver, "/tagtrace accept").Body, "No ignore comment is waiting")
	w.pull.RemoveComment(maintainer, record.ID)
	w.wantConclusion(w.reviewed(3), "failure")
}

func TestIgnoreCommentNeedsAnApproverWhenItsFileIsFirstRead(t *testing.T) {
	w, base := newApprovals(t, files{
		"infra/Pulumi.yaml": "name: infra\nruntime: nodejs\n", "infra/index.ts": "export {};\n",
		"lib/queue.ts": "import * as aws from \"@pulumi/aws\";\n// tagtrace:ignore required-tag-missing mine\nnew aws.sqs.Queue(\"a\", {});\n",
	})
	head := base.With(files{"infra/index.ts": "import \"../lib/queue\";\n"})
	w.wantConclusion(w.open(head), "failure")
	w.wantText(w.summaryText(), "/lib/queue.ts#L2) silences")
	w.pull.Approve(approver)
	w.wantConclusion(w.reviewed(2), "success")

	w.repo.Commit(head)
	w.wantConclusion(w.open(head.With(files{"lib/queue.ts": "\n" + head["lib/queue.ts"]})), "success")
}
