package e2e_test

import (
	"slices"
	"strings"
	"testing"
)

const ignoreCostCenter = "# tagtrace:ignore required-tag-missing ask @finance\n"

func TestOrganizationsPolicyIsLayeredAndCached(t *testing.T) {
	base := files{"main.tf": provider, policyPath: "required: [{key: CostCenter, default: 4100}]\n"}
	w := newWorld(t, base)
	shared := files{
		policyPath:          "aws_tag_policy: tags.json\nlocked: {keys: [Team]}\n",
		".github/tags.json": `{"tags": {"team": {"tag_key": {"@@assign": "Team"}, "tag_value": {"@@assign": ["Search"]}}}}`,
	}
	organization := w.repo.NewSibling(".github", shared)
	w.wantConclusion(w.open(base.With(files{"queue.tf": queue})), "failure")
	threads := w.pull.Threads()
	if len(threads) != 2 {
		t.Fatalf("threads: %+v", threads)
	}
	w.wantText(threads[0].Body+threads[1].Body, `CostCenter = "4100"`, "`acme/.github:.github/tags.json:1`", "cannot be ignored or dismissed")

	head := base.With(files{"queue.tf": strings.Replace(queue, `"search"`, `"search", CostCenter = "1"`, 1)})
	w.pull.Push(head)
	w.wantConclusion(w.reviewed(1), "failure")
	reads := slices.DeleteFunc(w.GitHub.Requests(), func(request string) bool { return !strings.Contains(request, "/.github/contents/") })
	if len(reads) != 2 {
		t.Errorf("two reviews read %q, want each file once", reads)
	}

	organization.Commit(files{policyPath: ""})
	w.pull.Push(head.With(files{"README.md": "# Queues\n"}))
	w.wantConclusion(w.reviewed(1), "success")
}

func TestLockOutlastsIgnoreCommentAndBrokenPolicy(t *testing.T) {
	base := files{"main.tf": provider, policyPath: "requird: []\n"}
	w := newWorld(t, base)
	w.repo.NewSibling(".github", files{policyPath: policy + "locked: {rules: [required-tag-missing]}\n"})
	w.wantConclusion(w.open(base.With(files{"queue.tf": ignoreCostCenter + queue})), "failure")
	w.wantText(w.summary().Body, "Only the organization's policy was used", "requird", "which the policy locks")
}

func TestSummaryListsOnlyAddedIgnoreComments(t *testing.T) {
	old := "# tagtrace:ignore required-tag-missing settled long ago\nresource \"aws_sns_topic\" \"old\" {}\n"
	base := files{"main.tf": provider + old, policyPath: policy}
	w := newWorld(t, base)
	w.wantConclusion(w.open(base.With(files{"main.tf": provider + "\n" + old, "queue.tf": ignoreCostCenter + queue})), "success")
	summary := w.summary().Body
	w.wantText(summary, "Ignore comments added", "/queue.tf#L1) silences `required-tag-missing`: `ask @finance`")
	if strings.Contains(summary, "long ago") || len(w.pull.Threads()) > 0 {
		t.Errorf("threads: %+v\n%s", w.pull.Threads(), summary)
	}
}

func TestEditedPolicyIsValidated(t *testing.T) {
	base := files{"main.tf": provider + queue}
	w := newWorld(t, base)
	w.wantConclusion(w.open(base.With(files{policyPath: policy + "    valus: [a]\n"})), "failure")
	w.wantText(w.summary().Body, "The new policy is not valid", policyPath+":3", `the nearest is "values"`)

	w.pull.Push(base.With(files{policyPath: policy + "aws_tag_policy: gone.json\n"}))
	w.wantConclusion(w.reviewed(1), "failure")
	w.wantText(w.summary().Body, `"gone.json" is not in the repository`)

	w.pull.Push(base.With(files{policyPath: policy}))
	w.wantConclusion(w.reviewed(1), "success")
	w.wantText(w.summary().Body, "takes effect once it is merged")
}

func TestPolicySaysWhatFails(t *testing.T) {
	const open = "variable \"tags\" {}\nresource \"aws_sqs_queue\" \"open\" {\n  tags = var.tags\n}\n"
	for name, test := range map[string]struct{ setting, added, conclusion, says string }{
		"never":             {"fail_on: never", queue, "neutral", "1 error"},
		"a warning":         {"fail_on: warning\nrules: {required-tag-missing: warning}", queue, "failure", "1 warning"},
		"unverified":        {"", open, "success", "`CostCenter` could not be verified on 1 resource."},
		"unverified failed": {"fail_on_unverified: true", open, "failure", "`CostCenter` cannot be verified"},
	} {
		t.Run(name, func(t *testing.T) {
			base := files{"main.tf": provider, policyPath: policy + test.setting}
			w := newWorld(t, base)
			check := w.open(base.With(files{"queue.tf": test.added}))
			w.wantConclusion(check, test.conclusion)
			w.wantText(check.Title+check.Summary, test.says)
		})
	}
}

func TestNewResourceAmongOldBreachesKeepsItsOwnFinding(t *testing.T) {
	base := files{policyPath: policy + "    default: 4100\n", "main.tf": provider}
	for _, name := range []string{"a", "b", "c"} {
		base["main.tf"] += "resource \"aws_sns_topic\" \"" + name + "\" {}\n"
	}
	w := newWorld(t, base)
	w.wantConclusion(w.open(base.With(files{"queue.tf": queue})), "failure")
	w.wantConclusion(w.applySuggestion(w.thread()), "success")
	if got := w.thread().Path; got != "queue.tf" {
		t.Errorf("the thread is on %s", got)
	}
}

func TestBreachAndItsCauseHaveOneThread(t *testing.T) {
	const service = "resource \"aws_ecs_service\" \"web\" {\n  tags = { CostCenter = \"4100\" }\n}\n"
	base := files{"main.tf": provider, policyPath: policy}
	w := newWorld(t, base)
	w.wantConclusion(w.open(base.With(files{"web.tf": service})), "failure")
	w.wantText(w.thread().Body, "required-tag-missing", "ECS gives tasks the tags")
	w.wantText(w.summary().Body, "tagtrace: 1 error\n", "`CostCenter` will be missing from the tasks of `aws_ecs_service.web`")
	w.wantConclusion(w.applySuggestion(w.thread()), "success")
}

func TestMisnamedPolicyIsPointedOut(t *testing.T) {
	base := files{"main.tf": provider}
	w := newWorld(t, base)
	check := w.open(base.With(files{".github/tagtrace.yaml": "required: [{key: Owner}]\n"}))
	w.wantSilence(check)
	w.wantText(check.Summary, "a policy must be named `tagtrace.yml`")
}

func TestOrganizationsMisnamedPolicyIsPointedOut(t *testing.T) {
	base := files{"main.tf": provider}
	w := newWorld(t, base)
	w.repo.NewSibling(".github", files{".github/tagtrace.yaml": "required: [{key: Owner}]\n"})
	check := w.open(base.With(files{"queue.tf": queue}))
	w.wantText(check.Summary, "acme/.github:.github/tagtrace.yaml", "a policy must be named `tagtrace.yml`")
}
