package fix_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/pulumitest"
)

type tree = analyzetest.Tree

func TestFixes(t *testing.T) {
	const (
		withDefault = "required:\n  - key: Team\n    default: shop\n"
		withValues  = "required:\n  - key: Stage\n    values: [dev, prod]\n"
	)
	tests := map[string]struct {
		files      tree
		file, text string
	}{
		"a key in a map":  {pulumitest.TypeScript(`new aws.sqs.Queue("q", { tags: { A: "b" } });`).With(tree{policy.Path: withDefault}), "index.ts", `{ A: "b", Team: "shop" }`},
		"a key and a map": {pulumitest.Python("", "import pulumi_aws as aws\n\naws.sqs.Queue(\"q\")\n").With(tree{policy.Path: withDefault}), "__main__.py", `tags={"Team": "shop"}`},
		"a key for a component's children": {
			pulumitest.TypeScript(`new awsx.ec2.Vpc("net", { tags: { A: "b" } });`, "awsx 3.8.0").With(tree{policy.Path: withDefault}), "index.ts", `{ A: "b", Team: "shop" }`,
		},
		"a misspelled key": {pulumitest.TypeScript(`new aws.sqs.Queue("q", { tags: { team: "b" } });`).With(pulumitest.Requiring("Team")), "index.ts", `{ Team: "b" }`},
		"a value in a stack's settings": {
			pulumitest.TypeScript(`new aws.sqs.Queue("q");`).With(pulumitest.Stack("  aws:defaultTags:\n    tags:\n      Stage: Prod # live")).With(tree{policy.Path: withValues}),
			"Pulumi.prod.yaml", "Stage: prod # live",
		},
		"a template for a node group": {
			pulumitest.TypeScript("const tags = { Team: pulumi.getStack() };\nnew aws.eks.NodeGroup(\"nodes\", {\n    tags,\n});"), "index.ts", "aws.ec2.LaunchTemplate(",
		},
		"a template for a managed group in Python": {
			pulumitest.Python("", "import pulumi_eks as eks\n\neks.ManagedNodeGroup(\n    \"nodes\",\n    tags={\"Team\": \"shop\"},\n)\n"), "__main__.py", "launch_template=",
		},
		"a template for a managed group in Go": {
			pulumitest.Go("github.com/pulumi/pulumi-eks/sdk/v2 v2.8.1\nrequire github.com/pulumi/pulumi-aws/sdk/v6 v6.56.0", pulumitest.GoEKSImport, `
		_, err := eks.NewManagedNodeGroup(ctx, "nodes", &eks.ManagedNodeGroupArgs{
			Tags: pulumi.StringMap{"Team": pulumi.String("shop")},
		})`), "main.go", "ec2.NewLaunchTemplate(",
		},
		"a template's specifications": {
			pulumitest.TypeScript(`const template = new aws.ec2.LaunchTemplate("t", { tagSpecifications: [{ resourceType: "instance", tags: { A: "b" } }] });
new aws.eks.NodeGroup("nodes", { tags: { Team: "shop" }, launchTemplate: { id: template.id, version: "1" } });`), "index.ts", `{ A: "b", Team: "shop" }`,
		},
		"the volumes of a NodeGroupV2": {
			pulumitest.TypeScript(`new eks.NodeGroupV2("g", { autoScalingGroupTags: { Team: "shop" } });`), "index.ts", "launchTemplateTagSpecifications",
		},
		"a task's tags":   {pulumitest.TypeScript(`new aws.ecs.Service("s", { tags: { Team: "shop" } });`), "index.ts", `propagateTags: "SERVICE"`},
		"a volume's tags": {pulumitest.TypeScript("const tags = { Team: \"shop\" };\nnew aws.ec2.Instance(\"i\", { tags });"), "index.ts", "rootBlockDevice: { tags: tags }"},
		"a label's case":  {pulumitest.TypeScript(`new gcp.storage.Bucket("b", { labels: { Team: "Shop" } });`), "index.ts", `{ team: "shop" }`},
		"a key that is set and ignored": {
			pulumitest.TypeScript(`new aws.sqs.Queue("q", { tags: { A: "b" } }, { ignoreChanges: ["name", "tags.A"] });`).With(pulumitest.Requiring("A")),
			"index.ts", `["name"]`,
		},
		"the stack's defaults in Python": {
			pulumitest.Python("", "from pulumi import ResourceOptions\nimport pulumi_aws as aws\n\neast = aws.Provider(\"east\", region=\"us-east-1\")\naws.sqs.Queue(\"q\", opts=ResourceOptions(provider=east))\n").
				With(pulumitest.Requiring("Stage")).With(pulumitest.Stack("  aws:defaultTags: {tags: {Stage: prod}}")), "__main__.py", `default_tags=pulumi.Config("aws").get_object("defaultTags")`,
		},
		"the stack's defaults for an explicit provider": {
			pulumitest.TypeScript(`const east = new aws.Provider("east", { region: "us-east-1" });
new aws.sqs.Queue("q", {}, { provider: east });`).With(pulumitest.Requiring("Stage")).With(pulumitest.Stack("  aws:defaultTags: {tags: {Stage: prod}}")).
				With(tree{"Pulumi.dev.yaml": "config:\n  aws:defaultTags: {tags: {Stage: dev}}\n"}), "index.ts", `new pulumi.Config("aws")`,
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { pulumitest.WantText(t, pulumitest.Fixed(t, test.files)[test.file], test.text) })
	}
}

