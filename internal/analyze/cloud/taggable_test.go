package cloud

import (
	"reflect"
	"testing"
)

func TestTaggingOf(t *testing.T) {
	for resourceType, want := range map[string]Tagging{
		"aws_vpc":                      {Path: []string{"tags"}, Defaults: true},
		"aws_db_security_group":        {Path: []string{"tags"}, Defaults: true}, // removed in 5.0
		"aws_ssm_association":          {Path: []string{"tags"}, Defaults: true},
		"aws_autoscaling_group":        {Path: []string{"tag"}, Blocks: true},
		"azurerm_resource_group":       {Path: []string{"tags"}},
		"google_compute_instance":      {Path: []string{"labels"}, Defaults: true},
		"google_api_gateway_api":       {Path: []string{"labels"}, Defaults: true}, // google-beta only
		"google_container_cluster":     {Path: []string{"resource_labels"}, Defaults: true},
		"google_cloud_run_service":     {Path: []string{"metadata", "labels"}, Defaults: true},
		"google_sql_database_instance": {Path: []string{"settings", "user_labels"}},

		"google_monitoring_notification_channel": {Path: []string{"user_labels"}},
	} {
		if got, ok := TaggingOf(resourceType); !ok || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %t; want %+v", resourceType, got, ok, want)
		}
	}
}

func TestTypesWithoutTagsOfTheirOwn(t *testing.T) {
	for _, resourceType := range []string{
		"aws_route", "aws_inspector_resource_group",
		"azurerm_subnet", "azurerm_api_management_named_value",
		"google_compute_network", "google_cloud_identity_group", "random_id", "",
	} {
		if got, ok := TaggingOf(resourceType); ok {
			t.Errorf("%q: got %+v", resourceType, got)
		}
	}
}
