package cloud

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

var tagLimits = slices.Concat(awsLimits, azureLimits, googleLimits)

var plainCharacters = refuse(`[^\pL\pZ\pN_.:/=+@\x00-]`, "hold only letters, digits, spaces and %s", "_.:/=+-@")

// plainOnly is a service that takes few characters.
func plainOnly(service string, types ...string) *Limit {
	return &Limit{By: service, types: types, Keys: []Constraint{plainCharacters}, Values: []Constraint{plainCharacters}}
}

// reservedAWSPrefix starts the keys that the provider leaves out of what it sends and reads, so they are not refused
// and not counted. Source: the provider's internal/provider/intercept.go.
const reservedAWSPrefix = "aws:"

var notReserved = refuse(`(?i)^aws:`, "not start with %s, in any case", reservedAWSPrefix)

var (
	rdsTypes       = []string{"aws_db_*", "aws_rds_*"}
	beanstalkTypes = []string{"aws_elastic_beanstalk_*"}
)

// awsLimits are those that modeledLimits lack.
var awsLimits = []*Limit{
	// Source: the ECS API model. The generated table has only the types that have tags of their own.
	plainOnly("ECS", "aws_ecs_tag"),
	// Source: the RDS user guide on tagging.
	plainOnly("RDS", rdsTypes...),
	// Source: the errors of real applies, in skkuding/codedang#3557 and commit cd4e1e5b of alphagov/govuk-infrastructure.
	plainOnly("S3", "aws_s3_bucket"),
	// Source: the error of a real apply, in aprin-labs/archimedes#1054.
	plainOnly("ECR", "aws_ecr_repository"),
	// Source: the Elastic Beanstalk developer guide on tagging.
	plainOnly("Elastic Beanstalk", beanstalkTypes...),
	// Source: its API model, and the error of a real apply in cloudposse/terraform-aws-elastic-beanstalk-environment#45.
	{By: "Elastic Beanstalk", types: beanstalkTypes, Values: []Constraint{notEmpty}},
	// Source: the API models of RDS, and of DocumentDB and Neptune, which it serves.
	{
		By: "RDS", types: append([]string{"aws_docdb_*", "aws_neptune_*"}, rdsTypes...),
		Keys:   []Constraint{refuse(`^rds:`, "not start with %s", "rds:")},
		Values: []Constraint{refuse(`^(aws|rds):`, "not start with %s or %s", "aws:", "rds:")},
	},
	// Source: the ECS and EKS user guides on tagging.
	{By: "ECS", types: []string{"aws_ecs_*"}, Keys: []Constraint{notReserved}, Values: []Constraint{notReserved}},
	{By: "EKS", types: []string{"aws_eks_*"}, Keys: []Constraint{notReserved}, Values: []Constraint{notReserved}},
	// Source: the S3 user guide on object tagging.
	{By: "S3", types: s3Objects, MaxCount: 10},
	// Source: the Elastic Beanstalk developer guide on tagging environments.
	{By: "Elastic Beanstalk, which adds three of its own,", types: []string{"aws_elastic_beanstalk_environment"}, MaxCount: 47},
	// Source: the EC2 user guide on tags.
	{By: "AWS", types: []string{"aws_*"}, MaxCount: 50, Keys: []Constraint{notEmpty, maxCharacters(128)}, Values: []Constraint{maxCharacters(256)}},
}

var s3Objects = []string{"aws_s3_object", "aws_s3_object_copy", "aws_s3_bucket_object"}

// addedSnapshotTags binds what a lifecycle policy adds to its snapshots. Source: the DLM API model.
var addedSnapshotTags = &Limit{By: "Data Lifecycle Manager", MaxCount: 45}

// MetadataTags binds the tags of an instance that can read them from its metadata. Source: the EC2 user guide.
var MetadataTags = &Limit{By: "With tags in instance metadata, EC2", Scope: OnInstanceMetadata, Category: "With tags in instance metadata, EC2", Keys: []Constraint{
	refuse(`[^A-Za-z0-9+=.,_:@\x00-]`, "hold only ASCII letters, digits and %s", "+-=.,_:@"),
	refuse(`^(\.|\.\.|_index)$`, "be none of %s, %s and %s", ".", "..", "_index"),
}}

// InstanceTagCount binds all that an instance gets from its group and its template. Source: the EC2 user guide.
var InstanceTagCount = &Limit{By: "EC2", MaxCount: 50}

// PrivateClusterTags binds a private AKS cluster whose DNS zone AKS makes. Source: the AKS manual on tags.
var PrivateClusterTags = &Limit{By: "The private DNS zone that AKS makes, which gets the cluster's tags,", MaxCount: 15}

var (
	dnsZones       = []string{"azurerm_dns_zone", "azurerm_private_dns_zone"}
	noLeadingDigit = refuse(`^[0-9]`, "not start with a digit")
)

