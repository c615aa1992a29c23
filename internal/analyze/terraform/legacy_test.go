package terraform_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/terraformtest"
)

const legacyQueue = "resource \"aws_sqs_queue\" \"old\" {\n  tags {\n    Team = \"web\"\n  }\n}\n"

func requiredVersion(constraint string) string {
	return "terraform {\n  required_version = \"" + constraint + "\"\n}\n"
}

func TestLegacyCodeHasNoDefaultTags(t *testing.T) {
	for text, want := range map[string]model.Answer{
		legacyQueue: model.No, "data \"terraform_remote_state\" \"a\" {\n  config {}\n}\n": model.No,
		requiredVersion("~> 0.11.7"): model.No, requiredVersion("< 0.12"): model.No,
		requiredVersion("~> 0.11"): model.Maybe, requiredVersion(">= 1.0") + legacyQueue: model.Maybe,
		"terraform {\n  required_providers {\n    aws = \"~> 5.0\"\n  }\n}\n" + legacyQueue: model.Yes,
		"resource \"google_monitoring_metric_descriptor\" \"a\" {\n  labels {}\n}\n":        model.Maybe,
	} {
		files := analyzetest.Tree{"main.tf": terraformtest.Provider + terraformtest.Queue("{}"), "more.tf": text}
		deployment, _ := terraformtest.Open(files, terraform.Options{}).Read(model.Target{Root: "."})
		for _, resource := range deployment.Resources {
			if got := resource.Provider.Versions.Within(cloud.HasDefaultTags); resource.Type == "aws_sqs_queue" && got != want {
				t.Errorf("got %v, want %v, for:\n%s", got, want, text)
			}
		}
	}
}

func TestOtherEvidenceOfLegacyCode(t *testing.T) {
	const splat = "{\n  subnets = [\"${aws_subnet.all.*.id}\"]\n}\n"
	const call = "module \"a\" {\n  source = \"../lb\"\n}\n"
	for name, test := range map[string]struct {
		files analyzetest.Tree
		want  model.Answer
	}{
		"a version above":       {analyzetest.Tree{".terraform-version": "0.11.14\n"}, model.No},
		"a nearer version":      {analyzetest.Tree{".terraform-version": "0.11.14", "live/.terraform-version": "1.9.0"}, model.Maybe},
		"no exact version":      {analyzetest.Tree{".terraform-version": "latest"}, model.Maybe},
		"a version left behind": {analyzetest.Tree{".terraform-version": "0.11.14", "live/more.tf": "locals {\n  a = lower(\"A\")\n}\n"}, model.Maybe},
		"a splat in a list":     {analyzetest.Tree{"live/more.tf": call, "lb/main.tf": "resource \"aws_lb\" \"a\" " + splat}, model.No},
		"a list of lists":       {analyzetest.Tree{"live/more.tf": "resource \"terraform_data\" \"a\" " + splat}, model.Maybe},
	} {
		files := test.files.With(analyzetest.Tree{"live/main.tf": terraformtest.Provider + terraformtest.Queue("{}")})
		deployment, _ := terraformtest.Open(files, terraform.Options{}).Read(model.Target{Root: "live"})
		for _, resource := range deployment.Resources {
			if got := resource.Provider.Versions.Within(cloud.HasDefaultTags); resource.Type == "aws_sqs_queue" && got != test.want {
				t.Errorf("%s: got %v, want %v", name, got, test.want)
			}
		}
	}
}

func TestOldSyntaxHidesNoBreachInCodeThatANewerTerraformRuns(t *testing.T) {
	const unused = "data \"template_file\" \"a\" {\n  vars {}\n}\n"
	for name, more := range map[string]analyzetest.Tree{
		"a bare reference":      {"more.tf": unused + "output \"a\" {\n  value = aws_iam_policy.it.arn\n}\n"},
		"a bare call":           {"more.tf": unused + "locals {\n  a = lower(\"A\")\n}\n"},
		"an overridden version": {"more.tf": requiredVersion("< 0.12"), "override.tf": requiredVersion(">= 0.11")},
	} {
		files := more.With(analyzetest.Tree{"main.tf": terraformtest.Provider + "resource \"aws_iam_policy\" \"it\" {}\n", policy.Path: "required: [{key: Owner}]\n"})
		if findings := twins.Check(t, files).Findings; len(findings) != 1 {
			t.Errorf("%s: got:\n%s", name, twins.Print(findings))
		}
	}
}

func TestFixesAreValidInLegacyCode(t *testing.T) {
	queue := func(body string) string { return "resource \"aws_sqs_queue\" \"it\" {\n" + body + "}\n" }
	const old = "data \"terraform_remote_state\" \"a\" {\n  config {}\n}\n"
	for text, want := range map[string]string{
		legacyQueue: `Owner = "platform"`, old + queue(""): `Owner = "platform"`,
		// Braces and bare calls cannot stand in a string there.
		old + queue("  tags = \"${map(\"Team\", \"web\")}\"\n"):                      "",
		old + queue("  tags = \"${merge(map(\"A\", \"b\"), map(\"C\", \"d\"))}\"\n"): "",
	} {
		findings := twins.Check(t, analyzetest.Tree{"main.tf": terraformtest.Provider + text, policy.Path: "required:\n  - key: Owner\n    default: platform\n"}).Findings
		printed := twins.Print(findings)
		if len(findings) != 1 || (findings[0].Fix != nil) != (want != "") || !strings.Contains(printed, want) || strings.Contains(printed, "defaults") {
			t.Errorf("for:\n%s\ngot:\n%s", text, printed)
		}
	}
}
