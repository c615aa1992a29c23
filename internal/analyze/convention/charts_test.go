package convention

import "testing"

func TestCharts(t *testing.T) {
	check(t, []guess{
		{"SelectsNodes", SelectsNodes, list("nodeSelector node_selector defaultNodeSelector"), list("selector nodeSelectorTerms")},
		{"HoldsChartLabels", HoldsChartLabels, list("labels podLabels"), list("labelSelector tags")},
		{"IsChartSwitch", IsChartSwitch, list("enabled create"), list("gpu example.com/enabled")},
	})
}
