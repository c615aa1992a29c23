package eval_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/pulumitest"
)

func TestNameOnNodeGroupV2(t *testing.T) {
	for language, files := range map[string]tree{
		"typescript": pulumitest.TypeScript(`
const cluster = new eks.Cluster("shop", { skipDefaultNodeGroup: true });
new eks.NodeGroupV2("cache", {
    cluster,
    autoScalingGroupTags: { Name: "cache" },
    launchTemplateTagSpecifications: [{ resourceType: "volume", tags: { Name: "cache" } }],
});`, "eks 4.0.1"),
		"python": pulumitest.Python("pulumi-eks==4.0.1", `import pulumi_eks as eks

cluster = eks.Cluster("shop", skip_default_node_group=True)
eks.NodeGroupV2(
    "cache",
    cluster=cluster,
    auto_scaling_group_tags={"Name": "cache"},
    launch_template_tag_specifications=[{"resource_type": "volume", "tags": {"Name": "cache"}}],
)
`),
		"go": pulumitest.Go("github.com/pulumi/pulumi-eks/sdk/v2 v2.8.1", "\t\"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2\"\n"+pulumitest.GoEKSImport, `
		cluster, err := eks.NewCluster(ctx, "shop", &eks.ClusterArgs{SkipDefaultNodeGroup: pulumi.BoolRef(true)})
		_, err = eks.NewNodeGroupV2(ctx, "cache", &eks.NodeGroupV2Args{
			Cluster:              cluster,
			AutoScalingGroupTags: pulumi.StringMap{"Name": pulumi.String("cache")},
			LaunchTemplateTagSpecifications: ec2.LaunchTemplateTagSpecificationArray{
				ec2.LaunchTemplateTagSpecificationArgs{ResourceType: pulumi.String("volume"), Tags: pulumi.StringMap{"Name": pulumi.String("cache")}},
			},
		})`),
		"yaml": pulumitest.YAML(`
  cluster:
    type: eks:Cluster
    properties: {skipDefaultNodeGroup: true}
  cache:
    type: eks:NodeGroupV2
    properties:
      cluster: ${cluster}
      autoScalingGroupTags: {"Name": cache}
      launchTemplateTagSpecifications:
        - {resourceType: volume, tags: {"Name": cache}}
`),
	} {
		t.Run(language, func(t *testing.T) {
			findings := pulumitest.Check(t, files)
			if language == "yaml" {
				// A YAML program cannot have a transform.
				pulumitest.Want(t, findings, "warning tag-overridden Name")
			} else {
				pulumitest.Want(t, findings, "warning tag-overridden Name +fix")
				pulumitest.Fixed(t, files)
			}
			pulumitest.WantAt(t, files, findings[0].At, "scaling")
			pulumitest.WantText(t, pulumitest.Wording(findings[0]), "which value survives is arbitrary", "in every version")
			otherKey := `"Pool":`
			if language == "typescript" {
				pulumitest.Want(t, pulumitest.Check(t, pulumitest.Replacing(t, files, "Name:", otherKey)))
			} else {
				pulumitest.Want(t, pulumitest.Check(t, pulumitest.Replacing(t, files, `"Name":`, otherKey)))
			}
		})
	}
}

