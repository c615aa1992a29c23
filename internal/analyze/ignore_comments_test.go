package analyze_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/snippet"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

// The comment goes where a case has @.
func TestAnIgnoreCommentOnAResourceOrCallTakesOnlyThatOut(t *testing.T) {
	const (
		comment = "tagtrace:ignore required-tag-missing,perpetual-diff,tag-value-not-allowed agreed\n"
		input   = "variable \"tags\" {}\noutput \"tags\" {\n  value = var.tags\n}\n"
		imports = "import * as aws from \"@pulumi/aws\";\n"
		group   = "resource \"aws_autoscaling_group\" \"g\" {\n  launch_template {\n    id = aws_launch_template.t.id\n  }\n}\n"
	)
	queue := func(name, tags string) string { return namedQueue(name, name, tags) }
	call := func(name, source, tags string) string {
		return "module \"" + name + "\" {\n  source = \"./" + source + "\"\n  tags = " + tags + "\n}\n"
	}
	for fault, entry := range map[string]string{
		"misspelled": `owner: "a"`, "missing": `Team: "a"`, "not allowed": `Owner: "b"`, "reserved": `Owner: "a", "aws:x": "a"`,
	} {
		tags, b := "{\n"+entry+"\n}", []string{"aws_sqs_queue.b"}
		for name, test := range map[string]struct {
			code string
			left []string
		}{
			"a resource":    {"@" + queue("a", tags) + queue("b", "aws_sqs_queue.a.tags"), b},
			"the taker":     {queue("b", tags) + "@" + queue("a", "aws_sqs_queue.b.tags"), b},
			"a call":        {"@" + call("a", "m", tags) + queue("b", "module.a.tags") + call("c", "m", "module.a.tags"), append(b, "module.c.aws_sqs_queue.q")},
			"a shared map":  {"@locals {\n  tags = " + tags + "\n}\n" + queue("a", "local.tags") + queue("b", "local.tags"), nil},
			"a tags module": {"@" + call("a", "labels", tags) + queue("a", "module.a.tags") + queue("b", "module.a.tags"), nil},
			"a launch template": {
				"@resource \"aws_launch_template\" \"t\" {\n  tag_specifications {\n    resource_type = \"instance\"\n    tags = " + tags + "\n  }\n}\n" + group, nil,
			},
			"a Pulumi provider": {
				imports + "@const provider = new aws.Provider(\"p\", { defaultTags: { tags: " + tags + " } });\n" +
					"new aws.sqs.Queue(\"a\", {}, { provider });\nnew aws.sqs.Queue(\"b\", {}, { provider });\n", nil,
			},
		} {
			t.Run(fault+"/"+name, func(t *testing.T) {
				tree := analyzetest.Tree{"main.tf": snippet.AWS + strings.Replace(test.code, "@", "# "+comment, 1), "m/main.tf": input + queue("q", "var.tags"), "labels/main.tf": input}
				if code, isProgram := strings.CutPrefix(test.code, imports); isProgram {
					tree = analyzetest.Tree{"Pulumi.yaml": "name: shop\nruntime: nodejs\n", "index.ts": imports + strings.Replace(code, "@", "// "+comment, 1)}
				}
				tree[policy.Path] = "required: [{key: Owner, values: [a]}]\n"
				report := twins.Case{}.Check(t, analyze.Request{WithoutFixes: true}, tree)
				var left []string
				for _, finding := range report.Findings {
					for _, found := range finding.Faults {
						// The group's own tags are no matter of its template.
						if strings.Contains(comment, found.Rule) && (found.Resource != "aws_autoscaling_group.g" || found.Part == "instance") {
							left = append(left, found.Resource)
						}
					}
				}
				if slices.Sort(left); !slices.Equal(slices.Compact(left), test.left) {
					t.Errorf("left are %v, want %v:\n%s", left, test.left, twins.Print(report.Findings))
				}
			})
		}
	}
}
