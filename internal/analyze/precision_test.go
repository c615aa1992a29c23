package analyze_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
	"github.com/tagtrace/tagtrace/internal/analyze/rules"
)

const wantsOwner = "required:\n  - key: Owner\n"

func TestWhatIsLeftUnsaid(t *testing.T) {
	propagation := []string{rules.TagNotPropagated}
	runTwins(t, []twins{{
		name: "text to be replaced", source: nested("aws_iam_role", "tags", `{ Owner = "@@" }`),
		good: []string{"<TEAM_NAME>", "ops-<AWS_ACCOUNT_ID>", "<put your team here>"},
		bad:  "Ann <ann@example.com>", want: "error invalid-tag Owner",
	}, {
		name: "a node group's own name", source: nested("aws_eks_node_group", "tags", `{ @@ = "web" }`), rules: propagation,
		good: []string{"node_group_name", "NodeGroupName"},
		bad:  "Team", want: "warning tag-not-propagated Team", fixed: "tag_specifications",
	}, {
		name: "a replica's snapshots", rules: propagation,
		source: "variable \"primary\" {}\nresource \"aws_db_instance\" \"it\" {\nreplicate_source_db = var.primary\n@@\ntags = { Team = \"a\" }\n}",
		good:   []string{"", "backup_retention_period = 0"},
		bad:    "backup_retention_period = 7", want: "notice tag-not-propagated Team", fixed: "copy_tags_to_snapshot = true",
	}})
}

func TestAnEmptyValueIsABlankOnlyInATemplate(t *testing.T) {
	for root, want := range map[string]int{"template/app": 0, "live/app": 1} {
		report := checkLaunches(t, analyzetest.Tree{
			root + "/main.tf": rootProvider + nested("aws_sqs_queue", "tags", `{ Stage = "" }`),
			policy.Path:       "required:\n  - key: Stage\n    values: [prod]\n",
		}, false)
		if len(report.Findings) != want {
			t.Errorf("%s: want %d findings, got\n%s", root, want, printLaunchFindings(report.Findings))
		}
	}
}

func TestAMissingKeyHasOnePlaceInAllEnvironments(t *testing.T) {
	report := checkLaunches(t, analyzetest.Tree{
		"main.tf": rootProvider + "variable \"tagged\" {}\n" + numbered("resource \"aws_sqs_queue\" \"q#\" {}\n", 10) +
			"resource \"aws_sns_topic\" \"t\" {\n  count = var.tagged\n  tags  = { Owner = \"a\" }\n}\n",
		"dev.tfvars": "tagged = 20", "prod.tfvars": "tagged = 1", policy.Path: wantsOwner,
	}, false)
	if len(report.Findings) != 1 || len(report.Findings[0].Environments) != 2 {
		t.Errorf("want one finding for both environments, got\n%s", printLaunchFindings(report.Findings))
	}
}

func TestAdviceOnDefaultsNamesTheVersionThatHasThem(t *testing.T) {
	for version, want := range map[string]bool{"~> 2.0": true, "~> 3.0": false} {
		report := checkLaunches(t, analyzetest.Tree{
			"main.tf": pinned("aws", version, "") + "resource \"aws_sqs_queue\" \"q\" {}\n", policy.Path: wantsOwner,
		}, false)
		if len(report.Findings) != 1 || strings.Contains(report.Findings[0].Advice.String(), "3.38") != want {
			t.Errorf("%s: got\n%s", version, printLaunchFindings(report.Findings))
		}
	}
}

func TestAFixSaysWhenItsSwitchIsIgnored(t *testing.T) {
	for ignored, want := range map[string]bool{"all": true, "[propagate_tags]": true, "[desired_count]": false} {
		report := checkLaunches(t, analyzetest.Tree{
			"main.tf": rootProvider + "resource \"aws_ecs_service\" \"it\" {\n  tags = { Team = \"a\" }\n  lifecycle {\n    ignore_changes = " + ignored + "\n  }\n}\n",
		}, false)
		if len(report.Findings) != 1 || report.Findings[0].Fix == nil || strings.Contains(report.Findings[0].Fix.Caveats.String(), "ignored") != want {
			t.Errorf("%s: got\n%s", ignored, printLaunchFindings(report.Findings))
		}
	}
}

func TestAProviderGeneratedFromAFileIsReportedInThatFile(t *testing.T) {
	report := checkLaunches(t, analyzetest.Tree{
		"live/terragrunt.hcl": "generate \"aws\" {\n  path     = \"aws.tf\"\n  contents = file(\"../shared/aws.txt\")\n}\n",
		"live/main.tf":        numbered("resource \"aws_sqs_queue\" \"q#\" {}\n", 10),
		"shared/aws.txt":      "# One for all units.\n" + rootProvider, policy.Path: wantsOwner,
	}, false)
	if len(report.Findings) != 1 || report.Findings[0].At.File != "shared/aws.txt" || report.Findings[0].At.Line != 2 {
		t.Errorf("got\n%s", printLaunchFindings(report.Findings))
	}
}
