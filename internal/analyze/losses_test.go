package analyze_test

import (
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
)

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
	vpc := nested("aws_vpc", "tags", "@@")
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
	runChangeTwins(t, []twins{
		{
			name: "a key twice in one map", source: vpc, bad: "{\nTeam = \"a\"\n\"Team\" = \"b\"\n}", want: team, says: "set again", at: `"a"`,
			good: []string{`{ Team = "a", Team = "a" }`, `merge({ Team = "a" }, { Team = "b" })`},
		},
		{
			name: "an entry before a shared map", source: sharedTags + "locals {\nextra = { Team = \"c\" }\nby_stage = { prod = { Team = \"d\" } }\n}\n" + vpc,
			bad: `merge({ Team = "a" }, local.common)`, want: team, fixed: `merge(local.common, { Team = "a" })`,
			good: []string{`merge(local.common, { Team = "a" })`, `merge({ Team = "search" }, local.common)`, `merge({ Team = "a" }, local.extra)`, `merge({ Team = "a" }, local.by_stage.prod)`, `merge({ Team = "a" }, var.unknown)`},
		},
		{
			name: "a named map before a shared one", source: sharedTags + "locals {\ndatabase = { Team = \"a\" }\n}\n" + vpc,
			bad: "merge(local.database, local.common)", good: []string{"merge(local.common, local.database)"}, want: team, fixed: "merge(local.common, local.database)",
		},
		{
			name: "an item's tags before a shared map", source: sharedTags + nested("aws_vpc", "tags", "@@\nfor_each = { a = { tags = { Team = \"a\" } } }"),
			bad: "merge(each.value.tags, local.common)", good: []string{`merge({ Team = "b" }, each.value.tags)`}, want: team, fixed: "merge(local.common, each.value.tags)",
		},
		{
			name: "settings that a narrower map refines", good: []string{""},
			source: "locals {\nnetwork = { tags = { Team = \"a\" } }\nweb = { Team = \"b\" }\n}\n" + nested("aws_vpc", "tags", "merge(local.network.tags, local.web)"),
		},
		{
			name: "defaults that yield to a variable", good: []string{""},
			source: "variable \"tags\" { default = { Team = \"a\" } }\nlocals {\ntags = merge({ Team = \"b\" }, var.tags)\n}\n" + nested("aws_vpc", "tags", "local.tags"),
		},
		{
			name: "a module's own value", source: calling(`tags = { Name = "a" }`), others: localModule("variable \"tags\" {}\nvariable \"x\" { default = {} }\n" + vpc),
			bad: `{ for k, v in merge(var.tags, var.x, { Name = "b" }) : k => v }`, want: name, at: "tags", fixed: `merge({ Name = "b" }, var.tags, var.x)`,
			good: []string{`merge({ Name = "b" }, var.tags)`, `merge(var.tags, { Name = "a" })`, `merge(var.tags, { Name = data.a.b.c })`},
		},
		{
			name: "a shared Name that a module refines", source: "locals {\ntags = { Name = \"a\" }\n}\n" + calling("tags = local.tags"), good: []string{""},
			others: localModule("variable \"tags\" {}\n" + nested("aws_vpc", "tags", "var.tags") + nested("aws_subnet", "tags", `merge(var.tags, { Name = "a-1" })`)),
		},
		{
			name: "a value that lands on the module's other resources", source: calling(`tags = { Name = "a" }`), want: "notice tag-overridden Name",
			others: localModule("variable \"tags\" {}\n" + nested("aws_vpc", "tags", "var.tags") + nested("aws_subnet", "tags", `merge(var.tags, { Name = "a-1" })`)),
			fixed:  `merge({ Name = "a-1" }, var.tags)`,
		},
		{
			name: "a module that names each of its parts", source: calling(`tags = { Name = "a" }`), good: []string{""},
			others: localModule("variable \"tags\" {}\n" + nested("aws_vpc", "tags", "var.tags") +
				nested("aws_subnet", "tags", `merge(var.tags, { Name = "a-1" })`) + nested("aws_eip", "tags", `merge(var.tags, { Name = "a-2" })`)),
		},
		{
			name: "a broad input after a narrow one", source: calling("tags = { Team = \"a\" }\nvpc_tags = { Team = \"b\" }"),
			others: localModule("variable \"tags\" {}\nvariable \"vpc_tags\" {}\n" + vpc), at: "vpc_tags",
			bad: "merge(var.vpc_tags, var.tags)", good: []string{"merge(var.tags, var.vpc_tags)"}, want: team, fixed: "merge(var.tags, var.vpc_tags)",
		},
		{
			name: "a remote module's Name", source: callingEKS("20.0.0", "groups = {\nweb = {\ntags = { Name = @@ }\n}\n}"), modules: namingTemplate,
			bad: `"shop"`, good: []string{`"web"`}, want: name, at: "tags", fixed: `launch_template_tags = { Name = "shop" }`,
		},
		{
			name: "two tag blocks", source: nested("aws_autoscaling_group", "name", "\"a\"\n"+groupTag("@@")+groupTag(`"b"`)),
			bad: `"a"`, good: []string{`"b"`}, want: team, says: "set again",
		},
	})
}