func TestNoFixGivesOneStacksValueToAnother(t *testing.T) {
	files := pulumitest.TypeScript(`new aws.eks.NodeGroup("nodes", {});`).With(pulumitest.Stack("  aws:defaultTags: {tags: {Stage: prod}}"))
	pulumitest.Want(t, pulumitest.Check(t, files), "warning tag-not-propagated Stage +fix")
	for _, finding := range pulumitest.Check(t, files.With(tree{"Pulumi.dev.yaml": "config:\n  aws:defaultTags: {tags: {Stage: dev}}\n"})) {
		if finding.Fix != nil {
			t.Errorf("a fix was offered: %+v", finding.Fix)
		}
	}
}

func TestNoFixPrintsASecret(t *testing.T) {
	files := pulumitest.TypeScript(`new aws.eks.NodeGroup("nodes", {}, { provider: new aws.Provider("p", { defaultTags: { tags: { Key: pulumi.secret("hunter2") } } }) });`)
	findings := pulumitest.Check(t, files)
	if len(findings) == 0 {
		t.Fatal("no finding")
	}
	for _, finding := range findings {
		if finding.Fix != nil && finding.Rule == "tag-not-propagated" {
			t.Errorf("a fix was offered: %+v", finding.Fix)
		}
	}
}

func TestAFixReadsAsTheAuthorWouldWriteIt(t *testing.T) {
	files := pulumitest.TypeScript(`const tags = { Stage: pulumi.getStack() };
new aws.ec2.LaunchTemplate("t", { tagSpecifications: [{ resourceType: "instance", tags: { ...tags, Name: "node" } }] });
`).With(pulumitest.Requiring("Stage"))
	files = pulumitest.Replacing(t, files, `"t", {`, `"t", { tags,`)
	pulumitest.WantText(t, pulumitest.Fixed(t, files)["index.ts"], `resourceType: "volume", tags: { ...tags, Name: "node" }`)

	files = pulumitest.Python("", "import pulumi_aws as aws\n\naws.rds.Instance(\n    \"db\",\n    tags={\"Team\": \"shop\"},\n    opts=None,\n)\n")
	pulumitest.WantText(t, pulumitest.Fixed(t, files)["__main__.py"], "    copy_tags_to_snapshot=True,\n    opts=None,\n)")
}

func TestNoFixCopiesAMapThatChangesAfterUse(t *testing.T) {
	const program = "const tags = Object.fromEntries([[\"A\", \"1\"]]);\nnew aws.sqs.Queue(\"q\", { tags });\n"
	for change, isCopied := range map[string]bool{
		``:                                     true,
		`tags.B = "2";`:                        false,
		`await aws.getRegion(); tags.B = "2";`: false,
		`if (process.env.X) tags.B = "2";`:     false,
		`if (pulumi.getStack() === "dev") tags.B = "2";`: false,
	} {
		files := pulumitest.TypeScript(program + change).With(tree{policy.Path: "required:\n  - key: Team\n    default: shop\n", "Pulumi.dev.yaml": "", "Pulumi.prod.yaml": ""})
		if fixed := pulumitest.WithAllFixes(t, files)["index.ts"]; strings.Contains(fixed, "...tags") != isCopied {
			t.Errorf("%q is fixed as\n%s", change, fixed)
		}
	}
}
