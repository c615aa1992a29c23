package lifecycle_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/snippet"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

func TestTagChangeIgnored(t *testing.T) {
	const owned = "warning tag-change-ignored Owner"
	lifecycle := func(list string) analyzetest.Tree {
		return analyzetest.Tree{"vpc.tf.json": `{"resource": {"aws_vpc": {"it": {"tags": {"Owner": "web"}, "lifecycle": {"ignore_changes": ` + list + `}}}}}`}
	}
	required := analyzetest.Tree{policy.Path: "required: [{key: Owner}]\n"}
	ownedVPC := snippet.Resource("aws_vpc", "tags", `{ Owner = "web" }`)
	table := []twins.Row{
		{
			Name: "a key that is set and named", Source: snippet.Resource("aws_vpc", "tags", `{ Owner = "web" }`+snippet.Ignoring("@@")), Bad: `[tags["Owner"], tags.Scanned]`,
			Good: []string{"[tags]", "all", `[tags["owner"]]`}, Want: owned, Fixed: "ignore_changes = [tags.Scanned]",
		},
		{Name: "the old quoted form", Source: snippet.Resource("aws_vpc", "tags", `{ Owner = "web" }`+snippet.Ignoring("@@")), Others: required, Bad: `["tags.Owner"]`, Want: owned, Fixed: `"web" } }`},
		{Name: "JSON", Others: lifecycle("@@").With(required), Bad: `["tags[\"Owner\"]"]`, Good: []string{`"all"`, `["tags"]`}, Want: owned},
		{
			Name: "a value that is rightly held still", Source: "variable \"sha\" { default = \"dev\" }\n" + snippet.Resource("aws_vpc", "tags", "{ Commit = @@ }"+snippet.Ignoring(`[tags.Commit]`)),
			Good: []string{"timestamp()", "var.sha", `""`, "var.unset"},
		},
		{
			Name: "ignore_tags names the key", Source: snippet.Provider("aws", "~> 6.0", "ignore_tags {\nkeys = @@\n}") + ownedVPC,
			Bad: `["Owner", "Scanned"]`, Good: []string{`["owner"]`}, Want: owned, Fixed: `keys = ["Scanned"]`,
		},
		{
			Name: "ignore_tags has its prefix", Source: snippet.Provider("aws", "~> 6.0", "ignore_tags {\nkey_prefixes = @@\n}") + ownedVPC,
			Bad: `["Own"]`, Good: []string{`["wner"]`}, Want: owned, Says: "Narrow the prefix",
		},
		{Name: "defaults pass an ignore", Source: snippet.AWSDefaults("~> 6.0", "{ Owner = @@ }") + snippet.Resource("aws_vpc", "tags", "{}"+snippet.Ignoring("[tags]")), Base: `"a"`, Good: []string{`"b"`}},
		{
			Name: "an edit to a block device's tags", Source: snippet.Resource("aws_instance", "ebs_block_device.tags", "{ Owner = @@ }"),
			Base: `"a"`, Bad: `"b"`, Want: owned, Says: "aws_ebs_volume",
		},
		{
			Name: "an old edit that never landed", Source: snippet.Resource("aws_vpc", "tags", "{ Owner = \"web\" }\ncidr_block = @@"+snippet.Ignoring("[tags]")), Base: `"a"`, Good: []string{`"b"`},
			Others: planOf("aws_vpc", `["no-op"]`, `{"tags": {}}`, `{"tags": {}}`, ""),
		},
		{
			Name: "a plan names the keys of others", Source: snippet.Resource("aws_vpc", "tags", "@@"+snippet.Ignoring("[tags]")), Base: "{}", Bad: `{ Owner = "web" }`, Want: owned, Says: `tags["Seen"]`,
			Others: planOf("aws_vpc", `["no-op"]`, `{"tags": {"Seen": "1"}}`, `{"tags": {"Seen": "1"}}`, ""),
		},
	}
	for _, row := range [][3]string{
		{"aws_vpc", "tags", "[tags]"}, {"aws_vpc", "tags", "all"}, {"aws_eks_node_group", "labels", "[labels]"},
		{"google_storage_bucket", "labels", "[labels]"}, {"azurerm_kubernetes_cluster", "default_node_pool.tags", "[default_node_pool[0].tags]"},
	} {
		// No label takes the colons of a time.
		volatile := "timestamp()"
		if row[1] == "labels" {
			volatile = "uuid()"
		}
		source := strings.TrimSuffix(snippet.Resource(row[0], row[1], "@@"), "}\n") + snippet.Ignoring(row[2]) + "\n}"
		table = append(table, twins.Row{
			Name: "an edit under " + row[2] + " on " + row[0], Source: source, Base: `{ Owner = "a", team = "x" }`, Bad: `{ Owner = "b", team = "x" }`,
			Good: []string{`{ team = "x", Owner = "a" }`, `{ team = "x" }`, `{ Owner = "a", at = ` + volatile + ` }`}, Want: owned, Says: "Only a new resource",
		})
	}
	twins.RunTable(t, table)
}

