package names_test

import (
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/names"
)

func TestEachLanguageHasItsSpelling(t *testing.T) {
	for _, test := range []struct {
		text model.Text
		want [4]string
	}{
		{model.Term("root_block_device[0].tags"), [4]string{"rootBlockDevice.tags", "root_block_device.tags", "RootBlockDevice.Tags", "rootBlockDevice.tags"}},
		{model.Term("aws_instance"), [4]string{"aws.ec2.Instance", "aws.ec2.Instance", "ec2.Instance", "aws:ec2:Instance"}},
		{model.Quote("cost_center"), [4]string{"cost_center", "cost_center", "cost_center", "cost_center"}},
		{
			model.Lines(model.WriteEntry("cost_center", model.WriteString("${a}"))),
			[4]string{`cost_center: "${a}"`, `"cost_center": "${a}"`, `"cost_center": pulumi.String("${a}")`, `cost_center: "$${a}"`},
		},
		{
			model.Lines(model.WriteMerge(model.WriteBare("common"), model.WriteEntry("A", model.WriteString("b")))),
			[4]string{`{ ...common, A: "b" }`, `{ **common, "A": "b" }`, `maps.Copy(tags, common); tags["A"] = pulumi.String("b")`, `{ ...common, A: "b" }`},
		},
		{
			model.Lines(model.WriteArgument("copy_tags", model.WriteBare("true"))),
			[4]string{"copyTags: true", "copy_tags=True", "CopyTags: pulumi.Bool(true)", "copyTags: true"},
		},
		{
			model.Lines(model.WriteArgument("ignore_changes", model.WriteList(model.WriteBare(`volume_tags["a_b"]`)))),
			[4]string{
				`ignoreChanges: ['volumeTags["a_b"]']`, `ignore_changes=['volumeTags["a_b"]']`,
				`pulumi.IgnoreChanges([]string{"volumeTags[\"a_b\"]"})`, `ignoreChanges: ['volumeTags["a_b"]']`,
			},
		},
	} {
		for i, runtime := range []string{"nodejs", "python", "go", "yaml"} {
			if got := (names.Vocabulary{Runtime: runtime}).Reword(test.text)[0].Text; got != test.want[i] {
				t.Errorf("%s in %s is %s, want %s", test.text, runtime, got, test.want[i])
			}
		}
	}
}

func TestAResourceHasANameToRead(t *testing.T) {
	const unnamed = "aws:iam/policy:Policy::[*][3]"
	vocabulary := names.Vocabulary{Runtime: "nodejs", Tokens: map[string]bool{"shop:index:Site": true}, Unnamed: map[string]model.Range{unnamed: {File: "iam.ts", Line: 7}}}
	for address, want := range map[string]string{
		unnamed: `"aws.iam.Policy" at iam.ts:7`,
		"shop:index:Site$aws:sqs/queue:Queue::orders": "`aws.sqs.Queue(\"orders\")`",
		"shop:index:Site::web-[*]":                    "`Site(\"web-...\")`",
		"arn:aws:iam::123456789012:root":              `"arn:aws:iam::123456789012:root"`,
		"aws:s3:Bucket":                               `"aws:s3:Bucket"`,
	} {
		if got := vocabulary.Reword(model.Quote(address)).String(); got != want {
			t.Errorf("%s reads %s, want %s", address, got, want)
		}
	}
}

func TestOnlyTerraformsPlanIsAPreview(t *testing.T) {
	for said, want := range map[string]string{
		"It shows in every plan, and after each apply.": "It shows in every preview, and after each update.",
		"A backup plan's tags stay on the plan.":        "A backup plan's tags stay on the plan.",
	} {
		if got := (names.Vocabulary{}).Reword(model.Say(said)).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
