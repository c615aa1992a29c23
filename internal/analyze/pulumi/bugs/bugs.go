// Package bugs lists the ways in which versions of Pulumi and its packages lose tags, each with its source.
package bugs

import "github.com/tagtrace/tagtrace/internal/analyze/model"

// Bug is a way in which some versions of a Pulumi package lose tags.
type Bug struct {
	// Package is as in a token. Versions are those that surely have the bug, and Fixed is the first that is known
	// not to, or zero.
	Package  string
	Versions model.Versions
	Fixed    model.Version

	Rule     string
	Severity model.Severity
	// Outcome is as in model.ReaderFault. In Why and Advice, a name in braces is a property, to be spelled as the program's
	// language spells it, {name=true} is the line that turns one on, and what is in backticks is quoted as it is.
	// In Advice, <keys> are the finding's keys and <entries> the lines that write them. It follows the upgrade, if there is one.
	Outcome, Why, Advice string
	// Source names issues and pull requests of the package's repository under github.com/pulumi, or its code.
	Source string
}

func between(from, until model.Version) model.Versions {
	return model.Versions{From: from, Until: until}
}

func before(fixed model.Version) model.Versions { return model.Versions{Until: fixed} }

// IgnoredInput is a property that a type accepts and drops.
type IgnoredInput struct {
	Token, Property string
	// Unless lists the properties that, given as well, make the type fail instead.
	Unless []string
	Bug
}

// IgnoredInputs need no code of their own: giving the property is the only condition.
var IgnoredInputs = []IgnoredInput{
	{"eks:index:ManagedNodeGroup", "launchTemplate", []string{"kubeletExtraArgs", "bootstrapExtraArgs", "enableIMDSv2"}, Bug{
		Package: "eks", Versions: between(model.Version{2, 5}, model.Version{2, 7, 1}), Fixed: model.Version{2, 7, 1},
		Rule: model.InputIgnored, Severity: model.Warning, Outcome: "will not reach the instances of %s",
		Why:    "From 2.5.0 to 2.7.0, `ManagedNodeGroup` drops {launchTemplate}, so a live node group loses its template and new nodes get none of its tags or settings.",
		Source: "pulumi-eks#1193, #1131 and #1196",
	}},
	{"eks:index:NodeGroupV2", "cloudFormationTags", nil, Bug{
		Package: "eks", Rule: model.InputIgnored, Severity: model.Warning,
		Why:    "`NodeGroupV2` makes no CloudFormation stack, and never uses {cloudFormationTags}.",
		Advice: "Move <entries> to the group's {autoScalingGroupTags}, and for the volumes add the same to its {launchTemplateTagSpecifications}.",
		Source: "pulumi-eks#808; nodejs/eks/nodes/nodegroup.ts",
	}},
	// The release that fixed this is not known, so only the reported one is listed.
	{"aws:cognito/userPool:UserPool", "tags", nil, Bug{
		Package: "aws", Versions: between(model.Version{5, 35}, model.Version{5, 36}), Rule: model.InputIgnored, Severity: model.Warning,
		Why:    "This version of the provider creates a user pool without its tags.",
		Advice: "Upgrade the provider to a current major version.",
		Source: "pulumi-aws#2533",
	}},
}

// The bugs of pulumi-eks.
var (
	GroupListsKeyTwice = Bug{
		Package: "eks", Rule: model.TagOverridden, Severity: model.Warning, Outcome: "will be set twice on %s, and which value survives is arbitrary",
		Why:    "`NodeGroupV2` lists its own `Name` and cluster tag beside those in {autoScalingGroupTags} in every version, and AWS gets only one of the two values.",
		Advice: "Rename <keys> in {autoScalingGroupTags}, or add a transform that keeps the first entry of each key on the Auto Scaling group.",
		Source: "pulumi-eks#1873",
	}
	ClusterTagsWin = Bug{
		Package: "eks", Rule: model.TagOverridden, Severity: model.Warning,
		Why:    "The cluster's general {tags} set another value, and the component merges them in last.",
		Advice: "Delete <keys> from the cluster's {tags}, or write <entries> there too.",
		Source: "pulumi-eks nodejs/eks/cluster/cluster.ts, 0.19.0 to 4.3.0",
	}
	ClusterTagsMissGroups = Bug{
		Package: "eks", Rule: model.TagNotPropagated, Severity: model.Warning, Outcome: "will not reach the instances of %s",
		Why:    "A cluster's {tags} miss managed node groups and `NodeGroupV2`, which from 3.0.0 is also its default group.",
		Advice: "Add <entries> to the group's {autoScalingGroupTags}, or for a managed group to the {tagSpecifications} of its launch template.",
		Source: "pulumi-eks#852",
	}
	ClusterTagsMissRoles = Bug{
		Package: "eks", Versions: before(model.Version{2, 8}), Fixed: model.Version{2, 8}, Rule: model.TagNotPropagated, Severity: model.Notice,
		Why:    "Before 2.8.0, a cluster's {tags} miss the IAM roles that it makes.",
		Source: "pulumi-eks#1359",
	}
)

