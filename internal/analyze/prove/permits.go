package prove

import (
	"slices"
	"strconv"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// permits reports whether a difference is one of tags, or one that the remedies declare.
func (c *comparison) permits(effect model.Effect, difference model.Difference) bool {
	gains := difference.Kind == model.Added && !difference.Encoded
	switch {
	case difference.Kind == model.Shared:
		return true
	case difference.Kind == model.Breaks:
		return false
	case difference.OfVersion:
		return difference.Resource != nil || difference.Call != nil || difference.Output
	case difference.Resource != nil:
		return c.permitsOnResource(effect, difference)
	case difference.Provider != nil:
		return cloud.IsDefaultTags(difference.Path) && !difference.Encoded || declares(effect, "", difference.Path)
	case difference.Call != nil:
		return gains && convention.LeadsToTags(difference.Path)
	case difference.Output && len(difference.Path) > 1:
		// An output may hold a whole resource.
		return gains || slices.ContainsFunc(effect.Arguments, func(argument model.TypeArgument) bool {
			isDeclared := slices.Contains(difference.Path[1:], argument.Path[len(argument.Path)-1])
			return isDeclared && !difference.Encoded && !convention.LeadsToTags(argument.Path)
		})
	}
	return false
}

func declares(effect model.Effect, resourceType string, path []string) bool {
	return slices.ContainsFunc(effect.Arguments, func(argument model.TypeArgument) bool {
		_, isUnder := cloud.Under(path, argument.Path)
		return argument.Type == resourceType && isUnder
	})
}

func (c *comparison) permitsOnResource(effect model.Effect, difference model.Difference) bool {
	resource := difference.Resource
	if cloud.IsSingleTag(resource.Type) && !mayChangeSingleTag(effect, difference) {
		return false
	}
	if len(difference.Path) == 0 {
		return cloud.IsSingleTag(resource.Type) || difference.Kind == model.Added && slices.Contains(effect.Creates, resource.Type)
	}
	if triggersReplacement(difference) {
		return true
	}
	if tagging, _ := cloud.TaggingOf(resource.Type); tagging.IsMap() {
		if rest, isOwn := cloud.Under(difference.Path, tagging.Path); isOwn && len(rest) > 0 {
			return len(rest) == 1 && difference.Kind != model.Altered || c.showsInTags(effect, resource, rest[0])
		}
	}
	arguments := cloud.TagArguments(resource.Type)
	gains := difference.Kind == model.Added && !difference.Encoded
	if len(arguments) == 0 && gains && len(difference.Path) <= 2 && convention.LeadsToTags(difference.Path[:1]) {
		// The type is newer than the tables, or of a provider that they leave out.
		return true
	}
	isInTags := slices.ContainsFunc(arguments, func(argument []string) bool {
		_, isUnder := cloud.Under(difference.Path, argument)
		return isUnder
	})
	return isInTags || declares(effect, resource.Type, difference.Path) || c.respellsNetworkTag(effect, difference)
}

// mayChangeSingleTag holds a resource that is one tag to the same rule as a key of a map.
func mayChangeSingleTag(effect model.Effect, difference model.Difference) bool {
	key := cloud.SingleTagKey(difference.Resource)
	// One with an unknown key stands for those that are made from a map of tags.
	return difference.Kind == model.Added || !key.IsScalar() || slices.Contains(effect.Keys, key.Text) ||
		difference.Kind == model.Removed && slices.Contains(effect.Moved, key.Text)
}

// triggersReplacement reports whether a resource is replaced along with a change to one that the fix changes: by a trigger,
// or by what it takes from a launch template's version. Such a fix is unsafe and not wrong.
func triggersReplacement(difference model.Difference) bool {
	resource := difference.Resource
	switch {
	case resource == nil || difference.Kind == model.Shared:
		return false
	case difference.OfVersion && cloud.IsTemplateVersion(resource.Type, difference.Path):
		// A change of the template's own tags makes no version, but the plan takes it for unknown all the same.
		_, ignored := resource.Ignored.Covers(difference.Path...)
		return ignored != model.Yes && cloud.ReplacedByTemplateVersion(resource.Type, resource.Provider.Versions, resource.Args) != model.No
	}
	_, isTrigger := cloud.Under(difference.Path, model.ReplaceTriggerPath)
	return isTrigger || difference.OfVersion
}

// respellsNetworkTag reports whether an item of a list of network tags is the very one that a remedy renames.
func (c *comparison) respellsNetworkTag(effect model.Effect, difference model.Difference) bool {
	was := c.before.Traced.At(difference.Resource.Address)
	return was != nil && slices.ContainsFunc(cloud.PlacesOf(was.Type), func(place cloud.Place) bool {
		rest, isUnder := cloud.Under(difference.Path, place.Path)
		if place.Kind != cloud.NetworkTagList || !isUnder || len(rest) != 1 {
			return false
		}
		names := was.Args.At(place.Path...).Items()
		position, err := strconv.Atoi(rest[0])
		return err == nil && position < len(names) && slices.Contains(effect.Renamed, names[position].Text)
	})
}

// showsInTags reports whether the change of one tag's value is declared, or plain to see in where the tags land. That
// is not so when the value is unknown, or when a default may have taken the place of one.
func (c *comparison) showsInTags(effect model.Effect, resource *model.Resource, key string) bool {
	was := c.before.Traced.At(resource.Address)
	if was == nil || slices.Contains(effect.Keys, key) {
		return true
	}
	tag, had := flow.OwnTags(was).Entry(key)
	wasKnown := had == model.No || had == model.Yes && tag.Value.IsScalar()
	return wasKnown || had == model.Maybe && !slices.Contains(effect.Defaults, key)
}
