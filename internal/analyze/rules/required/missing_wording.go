package required

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

func describeMissing(group lint.Group) lint.Wording {
	var notes, limits, messages []model.Text
	for _, key := range group.Keys() {
		lacking := group.Filter(func(f lint.Fault) bool { return f.Key == key })
		notes = append(notes, keyNotes(group, lacking))
		if unwritten := lacking.Filter(func(f lint.Fault) bool { return !breachOf(f).isNotPropagated && f.Tag.Key == "" }); len(unwritten) > 0 {
			limits = append(limits, valueAdvice(unwritten))
		}
		messages = append(messages, policyMessage(breachOf(lacking[0]).requirement))
	}
	headline := model.Say("%s will be missing from %s", group.QuotedKeys(), nameSubjects(group))
	if all(group, func(f lint.Fault) bool { return breachOf(f).isDeleted && f.IsShared && len(f.Places) == 1 }) {
		headline = model.Say("Deleting %s here takes %s off %s", group.QuotedKeys(), group.Plural("it", "them"), nameSubjects(group))
	}
	destinations := unnamedDestinations(group)
	otherWays := model.Sentences(providerAlternative(group), exceptionAdvice(group))
	return lint.Wording{
		Headline:     headline,
		Detail:       model.Sentences(whyMissing(group), hookNote(group), spellingNote(group), model.Sentences(notes...), defaultsNote(group[0])),
		Advice:       model.Sentences(exampleAdvice(group), missingAdvice(group), model.Sentences(limits...), backlogAdvice(group, destinations), otherWays, model.Sentences(messages...)),
		Destinations: destinations, AdvisesOnRest: true,
		Alternative: model.Sentences(exampleAdvice(group), otherWays, model.Sentences(messages...)),
	}
}

func all(group lint.Group, holds func(lint.Fault) bool) bool {
	return !slices.ContainsFunc(group, func(f lint.Fault) bool { return !holds(f) })
}

// whyMissing says what the resources have in common, and that the policy asks for the keys.
func whyMissing(group lint.Group) model.Text {
	lead := group[0]
	requirement, place := breachOf(lead).requirement, offerOf(lead.Met)
	asks := model.Say("policy (%s) requires %s", model.Position(requirement.At), group.QuotedKeys())
	isOnePlace := all(group, func(f lint.Fault) bool {
		return (f.IsShared || f.FollowsMend && lead.IsShared) && f.Anchor.ID() == lead.Anchor.ID()
	})
	switch {
	case requirement.Required == model.No:
		return model.Say("The policy (%s) sets how %s is spelled.", model.Position(requirement.At), model.Quote(lead.Key))
	case breachOf(lead).isNotPropagated && slices.ContainsFunc(group, func(f lint.Fault) bool { return f.FollowsMend }):
		written := group.Filter(func(f lint.Fault) bool { return !f.FollowsMend })
		return model.Say("%s %s written at %s but not passed on, and the %s.", written.QuotedKeys(), written.Plural("is", "are"), model.Position(whereTagIs(lead)), asks)
	case breachOf(lead).isNotPropagated:
		return model.Say("%s written at %s but not passed on, and the %s.", group.Plural("It is", "They are"), model.Position(whereTagIs(lead)), asks)
	case isOnePlace && place.InDefaults && strings.HasPrefix(lead.Anchor.Block, "config."):
		return model.Say("They all take the default tags in the stack's settings, and the %s.", asks)
	case isOnePlace && place.IsMap():
		return model.Say("They all take %s, and the %s.", mapName(lead), asks)
	case emptyInputOf(lead) != nil && len(destinationsOf(group)) == 1:
		return model.Say("The tags come from %s, which is empty, and the %s.", model.Quote(offerOf(emptyInputOf(lead)).emptyInput.Name), asks)
	case len(untaggedTypes(group)) > 0:
		return model.Say("Other resources beside them have tags, but no %s there has any, and the %s.", model.QuoteAll(untaggedTypes(group), "or"), asks)
	}
	return model.Say("The %s.", asks)
}

// keyNotes says what holds for one of a group's keys and not for the rest. Other findings may have that key for the same resources.
func keyNotes(group, lacking lint.Group) model.Text {
	var notes []model.Text
	key := model.Quote(lacking[0].Key)
	switch where := nameSubjects(lacking); {
	case slices.Equal(where, nameSubjects(group)):
	case len(group.Addresses()) == 1 && slices.Equal(lacking.Roots(), group.Roots()) && all(lacking, func(f lint.Fault) bool { return f.Part == "" }):
		notes = append(notes, model.Say("For %s, this finding is not about what it launches.", key))
	default:
		notes = append(notes, model.Say("For %s, this finding is only about %s.", key, tellSubjects(lacking, lint.Group.Counted)))
	}
	if i := slices.IndexFunc(lacking, isMisspelled); i >= 0 {
		notes = append(notes, model.Say("There is %s, which is not the same key as %s.", model.Quote(lacking[i].Tag.Key), key))
	}
	return model.Sentences(notes...)
}

