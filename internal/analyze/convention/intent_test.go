package convention

import "testing"

func TestIntent(t *testing.T) {
	check(t, []guess{
		{"DescribesRun", DescribesRun, list("CreatedAt git-sha run_id"), list("Owner Shared")},
		{"NamesResource", NamesResource, list("Name"), list("name AppName")},
		{"NamesNodeGroup", NamesNodeGroup, list("NodeGroupName node-group-name"), list("NodeGroup")},
		{"IsBillingKey", IsBillingKey, list("cost-centre CostCenter billing_id"), list("team cost")},
	})
	checkText(t, "TagSwitchesIn", joined(TagSwitchesIn), map[string]string{
		"enable_tags = false\nenabled = true": "enable_tags = false", `"addLabels": true`: `addLabels": true`, "tags = trueish": "",
	})
}
