package terraform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
)

// add gives a resource a tag where the most would get it by rights: in a shared local, in a caller's argument, or in its
// own.
func (e editor) add(remedy model.AddTag) []attempt {
	resource := e.resources[remedy.Resource.Address]
	if resource == nil {
		return nil
	}
	entry := keyText(remedy.Key) + " = " + quoted(remedy.Value)
	var edits []func(*rewrite.Draft)
	switch tagging, taggable := cloud.TaggingOf(remedy.Resource.Type); {
	case remedy.Resource.Type == cloud.ScalingGroup:
		edits = append(edits, func(draft *rewrite.Draft) {
			draft.Append(resource.block, fmt.Sprintf(groupTagBlock, quoted(remedy.Key), quoted(remedy.Value), true))
		})
	case !taggable:
		return e.addForLaunched(resource, entry)
	case tagging.Pairs:
		edits = append(edits, func(draft *rewrite.Draft) { addPair(draft, resource.block, tagging.Path[0], remedy) })
	default:
		edits = e.entryEdits(remedy, tagging.Path, entry)
	}
	attempts := make([]attempt, len(edits))
	for i, edit := range edits {
		attempts[i] = func(draft *rewrite.Draft) model.Text {
			edit(draft)
			return model.Say("add %s", model.Quote(entry))
		}
	}
	return attempts
}

// entryEdits lists the ways to add an entry to the map at a path, best first.
func (e editor) entryEdits(remedy model.AddTag, path []string, entry string) []func(*rewrite.Draft) {
	var edits []func(*rewrite.Draft)
	into := func(tags hclsyntax.Expression) {
		edits = append(edits, func(draft *rewrite.Draft) { addEntry(draft, tags, entry) })
	}
	resource := e.resources[remedy.Resource.Address]
	tags := resource.args.At(path...)
	if shared := e.sharedLocal(tags); shared != nil && remedy.Everywhere {
		into(shared)
	}
	if supply, supplied := model.SupplyOfMap(tags, remedy.Resource); supplied {
		if argument, exists := e.slotAt(supply.Innermost().At); exists {
			into(argument.value)
		} else if call := e.modules[supply.Argument.Owner].callBlock; call.Body.Attributes[supply.Argument.Name] == nil {
			edits = append(edits, func(draft *rewrite.Draft) { draft.Append(call, supply.Argument.Name+" = "+braced(entry)) })
		}
	}
	switch at, reachable := e.reach(resource, path); {
	case !reachable:
	case at.written() != nil:
		into(at.written())
	case len(at.rest) == 1:
		edits = append(edits, func(draft *rewrite.Draft) { at.add(draft, braced(entry), nil) })
	}
	return edits
}

// sharedLocal is the first of the root's locals for tags that a map is made from, if that is written out.
func (e editor) sharedLocal(tags model.Value) *hclsyntax.ObjectConsExpr {
	for _, source := range tags.Sources() {
		for _, step := range source.Steps() {
			name, isLocal := strings.CutPrefix(step.Name, "local.")
			if step.Kind == model.MapEntry {
				// The map is only a part of whatever comes next.
				break
			}
			if isLocal && step.Owner == "" && e.root.config.Locals[name] != nil && namesTags.MatchString(name) {
				return lastObjectOf(e.root.config.Locals[name].Expr)
			}
		}
	}
	return nil
}

// addPair is for a resource whose tags are a list of keys and values.
func addPair(draft *rewrite.Draft, block *hclsyntax.Block, argument string, remedy model.AddTag) {
	pair := "{ key = " + quoted(remedy.Key) + ", value = " + quoted(remedy.Value) + " }"
	given := block.Body.Attributes[argument]
	if given == nil {
		draft.AddArgument(block, argument+" = ["+pair+"]")
	} else if list, isList := given.Expr.(*hclsyntax.TupleConsExpr); isList {
		extendTuple(draft, list, []string{pair})
	} else {
		draft.Wrap(given.Expr.Range(), "concat(", ", ["+pair+"])")
	}
}

// addForLaunched gives a tag to what a resource launches, for one that has no tags of its own.
func (e editor) addForLaunched(resource *resourceInstance, entry string) []attempt {
	var attempts []attempt
	for _, route := range cloud.RoutesOf(resource.resourceType()) {
		for _, carrier := range route.Carriers {
			at, reachable := e.reach(resource, strings.Split(carrier.Path, "."))
			if carrier.From != cloud.Written || !reachable {
				continue
			}
			attempts = append(attempts, func(draft *rewrite.Draft) model.Text {
				at.merge(draft, "{ "+entry+" }", carrier.Beside)
				return model.Say("add %s to %s", model.Quote(entry), model.Quote(carrier.Path))
			})
		}
	}
	return attempts
}

// addLabel tries the caller's argument first, since the resource's own may serve pools that must not get the label.
func (e editor) addLabel(remedy model.AddLabel) []attempt {
	labels := remedy.Resource.Args.Field(remedy.Argument)
	steps := labels.Trail.Steps()
	if supply, supplied := model.SupplyOfMap(labels, remedy.Resource); supplied {
		steps = []model.Step{supply.Innermost()}
	} else if resource := e.resources[remedy.Resource.Address]; resource != nil && resource.each.suffix != "" {
		steps = slices.DeleteFunc(steps, func(step model.Step) bool { return step.Kind != model.MapEntry })
	} else {
		steps = steps[max(len(steps)-1, 0):]
	}
	entry := keyText(remedy.Key) + " = " + quoted(remedy.Value)
	var attempts []attempt
	for _, step := range steps {
		if given, exists := e.slotAt(step.At); exists {
			attempts = append(attempts, func(draft *rewrite.Draft) model.Text {
				addEntry(draft, given.value, entry)
				return model.Say("add %s", model.Quote(remedy.Key))
			})
		}
	}
	return attempts
}
