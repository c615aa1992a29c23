package required_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/snippet"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

const (
	azureProvider = "provider \"azurerm\" {}\n"
	bareVault     = "resource \"azurerm_key_vault\" \"it\" {}\n"
	tagsVariable  = "variable \"tags\" {\n  type    = map(string)\n  default = {}\n}\n"
)

func callOf(source string) string { return "module \"it\" {\n  source = \"" + source + "\"\n}\n" }

func missingIn(t *testing.T, files analyzetest.Tree) (found []model.Finding) {
	t.Helper()
	for _, finding := range twins.Check(t, analyzetest.Tree{policy.Path: wantsOwner}.With(files)).Findings {
		if finding.Rule == model.RequiredTagMissing {
			found = append(found, finding)
		}
	}
	return found
}

func TestAdviceCanBeFollowed(t *testing.T) {
	queues := snippet.Numbered("resource \"aws_sqs_queue\" \"q#\" {}\n", 2)
	example := snippet.AWS + callOf("../..")
	const fromTags = "  tags = [for key, value in var.tags : { key = key, value = value }]\n}\n"
	for name, test := range map[string]struct {
		files analyzetest.Tree
		// advice has a part of each finding's.
		advice []string
	}{
		"examples of a module that is used": {
			analyzetest.Tree{
				"live/main.tf": snippet.AWS + callOf("../vendor/q"), "vendor/q/main.tf": queues,
				"vendor/q/examples/a/main.tf": example, "vendor/q/examples/b/main.tf": example, "vendor/q/demo/main.tf": snippet.AWS + callOf("../") + untaggedQueue,
			},
			[]string{"(live/main.tf:", `skip: ["vendor/q/demo", "vendor/q/examples"]`},
		},
		"examples of several modules": {
			analyzetest.Tree{
				"iam/modules/a/main.tf": queues, "iam/examples/a/main.tf": snippet.AWS + callOf("../../modules/a"),
				"iam/modules/b/main.tf": queues, "iam/examples/b/main.tf": snippet.AWS + callOf("../../modules/b"),
			},
			[]string{`skip: ["iam/examples"]`},
		},
		"an example with a backend, and one beside no module": {
			analyzetest.Tree{"q/main.tf": queues, "q/examples/a/main.tf": stateInS3 + example, "r/examples/b/main.tf": snippet.AWS + queues},
			[]string{"(q/examples/a/main.tf:", "(r/examples/b/main.tf:"},
		},
		"a misspelling that the defaults would cover": {
			analyzetest.Tree{"main.tf": snippet.AWS + queues + "resource \"aws_sns_topic\" \"t\" {\n  tags = { owner = \"a\" }\n}\n"},
			[]string{"The fix does only part of it. Add `Owner = \"...\"` to the \"default_tags\""},
		},
		"volumes that the defaults would cover": {
			analyzetest.Tree{"main.tf": snippet.Provider("aws", "5.100.0", "") + queues +
				"resource \"aws_instance\" \"i\" {\n  tags = { Owner = \"a\" }\n  root_block_device {}\n}\n"},
			[]string{"default_tags"},
		},
		"an empty variable": {
			analyzetest.Tree{"main.tf": tagsVariable + "provider \"awscc\" {}\n" +
				"resource \"awscc_sqs_queue\" \"q\" {\n" + fromTags + "resource \"awscc_sns_topic\" \"t\" {\n" + fromTags},
			[]string{"Add `Owner = \"...\"` to the value of \"var.tags\" (main.tf:"},
		},
		"a list of pairs": {
			analyzetest.Tree{"main.tf": "provider \"awscc\" {}\nresource \"awscc_sqs_queue\" \"q\" {}\n"}, []string{`{ key = "Owner", value = "..." }`},
		},
		"no provider block": {analyzetest.Tree{"main.tf": stateInS3 + queues}, []string{"a new `provider \"aws\"` block in the top folder"}},
		"a module with no caller": {
			analyzetest.Tree{"vault/main.tf": bareVault + tagsVariable},
			[]string{"Write \"tags = var.tags\" at vault/main.tf:1. Each caller must pass `Owner = \"...\"` in it."},
		},
		"a called module with tags of its own": {
			analyzetest.Tree{
				"main.tf":       azureProvider + callOf("./vault"),
				"vault/main.tf": tagsVariable + "resource \"azurerm_key_vault\" \"it\" {\n  tags = { Use = \"keys\" }\n}\n",
			},
			[]string{`Merge the module's "var.tags" into`},
		},
		"a module that leaves several types bare": {
			analyzetest.Tree{
				"main.tf":     azureProvider + callOf("./app") + "resource \"azurerm_resource_group\" \"it\" {\n  tags = { Owner = \"a\" }\n}\n",
				"app/main.tf": bareVault + "resource \"azurerm_public_ip\" \"it\" {}\n",
			},
			[]string{"to the tags of each"},
		},
		"a module with no caller and tags of its own": {
			analyzetest.Tree{"app/main.tf": bareVault + "resource \"azurerm_public_ip\" \"it\" {\n  tags = { Use = \"a\" }\n}\n"},
			[]string{"to the tags of each"},
		},
		"defaults that serve one resource": {
			analyzetest.Tree{"main.tf": "provider \"aws\" {\n  default_tags {\n    tags = { Team = \"a\" }\n  }\n}\n" + untaggedQueue},
			[]string{`to the "default_tags" of "provider.aws"`},
		},
		"units with no provider block": {
			analyzetest.Tree{
				"a/terragrunt.hcl": `terraform { source = "../app" }`, "b/terragrunt.hcl": `terraform { source = "../app" }`, "app/main.tf": queues,
			},
			[]string{"to the \"default_tags\" of a new `provider \"aws\"` block in \"app\" (or"},
		},
		"nodes that take their cluster's labels": {
			analyzetest.Tree{"main.tf": snippet.Provider("google", "4.80.0", "") + "resource \"google_container_cluster\" \"it\" {\n  remove_default_node_pool = true\n}\n" +
				"resource \"google_container_node_pool\" \"it\" {\n  cluster = google_container_cluster.it.name\n}\n" +
				"resource \"google_storage_bucket\" \"it\" {\n  labels = { owner = \"a\" }\n}\n"},
			[]string{`"resource_labels" of "google_container_cluster.it"`},
		},
		"tasks that lose other tags too": {
			analyzetest.Tree{"main.tf": snippet.AWS + queues + "resource \"aws_ecs_service\" \"it\" {\n  tags = { Team = \"a\" }\n}\n"},
			[]string{"For the tasks, set `propagate_tags = \"SERVICE\"`"},
		},
		"a map that one resource takes": {
			analyzetest.Tree{"main.tf": azureProvider + "locals {\n  all = { Team = \"a\" }\n}\nresource \"azurerm_key_vault\" \"it\" {\n  tags = local.all\n}\n"},
			[]string{`to "local.all" (main.tf:3)`},
		},
		"a machine beside its disk": {
			analyzetest.Tree{"vm/main.tf": "variable \"tags\" {\n  type = list(string)\n}\n" +
				"resource \"google_compute_instance\" \"it\" {\n  boot_disk {\n    initialize_params {}\n  }\n}\n"},
			[]string{"replaces the instance and its boot disk, if already deployed. Add `owner = \"...\"` to the \"labels\" of"},
		},
	} {
		found := missingIn(t, test.files)
		isRight := len(found) == len(test.advice)
		for i := 0; isRight && i < len(found); i++ {
			advice := found[i].Advice.String()
			isRight = strings.Contains(advice, test.advice[i]) && strings.Contains(advice, "skip:") == strings.Contains(test.advice[i], "skip:")
		}
		if !isRight {
			t.Errorf("%s: want %q, got\n%s", name, test.advice, twins.Print(found))
		}
	}
}

