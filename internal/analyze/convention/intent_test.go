package convention

import "testing"

func TestIntent(t *testing.T) {
	check(t, []guess{
		{"SoundsBroad", SoundsBroad, list("local.common_tags var.tags base_labels all_tags local.org_tags orgTags"), list("forge_tags extra_default_tags database_tags install_tags node_tags")},
		{"SoundsShared", SoundsShared, list("globalTags var.all_tags"), list("var.tags default_tags")},
		{"SoundsSpecific", SoundsSpecific, list("extra_tags customTags"), list("tags common_tags")},
		{"SoundsLikeOverride", SoundsLikeOverride, list("tagOverrides var.override_tags"), list("extra_tags")},
		{"SoundsLikeFallback", SoundsLikeFallback, list("node_group_defaults db_default_tags"), list("db_tags")},
		{"DescribesRun", DescribesRun, list("CreatedAt git-sha run_id"), list("Owner Shared")},
		{"NamesResource", NamesResource, list("Name"), list("name AppName")},
		{"NamesNodeGroup", NamesNodeGroup, list("NodeGroupName node-group-name"), list("NodeGroup")},
		{"IsBillingKey", IsBillingKey, list("cost-centre CostCenter billing_id"), list("team cost")},
	})
	checkText(t, "TagSwitchesIn", joined(TagSwitchesIn), map[string]string{
		"enable_tags = false\nenabled = true": "enable_tags = false", `"addLabels": true`: `addLabels": true`, "tags = trueish": "",
	})
}