func TestAKeySetOnlyAtCreationOnPurpose(t *testing.T) {
	vpc := func(tags, ignored string) string {
		return snippet.Resource("aws_vpc", "tags", tags+snippet.Ignoring(ignored))
	}
	const notice, warning = "notice tag-change-ignored Name", "warning tag-change-ignored Name"
	const named, alone = `{ Name = "a" }`, "[tags.Name]"
	twins.RunTable(t, []twins.Row{
		{Name: "written and ignored in one block", Source: vpc(named, "@@"), Bad: alone, Want: notice},
		{Name: "among other keys", Source: vpc(named, "@@"), Bad: "[tags.Name, tags.Seen]", Want: warning, Fixed: "[tags.Seen]"},
		{Name: "written elsewhere", Source: "locals {\ntags = " + named + "\n}\n" + vpc("local.tags", "@@"), Bad: "[tags.Name, cidr_block]", Want: warning, Fixed: "[cidr_block]"},
		{
			Name: "required", Source: vpc(named, "@@"), Bad: "[tags.Name, cidr_block]", Want: warning, Fixed: "[cidr_block]",
			Others: analyzetest.Tree{policy.Path: "required: [{key: Name}]\n"},
		},
		{
			Name: "read by a controller", Source: vpc(`{ "karpenter.sh/discovery" = "a" }`, "@@"), Bad: `[tags["karpenter.sh/discovery"], cidr_block]`,
			Want: "warning tag-change-ignored karpenter.sh/discovery", Fixed: "[cidr_block]",
		},
		{Name: "a new value", Source: vpc("{ Name = @@ }", "[tags.Name, cidr_block]"), Base: `"a"`, Bad: `"b"`, Want: warning, Fixed: "[cidr_block]"},
		{Name: "a new ignore", Source: vpc(named, "@@"), Base: "[cidr_block]", Bad: "[tags.Name, cidr_block]", Want: warning, Fixed: "[cidr_block]"},
	})
}

func TestAFixForAnIgnoredKeyDoesNotSpread(t *testing.T) {
	twins.RunTable(t, []twins.Row{{
		Name:   "a service that would then miss the key",
		Source: snippet.Provider("aws", "5.80.0", "default_tags {\ntags = { Stage = \"prod\" }\n}\nignore_tags {\nkeys = [@@]\n}") + `resource "aws_ecs_service" "it" {}`,
		Bad:    `"Stage", "Other"`, Good: []string{`"Other"`}, Also: []string{"tag-not-propagated"},
		Want: "warning tag-change-ignored Stage", At: "Stage",
	}})
}

func TestAKeyIsNoLongerIgnoredUnderEitherName(t *testing.T) {
	for others, want := range map[string]string{"": "", ", name": "lifecycle { ignore_changes = [name] }"} {
		const opening = "resource \"aws_sqs_queue\" \"it\" {\n  tags = { Team = \"a\" }\n"
		source := snippet.AWS + opening + "  lifecycle {\n    ignore_changes = [tags[\"Team\"], tags_all[\"Team\"]" + others + "]\n  }\n}\n"
		report := twins.CheckUnder(t, "required: [{key: Team}]\n", analyze.Request{ApplyFixes: true, UnsafeFixes: true}, analyzetest.Tree{"main.tf": source})
		if got := string(report.Rewritten[0].Data); strings.Join(strings.Fields(got), "") != strings.Join(strings.Fields(snippet.AWS+opening+want+"}"), "") {
			t.Errorf("%q: got\n%s", others, got)
		}
	}
}
