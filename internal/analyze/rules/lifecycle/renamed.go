package lifecycle

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/change"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// strandedSelector is the fault of a renamed key, if something still selects by its old name.
func strandedSelector(set *change.Set, pair change.Pair, attribute change.TagAttribute, renamed change.KeyChange) []lint.Fault {
	if set.SelectorOf == nil {
		return nil
	}
	selector, _ := set.SelectorOf(pair.Head.Type, renamed)
	if selector.File == "" {
		return nil
	}
	now, owner := attribute.Read(pair.Head)
	tag, _ := now.Entry(renamed.NewKey)
	was, is := model.Quote(renamed.Key), model.Quote(renamed.NewKey)
	return []lint.Fault{{
		ID: lint.ID{Rule: removedRule.ID, Key: renamed.Key, Part: attribute.LaunchedKind}, Severity: model.Warning, Resource: pair.Head.Resource, Age: lint.New,
		Anchor: model.AnchorOfTag(tag, owner).In(model.Category(renamed.Key)), Alone: true, Tag: tag,
		Causes: func() []model.Range { return slices.Concat(lint.Places(tag.Origin), lint.Surroundings(owner)) },
		Describe: func(group lint.Group) lint.Wording {
			return lint.Wording{
				Headline: model.Say("%s will be taken off %s, though something selects by it", was, group.Resources("resource")),
				Detail:   model.Say("This change renames it to %s, and %s still looks for %s.", is, model.Position(selector), was),
				Advice: model.Say("Write %s at %s too, or keep %s here until that has changed.",
					is, model.Position(selector), model.Lines(model.WriteEntry(renamed.Key, model.WriteTag(tag).Items[0]))),
			}
		},
	}}
}
