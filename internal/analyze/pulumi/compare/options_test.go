package compare_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/policy"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/pulumitest"
)

func TestAFixThatReplaceOnChangesCoversIsUnsafe(t *testing.T) {
	topic := func(paths string) tree {
		return pulumitest.TypeScript(`new aws.sns.Topic("t", { tags: { Team: "web" } }, { replaceOnChanges: ` + paths + ` });`)
	}
	hooked := func(register, body string) tree {
		return pulumitest.TypeScript(`pulumi.runtime.` + register + `(args => { ` + body + ` }); new aws.sns.Topic("t", { tags: { Team: "web" } });`)
	}
	merging := func(path string) string {
		return `return { props: args.props, opts: pulumi.mergeOptions(args.opts, { replaceOnChanges: ["` + path + `"] }) };`
	}
	for name, test := range map[string]struct {
		files    tree
		replaces bool
	}{
		"by a transformation":             {hooked("registerStackTransformation", merging("tags")), true},
		"by a transform":                  {hooked("registerResourceTransform", `return { props: args.props, opts: { ...args.opts, replaceOnChanges: ["*"] } };`), true},
		"by a hook, in place":             {hooked("registerStackTransformation", `args.opts.replaceOnChanges = ["tags"]; return args;`), true},
		"by a hook, for another property": {hooked("registerStackTransformation", merging("name")), false},
		"by a hook, for another type":     {hooked("registerStackTransformation", `if (args.type === "aws:sqs/queue:Queue") `+merging("tags")), false},
		"by a hook in Python": {pulumitest.PythonAWS(`def hook(args):
    return pulumi.ResourceTransformationResult(args.props, pulumi.ResourceOptions.merge(args.opts, pulumi.ResourceOptions(replace_on_changes=["tags"])))
aws.sns.Topic("t", opts=pulumi.ResourceOptions(transformations=[hook]))`), true},
		"by a hook in Go": {pulumitest.GoS3(`hook := func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: append(args.Opts, pulumi.ReplaceOnChanges([]string{"tags"}))}
}
_, err := s3.NewBucket(ctx, "b", &s3.BucketArgs{}, pulumi.Transformations([]pulumi.ResourceTransformation{hook}))`), true},
		"everything":       {topic(`["*"]`), true},
		"the tags":         {topic(`["tags"]`), true},
		"any key":          {topic(`["tags.*"]`), true},
		"the key":          {topic(`['tags["Owner"]']`), true},
		"the merged tags":  {topic(`["tagsAll"]`), true},
		"an unknown list":  {topic(`JSON.parse(process.env.PATHS)`), true},
		"another key":      {topic(`["tags.Team"]`), false},
		"another property": {topic(`["name"]`), false},
		"Python":           {pulumitest.PythonAWS(`aws.sns.Topic("t", opts=pulumi.ResourceOptions(replace_on_changes=["tags"]))`), true},
		"Go":               {pulumitest.GoS3(`_, err := s3.NewBucket(ctx, "b", &s3.BucketArgs{}, pulumi.ReplaceOnChanges([]string{"tags"}))`), true},
		"YAML":             {pulumitest.YAML("\n  b:\n    type: aws:s3:Bucket\n    properties:\n      tags: {Team: web}\n    options:\n      replaceOnChanges: [tags]\n"), true},
	} {
		t.Run(name, func(t *testing.T) {
			findings := pulumitest.Check(t, test.files.With(tree{policy.Path: pulumitest.OwnerPolicy}))
			if len(findings) != 1 || findings[0].Fix == nil || findings[0].Fix.IsUnsafe() != test.replaces {
				t.Fatalf("got %+v", findings)
			}
			if test.replaces {
				pulumitest.WantText(t, findings[0].Fix.Consequence.String(), "It replaces")
			}
		})
	}
}

func TestADefaultTagReplacesWhatWatchesTheMergedTags(t *testing.T) {
	program := func(options string) tree {
		return pulumitest.TypeScript(`new aws.sns.Topic("t", `+options+`);`, "aws 7.1.0").With(pulumitest.Stack("  aws:defaultTags: {tags: {env: Prod}}"))
	}
	const altered = "altered provider default_tags.tags.env"
	runComparisons(t, program, "Prod", "prod", []comparisonTest{
		{"the merged tags", `{}, { replaceOnChanges: ["tagsAll"] }`, altered + "; altered t lifecycle.replace_triggered_by"},
		{"its own tags", `{}, { replaceOnChanges: ["tags"] }`, altered},
		{"a key that it overrides", `{ tags: { env: "x" } }, { replaceOnChanges: ["*"] }`, altered},
	})
}

func TestARenameLeavesNoTagOutsideIgnoreChanges(t *testing.T) {
	program := func(paths string) tree {
		return pulumitest.TypeScript(`const tags = { environment: "prod", Team: "web" }; new aws.sns.Topic("t", { tags }, { ignoreChanges: [` + paths + `] });`)
	}
	const renamed, refused = "added t tags.Environment; removed t tags.environment", "added t tags.Environment; breaks; removed t tags.environment"
	runComparisons(t, program, "environment:", "Environment:", []comparisonTest{
		{"the key", `"tags.environment"`, refused},
		{"the key in brackets", `'tagsAll["environment"]'`, refused},
		{"both keys", `"tags.environment", "tags.Environment"`, renamed},
		{"another key", `"tags.Team"`, renamed},
	})
	files := program(`"tags.environment"`).With(pulumitest.Requiring("Environment"))
	if result := pulumitest.WithAllFixes(t, files)["index.ts"]; strings.Contains(result, "tags.environment") && !strings.Contains(result, "environment:") {
		t.Errorf("the path has lost its key:\n%s", result)
	}
}

func TestAFindingDoesNotPassTerraformsVersionsOffAsPulumis(t *testing.T) {
	for want, files := range map[string]tree{
		"Up to version 9 of Pulumi's gcp package": pulumitest.TypeScript(
			`new gcp.compute.Instance("i", { labels: { team: "web" }, bootDisk: { initializeParams: { image: "debian" } } });`, "gcp 8.10.0"),
		"from Pulumi's aws package 6.25": pulumitest.TypeScript(`new aws.ec2.Instance("i", { tags: { team: "web" }, rootBlockDevice: { volumeSize: 8 } });`),
	} {
		var said string
		for _, finding := range pulumitest.Check(t, files.With(pulumitest.Requiring("team"))) {
			if said += finding.Detail.String(); finding.Fix != nil {
				said += finding.Fix.Consequence.String()
			}
		}
		pulumitest.WantText(t, said, want)
	}
}
