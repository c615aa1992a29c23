package cloud

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// These say what a reference to a resource or a data source is known to give before anything is applied.

// AWSProviderType is the first word of the types that AWSProvider serves, and the name of its default configuration.
const AWSProviderType = "aws"

// DefaultTagsData is the data source whose tags are its provider's defaults. Source: the AWS provider's page for it.
const DefaultTagsData = "aws_default_tags"

// IsAlwaysSet reports whether a resource has an attribute even when its configuration leaves that to the provider.
// Source: the providers' schemas. The name is required or computed in most types that have one, and the rest are computed.
func IsAlwaysSet(attribute string) bool {
	return slices.Contains([]string{"id", "arn", "name", "latest_version", "default_version"}, attribute)
}

// IsKnownAfterApply reports whether a plan that creates a resource has no value for an attribute that source leaves out.
// Source: plans of the providers.
func IsKnownAfterApply(resourceType, attribute string) bool {
	isDrawn := strings.HasPrefix(resourceType, "random_") && slices.Contains([]string{"result", "hex", "dec", "b64_url", "b64_std"}, attribute)
	return isDrawn || attribute == "id" || attribute == "arn"
}

// ProvidedAttribute is what the provider is known to put in an attribute of a resource, given the resource's arguments.
func ProvidedAttribute(resourceType string, args model.Value, attribute *model.Ref) (value model.Value, isKnown bool) {
	switch name := attribute.Attribute; {
	case name == "tags" && strings.HasPrefix(resourceType, AWSProviderType+"_") && args.Field(name).Kind == model.Null:
		// Whatever the provider adds goes in tags_all. Source: each resource's page, on tags_all.
		return model.MapValue(nil, nil), true
	case name == "id" && resourceType == SecurityGroup:
		return securityGroupID(attribute), true
	}
	return model.Value{}, false
}

// ProvidedInBlock is the same for an attribute of one of a resource's nested blocks.
// Source: the AWS provider's page for aws_eks_cluster, on vpc_config.
func ProvidedInBlock(name string, block *model.Ref) (value model.Value, isKnown bool) {
	if name == "cluster_security_group_id" {
		return securityGroupID(block), true
	}
	return model.Value{}, false
}

// securityGroupID is unknown, but not empty, so compact leaves it in a list. Source: the EC2 user guide, on resource ids.
func securityGroupID(of *model.Ref) model.Value {
	return model.Value{Text: "sg-", NotNull: true, Ref: of}
}

// ProviderSettingShown names the setting of its provider that an attribute of a data source shows, when the data source
// is given nothing to look up. It is empty for any other.
// Source: the AWS provider's page for aws_region, and for id its region_data_source.go.
func ProviderSettingShown(dataType, attribute string) string {
	if dataType == "aws_region" && slices.Contains([]string{"name", "region", "id"}, attribute) {
		return "region"
	}
	return ""
}

// RenderedUserData is the text that a cloud-init data source makes of its parts, in whatever encoding.
// Source: the cloudinit and template providers' pages for these data sources.
func RenderedUserData(dataType, attribute string, args model.Value) (value model.Value, isRendered bool) {
	if attribute != "rendered" || dataType != "cloudinit_config" && dataType != "template_cloudinit_config" {
		return model.Value{}, false
	}
	blocks, _ := args.Blocks("part")
	var parts []model.Value
	for _, block := range blocks {
		parts = append(parts, block.Field("content"), model.StringValue("\n"))
	}
	return model.Value{NotNull: true}.Encoding(model.Value{}.JoinedFrom(parts)), true
}

// VersionAttributes lists the attributes of a resource that a plan shows as unknown once its tags or other settings change,
// even where the apply then makes no new version. Source: the AWS provider's ec2_launch_template.go, in CustomizeDiff.
func VersionAttributes(resourceType string, args model.Value) []string {
	if resourceType != LaunchTemplate {
		return nil
	}
	if follows := args.Field("update_default_version"); follows.Kind != model.Null && follows.Truth() != model.No {
		return []string{"latest_version", "default_version"}
	}
	return []string{"latest_version"}
}

// IgnoreTagsBlock is where a provider lists the tags that it leaves alone. Source: the AWS provider's schema.
const IgnoreTagsBlock = "ignore_tags"

// IgnoredTags gives the lists of keys and of prefixes in a provider's IgnoreTagsBlock.
func IgnoredTags(settings model.Value) (keys, prefixes model.Value) {
	return settings.At(IgnoreTagsBlock, "keys"), settings.At(IgnoreTagsBlock, "key_prefixes")
}

// ReplicaSources are the arguments by which a database or a key is made a replica or a restored copy of another, from the
// schemas of the aws, azurerm and google providers.
var ReplicaSources = []string{
	"replicate_source_db", "replication_source_identifier", "snapshot_identifier", "primary_key_arn",
	"source_server_id", "creation_source_server_id", "creation_source_database_id", "master_instance_name",
}
