package precedence_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/snippet"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

const sharedTags = "locals {\ncommon = {\nOwner = \"web\"\nTeam = \"search\"\n}\n}\n"

func calling(arguments string) string {
	return "module \"it\" {\nsource = \"./m\"\n" + arguments + "\n}\n"
}

func localModule(source string) analyzetest.Tree { return analyzetest.Tree{"m/main.tf": source} }

const eksSource = "terraform-aws-modules/eks/aws"

func callingEKS(version, arguments string) string {
	return "module \"it\" {\nsource = \"" + eksSource + "\"\nversion = \"" + version + "\"\n" + arguments + "\n}\n"
}

func TestTagOverridden(t *testing.T) {
	const team, name = "warning tag-overridden Team", "warning tag-overridden Name"
	vpc := snippet.Resource("aws_vpc", "tags", "@@")
	groupTag := func(value string) string {
		return "tag {\nkey = \"Team\"\nvalue = " + value + "\npropagate_at_launch = true\n}\n"
	}
	namingTemplate := analyzetest.Modules{eksSource + "@20.0.0": {"main.tf": `variable "groups" {}
resource "aws_launch_template" "it" {
for_each = var.groups
tag_specifications {
resource_type = "instance"
tags = merge(each.value.tags, { Name = each.key }, try(each.value.launch_template_tags, {}))
}
}`}}
	twins.RunTable(t, []twins.Row{
		{
			Name: "a key twice in one map", Source: vpc, Bad: "{\nTeam = \"a\"\n\"Team\" = \"b\"\n}", Want: team, Says: "set again", At: `"a"`,
			Good: []string{`{ Team = "a", Team = "a" }`, `merge({ Team = "a" }, { Team = "b" })`},
		},
		{
			Name: "an entry before a shared map", Source: sharedTags + "locals {\nextra = { Team = \"c\" }\nby_stage = { prod = { Team = \"d\" } }\n}\n" + vpc,
			Bad: `merge({ Team = "a" }, local.common)`, Want: team, Fixed: `merge(local.common, { Team = "a" })`,
			Good: []string{`merge(local.common, { Team = "a" })`, `merge({ Team = "search" }, local.common)`, `merge({ Team = "a" }, local.extra)`, `merge({ Team = "a" }, local.by_stage.prod)`, `merge({ Team = "a" }, var.unknown)`},
		},
		{
			Name: "a named map before a shared one", Source: sharedTags + "locals {\ndatabase = { Team = \"a\" }\n}\n" + vpc,
			Bad: "merge(local.database, local.common)", Good: []string{"merge(local.common, local.database)"}, Want: team, Fixed: "merge(local.common, local.database)",
		},
		{
			Name: "an item's tags before a shared map", Source: sharedTags + snippet.Resource("aws_vpc", "tags", "@@\nfor_each = { a = { tags = { Team = \"a\" } } }"),
			Bad: "merge(each.value.tags, local.common)", Good: []string{`merge({ Team = "b" }, each.value.tags)`}, Want: team, Fixed: "merge(local.common, each.value.tags)",
		},
		{
			Name: "settings that a narrower map refines", Good: []string{""},
			Source: "locals {\nnetwork = { tags = { Team = \"a\" } }\nweb = { Team = \"b\" }\n}\n" + snippet.Resource("aws_vpc", "tags", "merge(local.network.tags, local.web)"),
		},
		{
			Name: "defaults that yield to a variable", Good: []string{""},
			Source: "variable \"tags\" { default = { Team = \"a\" } }\nlocals {\ntags = merge({ Team = \"b\" }, var.tags)\n}\n" + snippet.Resource("aws_vpc", "tags", "local.tags"),
		},
		{
			Name: "a module's own value", Source: calling(`tags = { Name = "a" }`), Others: localModule("variable \"tags\" {}\nvariable \"x\" { default = {} }\n" + vpc),
			Bad: `{ for k, v in merge(var.tags, var.x, { Name = "b" }) : k => v }`, Want: name, At: "tags", Fixed: `merge({ Name = "b" }, var.tags, var.x)`,
			Good: []string{`merge({ Name = "b" }, var.tags)`, `merge(var.tags, { Name = "a" })`, `merge(var.tags, { Name = data.a.b.c })`},
		},
		{
			Name: "a shared Name that a module refines", Source: "locals {\ntags = { Name = \"a\" }\n}\n" + calling("tags = local.tags"), Good: []string{""},
			Others: localModule("variable \"tags\" {}\n" + snippet.Resource("aws_vpc", "tags", "var.tags") + snippet.Resource("aws_subnet", "tags", `merge(var.tags, { Name = "a-1" })`)),
		},
		{
			Name: "a value that lands on the module's other resources", Source: calling(`tags = { Name = "a" }`), Want: "notice tag-overridden Name",
			Others: localModule("variable \"tags\" {}\n" + snippet.Resource("aws_vpc", "tags", "var.tags") + snippet.Resource("aws_subnet", "tags", `merge(var.tags, { Name = "a-1" })`)),
			Fixed:  `merge({ Name = "a-1" }, var.tags)`,
		},
		{
			Name: "a module that names each of its parts", Source: calling(`tags = { Name = "a" }`), Good: []string{""},
			Others: localModule("variable \"tags\" {}\n" + snippet.Resource("aws_vpc", "tags", "var.tags") +
				snippet.Resource("aws_subnet", "tags", `merge(var.tags, { Name = "a-1" })`) + snippet.Resource("aws_eip", "tags", `merge(var.tags, { Name = "a-2" })`)),
		},
		{
			Name: "a broad input after a narrow one", Source: calling("tags = { Team = \"a\" }\nvpc_tags = { Team = \"b\" }"),
			Others: localModule("variable \"tags\" {}\nvariable \"vpc_tags\" {}\n" + vpc), At: "vpc_tags",
			Bad: "merge(var.vpc_tags, var.tags)", Good: []string{"merge(var.tags, var.vpc_tags)"}, Want: team, Fixed: "merge(var.tags, var.vpc_tags)",
		},
		{
			Name: "a remote module's Name", Source: callingEKS("20.0.0", "groups = {\nweb = {\ntags = { Name = @@ }\n}\n}"), Modules: namingTemplate,
			Bad: `"shop"`, Good: []string{`"web"`}, Want: name, At: "tags", Fixed: `launch_template_tags = { Name = "shop" }`,
		},
		{
			Name: "two tag blocks", Source: snippet.Resource("aws_autoscaling_group", "name", "\"a\"\n"+groupTag("@@")+groupTag(`"b"`)),
			Bad: `"a"`, Good: []string{`"b"`}, Want: team, Says: "set again",
		},
	})
}

