package required

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// partialGoals lets a fix add some of the missing keys, where others may not be touched or given a value.
func partialGoals(group lint.Group) []lint.Group {
	added := additions(group)
	absorbed := group.Filter(func(f lint.Fault) bool { return isRenamed(f) && slices.Contains(f.AlsoClearedAt, f.Met) })
	if len(added) == 0 {
		return []lint.Group{absorbed}
	}
	return []lint.Group{slices.Concat(absorbed, added), added, constantAdditions(added)}
}

// additions are the faults that a new tag clears. There are none if some fault of the group has no remedy, except one that
// lacks it only because the repository speaks against the policy's default, or that is there for a place which it shares.
func additions(g lint.Group) lint.Group {
	if slices.ContainsFunc(g, func(f lint.Fault) bool { return f.Remedy == nil && !breachOf(f).isDoubted && f.Met == nil }) {
		return nil
	}
	return g.Filter(func(f lint.Fault) bool {
		_, adds := f.Remedy.(model.AddMissingTags)
		return adds
	})
}

// constantAdditions narrows some additions to the keys that get the same literal everywhere, such as Team = "web". Those can
// go anywhere, while Env = var.env may have no one place that serves every resource.
func constantAdditions(g lint.Group) lint.Group {
	texts, varies := map[string]string{}, map[string]bool{}
	for _, fault := range g {
		for _, tag := range fault.Remedy.(model.AddMissingTags).Tags {
			text, isSeen := texts[tag.Key]
			differs := isSeen && text != tag.Text
			texts[tag.Key], varies[tag.Key] = tag.Text, varies[tag.Key] || tag.Text == "" || differs
		}
	}
	isVarying := func(tag model.NewTag) bool { return varies[tag.Key] }
	var constant lint.Group
	for _, fault := range g {
		if add := fault.Remedy.(model.AddMissingTags); !varies[add.Key] {
			add.Tags, add.Defaults = slices.DeleteFunc(slices.Clone(add.Tags), isVarying), slices.DeleteFunc(slices.Clone(add.Defaults), isVarying)
			fault.Remedy = add
			constant = append(constant, fault)
		}
	}
	return constant
}

// joinAdditions lets each fault that adds a tag add all that the faults add to its resource, so that one proposal clears
// them. One that has no value to add loses its remedy.
func joinAdditions(faults []lint.Fault) {
	joined := map[*model.Resource]model.AddMissingTags{}
	defaults := map[*model.Provider][]model.NewTag{}
	for i, fault := range faults {
		add, adds := fault.Remedy.(model.AddMissingTags)
		if !adds {
			continue
		}
		if fault.IsShared {
			add.Shared = offerOf(fault.Met).SharedPlace
			faults[i].Remedy = add
		}
		if len(add.Tags) == 0 && add.DefaultsFrom == nil {
			detail := breachOf(fault)
			detail.isDoubted = true
			faults[i].Remedy, faults[i].Detail = nil, detail
			continue
		}
		all := joined[add.Resource]
		all.Tags, all.Defaults = withTags(all.Tags, add.Tags), withTags(all.Defaults, add.Defaults)
		if add.DefaultsFrom != nil {
			all.DefaultsFrom = add.DefaultsFrom
		}
		if joined[add.Resource] = all; add.Shared.InDefaults {
			defaults[add.Resource.Provider] = withTags(defaults[add.Resource.Provider], add.Defaults)
		}
	}
	for i, fault := range faults {
		if add, adds := fault.Remedy.(model.AddMissingTags); adds {
			all := joined[add.Resource]
			if add.Tags, add.DefaultsFrom = all.Tags, all.DefaultsFrom; len(add.Defaults) > 0 {
				add.Defaults = withTags(all.Defaults, defaults[add.Resource.Provider])
			}
			faults[i].Remedy = add
		}
	}
}

// withTags adds those whose keys are not there yet.
func withTags(tags, more []model.NewTag) []model.NewTag {
	if len(tags) == 0 {
		return more
	}
	for _, tag := range more {
		if !slices.ContainsFunc(tags, func(other model.NewTag) bool { return other.Key == tag.Key }) {
			tags = append(slices.Clip(tags), tag)
		}
	}
	return tags
}