// Source, where no other is named: Azure Resource Manager's page on tagging resources.
var azureLimits = []*Limit{
	{By: "Azure Storage", types: []string{"azurerm_storage_account"}, Keys: []Constraint{maxBytes(128)}},
	{By: "Azure Automation", types: []string{"azurerm_automation_*"}, MaxCount: 15},
	{By: "Azure CDN", types: []string{"azurerm_cdn_profile", "azurerm_cdn_endpoint"}, MaxCount: 15},
	{By: "Azure DNS", types: append([]string{"azurerm_dns_a_record", "azurerm_private_dns_a_record"}, dnsZones...), MaxCount: 15},
	{By: "Log Analytics", types: []string{"azurerm_log_analytics_saved_search"}, MaxCount: 15},
	{By: "Azure DNS", types: dnsZones, Keys: []Constraint{
		refuse(`[ ()]|[^\x00-\x7f]`, "hold only ASCII, with no spaces or parentheses"), noLeadingDigit,
	}},
	{By: "Traffic Manager", types: []string{"azurerm_traffic_manager_profile"}, Keys: []Constraint{
		refuse(`[#: ]`, "hold no %s, %s or space", "#", ":"), noLeadingDigit,
	}},
	{By: "Front Door", types: []string{"azurerm_frontdoor", "azurerm_cdn_frontdoor_profile", "azurerm_cdn_frontdoor_endpoint"}, Keys: []Constraint{
		refuse(`[#:]`, "hold no %s or %s", "#", ":"),
	}},
	// Source: the provider's validation of these two types.
	{By: "Key Vault", types: []string{"azurerm_key_vault_secret"}, MaxCount: 15},
	{By: "Data Share", types: []string{"azurerm_data_share_account"}, Keys: []Constraint{refuse(`\p{Lu}`, "be in lower case")}},
	// Source: the AKS FAQ.
	{By: "AKS", types: []string{AKSCluster, AKSNodePool}, Advisory: true, Category: "AKS", Keys: []Constraint{
		refuse(`^(aks-managed|k8s-azure)`, "not start with %s or %s, which are its own", "aks-managed", "k8s-azure"),
	}},
	{
		By: "Azure", types: azureTypes,
		// The contents of a vault or a configuration store are not Resource Manager's.
		except: []string{
			"azurerm_key_vault_secret", "azurerm_key_vault_key", "azurerm_key_vault_certificate",
			"azurerm_app_configuration_key", "azurerm_app_configuration_feature",
		},
		Keys: []Constraint{refuse(`[<>%&\\?/]`, "hold none of %s", `<>%&\?/`).unless(`^hidden-(link|related):`)},
	},
	// The provider measures in bytes. Source: its tags/validate.go.
	{By: "Azure", types: azureTypes, MaxCount: 50, Keys: []Constraint{maxBytes(512)}, Values: []Constraint{maxBytes(256)}},
}

var (
	labelCharacters  = refuse(`[^\p{Ll}\p{Lo}\p{Lm}\pM\pN_\x00-]`, "hold only lower-case letters, digits, %s and %s", "_", "-")
	startsWithLetter = refuse(`^[^\pL\x00]`, "start with a letter")
)

var googleLimits = []*Limit{
	// Source: the provider's page for google_cloud_run_v2_service.
	{By: "Cloud Run", types: []string{"google_cloud_run_v2_*"}, Keys: []Constraint{
		refuse(`^((run|cloud)\.googleapis\.com|(serving|autoscaling)\.knative\.dev)/`, "be outside its own namespaces"),
	}},
	// Source: Google Cloud's page on creating and managing labels.
	{
		By: "Google Cloud", types: []string{"google_*"}, MaxCount: 64,
		Keys:   []Constraint{notEmpty, labelCharacters, startsWithLetter, maxCharacters(63)},
		Values: []Constraint{labelCharacters, maxCharacters(63)},
	},
}

// networkTagLimit binds a list of Google Cloud network tags, whose items count as keys.
// Source: Google Cloud's page on adding network tags.
var networkTagLimit = &Limit{By: "Compute Engine", MaxCount: 64, Keys: []Constraint{
	notEmpty, refuse(`[^a-z0-9\x00-]`, "hold only lower-case letters, digits and %s", "-"),
	startsWithLetter, refuse(`-$`, "end with a letter or digit"), maxCharacters(63),
}}

// AttributionLabel counts towards the limit. Source: the Google provider's changelog for 5.16.0 and 6.0.0.
const AttributionLabel = "goog-terraform-provisioned"

// AddsAttribution reports whether a provider surely gives a new resource of a type the AttributionLabel.
// Source: the provider's code for each type.
func AddsAttribution(provider *model.Provider, resourceType string) bool {
	spared := []string{
		"google_compute_forwarding_rule", "google_compute_global_forwarding_rule", "google_dataproc_cluster",
		"google_dataplex_task", "google_dataplex_datascan",
	}
	if !strings.HasPrefix(resourceType, "google_") || slices.Contains(spared, resourceType) {
		return false
	}
	asked := provider.Settings.Field("add_terraform_attribution_label")
	return asked.Truth() == model.Yes || asked.Kind == model.Null && provider.Versions.Within(model.Versions{From: model.Version{6}}) == model.Yes
}

// SendsNoEmptyValues reports whether the provider leaves out a type's own labels whose value is "".
// Source: the Google provider's guide to version 5.
func SendsNoEmptyValues(resourceType string) bool { return strings.HasPrefix(resourceType, "google_") }