func TestDefaultsAreNotAdvisedForWhatTheyDoNotReach(t *testing.T) {
	machines := snippet.Numbered("resource \"google_compute_instance\" \"m#\" {\n  boot_disk {\n    initialize_params {}\n  }\n}\n", 2)
	found := missingIn(t, analyzetest.Tree{"vm/main.tf": "variable \"zone\" {}\n" + machines})
	if printed := twins.Print(found); len(found) != 1 || strings.Contains(printed, "default_labels") || !strings.Contains(printed, "initialize_params.labels") {
		t.Errorf("got:\n%s", printed)
	}
}

func TestAnInputThatIsTakenIsNotAskedFor(t *testing.T) {
	found := missingIn(t, analyzetest.Tree{
		"dev/terragrunt.hcl": "terraform {\n  source = \"../m\"\n}\ninputs = {\n  tags = { Team = \"a\" }\n}\n",
		"m/main.tf":          azureProvider + tagsVariable + "resource \"azurerm_key_vault\" \"it\" {\n  tags = var.tags\n}\n",
	})
	if printed := twins.Print(found); len(found) != 1 || strings.Contains(printed, "Merge") || !strings.Contains(printed, "Add `Owner") {
		t.Errorf("got:\n%s", printed)
	}
}

func TestEveryPlaceToWriteIsListed(t *testing.T) {
	groups := snippet.Numbered("resource \"azurerm_resource_group\" \"g#\" {}\n", 30)
	found := missingIn(t, analyzetest.Tree{"main.tf": azureProvider + groups + "resource \"azurerm_public_ip\" \"it\" {\n  count = 3\n}\n"})
	if len(found) != 1 || len(found[0].Destinations) != 31 || !strings.Contains(found[0].Advice.String(), "except_paths") {
		t.Fatalf("want one finding with 31 places, got\n%s", twins.Print(found))
	}
	const want = `"Owner" in the "tags" of "azurerm_public_ip.it" (main.tf:32), for 3 resources`
	if got := found[0].Destinations[0].Line().String(); got != want {
		t.Errorf("the first is %s", got)
	}
}

func TestAGroupIsToldOfItsTagBlockOnce(t *testing.T) {
	found := missingIn(t, analyzetest.Tree{"main.tf": snippet.AWS + "resource \"aws_autoscaling_group\" \"it\" {\n  launch_configuration = \"old\"\n}\n"})
	if printed := twins.Print(found); len(found) != 1 || strings.Count(printed, "propagate_at_launch") != 1 || !strings.Contains(printed, "Move the group to a launch template") {
		t.Errorf("got:\n%s", printed)
	}
}

func TestACallThatMakesSeveralResourcesIsNamedOnce(t *testing.T) {
	found := missingIn(t, analyzetest.Tree{
		"Pulumi.yaml": "name: app\nruntime: nodejs\n", "Pulumi.dev.yaml": "config:\n  aws:region: us-east-1\n",
		"index.ts": "import * as aws from \"@pulumi/aws\";\nimport * as fs from \"fs\";\n" +
			"function upload(dir) {\n  fs.readdirSync(dir).forEach(file => {\n    new aws.s3.BucketObject(file, {});\n  });\n}\nupload(\"a\");\nupload(\"b\");\n",
	})
	if len(found) != 1 || !strings.HasSuffix(found[0].Headline.String(), `2 resources: "aws.s3.BucketObject" at index.ts:5 and 1 more`) {
		t.Errorf("got:\n%s", twins.Print(found))
	}
}
