package fix

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/eval"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/expr"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/locate"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
)

// input is a setting to give a module. Tags go beneath any that are there; anything else replaces what is there.
type input struct {
	name   string
	value  func(*rewrite.Draft) string
	isTags bool
	title  model.Text
}

// inputWriter writes inputs somewhere in a module call. It says where for the title, or returns false.
type inputWriter func(draft *rewrite.Draft, inputs []input) (where model.Text, written bool)

// inputPlace is the ways to write inputs that mean the same, on one line or another.
type inputPlace []inputWriter

// suppliedTags finds the root's argument or entry that gives a resource's module a tag, and a way to write the tag's map
// in that call: as the holder has it, or where there is none, from the first of the sources that serves there.
func (e *editor) suppliedTags(tag model.Entry, resource *model.Resource, sources []tagSource) (holder locate.Slot, tags func(*rewrite.Draft) string) {
	if supply, supplied := model.SupplyOfTag(tag, resource); supplied {
		if holder, exists := e.code.HolderOf(tag, supply); exists {
			return holder, func(draft *rewrite.Draft) string { return draft.Text(holder.Value.Range()) }
		}
	}
	call := locate.CallSite(e.code.RootCall(e.evaluation.Resource(resource.Address)))
	return locate.Slot{}, func(draft *rewrite.Draft) string { return firstOf(sources)(draft, call) }
}

// byInputs tries each set of inputs in each place of the root's call above a resource. Narrow starts with the places
// that are about this resource alone.
func (e *editor) byInputs(resource *eval.Resource, holder locate.Slot, choices [][]input, narrow bool) []attempt {
	if resource.Module() == e.evaluation.RootModule() {
		return nil
	}
	called := e.code.RootCall(resource)
	places := slices.Concat(e.callPlaces(called, holder), e.groupPlaces(called, resource, holder))
	if narrow {
		slices.Reverse(places)
		for _, place := range places {
			slices.Reverse(place)
		}
	}
	var attempts []attempt
	for _, inputs := range choices {
		for _, place := range places {
			var equals []attempt
			for _, write := range place {
				equals = append(equals, func(draft *rewrite.Draft) model.Title {
					where, written := write(draft, inputs)
					if !written {
						return nil
					}
					return inputsTitle(inputs, where)
				})
			}
			attempts = append(attempts, e.shortestFirst(equals...)...)
		}
	}
	return attempts
}

func inputsTitle(inputs []input, where model.Text) model.Text {
	var parts []model.Text
	for _, input := range inputs {
		parts = append(parts, input.title)
	}
	return model.Say("%s%s", model.Enumerate(parts, "and"), where)
}

// setInputs changes the inputs that are there, and returns the lines for those that are not.
func setInputs(draft *rewrite.Draft, inputs []input, existing []locate.Slot) (lines string, ok bool) {
	var added []string
	for _, input := range inputs {
		value := input.value(draft)
		switch i := slices.IndexFunc(existing, func(s locate.Slot) bool { return s.Name == input.name }); {
		case value == "":
			return "", false
		case i < 0:
			added = append(added, input.name+" = "+value)
		case input.isTags:
			rewrite.MergeUnder(draft, existing[i].Value, value)
		default:
			draft.Replace(existing[i].Value.Range(), value)
		}
	}
	return strings.Join(added, "\n"), true
}

// mapPlace writes inputs into a map of settings, next to the holder of the tags if that is in it.
func mapPlace(object *hclsyntax.ObjectConsExpr, holder locate.Slot, where model.Text) inputPlace {
	return inputPlace{func(draft *rewrite.Draft, inputs []input) (model.Text, bool) {
		lines, ok := setInputs(draft, inputs, locate.SlotsOfMap(object))
		switch {
		case lines == "":
		case holder.EnclosingMap == object && holder.At.Start.Line > object.SrcRange.Start.Line:
			draft.Before(holder.At, lines)
		default:
			draft.AddEntry(object, lines)
		}
		return where, ok
	}}
}

// groupPlaces are the maps in a call that may describe a resource's group: the one that holds its tags, any whose key is
// in its address, and the items of lists, whose keys an address does not show.
func (e *editor) groupPlaces(called *eval.Module, resource *eval.Resource, holder locate.Slot) []inputPlace {
	var places []inputPlace
	offer := func(group hclsyntax.Expression) {
		if object, isObject := group.(*hclsyntax.ObjectConsExpr); isObject && object != holder.EnclosingMap {
			places = append(places, mapPlace(object, holder, nil))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(called.CallBlock().Body.Attributes)) {
		switch groups := locate.ThroughLocal(e.evaluation.RootModule(), called.CallBlock().Body.Attributes[name].Expr).(type) {
		case *hclsyntax.ObjectConsExpr:
			for _, group := range locate.SlotsOfMap(groups) {
				if strings.Contains(resource.Address(), "["+config.Quote(group.Name)+"]") {
					offer(group.Value)
				}
			}
		case *hclsyntax.TupleConsExpr:
			if convention.HoldsGroups(name) {
				for _, group := range groups.Exprs {
					offer(group)
				}
			}
		}
	}
	if holder.EnclosingMap != nil {
		places = append(places, mapPlace(holder.EnclosingMap, holder, nil))
	}
	return places
}

// callPlaces are the call's own arguments, and those that give defaults to all of its groups.
func (e *editor) callPlaces(called *eval.Module, holder locate.Slot) []inputPlace {
	block, declared := called.CallBlock(), called.Config().Variables
	var arguments []locate.Slot
	neighbor := block.Body.Attributes["tags"]
	for _, attribute := range block.Body.Attributes {
		arguments = append(arguments, locate.SlotOfAttribute(attribute))
		if attribute.SrcRange == holder.At {
			neighbor = attribute
		}
	}
	// Below reads better, and above may be the only way to stay within one suggestion.
	writers := []func(*rewrite.Draft, string){func(draft *rewrite.Draft, lines string) { draft.Append(block, lines) }}
	if neighbor != nil && expr.Range(neighbor.SrcRange).Line > block.OpenBraceRange.Start.Line {
		writers = []func(*rewrite.Draft, string){
			func(draft *rewrite.Draft, lines string) { draft.After(neighbor.SrcRange, lines) },
			func(draft *rewrite.Draft, lines string) { draft.Before(neighbor.SrcRange, lines) },
		}
	}
	var own inputPlace
	for _, write := range writers {
		own = append(own, func(draft *rewrite.Draft, inputs []input) (model.Text, bool) {
			if slices.ContainsFunc(inputs, func(i input) bool { return declared[i.name] == nil }) {
				return nil, false
			}
			lines, ok := setInputs(draft, inputs, arguments)
			if lines != "" {
				write(draft, lines)
			}
			return nil, ok
		})
	}
	places := []inputPlace{own}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if !convention.HoldsGroupDefaults(name) {
			continue
		}
		where := model.Say(" in %s", model.Quote(name))
		if given := block.Body.Attributes[name]; given != nil {
			if object, isObject := given.Expr.(*hclsyntax.ObjectConsExpr); isObject {
				places = append(places, mapPlace(object, holder, where))
			}
			continue
		}
		var defaults inputPlace
		for _, write := range writers {
			defaults = append(defaults, func(draft *rewrite.Draft, inputs []input) (model.Text, bool) {
				lines, ok := setInputs(draft, inputs, nil)
				write(draft, name+" = "+rewrite.Braced(lines))
				return where, ok
			})
		}
		places = append(places, defaults)
	}
	return places
}
