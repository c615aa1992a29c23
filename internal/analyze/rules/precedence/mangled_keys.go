package precedence

import (
	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// MangledKeys finds keys that the tool or the service turns into something else.
var MangledKeys = &lint.Check{Name: "mangled-keys", Rules: []*lint.Rule{keyMangledRule}, Run: findMangledKeys}

func findMangledKeys(pass *lint.Pass) {
	pass.ReportReaderFaults(model.KeyMangled, "will arrive under another key on %s")
	for _, row := range cloud.Recasings {
		findRecasedKeys(pass, row)
	}
}

// findRecasedKeys finds the keys that a service stores in another case.
func findRecasedKeys(pass *lint.Pass, row cloud.Recasing) {
	for _, resource := range pass.Tags.OfType(row.Type) {
		tags := flow.OwnTags(resource)
		for _, tag := range tags.Entries() {
			stored := row.Stored(tag.Key)
			if _, ignored := resource.Ignored.CoversKey(flow.TagsPath(resource), tag.Key); stored == tag.Key || ignored != model.No {
				continue
			}
			// Renaming a shared key would take it from the resources that keep its case.
			isOwn := resource.At.Contains(tag.Origin.Start())
			fault := lint.LostTag(model.KeyMangled, model.Warning, resource, tag, nil, func(group lint.Group) lint.Wording { return describeRecased(group, row, isOwn) })
			if isOwn && tags.Has(stored) == model.No {
				fault.Remedy = model.RenameTag{Resource: resource, Tag: tag, Key: stored}
			} else if !isOwn {
				fault.Anchor = model.AnchorOfMap(tags, resource)
			}
			pass.Report(fault)
		}
	}
}

func describeRecased(group lint.Group, row cloud.Recasing, isOwn bool) lint.Wording {
	part, key := "keys", group.Keys()[0]
	if row.FirstLetter {
		part = "first letter of each key"
	}
	advice := model.Say("Write %s as the service stores %s.", group.QuotedKeys(), group.Plural("it", "them"))
	if !isOwn {
		advice = model.Say("Give the resource a copy of the map with its keys in lower case, and leave the shared map as it is.")
	}
	return lint.Wording{
		Headline: model.Say("%s will change case, and show as changed in every plan, on %s", group.QuotedKeys(), group.Resources("resource")),
		Detail:   model.Say("Azure puts the "+part+" in lower case on this type, so %s comes back as %s.", model.Quote(key), model.Quote(row.Stored(key))),
		Advice:   advice,
	}
}
