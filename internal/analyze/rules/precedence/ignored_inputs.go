package precedence

import (
	"fmt"
	"path"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

// IgnoredInputs finds arguments and tags that are accepted and then dropped.
var IgnoredInputs = &lint.Check{Name: "ignored-inputs", Rules: []*lint.Rule{inputIgnoredRule}, Run: findIgnoredInputs}

func findIgnoredInputs(pass *lint.Pass) {
	pass.ReportReaderFaults(model.InputIgnored, notReaching)
	findEmptyLabels(pass)
	findSpotVolumeTags(pass)
}

// findEmptyLabels finds the Google labels that the provider leaves out because their value is empty.
func findEmptyLabels(pass *lint.Pass) {
	describe := saying(nil, notReaching,
		model.Say("From "+cloud.DropsEmptyLabels.From.Short()+" the Google provider does not send a label whose value is empty."),
		model.Say("Write %s here, with a value that is not empty, such as %s.", model.EntriesSlot, model.Quote("true")))
	for _, in := range pass.Tags.Maps() {
		isGoogleLabels := in.Name == "" && in.Provider.StableName() == cloud.GoogleProvider && flow.TakesDefaults(in.Resource)
		if !isGoogleLabels || in.Provider.Versions.Within(cloud.DropsEmptyLabels) != model.Yes {
			continue
		}
		for _, label := range in.Entries {
			isEmpty := label.Value.Kind == model.String && label.Value.Text == ""
			// An empty value that comes from elsewhere is the usual way to say that there is none.
			if isEmpty && len(label.Value.Trail.Steps()) == 1 {
				pass.Report(lint.LostTag(model.InputIgnored, model.Warning, in.Resource, label, nil, describe))
			}
		}
	}
}

// findSpotVolumeTags finds the volume_tags of Spot requests, which the provider accepts and EC2 has no way to take.
func findSpotVolumeTags(pass *lint.Pass) {
	for _, request := range pass.Tags.OfType(cloud.SpotRequest) {
		tags := request.Args.Field("volume_tags")
		describe := saying(tags.Trail, "will not reach the volumes of %s",
			model.Say("The provider accepts the argument on a Spot request, and never sends it."),
			model.Say("Use %s with %s, and put %s in its %s.",
				model.Term("aws_instance"), model.Term("instance_market_options"), model.EntriesSlot, model.Term("volume_tags")))
		for _, tag := range tags.Entries() {
			pass.Report(lint.LostTag(model.InputIgnored, model.Notice, request, tag, tags.Trail, describe))
		}
	}
}

// unusedInput names an input that a local module never uses, whoever passes it.
func unusedInput(f lint.Fault) *lint.Place {
	use, isUnused := f.Remedy.(model.UseInput)
	inLocalModule := f.Resource.Call != nil && !source.IsRemote(f.Resource.At.File)
	if !isUnused || !inLocalModule || len(use.Path) != 1 {
		return nil
	}
	return &lint.Place{Name: fmt.Sprint(use.Path, path.Dir(f.Resource.At.File)), ForAnyKey: true}
}
