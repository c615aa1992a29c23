package convention_test

import (
	"slices"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
)

func TestTyposAreInsideLongWords(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Onwer", "Owner"}: true, {"promtheus", "prometheus"}: true, {"CostCentre", "CostCenter"}: true, {"terrafirm", "terraform"}: true,
		{"zone-a", "zone-b"}: false, {"workers", "worker"}: false, {"Team", "Term"}: false, {"cluster1x", "cluster2x"}: false,
		{"jsmith@example.com", "jasmith@example.com"}: false, {"platorm@example.com", "platform@example.com"}: true,
		{"eastus", "westus"}: false, {"Owner", "Owner"}: false, {"", "a"}: false, {"münchen", "mönchen"}: false,
	} {
		if got := convention.IsTypoOf(pair[0], pair[1]); got != want {
			t.Errorf("IsTypoOf(%q) = %v", pair, got)
		}
	}
}

func TestRespellingsKeepTheirNumbers(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"cost_center", "CostCenter"}: true, {"pay ", "pay"}: true, {"1-10", "11-0"}: false, {"-", "_"}: false, {"C++", "C"}: false,
	} {
		if got := convention.IsRespelling(pair[0], pair[1]); got != want {
			t.Errorf("IsRespelling(%q) = %v", pair, got)
		}
	}
}

func TestNameWordsAgreeAcrossStyles(t *testing.T) {
	for text, want := range map[string][]string{
		"orderEvents02": {"order", "events", "2"}, "Production_db": {"prod", "db"}, "non-prod": {"nonprod"}, "DevOps": {"devops"}, "live": {"live"},
	} {
		if got := convention.NameWords(text); !slices.Equal(got, want) {
			t.Errorf("NameWords(%q) = %q, want %q", text, got, want)
		}
	}
}
