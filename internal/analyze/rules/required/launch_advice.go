package required

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// launchStep is what is left to do for a launched thing. Faults that have the same one share a sentence.
type launchStep struct {
	route               *cloud.Route
	setting, on, inMap  string
	replaces            string
	hasTemplate         bool
	needsKey, isForLink bool
	// follows is set when the finding asks for the route's mend on behalf of other keys. If another finding's edit then
	// supplies these, isSupplied is set and suppliedAt is its line, if it has one.
	follows, isSupplied bool
	suppliedAt          model.Range
}

// wayOf is the way for a fault's key. A switch has one value, so keys that are written already choose it.
func wayOf(f lint.Fault) flow.Way {
	detail := breachOf(f)
	way := detail.launch.WayFor(cmp.Or(detail.lostKey, f.Key))
	way.MayHaveKey = way.Holder != nil && flow.EffectiveTags(way.Holder).Has(f.Key) != model.No
	return way
}

func stepFor(f lint.Fault) launchStep {
	launch := breachOf(f).launch
	way := wayOf(f)
	arrives := f.IsShared && !breachOf(f).isNotPropagated && arrivesBy(way, f.Met, f.Resource)
	step := launchStep{
		route: launch.Route, setting: way.Switch, on: way.On, inMap: way.Map, replaces: way.Replaces, hasTemplate: launch.Template != nil,
		needsKey: !way.MayHaveKey && !arrives, isForLink: way.Holder != nil && way.Holder != f.Resource,
		follows: f.FollowsMend,
	}
	if f.SuppliedAt != nil && arrivesBy(way, f.SuppliedAt, f.Resource) {
		step.isSupplied, step.suppliedAt = true, f.SuppliedAt.Anchor.At
	}
	return step
}

// arrivesBy reports whether a key that is added at a place takes the way from a launcher.
func arrivesBy(way flow.Way, place *lint.Place, launcher *model.Resource) bool {
	if offerOf(place).InDefaults {
		return way.TakesDefaults
	}
	return way.Holder == launcher && offerOf(place).IsMap()
}

// withoutTagBlocks leaves out the instances of a group with no template, if the group is told to add their tag block already.
func withoutTagBlocks(added, launched lint.Group) lint.Group {
	type block struct {
		group *model.Resource
		key   string
	}
	asked := map[block]bool{}
	for _, f := range added {
		if f.Part == "" && shapeOf(f) == asBlocks {
			asked[block{f.Resource, f.Key}] = true
		}
	}
	return launched.Filter(func(f lint.Fault) bool {
		return !asked[block{f.Resource, f.Key}] || isOfVolume(f) || breachOf(f).launch.Template != nil
	})
}

// launchAdvice says how keys get to what is launched, unless the edit to a shared place brings them there.
func launchAdvice(launched lint.Group) model.Text {
	var steps []launchStep
	faults := map[launchStep]lint.Group{}
	for _, fault := range launched {
		step := stepFor(fault)
		if !step.needsKey && step.setting == "" || faults[step] == nil && len(steps) == maxDestinations {
			continue
		}
		if faults[step] == nil {
			steps = append(steps, step)
		}
		faults[step] = append(faults[step], fault)
	}
	var sentences, sequels []model.Text
	for _, step := range steps {
		if step.follows {
			sequels = append(sequels, step.advice(faults[step]))
		} else {
			sentences = append(sentences, step.advice(faults[step]), lint.FromTable(step.replaces))
		}
	}
	// Steps can differ in what their sentences do not mention.
	said := map[string]bool{}
	return model.Sentences(slices.DeleteFunc(append(sentences, sequels...), func(sentence model.Text) bool {
		isRepeat := said[sentence.String()]
		said[sentence.String()] = true
		return isRepeat
	})...)
}

