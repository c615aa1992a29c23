package lifecycle

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/change"
	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

// IgnoredChanges finds tags that the author sets and also names as ignored, and edits that ignore_changes of a whole argument keeps back.
var IgnoredChanges = &lint.Check{Name: "ignored-changes", Rules: []*lint.Rule{ChangeIgnoredRule}, Run: findIgnoredChanges}

func findIgnoredChanges(pass *lint.Pass) {
	var faults []lint.Fault
	for _, tagged := range pass.Tags.Tagged {
		faults = append(faults, ignoredByProvider(tagged)...)
	}
	choices := newCreationOnly(pass)
	for _, resource := range pass.Tags.Resources {
		if len(resource.Ignored.Paths) > 0 {
			faults = append(faults, ignoredByName(resource, choices)...)
		}
	}
	if len(faults) > 0 {
		shared := keysOfSingleTags(pass.Tags)
		faults = slices.DeleteFunc(faults, func(fault lint.Fault) bool { return slices.Contains(shared, fault.Key) })
	}
	for _, pair := range pass.Change.Pairs() {
		faults = append(faults, ignoredEdits(pair)...)
	}
	pass.Report(faults...)
}

// keysOfSingleTags lists the keys that have a resource of their own, whose owner is right to ignore them.
func keysOfSingleTags(traced *flow.Result) []string {
	var keys []string
	for _, resource := range traced.Resources {
		if cloud.IsSingleTag(resource.Type) {
			keys = append(keys, resource.Args.Field("key").Text, resource.Args.At("tag", "key").Text)
		}
	}
	return keys
}

// tagAttributes lists the maps that a resource's arguments give.
func tagAttributes(resource *model.Resource) []change.TagAttribute {
	var attributes []change.TagAttribute
	if flow.Taggable(resource) {
		attributes = append(attributes, change.OwnAttribute(resource))
	}
	for _, place := range cloud.PlacesOf(resource.Type) {
		if place.Kind != cloud.NetworkTagList {
			attributes = append(attributes, change.ArgumentAttribute(place.Path))
		}
	}
	return attributes
}

// inSource is what source alone gives an attribute. A plan would show the ignored value in its place.
func inSource(resource *model.Resource, attribute change.TagAttribute) model.Value {
	unplanned := *resource
	unplanned.Plan = nil
	if attribute.Own {
		return flow.OwnTags(&unplanned)
	}
	return tagsIn(attribute, change.State{Resource: &unplanned, Values: resource.Args})
}

func ignoredByProvider(tagged flow.Tagged) []lint.Fault {
	provider := tagged.Provider
	if provider.IgnoredKeys.Len()+provider.IgnoredPrefixes.Len() == 0 {
		return nil
	}
	tags := inSource(tagged.Resource, change.OwnAttribute(tagged.Resource))
	if flow.TakesDefaults(tagged.Resource) {
		tags = model.Merge(provider.DefaultTags, tags)
	}
	var faults []lint.Fault
	for _, tag := range tags.Entries() {
		if flow.Ignored(provider, tag.Key) != model.Yes || !lint.IsStable(tag) {
			continue
		}
		items := slices.Concat(provider.IgnoredKeys.Items(), provider.IgnoredPrefixes.Items())
		position := slices.IndexFunc(provider.IgnoredKeys.Items(), func(item model.Value) bool { return item.Text == tag.Key })
		advice := model.Say("Delete %s from %s, or delete the tag if something else owns it.", model.Quote(tag.Key), model.Term("ignore_tags"))
		var remedy model.Remedy
		if position >= 0 {
			remedy = model.StopIgnoring{Key: tag.Key, At: items[position].Trail.Start()}
		} else {
			position = slices.IndexFunc(items, func(item model.Value) bool { return item.IsScalar() && strings.HasPrefix(tag.Key, item.Text) })
			advice = model.Say("Narrow the prefix %s to the keys that others write, or delete the tag.", model.Quote(items[position].Text))
		}
		at := items[position].Trail.Start()
		fault := ignoredFault(tagged.Resource, tag, at, func(group lint.Group) lint.Wording {
			return lint.Wording{
				Headline: model.Say("Changes to %s will not reach %s", group.QuotedKeys(), group.Resources("resource")),
				Detail: model.Say("The provider's %s covers %s (%s). A key that is both set and ignored is written when a resource is created, is never updated, and may show as changed in every plan.",
					model.Term("ignore_tags"), group.QuotedKeys(), model.Position(at)),
				Advice: advice, Alternative: othersMayOwn,
			}
		})
		fault.Remedy = remedy
		faults = append(faults, fault)
	}
	return faults
}

var othersMayOwn = model.Say("If something else owns the key, delete the tag instead.")

func ignoredByName(resource *model.Resource, choices *creationOnly) []lint.Fault {
	var faults []lint.Fault
	for _, attribute := range tagAttributes(resource) {
		for _, tag := range inSource(resource, attribute).Entries() {
			item, covered := resource.Ignored.CoversKey(attribute.Path, tag.Key)
			if covered != model.Yes || !lint.NamesKey(item, tag.Key) || !lint.IsStable(tag) {
				continue
			}
			isChosen := choices.has(resource, attribute, tag)
			fault := ignoredFault(resource, tag, item.At, func(group lint.Group) lint.Wording {
				advice := model.Sentences(model.Say("Delete %s from %s.", model.Quote(item.Written), model.Term("ignore_changes")), othersMayOwn)
				if isChosen {
					advice = model.Say("If that is not meant, delete %s from %s.", model.Quote(item.Written), model.Term("ignore_changes"))
				}
				return lint.Wording{
					Headline: model.Say("Changes to %s will not reach %s", group.QuotedKeys(), group.Resources("resource")),
					Detail: model.Say("%s names %s (%s). The value here is written when a resource is created, and never updated.",
						model.Term("ignore_changes"), group.QuotedKeys(), model.Position(item.At)),
					Advice:      advice,
					Alternative: othersMayOwn,
				}
			})
			fault.Remedy = model.StopIgnoring{Resource: resource, Key: tag.Key, At: item.At}
			if isChosen {
				fault.Severity, fault.Remedy, fault.Class = model.Notice, nil, chosenClass
			}
			faults = append(faults, fault)
		}
	}
	return faults
}