// spellingNote ties the keys to the policy's, where a cloud cannot spell them as that does.
func spellingNote(group lint.Group) model.Text {
	respelled := group.Filter(func(f lint.Fault) bool { return f.Key != policyKey(f) })
	if len(respelled) == 0 {
		return nil
	}
	return model.Say("%s %s this cloud's spelling of %s.", respelled.QuotedKeys(), respelled.Plural("is", "are"), model.QuoteAll(respelled.Distinct(policyKey), "and"))
}

func isMisspelled(f lint.Fault) bool { return f.Tag.Key != "" && f.Tag.Key != f.Key }

// defaultsNote says why default tags do not help, where a reader might think that they would.
func defaultsNote(f lint.Fault) model.Text {
	provider := f.Resource.Provider
	switch {
	case provider.Displaced != nil && provider.Displaced.DefaultTags.Has(f.Key) == model.Yes:
		return model.Say("An explicit provider (%s) reads none of the stack's default tags.", model.Position(provider.At))
	case f.Part == "" && f.Tag.Key == "" && !flow.TakesDefaults(f.Resource) && provider.DefaultTags.Len() > 0:
		return model.Say("The provider's defaults do not reach %s.", model.Quote(f.Resource.Type))
	}
	return nil
}

// providerAlternative offers the provider's defaults to a finding that does not stand there.
func providerAlternative(group lint.Group) model.Text {
	lead := group[0]
	place, provider := defaultsPlace(lead), lead.Resource.Provider
	switch {
	case lead.Part != "" || lead.Tag.Key != "" || lead.IsShared:
		return nil
	case provider.IsLegacy:
		return nil
	case flow.TakesDefaults(lead.Resource) && !takesDefaults(lead.Resource):
		return model.Say("The provider's defaults could hold %s instead, with %s.", group.Plural("it", "them"), model.Say(versionWithDefaults(lead.Resource)))
	case place == nil || place.IsLastResort:
		return nil
	}
	own := map[*model.Resource]bool{}
	for _, fault := range group {
		if fault.Key == lead.Key && fault.Part == "" && fault.Resource.Provider == provider {
			own[fault.Resource] = true
		}
	}
	if others := offerOf(place).lacking - len(own); others > 0 {
		return model.Say("Adding %s to %s instead would also give it to %s without it.", model.Quote(lead.Key), defaultsDestination(lead).Name, model.Count(others, "other resource"))
	}
	return nil
}

func versionWithDefaults(resource *model.Resource) string {
	switch isGoogle, isPulumi := cloud.IsGoogle(resource.Type), resource.Provider.Bridged; {
	case isGoogle && isPulumi:
		return "version " + cloud.FirstPulumiWithDefaultLabels + " of Pulumi's gcp package or later"
	case isGoogle:
		return "version " + cloud.HasDefaultLabels.From.Short() + " of the provider or later"
	}
	return "version " + cloud.HasDefaultTags.From.Short() + " of the provider or later"
}

// untaggedTypes lists the group's types, if it is about those that the repository never tags and nothing else.
func untaggedTypes(group lint.Group) []string {
	if !all(group, func(f lint.Fault) bool { return offerOf(f.Met).isUntaggedType }) {
		return nil
	}
	return group.Distinct(func(f lint.Fault) string { return f.Resource.Type })
}

// exceptionAdvice is the other way out for a type that the repository never tags.
func exceptionAdvice(group lint.Group) model.Text {
	var types []model.Code
	for _, name := range untaggedTypes(group) {
		types = append(types, model.WriteBare(name))
	}
	if len(types) == 0 {
		return nil
	}
	return model.Say("If the policy is not meant for this type, add %s to its entry for %s (%s).",
		model.Quote("except_types: "+model.WriteList(types...).String()), group.QuotedKeys(), model.Position(breachOf(group[0]).requirement.At))
}

// valueAdvice is for the faults of one key.
func valueAdvice(lacking lint.Group) model.Text {
	requirement := breachOf(lacking[0]).requirement
	var must, doubt model.Text
	if limit := allowedValues(requirement); limit != nil && len(requirement.ListedValues()) != 1 {
		must = model.Say("%s must be %s.", model.Quote(requirement.Key), limit)
	}
	if i := slices.IndexFunc(lacking, func(f lint.Fault) bool { return f.Reason != nil }); i >= 0 {
		value, _ := breachOf(lacking[i]).requirement.Value()
		doubt = model.Say("The default for %s, %s, is not offered: %s.", model.Quote(requirement.Key), model.Quote(value), lacking[i].Reason().Clause)
	}
	return model.Sentences(must, doubt)
}

func whereTagIs(f lint.Fault) model.Range {
	if at := f.Tag.Origin.Start(); at.File != "" {
		return at
	}
	return f.Resource.Header
}
