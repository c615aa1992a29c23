package cloud

import "slices"

const groupSkipsVolumes = "An Auto Scaling group never passes its tags to volumes."

// TemplatePaths lead through nested blocks to each place where a resource names a launch template. Source: the schema.
var TemplatePaths = [][]string{
	{"launch_template"},
	{"mixed_instances_policy", "launch_template", "launch_template_specification"},
	{"mixed_instances_policy", "launch_template", "override", "launch_template_specification"},
	{"launch_template_config", "launch_template_specification"},
	{"compute_resources", "launch_template"},
}

var templateRoutes = []Route{
	// Source: the EKS API reference, CreateNodegroup; the EKS user guide on launch templates; the provider's page for
	// aws_autoscaling_group_tag.
	fromTemplate(Route{
		Launcher: NodeGroup, Noun: "node group", Implicit: true,
		Expected: []Expected{
			{Of: Own, TakesName: true, ModulesName: true, Why: "The plan looks right, but EKS keeps a node group's tags on the node group."},
			{Of: GroupTags, TakesName: true, Late: true, Why: "%s is added after the node group has started its first nodes.", VolumeWhy: groupSkipsVolumes},
		},
		Why: "Nodes and their volumes get tags only from a launch template, and there is none.",
		Advice: "Give the node group a launch template with %s in `tag_specifications` for `instance` and `volume`. " +
			"That replaces the node group, and any `disk_size` or `remote_access` must move into the template.",
	}),
	// Source: the Auto Scaling API reference, and its user guide on tags and on launch template overrides.
	fromTemplate(Route{
		Launcher: ScalingGroup, Noun: "Auto Scaling group", Implicit: true, NeedsTemplate: true, InsteadOfTemplate: "launch_configuration",
		Expected: []Expected{
			{Of: Own, TakesName: true, Why: "An Auto Scaling group passes on only the tags that have `propagate_at_launch = true`.", VolumeWhy: groupSkipsVolumes},
			{Of: GroupTags, TakesName: true, Why: groupSkipsVolumes},
		},
		Carriers:     []Carrier{{From: TagBlocks, SkipsVolumes: true}, {From: GroupTags, SkipsVolumes: true}},
		Advice:       "Give the group a `tag` block with `propagate_at_launch = true` for %s.",
		VolumeWhy:    "A launch configuration cannot tag volumes either.",
		VolumeAdvice: "Move the group to a launch template, with %s in `tag_specifications` for `volume`.",
	}),
	// Source, for both: the EC2 API reference; the provider's ec2_fleet.go.
	fromTemplate(Route{Launcher: Fleet, Noun: "fleet", Implicit: true, NeedsTemplate: true, Expected: fleetTags}),
	fromTemplate(Route{Launcher: SpotFleet, Noun: "fleet", Expected: fleetTags}),
	// Source: hashicorp/terraform-provider-aws#19387 and #32328.
	fromTemplate(Route{Launcher: LaunchTemplate, Noun: "launch template", IfUnused: true}),
}

var fleetTags = []Expected{{Of: Own, Why: "A fleet's `tags` stay on the fleet."}}

// fromTemplate completes the row of a type whose instances and volumes get a launch template's tag_specifications.
func fromTemplate(route Route) Route {
	route.LaunchedKind, route.WithVolumes, route.CommonNoun = Instance, true, "group"
	route.PerTemplate, route.AddsCarrier, route.ShowsIgnoredKeys = true, true, true
	route.Carriers = slices.Concat([]Carrier{{From: Template}}, route.Carriers)
	route.Expected = slices.Concat(route.Expected, []Expected{
		{Of: TemplateTags, Why: templateKeepsTags},
		{Of: Defaults, Why: "Default tags go only on what the provider creates, and AWS creates these."},
		{Of: InstanceSpecification, Why: "Each of the `tag_specifications` tags only the type that it names."},
	})
	if route.HasCarrier(TagBlocks) {
		route.Expected = append(route.Expected, Expected{
			Of: OverriddenSpecification, TakesName: true, Why: "An `override` with a launch template of its own takes nothing from %s.",
		})
	}
	return route
}

// NodeClassKind is the object that tells Karpenter how to launch nodes.
const NodeClassKind = "EC2NodeClass"

var karpenterRoutes = []Route{nodeClass("kubernetes_manifest"), nodeClass("kubectl_manifest")}

// Source: Karpenter's page on node classes, and its ec2nodeclass_hash_test.go, by which drift covers spec.tags.
func nodeClass(launcher string) Route {
	return Route{
		Launcher: launcher, Manifest: NodeClassKind, Noun: "node class", LaunchedKind: Instance, WithVolumes: true,
		Link:     Link{Type: EKSCluster},
		Expected: []Expected{{Of: LinkedDefaults, Why: defaultsStay}},
		Carriers: []Carrier{{From: InManifest, Path: "spec.tags", Advice: "Add %s to the node class's `spec.tags`. Karpenter then replaces the nodes."}},

		ShowsIgnoredKeys: true, RollsOnChange: true,
		Why:         "Karpenter launches these, and gives them only the `spec.tags` of their `EC2NodeClass`.",
		Consequence: "Karpenter then replaces the nodes of this class.",
	}
}