func TestLaunchTemplateOnManagedNodeGroup(t *testing.T) {
	for language, test := range map[string]struct {
		files            tree
		spelling, advice string
	}{
		"typescript": {pulumitest.TypeScript(`
const template = new aws.ec2.LaunchTemplate("nodes", { tagSpecifications: [{ resourceType: "instance", tags: { Team: "shop" } }] });
new eks.ManagedNodeGroup("nodes", {
    launchTemplate: { id: template.id, version: "1" },
});`, "eks 2.5.0"), "launchTemplate", "npm install @pulumi/eks@^2.7.1"},
		"python": {pulumitest.Python("pulumi_eks==2.5.0", `import pulumi_aws as aws
import pulumi_eks as eks

template = aws.ec2.LaunchTemplate("nodes", tag_specifications=[
    aws.ec2.LaunchTemplateTagSpecificationArgs(resource_type="instance", tags={"Team": "shop"}),
])
eks.ManagedNodeGroup(
    "nodes",
    launch_template=aws.eks.NodeGroupLaunchTemplateArgs(id=template.id, version="1"),
)
`), "launch_template", "pip install 'pulumi-eks>=2.7.1,<3.0.0'"},
		"go": {pulumitest.Go("github.com/pulumi/pulumi-eks/sdk/v2 v2.5.0",
			"\t\"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2\"\n\tawseks \"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks\"\n"+pulumitest.GoEKSImport, `
		template, err := ec2.NewLaunchTemplate(ctx, "nodes", &ec2.LaunchTemplateArgs{TagSpecifications: ec2.LaunchTemplateTagSpecificationArray{
			&ec2.LaunchTemplateTagSpecificationArgs{ResourceType: pulumi.String("instance"), Tags: pulumi.StringMap{"Team": pulumi.String("shop")}},
		}})
		_, err = eks.NewManagedNodeGroup(ctx, "nodes", &eks.ManagedNodeGroupArgs{
			LaunchTemplate: &awseks.NodeGroupLaunchTemplateArgs{Id: template.ID(), Version: pulumi.String("1")},
		})`), "LaunchTemplate", "go get github.com/pulumi/pulumi-eks/sdk/v2@v2.7.1"},
		"yaml": {pulumitest.YAML(`
  template:
    type: aws:ec2:LaunchTemplate
    properties:
      tagSpecifications: [{resourceType: instance, tags: {Team: shop}}]
  nodes:
    type: eks:ManagedNodeGroup
    properties:
      launchTemplate: {id: "${template.id}", version: "1"}
    options:
      version: 2.5.0
`), "launchTemplate", "to 2.7.1 or later"},
	} {
		t.Run(language, func(t *testing.T) {
			findings := pulumitest.Check(t, test.files)
			pulumitest.Want(t, findings, "warning input-ignored Team")
			pulumitest.WantAt(t, test.files, findings[0].At, test.spelling)
			elsewhere := slices.IndexFunc(findings[0].Causes, func(at model.Range) bool { return at.End == 0 || at.Line > findings[0].At.Line && language == "yaml" })
			pulumitest.WantAt(t, test.files, findings[0].Causes[max(elsewhere, 0)], "2.5.0")
			pulumitest.WantText(t, pulumitest.Wording(findings[0]), `"`+test.spelling+`" will be ignored`, test.advice)
			pulumitest.Want(t, pulumitest.Check(t, pulumitest.Replacing(t, test.files, "2.5.0", "2.7.0")), "warning input-ignored Team")
			for _, good := range []string{"2.4.0", "2.7.1"} {
				// The template now reaches the nodes, and says nothing of their volumes.
				pulumitest.Want(t, pulumitest.Check(t, pulumitest.Replacing(t, test.files, "2.5.0", good)), "notice tag-not-propagated Team +fix")
			}
		})
	}
}

func TestDottedLabelOnAzureNative(t *testing.T) {
	for language, files := range map[string]tree{
		"typescript": pulumitest.TypeScript(`
new azure.containerservice.AgentPool("web", {
    nodeLabels: { "pool_kind": "user", "example.com/tier": "core" },
});`, "azure-native 2.49.1"),
		"python": pulumitest.Python("pulumi-azure-native==2.49.1", `from pulumi_azure_native import containerservice

containerservice.ManagedCluster("web", agent_pool_profiles=[{
    "node_labels": {"pool_kind": "user", "example.com/tier": "core"},
}])
`),
		"go": pulumitest.Go("github.com/pulumi/pulumi-azure-native-sdk/containerservice/v2 v2.49.1", "\t\"github.com/pulumi/pulumi-azure-native-sdk/containerservice/v2\"", `
		_, err := containerservice.NewAgentPool(ctx, "web", &containerservice.AgentPoolArgs{
			NodeLabels: pulumi.StringMap{"pool_kind": pulumi.String("user"), "example.com/tier": pulumi.String("core")},
		})`),
		"yaml": pulumitest.YAML(`
  web:
    type: azure-native:containerservice/v20240101:AgentPool
    properties:
      nodeLabels: {pool_kind: user, example.com/tier: "core"}
packages:
  azure-native: 2.49.1
`),
	} {
		t.Run(language, func(t *testing.T) {
			const notice = "notice key-mangled example.com/tier"
			findings := pulumitest.Check(t, files)
			pulumitest.Want(t, findings, notice)
			pulumitest.WantAt(t, files, findings[0].At, "example.com/tier")
			pulumitest.WantText(t, pulumitest.Wording(findings[0]), "Azure gets the right key", "2.50.1")
			pulumitest.Want(t, pulumitest.Check(t, pulumitest.Replacing(t, files, "2.49.1", "2.50.1")))
			pulumitest.Want(t, pulumitest.Check(t, pulumitest.Replacing(t, files, "example.com/tier", "example-tier")))

			pulumitest.Want(t, pulumitest.CheckChange(t, files, pulumitest.Replacing(t, files, "user", "system")))
			pulumitest.Want(t, pulumitest.CheckChange(t, files, pulumitest.Replacing(t, files, `"core"`, `"edge"`)), notice)
		})
	}
}

func TestARangeThatSettlesNothingIsQuiet(t *testing.T) {
	const body = `new eks.ManagedNodeGroup("nodes", { launchTemplate: { id: "lt-1", version: "1" } });`
	for constraint, isSure := range map[string]bool{"^2.4.0": false, "^2.5.0": false, "latest": false, "~2.5.0": true} {
		findings := pulumitest.Check(t, pulumitest.TypeScript(body, "eks "+constraint))
		if isSure != (len(findings) == 1) || isSure && !strings.Contains(pulumitest.Wording(findings[0]), constraint) {
			t.Errorf("%s: %v", constraint, findings)
		}
	}
}
