package precedence_test

import (
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/snippet"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/pulumitest"
)

func TestAdviceNamesTheMergeAndItsOrder(t *testing.T) {
	root := func(tags string) analyzetest.Tree {
		return analyzetest.Tree{
			"main.tf":   snippet.Resource("aws_vpc", "tags", tags),
			"locals.tf": sharedTags + "locals {\ndatabase = { Team = \"a\" }\nitems = { a = { tags = { Team = \"a\" } } }\n}\n",
		}
	}
	module := func(arguments, tags string) analyzetest.Tree {
		return localModule("variable \"name\" {}\nvariable \"tags\" {}\nvariable \"vpc_tags\" { default = {} }\n" + snippet.Resource("aws_vpc", "tags", tags)).
			With(analyzetest.Tree{"main.tf": calling("name = \"n\"\n" + arguments)})
	}
	for want, tree := range map[string]analyzetest.Tree{
		"at main.tf:2, put `Team = \"a\"` last, as in `merge(local.common, { Team = \"a\" })`": root(`merge({ Team = "a" }, local.common)`),
		`at main.tf:2, put "local.database" last, as in "merge(local.common, local.database)"`: root("merge(local.database, local.common)"),
		"at main.tf:2, put the map that has `Team = \"a\"` last":                               root("merge(each.value.tags, local.common)\nfor_each = local.items"),
		`at m/main.tf:5, put "var.vpc_tags" last, as in "merge(var.tags, var.vpc_tags)"`:       module("tags = { A = \"1\" }\nvpc_tags = { A = \"2\" }", "merge(var.vpc_tags, var.tags)"),
		"as in `merge({ Name = \"...\" }, var.tags)`, or set `name = \"...\"` in the module's": module(`tags = { Name = "mine" }`, "merge(var.tags, { Name = var.name })"),
		"put `Team: \"a\"` last, as in `{ ...commonTags, Team: \"a\" }`": pulumitest.TypeScript(
			"const commonTags = { Team: \"all\" };\nnew aws.s3.Bucket(\"it\", { tags: { Team: \"a\", ...commonTags } });"),
	} {
		report, err := analyze.Check(analyze.Request{Scope: analyze.Scope{Dir: "."}, WithoutFixes: true}, tree, nil, nil)
		if err != nil || len(report.Findings) != 1 {
			t.Fatalf("want one finding that says %s, got %v, %v", want, report.Findings, err)
		}
		pulumitest.WantText(t, report.Findings[0].Advice.String(), want)
	}
}