func ignoredFault(resource *model.Resource, tag model.Entry, ignoredAt model.Range, describe func(lint.Group) lint.Wording) lint.Fault {
	return lint.Fault{
		ID: lint.ID{Rule: ChangeIgnoredRule.ID, Key: tag.Key, Value: tag.Value.Text}, Severity: model.Warning, Resource: resource,
		Anchor: model.AnchorOfTag(tag, resource), Alone: true, Tag: tag, Describe: describe,
		Causes: func() []model.Range {
			return slices.Concat([]model.Range{ignoredAt}, lint.Places(tag.Value.Trail), lint.Surroundings(resource))
		},
	}
}

// ignoredEdits finds what source gives a live resource, and a whole ignored argument keeps from it.
func ignoredEdits(pair change.Pair) []lint.Fault {
	resource := pair.Head.Resource
	if pair.Planned && resource.Plan.Action == model.Replace {
		return nil
	}
	var faults []lint.Fault
	for _, attribute := range tagAttributes(resource) {
		neverSent := cloud.SetOnlyAtCreation(resource.Type, attribute.Path)
		if len(resource.Ignored.Paths) == 0 && !neverSent {
			continue
		}
		written, live := inSource(resource, attribute), tagsIn(attribute, pair.After)
		if !pair.Planned || neverSent {
			live = tagsIn(attribute, pair.Before)
		}
		for _, tag := range written.Entries() {
			item, covered := resource.Ignored.CoversKey(attribute.Path, tag.Key)
			isKeptBack := covered == model.Yes || neverSent
			if !isKeptBack || !surelyLacks(live, tag) || source.IsRemote(tag.Origin.Start().File) {
				continue
			}
			if lint.NamesKey(item, tag.Key) || flow.Ignored(resource.Provider, tag.Key) != model.No {
				// A key that is ignored by name is reported whether or not it is edited.
				continue
			}
			fault := ignoredFault(resource, tag, item.At, func(group lint.Group) lint.Wording {
				return describeIgnoredEdit(group, item, attribute, foreignKeys(pair, attribute, written))
			})
			if fault.Age = lint.New; pair.Base.Resource != nil && !surelyLacks(inSource(pair.Base.Resource, attribute), tag) {
				fault.Age = lint.Existing
			}
			faults = append(faults, fault)
		}
	}
	return faults
}

// surelyLacks reports whether a map misses a tag, or has another value for it. A value that may differ on every run
// is never missed.
func surelyLacks(tags model.Value, tag model.Entry) bool {
	if tag.Value.Is(model.Volatile) || tag.Value.IsScalar() && tag.Value.Text == "" {
		return false
	}
	return lint.Disagrees(tags, tag)
}

// foreignKeys lists the keys that a plan shows on a resource, and that source does not give it.
func foreignKeys(pair change.Pair, attribute change.TagAttribute, written model.Value) []string {
	var keys []string
	if pair.Planned {
		for _, tag := range tagsIn(attribute, pair.After).Entries() {
			if written.Has(tag.Key) == model.No && pair.Head.Provider.DefaultTags.Has(tag.Key) == model.No {
				keys = append(keys, tag.Key)
			}
		}
	}
	return keys
}

func describeIgnoredEdit(group lint.Group, item model.IgnoredPath, attribute change.TagAttribute, foreign []string) lint.Wording {
	words := lint.Wording{
		Headline: model.Say("%s as set here will not reach %s", group.QuotedKeys(), group.Resources("existing resource")),
		Detail: model.Say("%s has %s (%s), so the apply leaves the live tags as they are. Only a new resource gets the edit.",
			model.Term("ignore_changes"), model.Quote(item.Written), model.Position(item.At)),
		Advice: model.Say("Ignore only the keys that something else writes, as in %s.", lint.Ignoring(attribute.Path, "TheirKey")),
	}
	switch {
	case item.Written == "":
		words.Detail = model.Say("The provider sends the tags of an %s only when it creates the instance.", model.Term("ebs_block_device"))
		words.Advice = model.Say("Make the volume an %s, whose tags can be edited.", model.Term("aws_ebs_volume"))
	case source.IsRemote(item.At.File):
		words.Advice = model.Say("That line is in a remote module, so ask its maintainers to ignore fewer keys, or set the tag outside the module.")
	case group[0].Resource.Type == cloud.ScalingGroup || attribute.Path[0] == "tag_specifications":
		words.Advice = model.Say("Delete %s from %s.", model.Quote(item.Written), model.Term("ignore_changes"))
	case len(foreign) > 0:
		words.Advice = model.Say("Ignore only the keys that something else writes: %s.", lint.Ignoring(attribute.Path, foreign...))
	}
	return words
}

// keyPath writes the way to one key as ignore_changes takes it.
func keyPath(argument []string, key string) string {
	return strings.Join(argument, "[0].") + `["` + key + `"]`
}

// comesWithFix reports whether an edit that is ignored was made to fix a fault of its key.
func comesWithFix(effect lint.Fault, others lint.ChangeFaults) bool {
	return others.FixesKey(effect.Key)
}