func (s launchStep) advice(group lint.Group) model.Text {
	lead, kinds, lines := group[0], launchedKinds(group), entriesFor(group)
	launcher := nameBlocks(group, func(f lint.Fault) *model.Resource { return f.Resource })
	holder := launcher
	if s.isForLink {
		holder = nameBlocks(group, func(f lint.Fault) *model.Resource { return wayOf(f).Holder })
	}
	value := model.WriteString(s.on)
	if s.on == "true" {
		value = model.WriteBare(s.on)
	}
	setting := model.Lines(model.WriteArgument(s.setting, value))
	switch {
	case s.follows && s.isSupplied:
		return model.Say("The %s then get %s too, from the edit that another finding%s asks for.", kinds, group.QuotedKeys(), lint.PlaceNote(s.suppliedAt))
	case s.follows && s.setting != "":
		return model.Say("The %s then get %s too, once %s has %s.", kinds, group.QuotedKeys(), holder, group.Plural("it", "them"))
	case s.follows:
		return model.Say("For the %s, write %s beside the other keys.", kinds, lines)
	case s.setting != "" && !s.needsKey:
		return model.Say("For the %s, set %s on %s.", kinds, setting, launcher)
	case s.setting != "" && s.isForLink:
		return model.Say("For the %s, set %s on %s, and add %s to the tags of %s.", kinds, setting, launcher, lines, holder)
	case s.setting != "":
		return model.Say("For the %s, %s needs %s, and %s among its tags.", kinds, launcher, setting, lines)
	case wayOf(lead).Holder != nil:
		return model.Say("For the %s, add %s to the %s of %s.", kinds, lines, model.Term(tagsArgumentOf(wayOf(lead).Holder)), holder)
	case s.hasTemplate:
		template := nameBlocks(group, func(f lint.Fault) *model.Resource { return breachOf(f).launch.Template })
		return model.Say("For the %s, add %s to the %s of %s.", kinds, lines, lint.Specifications, template)
	case s.inMap != "":
		return model.Say("For the %s, add %s to the %s of %s.", kinds, lines, model.Term(s.inMap), launcher)
	case s.route.PerTemplate:
		return model.Sentences(model.Say("There is no launch template for the %s of %s.", kinds, launcher), s.tableAdvice(group))
	case s.route.Advice != "":
		return s.tableAdvice(group)
	}
	return model.Say("For the %s, add %s to the tags that %s launches them with.", kinds, lines, launcher)
}

func (s launchStep) tableAdvice(group lint.Group) model.Text {
	var advice []string
	if s.route.VolumeAdvice == "" || !all(group, isOfVolume) {
		advice = append(advice, cmp.Or(s.route.Advice, "Create one, with %s in `tag_specifications`."))
	}
	if s.route.VolumeAdvice != "" && slices.ContainsFunc(group, isOfVolume) {
		advice = append(advice, s.route.VolumeAdvice)
	}
	return lint.FromTable(strings.ReplaceAll(strings.Join(advice, " "), "%s", group.Plural("the key", "the keys").String()))
}

func isOfVolume(f lint.Fault) bool { return f.Part == cloud.Volume }

// nameBlocks names the one block that the faults lead to, or else the first one's type.
func nameBlocks(group lint.Group, of func(lint.Fault) *model.Resource) model.Text {
	first := of(group[0])
	if !all(group, func(f lint.Fault) bool { return of(f).Header.File == first.Header.File && of(f).Block == first.Block }) {
		return model.Say("each %s", model.Quote(first.Type))
	}
	return model.Say("%s%s", blockName(first), lint.PlaceNote(first.Header))
}

// bareLauncherAdvice is for launchers that are not reported themselves, though nothing in sight gives them the keys either.
func bareLauncherAdvice(launched lint.Group) model.Text {
	bare := launched.Filter(func(f lint.Fault) bool { return breachOf(f).isLauncherBare })
	if len(bare) == 0 {
		return nil
	}
	them := bare.Plural("it", "them")
	return model.Say("Add %s to the %s of %s too, unless the provider's defaults, which this code does not show, have %s.",
		entriesFor(bare), model.Term(tagsArgument(bare[0])), nameBlocks(bare, func(f lint.Fault) *model.Resource { return f.Resource }), them)
}
