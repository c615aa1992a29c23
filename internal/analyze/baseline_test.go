package analyze_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/snippet"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
)

const plainGroup = "variable \"tags\" {}\n\nresource \"aws_eks_node_group\" \"this\" {\n  tags = var.tags\n}\n"

func callerOf(source, arguments string) string {
	return snippet.AWS + "module \"nodes\" {\n  source = \"" + source + "\"\n\n" + arguments + "\n}\n"
}

func checkPull(t *testing.T, base, head analyzetest.Tree, renamed map[string]string) analyze.Report {
	t.Helper()
	change := twins.Change(base, head)
	change.Renamed = renamed
	report, err := analyze.Check(analyze.Request{Scope: analyze.Scope{Change: change}}, head, base, nil)
	if err != nil || len(report.Skipped) > 0 {
		t.Fatalf("error %v; skipped %v", err, report.Skipped)
	}
	return report
}

func TestOnlyWhatThePullRequestBrings(t *testing.T) {
	faulty := callerOf("../group", `  tags = { Team = "search" }`)
	base := analyzetest.Tree{"a/main.tf": faulty, "b/main.tf": faulty, "group/main.tf": plainGroup}

	report := checkPull(t, base, base.With(analyzetest.Tree{"a/main.tf": "# Moves every line.\n" + faulty}), nil)
	if len(report.Findings) != 0 || report.ExistingCount != 1 || !slices.Equal(report.Roots, []string{"a"}) {
		t.Errorf("an unrelated edit gives %+v", report)
	}

	report = checkPull(t, base, base.With(analyzetest.Tree{"a/main.tf": strings.Replace(faulty, "{ Team", `{ Cost = "1", Team`, 1)}), nil)
	if len(report.Findings) != 1 || !slices.Equal(report.Findings[0].Keys, []string{"Cost"}) {
		t.Errorf("a new key beside an old fault gives %+v", report.Findings)
	}

	moved := analyzetest.Tree{"c/main.tf": faulty, "b/main.tf": faulty, "group/main.tf": plainGroup}
	report = checkPull(t, base, moved, map[string]string{"c/main.tf": "a/main.tf"})
	if len(report.Findings) != 0 || report.ExistingCount != 1 {
		t.Errorf("a moved root gives %+v", report)
	}
}

func TestFindingNamesTheEnvironmentsThatItHoldsFor(t *testing.T) {
	base := analyzetest.Tree{
		"main.tf":       callerOf("./group", "  tags = var.tags") + "variable \"tags\" {\n  default = {}\n}\n",
		"group/main.tf": plainGroup, "dev.tfvars": "tags = {}\n", "prod.tfvars": "tags = {}\n",
	}
	report := checkPull(t, base, base.With(analyzetest.Tree{"prod.tfvars": "tags = { Team = \"search\" }\n"}), nil)
	if len(report.Findings) != 1 || !slices.Equal(report.Findings[0].Environments, []string{"prod"}) || report.Findings[0].Trail[0].At.File != "prod.tfvars" {
		t.Errorf("got %+v", report.Findings)
	}
}

func TestOldFaultsFollowTheirResources(t *testing.T) {
	const provider = "provider \"aws\" {}\n"
	group := func(name, more string) string {
		return fmt.Sprintf("resource \"aws_eks_node_group\" %q {\n%s\ntags = { Team = \"a\" }\n}\n", name, more)
	}
	moved := func(from, to string) string { return "moved {\nfrom = " + from + "\nto = " + to + "\n}\n" }
	base := analyzetest.Tree{"a/main.tf": provider + group("web", "")}
	for name, c := range map[string]struct {
		head    analyzetest.Tree
		renamed map[string]string
		fresh   int
	}{
		"renamed with no moved block": {head: analyzetest.Tree{"a/main.tf": provider + group("app", "")}, fresh: 1},
		"renamed":                     {head: analyzetest.Tree{"a/main.tf": provider + group("app", "") + moved("aws_eks_node_group.web", "aws_eks_node_group.app")}},
		"given a count":               {head: analyzetest.Tree{"a/main.tf": provider + group("web", "count = 1")}},
		"given a for_each":            {head: analyzetest.Tree{"a/main.tf": provider + group("web", `for_each = toset(["x"])`)}},
		"moved into a module": {head: analyzetest.Tree{
			"a/main.tf":   provider + "module \"m\" {\nsource = \"./m\"\n}\n" + moved("aws_eks_node_group.web", "module.m.aws_eks_node_group.old"),
			"a/m/main.tf": group("this", "") + moved("aws_eks_node_group.old", "aws_eks_node_group.this"),
		}},
		"in a renamed root": {head: analyzetest.Tree{"b/main.tf": base["a/main.tf"]}, renamed: map[string]string{"b/main.tf": "a/main.tf"}},
	} {
		if report := checkPull(t, base, c.head, c.renamed); len(report.Findings) != c.fresh || report.ExistingCount != 1-c.fresh {
			t.Errorf("%s: %d new and %d old, want %d new", name, len(report.Findings), report.ExistingCount, c.fresh)
		}
	}
}

func TestAFaultIsNewInTheEnvironmentThatGainsIt(t *testing.T) {
	base := analyzetest.Tree{
		"main.tf":    "provider \"aws\" {}\nvariable \"tags\" {}\n" + snippet.Resource("aws_eks_node_group", "tags", "var.tags"),
		"dev.tfvars": `tags = { Team = "a" }`, "prod.tfvars": "tags = {}",
	}
	report := checkPull(t, base, base.With(analyzetest.Tree{"prod.tfvars": base["dev.tfvars"]}), nil)
	if len(report.Findings) != 1 || !slices.Equal(report.Findings[0].Environments, []string{"prod"}) {
		t.Errorf("got %+v", report.Findings)
	}
}
