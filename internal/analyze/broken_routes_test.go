package analyze_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
)

func TestOneFindingAsksForABrokenRoutesMend(t *testing.T) {
	const shared = "provider \"aws\" {}\nresource \"aws_vpc\" \"a\" {}\nresource \"aws_vpc\" \"b\" {}\n"
	const service = shared + `resource "aws_ecs_service" "it" {
  task_definition = aws_ecs_task_definition.it.arn
}
resource "aws_ecs_task_definition" "it" {
  tags = { Env = "dev", Team = "web" }
}
`
	const nodes = shared + "resource \"aws_eks_node_group\" \"it\" {\n  tags = { Env = \"dev\", Team = \"web\" }\n}\n"
	const volumes = shared + "resource \"aws_instance\" \"it\" {\n  tags = { Env = \"dev\", Team = \"web\" }\n}\n"
	const atProvider, lowered = "main.tf:1 error required-tag-missing", " notice tag-not-propagated by required-tag-missing"
	for name, row := range map[string]struct {
		source, keys string
		want         []string
		// says is in the one error that speaks of the launched kind.
		kind, says string
	}{
		"a switch, with a required key written": {
			service, "{key: Owner}, {key: Env}", []string{atProvider, "main.tf:4 error required-tag-missing", "main.tf:8" + lowered},
			"tasks", `The tasks then get "Owner" too, from the edit that another finding (main.tf:1) asks for.`,
		},
		"a switch, with only other keys written": {
			service, "{key: Owner}", []string{atProvider, "main.tf:8" + lowered}, "tasks", `propagate_tags = "TASK_DEFINITION"`,
		},
		"a template, with a required key written": {
			nodes, "{key: Owner}, {key: Env}", []string{atProvider, "main.tf:4 error required-tag-missing", "main.tf:5" + lowered},
			"instances", "write `Owner = \"...\"` beside the other keys",
		},
		"a template, with only other keys written": {
			nodes, "{key: Owner}", []string{atProvider, "main.tf:5" + lowered}, "instances", `will also lack "Env" and "Team"`,
		},
		"a map that gets only the keys which are written in it": {
			strings.Replace(volumes, "provider \"aws\" {}\n", "provider \"aws\" { version = \"4.0.0\" }\n", 1), "{key: Owner}", []string{atProvider, "main.tf:5" + lowered},
			"volumes", `The volumes will also lack "Env" and "Team", unless`,
		},
		"a switch that would pass on a refused key": {
			strings.Replace(service, "Team", `"R&D"`, 1), "{key: Owner}", []string{atProvider, "main.tf:8 error invalid-tag", "main.tf:8" + lowered},
			"tasks", `Correct "R&D" first`,
		},
		"volumes that the defaults will reach": {
			volumes, "{key: Env}", []string{atProvider, "main.tf:5 notice tag-not-propagated"}, "volumes", "default_tags",
		},
	} {
		t.Run(name, func(t *testing.T) {
			findings := twins.CheckUnder(t, "required: ["+row.keys+"]", analyze.Request{WithoutFixes: row.kind == "volumes"}, analyzetest.Tree{"main.tf": row.source}).Findings
			wantTold(t, findings, row.want...)
			speakers := 0
			for i, finding := range findings {
				if words := finding.Detail.String() + finding.Advice.String(); strings.Contains(row.want[i], "error") && strings.Contains(finding.Headline.String(), row.kind) {
					if speakers++; !strings.Contains(words, row.says) {
						t.Errorf("want %s in:\n%s", row.says, words)
					}
				}
			}
			if speakers != 1 {
				t.Errorf("%d errors speak of the %s:\n%s", speakers, row.kind, twins.Print(findings))
			}
		})
	}
}

func TestABreachOffersTheFixOfWhatItStandsFor(t *testing.T) {
	const service = "provider \"aws\" {}\nresource \"aws_ecs_service\" \"it\" {\n  tags = { Team = \"web\" }\n}\n"
	for written, tree := range map[string]analyzetest.Tree{
		"propagate_tags": {"main.tf": service},
		"var.tags": {
			"main.tf":   "provider \"azurerm\" {}\nmodule \"it\" {\n  source = \"./m\"\n  tags   = { Team = \"web\" }\n}\n",
			"m/main.tf": "variable \"tags\" {\n  type = map(string)\n}\nresource \"azurerm_key_vault\" \"it\" {\n  name = \"a\"\n}\n",
		},
	} {
		const asked = "required: [{key: Owner}]"
		findings := twins.CheckUnder(t, asked, analyze.Request{}, tree).Findings
		if len(findings) != 2 || findings[0].Fix == nil || findings[0].Fix.Leaves != 1 || !findings[1].IsRepeat() || findings[0].FixFrom != findings[1].Fingerprint() {
			t.Fatalf("want a breach with the fix of a repeat, got:\n%s", twins.Print(findings))
		}
		for _, only := range [][]string{nil, {findings[0].Rule}} {
			files := twins.CheckUnder(t, asked, analyze.Request{ApplyFixes: true, FixRules: only}, tree).Rewritten
			if len(files) != 1 || strings.Count(string(files[0].Data), written) != 1 {
				t.Errorf("for the rules %q, want %s once in %v", only, written, files)
			}
		}
	}
}

func TestAModulesSwitchIsAskedForOnceForAllItsCallers(t *testing.T) {
	root := func(tags string) string {
		return "provider \"aws\" {\n  default_tags {\n    tags = " + tags + "\n  }\n}\nresource \"aws_vpc\" \"it\" {}\nmodule \"app\" {\n  source = \"../app\"\n}\n"
	}
	tree := analyzetest.Tree{"app/main.tf": `resource "aws_ecs_service" "it" {}`, "dev/main.tf": root(`{ Env = "dev" }`), "prod/main.tf": root("{}")}
	findings := twins.CheckUnder(t, "required: [{key: Owner}, {key: Env}]", analyze.Request{WithoutFixes: true}, tree).Findings
	asking := 0
	for _, finding := range findings {
		if !finding.IsRepeat() && strings.Contains(finding.Advice.String(), "propagate_tags") {
			asking++
		}
	}
	if asking != 1 {
		t.Errorf("%d findings ask for the switch:\n%s", asking, twins.Print(findings))
	}
}

func TestNoCaseTellsABrokenRouteTwice(t *testing.T) {
	sides, err := filepath.Glob("../../testdata/cases/*/bad")
	if len(sides) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, side := range sides {
		pinned, err := os.ReadFile(filepath.Join(side, "..", "output.txt"))
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(pinned), "tag-not-propagated") && !strings.Contains(string(pinned), "required-tag-missing") {
			continue
		}
		t.Run(filepath.Base(filepath.Dir(side)), func(t *testing.T) {
			t.Parallel()
			tree := analyzetest.Load(t, side)
			if err := (twins.Case{}).VerifyRoutes(tree, twins.Check(t, tree).Findings); err != nil {
				t.Error(err)
			}
		})
	}
}
