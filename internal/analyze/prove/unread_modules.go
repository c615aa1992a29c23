package prove

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// clashesInUnreadModule reports whether a change gives a module that cannot be read the same key by a default and by an input.
func clashesInUnreadModule(difference model.Difference) bool {
	if difference.Kind != model.Added && difference.Kind != model.Altered {
		return false
	}
	isNew := difference.Kind == model.Added
	switch provider, call := difference.Provider, difference.Call; {
	case provider != nil && cloud.IsDefaultTags(difference.Path):
		changed := changedTags(flow.DefaultTags(provider), difference.Path)
		return slices.ContainsFunc(difference.Reaches, func(call *model.Call) bool {
			return slices.ContainsFunc(call.Args.Entries(), func(input model.Entry) bool {
				return convention.LeadsToTags([]string{input.Key}) && clash(provider, changed, input.Value.Entries(), isNew)
			})
		})
	case call != nil && convention.LeadsToTags(difference.Path):
		tags := call.Args.At(difference.Path...)
		if tags.Kind != model.Map {
			tags = call.Args.At(difference.Path[:max(len(difference.Path)-1, 1)]...)
		}
		return slices.ContainsFunc(difference.Uses, func(provider *model.Provider) bool {
			return clash(provider, flow.DefaultTags(provider).Entries(), changedTags(tags, difference.Path), isNew)
		})
	}
	return false
}

// changedTags takes a path that stops short of a key for all of them.
func changedTags(tags model.Value, path []string) []model.Entry {
	if tag, has := tags.Entry(path[len(path)-1]); has == model.Yes {
		return []model.Entry{tag}
	}
	return tags.Entries()
}

// clash reports whether a default and a given tag have the same key. In another case some services refuse the two
// together, and with the same value some providers never settle.
func clash(provider *model.Provider, defaults, given []model.Entry, isNew bool) bool {
	confusesRepeats := cloud.ConfusesRepeats(provider)
	return slices.ContainsFunc(given, func(own model.Entry) bool {
		return slices.ContainsFunc(defaults, func(tag model.Entry) bool {
			if tag.Key == own.Key {
				return confusesRepeats && model.SameText(tag.Value, own.Value) != model.No
			}
			return isNew && strings.EqualFold(tag.Key, own.Key)
		})
	})
}