// The bugs of pulumi-awsx.
var (
	ExplicitSubnetTagsDropped = Bug{
		Package: "awsx", Versions: between(model.Version{2, 2}, model.Version{2, 10}), Fixed: model.Version{2, 10},
		Rule: model.InputIgnored, Severity: model.Warning,
		Why:    "From 2.2.0 to 2.9, `Vpc` drops the {tags} of subnet specs that give {cidrBlocks}, unless {subnetStrategy} is `Legacy`.",
		Source: "pulumi-awsx#1233 and #1287",
	}
	SubnetTagsDropped = Bug{
		Package: "awsx", Versions: between(model.Version{1}, model.Version{1, 0, 2}), Fixed: model.Version{1, 0, 2},
		Rule: model.InputIgnored, Severity: model.Warning,
		Why:    "In 1.0.0 and 1.0.1, `Vpc` drops the {tags} of every subnet spec.",
		Source: "pulumi-awsx#963 and #974",
	}
	VpcNameReplaced = Bug{
		Package: "awsx", Versions: between(model.Version{1}, model.Version{1, 0, 2}), Fixed: model.Version{1, 0, 2},
		Rule: model.TagOverridden, Severity: model.Warning,
		Why:    "In 1.0.0 and 1.0.1, `Vpc` sets `Name` to the resource's name, over the one in {tags}.",
		Source: "pulumi-awsx#986",
	}
	SubnetKeysReplaced = Bug{
		Package: "awsx", Versions: model.Versions{From: model.Version{1, 0, 2}}, Rule: model.TagOverridden, Severity: model.Warning,
		Why:    "`Vpc` writes its own `Name` and `SubnetType` over those in a subnet spec's {tags}.",
		Advice: "Rename or delete <keys> in the spec's {tags}. To change the built-in `Name`, set the spec's {name}, which becomes part of it.",
		Source: "pulumi-awsx awsx/ec2/vpc.ts",
	}
	VpcTagsMissAddresses = Bug{
		Package: "awsx", Versions: between(model.Version{1}, model.Version{2, 4}), Fixed: model.Version{2, 4}, Rule: model.TagNotPropagated, Severity: model.Notice,
		Why:    "Before 2.4.0, the {tags} of a `Vpc` miss the Elastic IPs of its NAT gateways.",
		Source: "pulumi-awsx#1165",
	}
	VpcTagsMissEndpoints = Bug{
		Package: "awsx", Versions: between(model.Version{1}, model.Version{2, 22}), Fixed: model.Version{2, 22}, Rule: model.TagNotPropagated, Severity: model.Notice,
		Why:    "Before 2.22.0, the {tags} of a `Vpc` miss its endpoints.",
		Advice: "Or add <entries> to each endpoint spec's {tags}.",
		Source: "pulumi-awsx#1580",
	}
)

