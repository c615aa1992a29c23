package analyze_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// wantTold compares the findings' places, severities and rules, and what clears each.
func wantTold(t *testing.T, findings []model.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		line := fmt.Sprintf("%s:%d %s %s", f.At.File, f.At.Line, f.Severity, f.Rule)
		if f.IsRepeat() {
			line += " by " + f.ClearedBy.Rule
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q:\n%s", got, want, twins.Print(findings))
	}
}

func TestAFindingThatAnothersEditClearsIsANotice(t *testing.T) {
	const breach, cause = "main.tf:5 error required-tag-missing", "main.tf:2 warning tag-not-propagated"
	const lowered = "main.tf:2 notice tag-not-propagated by required-tag-missing"
	const source = `locals {
  tags = { Owner = "search", Team = "web" }
}
provider "aws" {}
resource "aws_ecs_service" "a" { tags = local.tags }
resource "aws_ecs_service" "b" { tags = local.tags }
`
	tree := func(policy string) analyzetest.Tree {
		return analyzetest.Tree{"main.tf": source, ".github/tagtrace.yml": "required: [{key: Owner}]\n" + policy}
	}
	check := func(request analyze.Request, head analyzetest.Tree) []model.Finding {
		return twins.Case{}.Check(t, request, head).Findings
	}
	for _, request := range []analyze.Request{{}, {WithoutFixes: true}} {
		findings := check(request, tree(""))
		wantTold(t, findings, breach, lowered)
		for _, words := range []string{"ECS gives tasks", `The same edit also passes on "Team".`} {
			if !strings.Contains(findings[0].Detail.String(), words) {
				t.Errorf("the breach does not say %s: %s", words, findings[0].Detail)
			}
		}
	}
	t.Run("not beneath a dismissed one", func(t *testing.T) {
		dismissed := map[model.FaultID]bool{}
		for _, fault := range check(analyze.Request{}, tree(""))[0].Faults {
			dismissed[fault.FaultID] = true
		}
		wantTold(t, check(analyze.Request{Dismissed: dismissed}, tree("")), breach, "main.tf:6 error required-tag-missing", cause)
	})
	t.Run("not beneath a milder one", func(t *testing.T) {
		wantTold(t, check(analyze.Request{}, tree("rules: {required-tag-missing: notice}")), cause, "main.tf:5 notice required-tag-missing")
	})
	t.Run("the breach stands where they are as bad", func(t *testing.T) {
		wantTold(t, check(analyze.Request{}, tree("rules: {tag-not-propagated: error}")), breach, lowered)
	})
	t.Run("not when a fault would be left", func(t *testing.T) {
		head := tree("")
		head["main.tf"] = strings.Replace(source, `resource "aws_ecs_service" "b"`, "# tagtrace:ignore required-tag-missing it goes away soon\n"+`resource "aws_ecs_service" "b"`, 1)
		wantTold(t, check(analyze.Request{}, head), breach, cause)
	})
}

func TestTheClockIsToldOnceWhereItIsRead(t *testing.T) {
	const module = "variable \"tags\" {}\nresource \"aws_vpc\" \"it\" {\n  tags = var.tags\n}\n"
	root := func(locals string) string {
		return "locals {\n" + locals + "\n}\nprovider \"aws\" {}\nmodule \"net\" {\n  source = \"../net\"\n  tags = local.tags\n}\n"
	}
	for name, row := range map[string]struct {
		locals string
		line   int
	}{
		"in the entry":       {"tags = {\n  At = timestamp()\n}", 3},
		"through a local":    {"tags = { At = local.now, Also = local.now }\nnow = timestamp()", 3},
		"in a named format":  {"format = \"YYYY\"\ntags = { At = formatdate(local.format, timestamp()) }", 3},
		"after a named text": {"env = \"shop\"\ntags = { At = \"${local.env}-${timestamp()}\" }", 3},
	} {
		t.Run(name, func(t *testing.T) {
			tree := analyzetest.Tree{"net/main.tf": module, "dev/main.tf": root(row.locals), "prod/main.tf": root(row.locals)}
			findings := twins.Case{}.Check(t, analyze.Request{}, tree).Findings
			wantTold(t, findings, fmt.Sprintf("dev/main.tf:%d warning perpetual-diff", row.line))
			if found := findings[0]; found.Fix == nil || found.Fix.Leaves > 0 || !strings.Contains(found.Detail.String(), "prod/main.tf:3") {
				t.Errorf("want a whole fix, and the other root's line:\n%s", twins.Print(findings))
			}
		})
	}
}

func TestALineThatBeatsManyValuesIsToldOnce(t *testing.T) {
	call := func(name string) string {
		return fmt.Sprintf("module %q {\n  source = \"./net\"\n  name = %[1]q\n  tags = { Name = \"my-%[1]s\" }\n}\n", name)
	}
	tree := analyzetest.Tree{
		"main.tf":     "provider \"aws\" {}\n" + call("a") + call("b"),
		"net/main.tf": "variable \"name\" {}\nvariable \"tags\" {}\nresource \"aws_vpc\" \"it\" {\n  tags = merge(var.tags, { Name = var.name })\n}\n",
	}
	wantTold(t, twins.Case{}.Check(t, analyze.Request{}, tree).Findings, "net/main.tf:4 warning tag-overridden")
}
