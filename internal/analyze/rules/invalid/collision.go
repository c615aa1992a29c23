package invalid

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// folded is a key without its case and spacing.
func folded(key string) string { return strings.ToLower(strings.Join(strings.Fields(key), "")) }

// KeyCollisions finds keys of one map of cloud tags that differ only in case or spacing.
var KeyCollisions = &lint.Check{Name: "key-collisions", Rules: []*lint.Rule{CollisionRule}, Run: findKeyCollisions}

func findKeyCollisions(pass *lint.Pass) {
	checked, folds, deletable := refusals{}, lint.Memo[string, string]{}, lint.Memo[lint.WrittenAt, bool]{}
	seen, reported := map[string]model.Entry{}, map[[2]lint.WrittenAt]bool{}
	for _, in := range pass.Tags.Maps() {
		if in.Kind != cloud.CloudTags {
			continue
		}
		clear(seen)
		for _, tag := range in.Entries {
			fold := folds.Get(tag.Key, func() string { return folded(tag.Key) })
			earlier, collides := seen[fold]
			if !collides {
				seen[fold] = tag
				continue
			}
			if checked.of(in, tag.Key, "x") != nil || checked.of(in, earlier.Key, "x") != nil {
				// A spelling that is refused outright is the cause.
				continue
			}
			kept, typo := earlier, tag
			if typoRank(in, kept, typo) > 0 {
				kept, typo = typo, kept
			}
			seen[fold] = kept
			pair := [2]lint.WrittenAt{lint.WhereWritten(kept), lint.WhereWritten(typo)}
			if in.Combined && reported[pair] {
				// The two met in the template already, and its launcher is not a second resource that has them.
				continue
			}
			isSpecification := in.Type == cloud.LaunchTemplate && in.Name != "" && !in.Combined
			reported[pair] = reported[pair] || isSpecification
			var remedy model.Remedy
			if model.SameText(kept.Value, typo.Value) == model.Yes {
				remedy = model.RemoveTagFromResource{Resource: in.Resource, Tag: typo}
				if in.Combined {
					// Each spelling is the only one on the thing that declares it.
					remedy = model.RenameTag{Resource: in.Resource, Tag: typo, Key: kept.Key}
				}
				if deletable.Get(lint.WhereWritten(typo), func() bool {
					return lint.EveryUse(pass.Tags, typo, func(other flow.TagMap) bool {
						return model.SameText(other.Tags.Field(kept.Key), other.Tags.Field(typo.Key)) == model.Yes
					})
				}) {
					remedy = model.RemoveTagWhereWritten{Resource: in.Resource, Tag: typo}
				}
			}
			pass.Report(collision(in, kept, typo, remedy)...)
		}
	}
}

// typoRank is positive when a is the likelier of two spellings to be the slip: the one with spaces around it, or else
// the one that was written for fewer resources, or later.
func typoRank(in flow.TagMap, a, b model.Entry) int {
	rank := func(tag model.Entry) []int {
		_, supplied := model.SupplyOfTag(tag, in.Resource)
		var ranks []int
		for _, sign := range []bool{strings.TrimSpace(tag.Key) != tag.Key, !in.IsDefault(tag.Key), supplied} {
			ranks = append(ranks, int(model.AnswerOf(sign)))
		}
		return append(ranks, -len(tag.Origin.Steps()))
	}
	return cmp.Or(slices.Compare(rank(a), rank(b)), cmp.Compare(a.Origin.Start().Start, b.Origin.Start().Start))
}

func collision(in flow.TagMap, kept, typo model.Entry, remedy model.Remedy) []lint.Fault {
	service, refuses := cloud.CaseFolder(in.Type)
	severity, outcome := model.Warning, "will be separate tags on %s"
	why := "Two spellings split searches, access rules and cost reports."
	if service != "" && strings.EqualFold(kept.Key, typo.Key) {
		severity, outcome = model.Error, "will be taken as one key on %s"
		why = service + " ignores the case of keys, and either refuses the pair or keeps only one value."
		if refuses {
			outcome, why = "will be refused as duplicates on %s", service+" ignores the case of keys, and will not take one twice."
		}
	}
	fault := lint.TagFault(CollisionRule.ID, severity, in, typo, func(group lint.Group) lint.Wording {
		worst := group.Worst()
		detail := model.Sentences(group.Reasons(), model.Say(why))
		if len(worst) < len(group) {
			detail = model.Sentences(detail, model.Say("On %s they will be separate tags.", group[len(worst):].Counted("resource")))
		}
		return lint.Wording{
			Headline: model.Say("%s "+outcome, worst.QuotedKeys(), worst.Resources("resource")),
			Detail:   detail, Advice: model.Say("Keep one spelling of each key, with the value that you mean: for example, delete %s and keep %s.", model.Quote(typo.Key), model.Quote(kept.Key)),
		}
	})
	fault.Reason = func() lint.Reason {
		other, difference := model.Quote(kept.Key), "case"
		if at := kept.Origin.Start(); at.Line > 0 {
			other = model.Say("%s (%s)", other, model.Position(at))
		}
		if in.IsDefault(kept.Key) {
			other = model.Say("the provider's default %s", other)
		}
		if !strings.EqualFold(kept.Key, typo.Key) {
			difference = "spacing or case"
		}
		return lint.Reason{Clause: model.Say("%s differs from %s only in "+difference, model.Quote(typo.Key), other)}
	}
	fault.AddCauses(lint.Places(kept.Origin)...)
	if fault.Remedy = remedy; remedy != nil {
		fault = fault.Apart(model.CategoryRepeated)
	}
	other := fault
	other.Key = kept.Key
	return []lint.Fault{fault, other}
}
