package lifecycle

import (
	"slices"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/change"
	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

// chosenClass keeps tags that are set only at creation on purpose out of the findings of others.
const chosenClass = 1

// creationOnly tells the tags that their author has chosen to set only when a resource is created.
type creationOnly struct {
	pass  *lint.Pass
	pairs func() map[string]change.Pair
}

func newCreationOnly(pass *lint.Pass) *creationOnly {
	return &creationOnly{pass, sync.OnceValue(func() map[string]change.Pair {
		pairs := map[string]change.Pair{}
		for _, pair := range pass.Change.Pairs() {
			pairs[pair.Head.Address] = pair
		}
		return pairs
	})}
}

// has reports whether one block writes a tag and ignores that key alone, and nothing depends on its being updated.
func (c *creationOnly) has(resource *model.Resource, attribute change.TagAttribute, tag model.Entry) bool {
	if !resource.At.Contains(tag.Origin.Start()) || !ignoresOnly(resource, attribute, tag.Key) || cloud.IsControllerKey(tag.Key) {
		return false
	}
	alone := model.MapValue([]model.Entry{tag}, nil)
	isOfTag := func(requirement policy.Requirement) bool {
		_, has := requirement.Find(alone)
		return has != model.No
	}
	return !slices.ContainsFunc(lint.RequirementsOf(c.pass.Tags, c.pass.Policy, resource, resource.Type), isOfTag) && c.isUnchanged(resource, attribute, tag)
}

// isUnchanged is false if a pull request brings the ignore or the value, or a plan shows another value.
func (c *creationOnly) isUnchanged(resource *model.Resource, attribute change.TagAttribute, tag model.Entry) bool {
	pair := c.pairs()[resource.Address]
	if pair.Planned && surelyLacks(tagsIn(attribute, pair.After), tag) {
		return false
	}
	was := pair.Base.Resource
	return c.pass.Change.Base == nil || was != nil && ignoresOnly(was, attribute, tag.Key) && !surelyLacks(inSource(was, attribute), tag)
}

// ignoresOnly reports whether a key is the only one of a map that a resource ignores by name.
func ignoresOnly(resource *model.Resource, attribute change.TagAttribute, key string) bool {
	named, covered := resource.Ignored.CoversKey(attribute.Path, key)
	if covered != model.Yes || !lint.NamesKey(named, key) || resource.Ignored.Open {
		return false
	}
	last := len(named.Steps) - 1
	return !slices.ContainsFunc(resource.Ignored.Paths, func(other model.IgnoredPath) bool {
		return len(other.Steps) > last && slices.Equal(other.Steps[:last], named.Steps[:last]) && other.Steps[last] != named.Steps[last]
	})
}
