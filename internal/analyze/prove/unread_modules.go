package prove

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/selectors"
)

// isRenamedInUnreadModule reports whether a key that a remedy renames leaves the tags of a module that cannot be read. The
// module may look it up, so such a fix is unsafe.
func isRenamedInUnreadModule(effect model.Effect, difference model.Difference) bool {
	last := len(difference.Path) - 1
	return difference.Call != nil && difference.Kind == model.Removed && !difference.Encoded && last > 0 &&
		convention.LeadsToTags(difference.Path) && slices.Contains(effect.Renamed, difference.Path[last])
}

// losesTagInUnreadModule reports whether a key leaves such a module's tags with none in its place, or while something selects
// by it. The module's resources may be of any type.
func (c *comparison) losesTagInUnreadModule(differences []model.Difference) bool {
	type input struct{ call, path string }
	gains, losses := map[input]bool{}, map[input][]string{}
	for _, difference := range differences {
		if last := len(difference.Path) - 1; difference.Call != nil && last > 0 {
			in := input{difference.Call.Address, strings.Join(difference.Path[:last], ".")}
			gains[in] = gains[in] || difference.Kind == model.Added
			if difference.Kind == model.Removed && !difference.OfVersion {
				losses[in] = append(losses[in], difference.Path[last])
			}
		}
	}
	isSelected := func(key string) bool {
		_, found := c.Selectors.Selecting(selectors.Tag{Key: key})
		return found
	}
	for in, keys := range losses {
		if !gains[in] || slices.ContainsFunc(keys, isSelected) {
			return true
		}
	}
	return false
}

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
