package cloud

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// IsCloudsOwnKey reports whether a cloud or its provider writes the key, so that its coming and going is nobody's
// edit. Source: the AWS tagging guide; the google provider's attribution label; azurerm#16569.
func IsCloudsOwnKey(key string) bool {
	return strings.HasPrefix(key, reservedAWSPrefix) || strings.HasPrefix(key, ReservedGooglePrefix) || strings.HasPrefix(key, HiddenLinkPrefix)
}

// IsNodePool reports whether a type is a managed pool of Kubernetes nodes, or a cluster that holds one.
func IsNodePool(resourceType string) bool {
	return slices.Contains([]string{NodeGroup, AKSCluster, AKSNodePool, GKECluster, GKENodePool}, resourceType)
}

// SetOnlyAtCreation reports whether the provider never sends later edits to an argument.
// Source: the AWS provider's ec2_instance.go, and hashicorp/terraform-provider-aws#36726.
func SetOnlyAtCreation(resourceType string, path []string) bool {
	return resourceType == "aws_instance" && slices.Equal(path, []string{"ebs_block_device", "tags"})
}

// BatchEnvironment is replaced by a change to the tags of its instances, unless UpdatesBatchInPlace.
const BatchEnvironment = "aws_batch_compute_environment"

// UpdatesBatchInPlace says whether a compute environment takes new instance tags as an infrastructure update.
// Source: the AWS provider's batch/compute_environment.go, and its changelog for 5.10.0 and 6.10.0.
func UpdatesBatchInPlace(provider model.Versions, environment model.Value) model.Answer {
	linkedRole, strategy := model.Maybe, model.Maybe
	if role := environment.Field("service_role"); role.Kind != model.Unknown {
		linkedRole = model.AnswerOf(role.Text == "" || strings.Contains(role.Text, "/aws-service-role/"))
	}
	if given := environment.At("compute_resources", "allocation_strategy"); given.Kind != model.Unknown {
		switch strings.ToUpper(given.Text) {
		case "BEST_FIT_PROGRESSIVE", "SPOT_CAPACITY_OPTIMIZED":
			strategy = model.Yes
		case "SPOT_PRICE_CAPACITY_OPTIMIZED":
			strategy = provider.Within(model.Versions{From: model.Version{6, 10}})
		default:
			strategy = model.No
		}
	}
	return min(provider.Within(model.Versions{From: model.Version{5, 10}}), linkedRole, strategy)
}

// ReplacedByTemplateVersion says whether a launcher cannot move to another version of its launch template in place.
// Source: plans of the AWS provider against state.
func ReplacedByTemplateVersion(launcherType string, provider model.Versions, launcher model.Value) model.Answer {
	if launcherType == BatchEnvironment {
		return model.Yes - UpdatesBatchInPlace(provider, launcher)
	}
	return model.AnswerOf(launcherType == "aws_instance" || launcherType == SpotFleet)
}

// IsInstanceTemplate reports whether a type is a Compute Engine template, whose group managers replace their VMs only
// under a proactive update policy. Source: the provider's page for google_compute_instance_group_manager.
func IsInstanceTemplate(resourceType string) bool {
	return resourceType == "google_compute_instance_template" || resourceType == "google_compute_region_instance_template"
}

// MachineSettings are the arguments of a launch template or a node group whose change brings new nodes whatever
// happens to tags. Source: the EKS user guide on updating a managed node group.
var MachineSettings = [][]string{
	{"image_id"}, {"instance_type"}, {"user_data"}, {"key_name"}, {"version"}, {"release_version"}, {"ami_type"},
	{"capacity_type"}, {"disk_size"}, {"block_device_mappings", "device_name"}, {"block_device_mappings", "ebs", "volume_size"},
	{"metadata_options", "http_tokens"},
}

// ReservedGooglePrefix starts the labels that Google Cloud and its provider add. Source: the provider's guide to version 6.
const ReservedGooglePrefix = "goog-"

// IsMergedTags reports whether a plan's attribute holds a resource's own tags along with others. Source: the schemas.
func IsMergedTags(attribute string) bool {
	return slices.Contains(PlannedTagsAttributes, attribute) || attribute == "effective_labels"
}

// ResolvesLatestVersion reports whether a launcher reads the template version "$Latest" back as a number, and so sees each
// new one as a change. A scaling group keeps the text. Source: the provider's pages for the resources.
func ResolvesLatestVersion(launcherType string) bool {
	return launcherType == NodeGroup || launcherType == EC2Instance
}
