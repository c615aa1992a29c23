package fix

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/expr"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/locate"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
)

// keyRemoval takes some keys out of the map at one slot.
type keyRemoval struct {
	editor *editor
	slot   locate.Slot
	scope  expr.Scope
	keys   []string
}

// removeOwnTags tries each place on the first tag's way to the resource: a caller's argument first, since that is the author's
// own line, and then from the source on, since the earliest edit serves the most resources.
func (e *editor) removeOwnTags(remedy model.RemoveOwnTags) []attempt {
	var keys []string
	for _, tag := range remedy.Tags {
		keys = append(keys, tag.Key)
	}
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	var removals []keyRemoval
	add := func(step model.Step, scope expr.Scope) {
		if found, exists := e.code.SlotAt(step.At); exists && !slices.ContainsFunc(removals, func(p keyRemoval) bool { return p.slot.At == found.At }) {
			removals = append(removals, keyRemoval{e, found, scope, keys})
		}
	}
	supply, supplied := model.SupplyOfTag(remedy.Tags[0], remedy.Resource)
	if supplied {
		add(supply.Innermost(), e.evaluation.ScopeOf(supply.Argument))
	}
	defaulted, _ := remedy.Resource.Provider.DefaultTags.Entry(remedy.Tags[0].Key)
	shared := defaulted.Origin.Steps()
	for _, step := range remedy.Tags[0].Origin.Steps() {
		inCallee := supplied && step.Owner != ""
		if step.Block != "" && !inCallee && !slices.ContainsFunc(shared, func(s model.Step) bool { return s.At == step.At }) {
			add(step, e.evaluation.ScopeOf(step))
		}
	}
	var attempts []attempt
	for _, p := range removals {
		attempts = append(attempts, p.remove)
		if supplied {
			attempts = append(attempts, p.moveToTemplate)
		}
		attempts = append(attempts, p.empty, p.prune(true), p.prune(false))
	}
	if len(removals) > 0 {
		filtered := removals[len(removals)-1]
		if supplied {
			filtered = removals[0]
		}
		attempts = append(attempts, filtered.filter)
	}
	return attempts
}

func (p keyRemoval) title() model.Text {
	if len(p.keys) == 1 {
		return model.Say("take the repeated key out of %s", model.Quote(p.slot.Name))
	}
	return model.Say("take the repeated keys out of %s", model.Quote(p.slot.Name))
}

// onlyRepeats reports whether an expression gives some of the keys and nothing else.
func (p keyRemoval) onlyRepeats(expression hclsyntax.Expression) bool {
	value := p.editor.evaluation.Evaluate(expression, p.scope)
	return value.Kind == model.Map && value.Len() > 0 && !value.IsOpen() &&
		!slices.ContainsFunc(value.Entries(), func(entry model.Entry) bool { return !slices.Contains(p.keys, entry.Key) })
}

func (p keyRemoval) remove(draft *rewrite.Draft) model.Title {
	if !p.onlyRepeats(p.slot.Value) {
		return nil
	}
	draft.Remove(p.slot.At)
	return model.Say("remove %s", model.Quote(p.slot.Name))
}

// moveToTemplate sends the whole map to a module's launch template in place of its resources.
func (p keyRemoval) moveToTemplate(draft *rewrite.Draft) model.Title {
	if !p.onlyRepeats(p.slot.Value) {
		return nil
	}
	draft.Replace(p.slot.NameAt, convention.TemplateTagsInput)
	return model.Say("give the keys to the nodes alone, through %s", model.Quote(convention.TemplateTagsInput))
}

func (p keyRemoval) empty(draft *rewrite.Draft) model.Title {
	if !p.onlyRepeats(p.slot.Value) {
		return nil
	}
	draft.Replace(p.slot.Value.Range(), "{}")
	return p.title()
}

// prune removes the arguments of a merge, and the entries of a map, that hold the keys. Unless it is to unwrap it
// leaves a merge of one map, which touches fewer lines.
func (p keyRemoval) prune(unwrap bool) attempt {
	return func(draft *rewrite.Draft) model.Title {
		call, isMerge := rewrite.AsMerge(p.slot.Value)
		if !isMerge {
			if !unwrap {
				return nil
			}
			p.pruneEntries(draft, p.slot.Value)
			return p.title()
		}
		kept := slices.DeleteFunc(slices.Clone(call.Args), p.onlyRepeats)
		if len(kept) == 0 || len(kept) > 1 && !unwrap {
			return nil
		}
		if unwrapped := unwrap && len(kept) == 1 && rewrite.UnwrapMerge(draft, call, kept[0]); !unwrapped {
			for _, arg := range call.Args {
				if !slices.Contains(kept, arg) {
					draft.Remove(arg.Range())
				}
			}
		}
		for _, arg := range kept {
			p.pruneEntries(draft, arg)
		}
		return p.title()
	}
}

func (p keyRemoval) pruneEntries(draft *rewrite.Draft, expression hclsyntax.Expression) {
	if object, isObject := expression.(*hclsyntax.ObjectConsExpr); isObject {
		for _, item := range object.Items {
			if entry := locate.SlotOfItem(object, item); slices.Contains(p.keys, entry.Name) {
				draft.Remove(entry.At)
			}
		}
	}
}

// filter is the last resort, for a map that cannot be taken apart.
func (p keyRemoval) filter(draft *rewrite.Draft) model.Title {
	if config.RefersTo(p.slot.Value, "key", "value") {
		return nil
	}
	before, after := rewrite.WithoutKeys(p.keys)
	draft.Wrap(p.slot.Value.Range(), before, after)
	return p.title()
}

func (e *editor) removeArgument(remedy model.RemoveArgument) []attempt {
	slot, exists := e.code.SlotAt(remedy.At)
	if !exists {
		return nil
	}
	return []attempt{func(draft *rewrite.Draft) model.Title {
		draft.Remove(slot.At)
		return model.Say("remove %s", model.Quote(remedy.Name))
	}}
}
