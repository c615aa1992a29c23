package names_test

import (
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/names"
)

func TestVersionsAreThoseOfPulumisPackages(t *testing.T) {
	for said, want := range map[string]string{
		"with version " + cloud.HasDefaultTags.From.Short() + " of the provider or later": "with Pulumi's aws package 4.2 or later",
		"Upgrade the provider to " + cloud.ConfusesRepeatedDefaults.Until.Short() + ".":   "Upgrade Pulumi's aws package to 6.0.",
		"from provider 5.39 the defaults":                                                 "from Pulumi's aws package 6.25 the defaults",
		"from provider 9.9":                                                               "from underlying Terraform provider 9.9",
		"In version 5 of the provider":                                                    "In version 5 of the provider",
	} {
		if got := (names.Vocabulary{}).Reword(model.Say(said)).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
