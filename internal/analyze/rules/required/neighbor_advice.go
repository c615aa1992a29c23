package required

import (
	"maps"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

// usualMap is a map that most of a module's tagged blocks take.
type usualMap struct {
	// name is the expression by which they take it, and input the module's input that it is or holds, if any.
	name, input string
	// tags are those of a block that takes it and nothing else, if there is one.
	tags model.Value
}

// usualMaps finds that of each call, and of the top.
func usualMaps(all []subject) map[*model.Call]*usualMap {
	type id struct {
		call *model.Call
		name string
	}
	usual, known := map[*model.Call]*usualMap{}, map[id]*usualMap{}
	takers, tagged, seen := map[*usualMap]int{}, map[*model.Call]int{}, map[id]bool{}
	for _, s := range all {
		sources := s.written.Sources()
		if s.launchedKind != "" || len(sources) == 0 || seen[id{s.Call, s.Block}] {
			continue
		}
		seen[id{s.Call, s.Block}] = true
		tagged[s.Call]++
		var names []string
		for _, trail := range sources {
			step, isNamed := lastBinding(trail, s.Resource)
			if names = append(names, step.Name); !isNamed || slices.Contains(names[:len(names)-1], step.Name) {
				continue
			}
			at := id{s.Call, step.Name}
			if known[at] == nil {
				known[at] = &usualMap{name: step.Name}
				if step.IsInput() && s.Call != nil {
					known[at].input = step.Name
				}
			}
			if takers[known[at]]++; takers[known[at]] > takers[usual[s.Call]] {
				usual[s.Call] = known[at]
			}
		}
		if only := known[id{s.Call, names[0]}]; only != nil && len(slices.Compact(names)) == 1 {
			only.tags = s.written
		}
	}
	for call, found := range usual {
		if 2*takers[found] <= tagged[call] {
			delete(usual, call)
		}
	}
	return usual
}

// usualBlends finds, for each call and the top, the expression by which most tagged blocks take the module's input together
// with tags of the module's own.
func usualBlends(deployment *model.Deployment, all []subject) map[*model.Call]*usualMap {
	usual, known := map[*model.Call]*usualMap{}, map[moduleKey]*usualMap{}
	takers, tagged, seen := map[moduleKey]int{}, map[*model.Call]int{}, map[moduleKey]bool{}
	for _, s := range all {
		if s.launchedKind != "" || len(s.written.Sources()) == 0 || seen[moduleKey{s.Call, s.Block}] {
			continue
		}
		seen[moduleKey{s.Call, s.Block}] = true
		tagged[s.Call]++
		blend, isAll := blendOf(s, tagInputsOf(deployment, s.Call))
		if blend.input == "" || blend.name == blend.input {
			continue
		}
		at := moduleKey{s.Call, blend.name}
		takers[at]++
		if isAll && !slices.ContainsFunc(blend.tags.Entries(), func(tag model.Entry) bool { return cloud.IsParticularKey(tag.Key) }) {
			known[at] = &blend
		}
	}
	for at, blend := range known {
		if 2*takers[at] > tagged[at.call] {
			usual[at.call] = blend
		}
	}
	return usual
}

// blendOf merges the variables and locals that a block takes, and reports whether they are all that it has.
func blendOf(s subject, inputs []string) (blend usualMap, isAll bool) {
	var names []string
	blend.tags = s.written
	for _, trail := range s.written.Sources() {
		last, _ := lastBinding(trail, s.Resource)
		if !strings.HasPrefix(last.Name, "var.") && !strings.HasPrefix(last.Name, "local.") {
			continue
		}
		if !slices.Contains(names, last.Name) {
			names = append(names, last.Name)
		}
		for _, step := range trail.Steps() {
			if step.Owner == addressOf(s.Call) && slices.Contains(inputs, step.Name) {
				blend.input = step.Name
			}
		}
	}
	if blend.name = strings.Join(names, ", "); len(names) > 1 {
		blend.name = "merge(" + blend.name + ")"
	}
	return blend, !slices.ContainsFunc(s.written.Entries(), func(tag model.Entry) bool { return s.At.Contains(tag.Origin.Start()) })
}

func tagInputsOf(deployment *model.Deployment, call *model.Call) []string {
	if call == nil {
		return deployment.TagInputs
	}
	return call.TagInputs
}

// lastBinding is the name by which a resource's block refers to a map.
func lastBinding(trail *model.Trail, resource *model.Resource) (model.Step, bool) {
	owner := addressOf(resource.Call)
	for _, step := range slices.Backward(trail.Steps()) {
		if step.Kind == model.Binding && step.Owner == owner && step.Name != "" {
			return step, true
		}
	}
	return model.Step{}, false
}

// moduleMaps finds the map that a resource should take its tags from.
type moduleMaps struct {
	deployment *model.Deployment
	usual      map[*model.Call]*usualMap
	inputs     lint.Memo[moduleKey, *usualMap]
}

func newModuleMaps(deployment *model.Deployment, all []subject) *moduleMaps {
	usual := usualMaps(all)
	maps.Copy(usual, usualBlends(deployment, all))
	return &moduleMaps{deployment, usual, lint.Memo[moduleKey, *usualMap]{}}
}

func (s subject) isBare() bool { return s.written.Len() == 0 && len(s.written.Sources()) == 0 }

// of is the neighbors' map, if that has the key or a caller could put it there, and else the module's input for tags.
func (m *moduleMaps) of(s subject, fault lint.Fault) *usualMap {
	if s.launchedKind != "" || convention.NamesResource(fault.Key) {
		return nil
	}
	if usual := m.usual[s.Call]; usual != nil && s.isBare() && (usual.input != "" || usual.tags.Has(fault.Key) == model.Yes) {
		return usual
	}
	name := m.inputFor(s.Resource)
	isTaken := func(trail *model.Trail) bool {
		return slices.ContainsFunc(trail.Steps(), func(step model.Step) bool { return step.Name == name })
	}
	if name == "" || fault.Anchor.Block != s.Block || slices.ContainsFunc(s.written.Sources(), isTaken) {
		return nil
	}
	input := m.inputs.Get(moduleKey{s.Call, name}, func() *usualMap {
		input := &usualMap{name: name, input: name}
		for _, given := range m.deployment.NamedValues(addressOf(s.Call), func(bare string) bool { return "var."+bare == name }) {
			if given.Name == name {
				input.tags = given.Value
			}
		}
		return input
	})
	// A trail need not name the input, but a tag that was written for it shows that it is taken.
	if slices.ContainsFunc(input.tags.Entries(), func(tag model.Entry) bool {
		own, has := s.written.Entry(tag.Key)
		return has == model.Yes && tag.Origin.Start().Line > 0 && lint.WhereWritten(own) == lint.WhereWritten(tag)
	}) {
		return nil
	}
	return input
}

// inputFor prefers the input that is named as the resource's argument is. It is empty unless one stands out.
func (m *moduleMaps) inputFor(resource *model.Resource) string {
	inputs := tagInputsOf(m.deployment, resource.Call)
	tagging, _ := cloud.TaggingOf(resource.Type)
	switch {
	case !tagging.IsMap() || source.IsRemote(resource.Header.File):
		return ""
	case slices.Contains(inputs, "var."+tagging.Path[len(tagging.Path)-1]):
		return "var." + tagging.Path[len(tagging.Path)-1]
	case len(inputs) == 1 && (cloud.IsGoogle(resource.Type) || !convention.HoldsOnlyLabels(strings.TrimPrefix(inputs[0], "var."))):
		return inputs[0]
	}
	return ""
}

func addressOf(call *model.Call) string {
	if call == nil {
		return ""
	}
	return call.Address
}

// takesUsualMap holds only for a map with an input in it. Another map may be for one purpose, or have tags that something selects by.
func takesUsualMap(f lint.Fault) bool { return hasUsualMap(f) && breachOf(f).usual.input != "" }

func advisedInput(f lint.Fault) string {
	if !isAdded(f) || !takesUsualMap(f) {
		return ""
	}
	return breachOf(f).usual.input
}

func hasUsualMap(f lint.Fault) bool { return breachOf(f).usual != nil && isAtOwnBlock(f) }

// usualMapHint names the neighbors' map where only the author can tell whether it fits.
func usualMapHint(added lint.Group) model.Text {
	takers := added.Filter(hasUsualMap)
	names := takers.Distinct(func(f lint.Fault) string { return breachOf(f).usual.name })
	if len(names) != 1 {
		return nil
	}
	return model.Say("The neighbors get %s from %s, so use that instead if its other tags fit too.", takers.QuotedKeys(), model.Quote(names[0]))
}

// usualMapAdvice has a sentence for each map that the faults' resources should take as their neighbors do.
func usualMapAdvice(group lint.Group) model.Text {
	var sentences []model.Text
	names := group.Distinct(func(f lint.Fault) string { return breachOf(f).usual.name })
	for _, name := range names[:min(len(names), maxDestinations)] {
		takers := group.Filter(func(f lint.Fault) bool { return breachOf(f).usual.name == name })
		sentences = append(sentences, takingAdvice(name, takers))
		if unset := takers.Filter(func(f lint.Fault) bool { return breachOf(f).usual.tags.Has(f.Key) != model.Yes }); len(unset) > 0 {
			where := model.Say("it")
			if input := breachOf(unset[0]).usual.input; input != name {
				where = model.Say("%s", model.Quote(input))
			}
			sentences = append(sentences, model.Say("Each caller must pass %s in %s.", entriesFor(unset), where))
		}
	}
	return model.Sentences(sentences...)
}

// takingAdvice gives the line by which some resources take a module's input.
func takingAdvice(name string, takers lint.Group) model.Text {
	argument := tagsArgument(takers[0])
	if !all(takers, func(f lint.Fault) bool {
		return !breachOf(f).hasOwnTags && shapeOf(f) == asMap && tagsArgument(f) == argument
	}) {
		return model.Say("Merge the module's %s into %s.", model.Quote(name), enumerate(destinationsOf(takers)))
	}
	blocks := destinationsOf(takers)
	for i, block := range blocks {
		blocks[i].Name = model.Position(block.At)
	}
	return model.Say("Write %s at %s.", lint.Setting(argument, model.WriteBare(name)), enumerate(blocks))
}

// sharedCodeAdvice warns against writing one environment's name where several roots, or calls of a module, would get it.
func sharedCodeAdvice(added lint.Group) model.Text {
	users := map[model.AnchorID]string{}
	for _, f := range added {
		if value, _ := breachOf(f).requirement.Value(); value != "" || emptyInputOf(f) != nil || !slices.Contains(convention.EnvironmentKeys, convention.Essence(f.Key)) {
			continue
		}
		user := f.Root
		if call := f.Resource.Call; call != nil && f.Anchor.Block == f.Resource.Block {
			user += "\x00" + call.Block
		}
		if other, isSeen := users[f.Anchor.ID()]; isSeen && other != user {
			return model.Say("That code is shared, so take the value of %s from an input that each user of it sets.", model.Quote(f.Key))
		}
		users[f.Anchor.ID()] = user
	}
	return nil
}
