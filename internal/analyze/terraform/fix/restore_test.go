package fix_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

// isPutBack reports whether the fixes undo the deletion of some text, and fails if they write anything else.
func isPutBack(t *testing.T, base analyzetest.Tree, file, deleted string, edit *strings.Replacer) bool {
	t.Helper()
	base = base.With(analyzetest.Tree{policy.Path: "required: [{key: Owner}]"})
	head := analyzetest.Tree{}
	for path, text := range base {
		head[path] = edit.Replace(strings.Replace(text, deleted, "", 1))
	}
	report := twins.Case{Base: base}.Check(t, analyze.Request{ApplyFixes: true, UnsafeFixes: true}, head)
	if len(report.Rewritten) == 0 && len(report.Findings) == 0 {
		t.Error("the deletion is not reported")
	}
	for _, got := range report.Rewritten {
		if got.Path != file || string(got.Data) != edit.Replace(base[file]) {
			t.Errorf("the fix wrote %s:\n%s", got.Path, got.Data)
		}
	}
	return len(report.Rewritten) > 0
}

func TestAValueIsPutBackOnlyIfWhatItNamesIsStillThere(t *testing.T) {
	const rest = `provider "aws" {}

module "m" {
  source = "./m"
}

resource "aws_sns_topic" "t" {
  name = "t"
  tags = { Group = "g", Owner = "a" }
}

resource "aws_sqs_queue" "q" {
  tags = local.tags
}
`
	for name, test := range map[string]struct{ value, from, to string }{
		"an output":        {"module.m.id", `output "id"`, `output "other"`},
		"a key of one":     {"module.m.team.name", `{ name = "web" }`, `{ id = "web" }`},
		"a resource":       {"aws_sns_topic.t.arn", `"aws_sns_topic" "t"`, `"aws_sns_topic" "u"`},
		"a count":          {"aws_sns_topic.t.arn", `name = "t"`, `count = 1`},
		"a cycle":          {"aws_sns_topic.t.arn", `name = "t"`, `name = local.tags.Group`},
		"a cycle of names": {"local.owner", `owner = "web"`, `owner = local.tags.Group`},
	} {
		t.Run(name, func(t *testing.T) {
			entry := "    Owner = " + test.value + "\n"
			base := analyzetest.Tree{
				"main.tf":   "locals {\n  owner = \"web\"\n  tags = {\n    Group = \"g\"\n" + entry + "  }\n}\n\n" + rest,
				"m/main.tf": "resource \"random_id\" \"r\" {}\noutput \"id\" {\n  value = random_id.r.id\n}\noutput \"team\" {\n  value = { name = \"web\" }\n}\n",
			}
			if !isPutBack(t, base, "main.tf", entry, strings.NewReplacer()) {
				t.Error("it is not put back when nothing else changed")
			}
			if isPutBack(t, base, "main.tf", entry, strings.NewReplacer(test.from, test.to)) {
				t.Error("it is put back, and breaks the plan")
			}
		})
	}
}

func TestATerragruntValueIsPutBackOnlyIfWhatItNamesIsStillThere(t *testing.T) {
	const entry = "    Owner = local.owner\n"
	base := analyzetest.Tree{
		"app/terragrunt.hcl": "locals {\n  owner = run_cmd(\"whoami\")\n}\n\ninputs = {\n  tags = {\n    Group = \"g\"\n" + entry + "  }\n}\n",
		"app/main.tf":        "provider \"aws\" {}\nvariable \"tags\" {\n  type = map(string)\n}\nresource \"aws_sqs_queue\" \"q\" {\n  tags = var.tags\n}\n",
	}
	if !isPutBack(t, base, "app/terragrunt.hcl", entry, strings.NewReplacer()) {
		t.Error("it is not put back when nothing else changed")
	}
	if isPutBack(t, base, "app/terragrunt.hcl", entry, strings.NewReplacer("owner = run_cmd", "user = run_cmd")) {
		t.Error("it is put back without its local")
	}
}

func TestAGroupsTagBlockIsPutBack(t *testing.T) {
	const block = "\n  tag {\n    key                 = \"Owner\"\n    value               = \"web\"\n    propagate_at_launch = true\n  }\n"
	base := analyzetest.Tree{"main.tf": "provider \"aws\" {}\n\nresource \"aws_autoscaling_group\" \"g\" {\n  max_size = 1\n" + block + "}\n"}
	if !isPutBack(t, base, "main.tf", block, strings.NewReplacer()) {
		t.Error("it is not put back")
	}
}