func TestTagOverriddenInPulumi(t *testing.T) {
	vpc := analyzetest.Tree{
		"Pulumi.yaml": "name: shop\nruntime: nodejs\n",
		"index.ts":    "import * as aws from \"@pulumi/aws\";\nconst common = {\n  Owner: \"web\",\n};\nnew aws.ec2.Vpc(\"it\", { tags: @@ });\n",
	}
	twins.RunTable(t, []twins.Row{
		{Name: "a spread comes last", Others: vpc, Bad: `{ Owner: "db", ...common }`, Good: []string{`{ ...common, Owner: "db" }`}, Want: "warning tag-overridden Owner", Fixed: `...common, Owner: "db"`},
	})
}

func TestAClustersNameThatLosesOnNodesIsOnlyANotice(t *testing.T) {
	nodes := twins.Row{
		Source: "module \"eks\" {\nsource = \"./eks\"\ntags = { Name = @@ }\n}",
		Others: analyzetest.Tree{"eks/main.tf": `variable "tags" {}
resource "aws_eks_cluster" "it" { name = "shop" }
resource "aws_launch_template" "it" {
tag_specifications {
resource_type = "instance"
tags = merge(var.tags, { Name = "workers" })
}
}`},
	}
	for name, want := range map[string]model.Severity{`"shop"`: model.Notice, `"shop-node"`: model.Warning} {
		if findings := twins.Check(t, nodes.Tree(name)).Findings; len(findings) != 1 || findings[0].Rule != "tag-overridden" || findings[0].Severity != want {
			t.Errorf("%s: want one %s, got\n%s", name, want, twins.Print(findings))
		}
	}
}

func TestSeveralMergesAreReorderedAllOrNotAtAll(t *testing.T) {
	for own, want := range map[string]int{"same": 3, "own#": 0} {
		report := twins.Check(t, analyzetest.Tree{
			"main.tf": snippet.AWS + "module \"app\" {\n  source = \"./app\"\n  tags   = { Role = \"given\" }\n}\n",
			"app/main.tf": "variable \"tags\" {}\n" +
				snippet.Numbered("resource \"aws_sqs_queue\" \"q#\" {\n  tags = merge(var.tags, { Role = \""+own+"\" })\n}\n", 3),
		})
		if printed := twins.Print(report.Findings); len(report.Findings) != 1 || strings.Count(printed, "}, var.tags)") != want {
			t.Errorf("%s: want %d merges reordered, got\n%s", own, want, printed)
		}
	}
}