func TestInputIgnored(t *testing.T) {
	const team = "warning input-ignored Team"
	typed := func(name string) string { return "variable \"" + name + "\" {\ntype = @@\n}\n" }
	perGroup := func(tags string) string {
		return nested("aws_vpc", "tags", tags+"\nfor_each = var.groups\ncidr_block = each.value.cidr")
	}
	groups := calling("groups = {\nweb = {\ncidr = \"a\"\ntags = { Team = \"a\" }\n}\n}")
	table := []twins{
		{
			name: "an object type", source: calling(`tags = { Owner = "a", Team = "b" }`), others: localModule(typed("tags") + nested("aws_vpc", "tags", "var.tags")),
			bad: "object({ Owner = string })", good: []string{"map(any)", "object({ Owner = string, Team = optional(string) })"}, want: team, fixed: "type = map(string)",
		},
		{
			name: "a nested object type", source: groups, others: localModule(typed("groups") + perGroup("each.value.tags")),
			bad: "map(object({ cidr = string, tags = optional(object({}), {}) }))", good: []string{"any"}, want: team, fixed: "optional(map(string), {})",
		},
		{
			name: "an attribute that the type lacks", source: groups, others: localModule(typed("groups") + perGroup("try(each.value.tags, {})")),
			bad: "map(object({ cidr = string }))", good: []string{"map(any)"}, want: team, at: "tags", fixed: "tags = optional(map(string), {}) }))",
		},
		{
			name: "an attribute that would go nowhere", source: groups, bad: "map(object({ cidr = string }))", want: team, says: "has no attribute",
			others: localModule(typed("groups") + perGroup(`{ Kind = "tags" }`)),
		},
		{
			name: "a root's object type", source: typed("tags") + nested("aws_vpc", "tags", "var.tags"), others: analyzetest.Tree{"terraform.tfvars": `tags = { Team = "a" }`},
			bad: "object({})", want: team, fixed: "type = map(string)",
		},
		{
			name: "an unused variable", source: calling(`tags = { Team = "a" }`), others: localModule("variable \"tags\" {}\n" + nested("aws_vpc", "cidr_block", "@@")),
			bad: `"a"`, good: []string{"jsonencode(var.tags)", "local.in_a_missing_file"}, want: team, says: "never uses it", fixed: "tags = var.tags",
		},
		{
			name: "an unused variable whose tags arrive anyway", source: awsDefaults("~> 6.0", `{ Team = "a" }`) + calling(`tags = { Team = "a" }`),
			others: localModule("variable \"tags\" {}\nresource \"aws_vpc\" \"it\" {}"), good: []string{""},
		},
		{
			name: "a setting that is never read", source: groups, others: localModule("variable \"groups\" {}\n" + perGroup("@@")),
			bad: `lookup(each.value, "additional_tags", {})`, want: team, fixed: `additional_tags = { Team = "a" }`,
			good: []string{`lookup(each.value, "tags", {})`, "{ Config = jsonencode(each.value) }", "false ? each.value.tags : {}"},
		},
		{
			name: "defaults that every group replaces", source: calling("group_defaults = {\ntags = { Team = \"a\" }\n}\ngroups = { web = { cidr = \"a\", @@ } }"),
			others: localModule("variable \"groups\" {}\nvariable \"group_defaults\" {}\n" + perGroup("try(each.value.tags, var.group_defaults.tags)")),
			bad:    `tags = { Owner = "b" }`, good: []string{""}, want: team, says: "in place of",
			fixed: `tags = merge(local.group_tags, { Owner = "b" })`,
		},
		{
			name: "a Terragrunt input with no variable", source: "provider \"aws\" {}\nvariable \"tags\" { default = {} }\n" + nested("aws_vpc", "tags", "var.tags"),
			others: analyzetest.Tree{"terragrunt.hcl": "inputs = {\n@@ = { Team = \"a\" }\n}\n"}, bad: "extra_tags", good: []string{"tags"}, want: team, at: "extra_tags",
		},
	}
	// This stand-in mentions every key, as the real module does, so that only the table can tell.
	for _, row := range [][4]string{
		{"node_groups", "tags", "17.24.0", "18.0.0"}, {"node_groups", "labels", "17.24.0", "18.0.0"},
		{"eks_managed_node_groups", "additional_tags", "18.0.0", "17.24.0"}, {"eks_managed_node_groups", "k8s_labels", "21.0.0", "17.24.0"},
		{"self_managed_node_groups", "propagate_tags", "18.7.0", "18.6.0"}, {"eks_managed_node_groups", "autoscaling_group_tags", "20.0.0", "17.24.0"},
		{"self_managed_node_groups", "labels", "19.0.0", "17.24.0"},
	} {
		module := analyzetest.Tree{"main.tf": "variable \"" + row[0] + "\" {}\nlocals {\nother = \"" + row[1] + "\"\n}\n" + nested("aws_vpc", "for_each", "var."+row[0])}
		table = append(table, twins{
			name: row[0] + " " + row[1], source: callingEKS("@@", row[0]+" = {\nweb = {\n"+row[1]+" = { Team = \"a\" }\n}\n}"),
			modules: analyzetest.Modules{eksSource + "@" + row[2]: module, eksSource + "@" + row[3]: module},
			bad:     row[2], good: []string{row[3]}, want: team, says: "never reads", at: row[1],
		})
	}
	runChangeTwins(t, table)
}

func TestKeyMangled(t *testing.T) {
	var table []twins
	for key, severity := range map[string]string{"007": "warning", "1.10": "warning", "1e3": "warning", "2024-01": "warning", "kubernetes.io/role": "error", "a.b": "error"} {
		table = append(table, twins{
			name: key, source: "locals {\nother = { 08 = 1 }\nkey = \"k\"\ntags = { @@ = \"a\" }\n}\n" + nested("aws_vpc", "tags", "merge(local.tags, {})\ncidr_block = local.other[8]"),
			bad: key, good: []string{`"` + key + `"`, "420", "(local.key)", "cost-centre"}, want: severity + " key-mangled " + key, fixed: `"` + key + `" = "a"`,
		})
	}
	runChangeTwins(t, table)
}