// The bugs of the providers.
var (
	AzureDiffSplitsKeys = Bug{
		Package: "azure-native", Versions: before(model.Version{2, 50, 1}), Fixed: model.Version{2, 50, 1},
		Rule: model.KeyMangled, Severity: model.Notice, Outcome: "will show as a nested null in the diff of %s",
		Why:    "Before 2.50.1 the provider splits a key at its dots when it shows a change to a live resource, though Azure gets the right key and value.",
		Source: "pulumi-azure-native#3431 and #3439",
	}
	GoogleDiffSplitsKeys = Bug{
		Package: "google-native", Versions: before(model.Version{0, 31, 1}), Fixed: model.Version{0, 31, 1},
		Rule: model.KeyMangled, Severity: model.Warning, Outcome: "will fail the next update that changes it, on %s",
		Why:    "Before 0.31.1 the provider splits a key at its dots when it works out a change.",
		Source: "pulumi-google-native#909",
	}
	EmptyDefaultNotAdded = Bug{
		Package: "aws", Versions: between(model.Version{5}, model.Version{6}), Rule: model.InputIgnored, Severity: model.Warning,
		Why:    "Version 5 of the provider does not add a default tag whose value is empty.",
		Advice: "Write <entries> in {defaultTags}, with a value that is not empty.",
		Source: "pulumi-aws#2195",
	}
	EmptyValueWipesTags = Bug{
		Package: "aws", Versions: between(model.Version{6, 2}, model.Version{6, 8}), Fixed: model.Version{6, 9},
		Rule: model.InputIgnored, Severity: model.Warning, Outcome: "can take every tag off %s",
		Why:    "From 6.2 to 6.7, one empty value can make all of a resource's tags vanish.",
		Advice: "Or write <entries> here, with a value that is not empty.",
		Source: "pulumi-aws#2895; pulumi-awsx#1156",
	}
	EmptyLabelDiffs        = emptyLabelDiffs(model.Version{8, 2})
	EmptyClusterLabelDiffs = emptyLabelDiffs(model.Version{8, 3, 1})
	// ManagedByReplaced holds for client-side apply, which is the default in ClientSideByDefault.
	ManagedByReplaced = Bug{
		Package: "kubernetes", Rule: model.TagOverridden, Severity: model.Warning,
		Why:    "With client-side apply, which is the default before 4.0.0, the provider sets this label to `pulumi`.",
		Advice: "Give the provider {enableServerSideApply=true} before the resource is made, or rename <keys>.",
		Source: "pulumi-kubernetes provider/pkg/metadata/labels.go",
	}
	ClientSideByDefault = before(model.Version{4})
)

// UnappliedChanges are the changes to a live resource's tags that a provider does not make.
var UnappliedChanges = map[model.UpdateKind]Bug{
	model.DefaultsAlone: {
		Package: "aws", Versions: between(model.Version{5}, model.Version{6}), Rule: model.InputIgnored, Severity: model.Warning,
		Why:    "In version 5 of the provider, a change to {defaultTags} alone updates no resource that already exists.",
		Advice: "Add <entries> to each resource's own {tags}, or upgrade the provider to a current major version.",
		Source: "pulumi-aws#1655",
	},
	model.BackToEmptyDefault: {
		Package: "aws", Versions: between(model.Version{7}, model.Version{8}), Rule: model.InputIgnored, Severity: model.Warning,
		Why:    "In version 7 of the provider, taking away a resource's tag whose default is empty changes nothing.",
		Advice: "Write <entries> in {defaultTags}, with a value that is not empty.",
		Source: "pulumi-aws#5517",
	},
	model.Emptied: {
		Package: "gcp", Rule: model.InputIgnored, Severity: model.Warning,
		Why:    "The provider keeps a label's old value when the new one is empty.",
		Advice: "Delete <keys>, or write <entries> here with a value that is not empty.",
		Source: "pulumi-gcp#2083",
	},
}

// emptyLabelDiffs starts at the first version that the bug was seen in.
func emptyLabelDiffs(fixed model.Version) Bug {
	return Bug{
		Package: "gcp", Versions: between(model.Version{7, 38}, fixed), Fixed: fixed, Rule: model.PerpetualDiff, Severity: model.Warning,
		Why:    "An empty label value makes this version of the provider show {effectiveLabels} and {pulumiLabels} as changed.",
		Advice: "Or write <entries> here, with a value that is not empty.",
		Source: "pulumi-gcp#2372 and #2395",
	}
}

// The bugs of Pulumi itself.
var (
	ConfigPathSplitsKey = Bug{
		Rule: model.KeyMangled, Severity: model.Warning, Outcome: "will reach %s as a nested map",
		Why:    "`pulumi config set --path` splits a path at every dot, so the map holds an object where text belongs.",
		Advice: "In the stack's file, write <keys> as one key with its dots. On the command line, put a key in brackets and quotes, as in `labels[\"example.com/tier\"]`.",
		Source: "pulumi#13615; sdk/go/common/resource/properties_path.go",
	}
	DefaultsLackLevel = Bug{
		Package: "aws", Rule: model.InputIgnored, Severity: model.Warning, Outcome: "will make the provider refuse its configuration, for %s",
		Why:    "The provider reads default tags from `tags` inside {defaultTags}, and takes no other key there.",
		Advice: "Move <keys> one level down, into a `tags` map inside {defaultTags}.",
		Source: "pulumi-aws#2663 and #3360, both closed as by design",
	}
	IgnoredPathSplitsKey = Bug{
		Rule: model.KeyMangled, Severity: model.Warning, Outcome: "will not be ignored on %s",
		Why:    "A path in {ignoreChanges} is split at every dot, so this one matches nothing.",
		Source: "pulumi#4366; sdk/go/common/resource/properties_path.go",
	}
)
