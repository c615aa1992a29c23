package convention

import "strings"

// SelectsNodes reports whether a chart's value is named for a pod's nodeSelector, which charts copy as it is.
func SelectsNodes(value string) bool { return strings.HasSuffix(Essence(value), "nodeselector") }

// HoldsChartLabels reports whether a chart's value is named as a map of labels, as podLabels is. Some charts quote those.
func HoldsChartLabels(value string) bool { return strings.HasSuffix(Essence(value), "labels") }

// IsChartSwitch reports whether a key turns a part of a chart on, and so is no label whatever holds it.
func IsChartSwitch(key string) bool { return key == "enabled" || key == "enable" || key == "create" }
