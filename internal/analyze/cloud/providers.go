package cloud

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// IsCloudProvider reports whether a provider is one whose resources hold cloud tags.
func IsCloudProvider(name string) bool {
	return slices.Contains([]string{"aws", "awscc", "azurerm", "azapi", "google", "google-beta"}, name)
}

// DefaultTagsArgument is the path to a provider's default tags or labels, from its schema.
func DefaultTagsArgument(provider string) ([]string, bool) {
	path, exists := map[string][]string{"aws": {"default_tags", "tags"}, "google": {"default_labels"}, "azapi": {"default_tags"}}[provider]
	return path, exists
}

// PlannedTagsAttributes are where a plan shows a resource's tags with the defaults merged in, from the schemas.
var PlannedTagsAttributes = []string{"tags_all", "terraform_labels"}

// The packages whose versions the ranges below are of.
const (
	AWSProvider    = "hashicorp/aws"
	GoogleProvider = "hashicorp/google"
)

var (
	// ConfusesRepeatedDefaults are the versions that cannot tell a resource's tag from an equal default. They refuse
	// tags that are all repeats, and diff forever on tags that are partly so.
	// Source: hashicorp/terraform-provider-aws#18311 and #19204, and its changelog for 3.38.0 and 5.0.0.
	ConfusesRepeatedDefaults = model.Versions{From: model.Version{3, 38}, Until: model.Version{5}}

	// HasDefaultTags are the versions whose default tags reach every resource. Source: its changelog for 3.38.0.
	HasDefaultTags = model.Versions{From: model.Version{3, 38}}

	// DropsEmptyLabels are the versions of hashicorp/google that do not send a label whose value is empty.
	// Source: its guide to upgrading to 5.0.
	DropsEmptyLabels = model.Versions{From: model.Version{5}}

	// HasDefaultLabels are the versions of the google provider with default labels. Source: its changelog for 5.0.0.
	HasDefaultLabels = model.Versions{From: model.Version{5}}

	// HasDefaultTagsData are the versions with the aws_default_tags data source. Source: the changelog for 3.43.0.
	HasDefaultTagsData = model.Versions{From: model.Version{3, 43}}
)

// FirstPulumiWithDefaultLabels is the major version of Pulumi's gcp package that is built on the first of HasDefaultLabels.
// Source: its guide to migrating to version 7.
const FirstPulumiWithDefaultLabels = "7"

// IsSingleTag reports whether a resource type stands for one tag on something that Terraform does not manage.
// Source: the AWS provider's resource tagging guide.
func IsSingleTag(resourceType string) bool {
	switch resourceType {
	case "aws_ec2_tag", "aws_ecs_tag", "aws_dynamodb_tag", GroupTag:
		return true
	}
	return false
}

// KeysIgnoreCase reports whether the cloud takes keys that differ only in case as one, for a resource type.
// Source: Azure Resource Manager's page on tagging resources.
func KeysIgnoreCase(resourceType string) bool { return IsAzure(resourceType) }

// The types of each cloud's providers. A Pulumi type with no Terraform name is its token.
var (
	awsTypes    = []string{"aws_*", "awscc_*", "aws:*", "aws-native:*"}
	azureTypes  = []string{"azurerm_*", "azapi_*", "azure:*", "azure-native:*"}
	googleTypes = []string{"google_*", "gcp:*", "google-native:*"}
)

// IsAWS reports whether a resource type is one of AWS's providers'.
func IsAWS(resourceType string) bool { return matchesType(awsTypes, resourceType) }

// IsAWSCC reports whether a type is of the Cloud Control provider, which has no default tags. Source: its schema.
func IsAWSCC(resourceType string) bool { return strings.HasPrefix(resourceType, "awscc_") }

// IsAzure reports whether a resource type is one of Azure's providers'.
func IsAzure(resourceType string) bool { return matchesType(azureTypes, resourceType) }

// IsGoogle reports whether a resource type is one of Google Cloud's providers'.
func IsGoogle(resourceType string) bool { return matchesType(googleTypes, resourceType) }

// SingleTagKey is the key that a resource for one tag sets.
func SingleTagKey(single *model.Resource) model.Value {
	if single.Type == GroupTag {
		return single.Args.At("tag", "key")
	}
	return single.Args.Field("key")
}

// ConfusesRepeats reports whether a provider is surely among ConfusesRepeatedDefaults.
func ConfusesRepeats(provider *model.Provider) bool {
	return provider.Name == AWSProvider && provider.Versions.Within(ConfusesRepeatedDefaults) == model.Yes
}

// HasNoEffect reports whether a controller's key means nothing on a type. The autoscaler reads its keys from groups alone.
func HasNoEffect(resourceType, key string) bool {
	return strings.HasPrefix(key, AutoscalerPrefix) && !launchesFromTemplate(resourceType)
}

// LegacyProviders constrains each provider to the versions that Terraform 0.11 installs.
// Source: the changelog of aws 3.0.0, the guide to upgrading to google 3.0, and the README of azurerm 2.
var LegacyProviders = map[string]string{"aws": "< 3.0", "azurerm": "< 2.0", "google": "< 3.0"}
