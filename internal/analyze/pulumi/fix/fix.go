// Package fix chooses the edits that carry out a remedy in a Pulumi program. Package edit writes them in its language.
package fix

import (
	"iter"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/edit"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/eval"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

// editor chooses the edits for a remedy. It may guess freely, because only a proposal that is proven gets offered.
type editor struct {
	run       *eval.Run
	allStacks *AllStacks
}

// attempt is one way to carry out a remedy. It makes its edits and returns a title, or nil if it does not apply.
type attempt func(draft *edit.Draft) model.Title

// Propose yields the ways to carry out a remedy in the source of a run, best first.
func Propose(run *eval.Run, allStacks *AllStacks, remedy model.Remedy) iter.Seq[model.Proposal] {
	e := editor{run, allStacks}
	return func(yield func(model.Proposal) bool) {
		for _, attempt := range e.attempts(remedy) {
			draft := e.draft()
			title := attempt(draft)
			if title == nil || title.Phrase() == nil {
				continue
			}
			if proposal, made := draft.Proposal(title); made && !yield(proposal) {
				return
			}
		}
	}
}

func (e editor) attempts(remedy model.Remedy) []attempt {
	switch remedy := remedy.(type) {
	case model.PropagateTags:
		return e.propagateTags(remedy)
	case model.AddMissingTags:
		return e.addMissingTags(remedy)
	case model.AddTagToResource:
		return e.addToResource(remedy)
	case model.GiveSharedTags:
		return e.giveShared(remedy)
	case model.CopyDefaults:
		return e.copyDefaults(remedy)
	case model.CopyTagsToArgument:
		return e.copyTags(remedy)
	case model.SetArgument:
		return []attempt{func(draft *edit.Draft) model.Title { return e.setArgument(draft, remedy) }}
	case model.RemoveArgument:
		return []attempt{func(draft *edit.Draft) model.Title {
			draft.Remove(remedy.At)
			return model.Say("remove %s", model.Quote(remedy.Name))
		}}
	case model.SetTagValue:
		return e.setTagValue(remedy)
	case model.RewriteLiteral:
		return e.rewrite(remedy.Old, remedy.New, model.Say("write it as %s", model.Quote(remedy.New)))
	case model.RenameTag:
		return e.renameTag(remedy)
	case model.IgnoreChanges:
		return ignoreChanges(remedy)
	case model.RemoveTagWhereWritten:
		return deleteTag(remedy.Tag)
	case model.RemoveTagFromResource:
		return deleteTag(remedy.Tag)
	case model.AddEntryToArgument:
		return []attempt{func(draft *edit.Draft) model.Title { return e.addLabel(draft, remedy) }}
	case model.LowerCaseTags:
		return []attempt{func(draft *edit.Draft) model.Title { return lowerCase(draft, remedy) }}
	case model.StopIgnoring:
		return []attempt{func(draft *edit.Draft) model.Title {
			draft.Remove(remedy.At)
			return model.Say("stop ignoring %s", model.Quote(remedy.Key))
		}}
	case model.KeepTag:
		return e.keep(remedy)
	case model.NestTags:
		return []attempt{func(draft *edit.Draft) model.Title {
			draft.Nest(remedy.At, remedy.Under, remedy.Key)
			return model.Say("put the keys under %s", model.Quote(remedy.Under))
		}}
	}
	return nil
}

func (e editor) keep(remedy model.KeepTag) []attempt {
	if remedy.Winner.Origin == nil {
		return []attempt{func(draft *edit.Draft) model.Title {
			if !e.run.ByAddress[remedy.Resource.Address].MadeByGroupV2() {
				return nil
			}
			draft.KeepFirstGroupTags(remedy.Resource.At)
			return model.Say("add a transform that keeps your %s", model.Quote(remedy.Tag.Key))
		}}
	}
	var attempts []attempt
	for _, move := range e.draft().Moves(remedy.Tag.Origin.Steps(), remedy.Winner.Origin.Steps()) {
		attempts = append(attempts, func(draft *edit.Draft) model.Title {
			draft.Reorder(move)
			return model.Say("reorder the merge, so that this value wins")
		})
	}
	return attempts
}

func (e editor) draft() *edit.Draft { return edit.New(e.run.Projects.Sources, e) }

// Major gives the major version in use of a package.
func (e editor) Major(pkg string) int { return e.run.VersionOf(pkg, model.NullValue).Versions.From[0] }

// ValueState says what a value may be in any of the project's stacks.
func (e editor) ValueState(entry model.Range) program.ValueState {
	return e.allStacks.usageOf(e.run.Deployment().Root).states[trace.PlaceOf(entry)]
}

// quote names a property as the program spells it.
func (e editor) quote(property string) model.Text { return model.Quote(e.run.Spell(property)) }

// rewrite replaces a string that is written out whole. One that is worked out may be right in another stack.
func (e editor) rewrite(old model.Value, text string, title model.Text) []attempt {
	steps := old.Trail.Steps()
	if len(steps) == 0 || steps[0].Kind != model.Literal {
		return nil
	}
	at := steps[0].At
	if source := e.run.Projects.Files.Source(at.File); at.End > len(source) || strings.Trim(string(source[at.Start:at.End]), "\"'`") != old.Text {
		return nil
	}
	return []attempt{func(draft *edit.Draft) model.Title {
		draft.SetValue(at, edit.Text(text))
		return title
	}}
}

// lowerCase rewrites a tag in place, if the resource's own call is where it was written.
func lowerCase(draft *edit.Draft, remedy model.LowerCaseTags) model.Text {
	tag, at := remedy.Tag, eval.WhereWritten(remedy.Tag)
	if !remedy.Resource.At.Contains(at) {
		return nil
	}
	if key := strings.ToLower(tag.Key); key != tag.Key {
		draft.RenameKey(at, key)
	}
	isWrittenHere := at.Contains(tag.Value.Trail.Start()) && len(tag.Value.Trail.Steps()) == 1
	if value := strings.ToLower(tag.Value.Text); value != tag.Value.Text && !tag.Value.Sensitive && isWrittenHere {
		draft.SetValue(at, edit.Text(value))
	}
	return model.Say("put %s in lower case", model.Quote(tag.Key))
}

func deleteTag(tag model.Entry) []attempt {
	return []attempt{func(draft *edit.Draft) model.Title {
		draft.Remove(eval.WhereWritten(tag))
		return model.Say("remove %s", model.Quote(tag.Key))
	}}
}

func quoteKeys(tags []model.Entry) model.Text {
	keys := make([]string, len(tags))
	for i, tag := range tags {
		keys[i] = tag.Key
	}
	return model.QuoteAll(keys, "and")
}

// literal writes tags out, if all are known and none is a secret.
func literal(tags []model.Entry) (edit.Map, bool) {
	var fields edit.Map
	for _, tag := range tags {
		if !tag.Value.IsScalar() || tag.Value.Sensitive {
			return nil, false
		}
		fields = append(fields, edit.Field{Name: tag.Key, Value: edit.Text(tag.Value.Text)})
	}
	return fields, len(fields) > 0
}

// sameInEveryStack writes tags out, if every run of the same declaration in every stack has them with the same values. Proof
// would not notice one stack's value being given to another.
func (e editor) sameInEveryStack(tags []model.Entry, from *model.Resource, read func(*model.Resource) model.Value) (edit.Map, bool) {
	fields, isText := literal(tags)
	if !isText {
		return nil, false
	}
	for _, run := range e.allStacks.runsOf(e.run.Deployment().Root)[declaration{from.At, from.Type}] {
		has := read(run)
		if slices.ContainsFunc(tags, func(tag model.Entry) bool { return model.SameText(tag.Value, has.Field(tag.Key)) != model.Yes }) {
			return nil, false
		}
	}
	return fields, true
}
