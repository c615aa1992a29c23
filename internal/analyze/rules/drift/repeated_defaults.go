package drift

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/rules/invalid"
)

// RepeatedDefaults finds tags that repeat a default on a provider version that cannot cope with it.
var RepeatedDefaults = &lint.Check{
	Name: "repeated-defaults", Rules: []*lint.Rule{PerpetualDiffRule, invalid.TagRule}, Run: findRepeatedDefaults,
}

func findRepeatedDefaults(pass *lint.Pass) {
	for _, tagged := range pass.Tags.Tagged {
		provider := tagged.Provider
		faulty := provider.Versions.Within(cloud.ConfusesRepeatedDefaults)
		if provider.Name != cloud.AWSProvider || faulty == model.No || !flow.TakesDefaults(tagged.Resource) {
			continue
		}
		defaults := flow.DefaultTags(provider)
		repeats := slices.DeleteFunc(tagged.Own.Entries(), func(tag model.Entry) bool {
			inSource := faulty == model.Yes && isRepeat(tag, defaults)
			sourceTells := faulty == model.Yes && defaults.Has(tag.Key) != model.Maybe
			inPlan := !sourceTells && plannedAgain(tagged.Plan, tag)
			return !inSource && !inPlan
		})
		rule, severity, describe := model.PerpetualDiff, model.Warning, describePerpetualDiff
		if len(repeats) == tagged.Own.Len() && !tagged.Own.IsOpen() {
			if faulty != model.Yes {
				// The faulty versions refuse to plan this, so the plan that showed it is of a later one.
				continue
			}
			rule, severity, describe = invalid.TagRule.ID, model.Error, describeIdentical
		}
		for _, tag := range repeats {
			// Ignoring the key hides the diff, and is how people live with it. A plan that still shows one has the last word.
			if _, hidden := tagged.Ignored.Covers("tags", tag.Key); rule == model.PerpetualDiff && hidden != model.No && !plannedAgain(tagged.Plan, tag) {
				continue
			}
			repeated, _ := defaults.Entry(tag.Key)
			pass.Report(lint.Fault{
				ID: lint.ID{Rule: rule, Key: tag.Key}, Severity: severity, Resource: tagged.Resource,
				Remedy: model.RemoveOwnTags{Resource: tagged.Resource, Tags: slices.Concat([]model.Entry{tag}, repeats)},
				Anchor: model.AnchorOfTag(tag, tagged.Resource), Tag: tag,
				Causes: func() []model.Range {
					return slices.Concat(provider.Sources, lint.Places(repeated.Taken().Trail, tag.Value.Trail), lint.Surroundings(tagged.Resource))
				},
				Describe: func(group lint.Group) lint.Wording { return describe(group, repeated) },
			})
		}
	}
}

// isRepeat reports whether the defaults have a tag too. Two unknown values are the same if one line wrote both, and
// they came by the same trail.
func isRepeat(tag model.Entry, defaults model.Value) bool {
	other, has := defaults.Entry(tag.Key)
	if same := model.SameText(tag.Value, other.Value); has != model.Yes || same != model.Maybe {
		return has == model.Yes && same == model.Yes
	}
	trail := tag.Value.Trail.Steps()
	return len(trail) > 0 && tag.Origin.Start() == other.Origin.Start() && slices.Equal(trail, other.Value.Trail.Steps())
}

// plannedAgain reports whether a plan adds to a resource's own tags one that it already has by default. That is the
// fault itself, seen where source cannot tell the version or the defaults.
func plannedAgain(planned *model.Planned, tag model.Entry) bool {
	if planned == nil || planned.Action != model.Update {
		return false
	}
	own, all := planned.Before.Field("tags"), planned.Before.Field("tags_all")
	return own.Has(tag.Key) == model.No && model.SameText(all.Field(tag.Key), tag.Value) == model.Yes
}

// repeatOf says which defaults are repeated, and which provider cannot cope.
func repeatOf(group lint.Group, repeated model.Entry) (defaults, provider model.Text) {
	defaults = model.Say("the provider's %s", model.Term("default_tags"))
	for _, step := range repeated.Origin.Steps() {
		if step.Kind == model.Setting {
			defaults = model.Say("the provider's %s (%s)", model.Term("default_tags"), model.Position(step.At))
		}
	}
	used := group[0].Resource.Provider
	if used.Versions.Within(cloud.ConfusesRepeatedDefaults) != model.Yes {
		return defaults, model.Say(cloud.AWSProvider + " before " + firstGoodVersion)
	}
	return defaults, model.Say(cloud.AWSProvider+" %s%s", model.Quote(used.Written), lint.VersionPlace(used.Package))
}

var firstGoodVersion = cloud.ConfusesRepeatedDefaults.Until.Short()

var upgradeEndsIt = model.Say("Upgrading the provider to " + firstGoodVersion + " or later also fixes this.")

func repeatAdvice(group lint.Group) model.Text {
	return model.Say("Upgrade the provider to "+firstGoodVersion+" or later, or delete %s from the resource tags that repeat the defaults. Defaults do not reach Auto Scaling groups or nodes, so keep %s wherever those are tagged.",
		group.QuotedKeys(), group.Plural("the key", "the keys"))
}

func describePerpetualDiff(group lint.Group, repeated model.Entry) lint.Wording {
	defaults, provider := repeatOf(group, repeated)
	return lint.Wording{
		Headline: model.Say("%s will show as added in every plan, on %s", group.QuotedKeys(), group.Resources("resource")),
		Detail: model.Say("%s %s, and %s cannot tell the two apart. The tags in AWS are right.",
			group.Plural("The tag repeats", "The tags repeat"), defaults, provider),
		Advice: repeatAdvice(group), Alternative: upgradeEndsIt,
	}
}

func describeIdentical(group lint.Group, repeated model.Entry) lint.Wording {
	refused := group.Worst()
	defaults, provider := repeatOf(group, repeated)
	detail := model.Say("%s refuses a resource whose tags do nothing but repeat %s.", provider, defaults)
	if len(refused) < len(group) {
		detail = model.Sentences(detail, model.Say("On %s with other tags too, the repeats will show as added in every plan.", group[len(refused):].Counted("resource")))
	}
	return lint.Wording{
		Headline: model.Say("%s will make the plan fail for %s", refused.QuotedKeys(), refused.Resources("resource")),
		Detail:   detail, Advice: repeatAdvice(group), Alternative: upgradeEndsIt,
	}
}
