package lint

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

func hasUnknownValue(tags model.Value, key string) bool {
	tag, has := tags.Entry(key)
	return has == model.Yes && tag.Value.Kind == model.Unknown
}

// Recheck tells why no rule raises an earlier fault. A rule speaks only when it is sure, so silence alone proves nothing.
type Recheck struct {
	traced   *flow.Result
	pass     *Pass
	checks   []*Check
	maps     map[*model.Resource][]flow.TagMap
	launches map[*model.Resource][]*flow.Launch
}

// NewRecheck is for one deployment.
func NewRecheck(checks []*Check, traced *flow.Result, asked policy.Policy) Recheck {
	r := Recheck{traced, &Pass{Tags: traced, Policy: asked}, checks, map[*model.Resource][]flow.TagMap{}, map[*model.Resource][]*flow.Launch{}}
	for _, in := range traced.Maps() {
		r.maps[in.Resource] = append(r.maps[in.Resource], in)
	}
	for _, launch := range traced.Launches {
		r.launches[launch.Launcher] = append(r.launches[launch.Launcher], launch)
	}
	return r
}

// StandInFor gives the unread call that a convention's fault was on, which its arguments are enough to judge again, or nil.
func (r Recheck) StandInFor(was model.RecordedFault) *model.Resource {
	i := slices.IndexFunc(r.traced.Unread, func(call *model.Call) bool { return call.Address == was.Resource })
	if i < 0 || !slices.ContainsFunc(r.checks, func(check *Check) bool { return check.IsConvention && check.rule(was.Rule) != nil }) {
		return nil
	}
	return StandIn(r.traced.Unread[i])
}

// Fate gives the fate of a fault that is no longer raised on a resource: fixed, exempt or unchecked.
func (r Recheck) Fate(was model.RecordedFault, on *model.Resource) model.Fate {
	rule := ruleOf(r.checks, was.Rule)
	outcome, dependsOnOthers := model.Fixed, !rule.InEntry
	switch {
	case rule.Settle != nil:
		outcome = rule.Settle(r.pass, was, on)
	case was.Resource == "" && len(r.maps[on])+len(r.launches[on]) == 0:
	case r.hasArrived(rule, was, on):
	case len(r.traced.BlindSpots()) > was.BlindSpots && dependsOnOthers:
		// The other half of the fault, such as the cluster that looks for a tag, may be out of sight.
		return model.Fate{Outcome: model.Unchecked, Why: r.traced.BlindSpots()[0]}
	case dependsOnOthers && strings.Contains(on.Address, model.StandInKey) && !strings.Contains(was.Resource, model.StandInKey):
		block := on.Address
		if _, _, isURN := model.CutURN(block); !isURN { // A vocabulary needs the whole address to find the declaration.
			block = model.BlockAddress(block)
		}
		return model.Fate{Outcome: model.Unchecked, Why: model.Say("the instances of %s are not known", model.Quote(block))}
	case r.knowsLess(rule, was, on):
		outcome = model.Unchecked
	}
	switch {
	case outcome != model.Unchecked:
		return model.Fate{Outcome: outcome}
	case was.Key == "":
		return model.Fate{Outcome: outcome, Why: model.Say("the tags of %s are not known before the apply", model.Quote(on.Address))}
	}
	return model.Fate{Outcome: outcome, Why: model.Say("%s on %s is not known before the apply", model.Quote(was.Key), model.Quote(on.Address))}
}

// hasArrived reports whether a key that was missing is surely there, which nothing out of sight can undo.
func (r Recheck) hasArrived(rule *Rule, was model.RecordedFault, on *model.Resource) bool {
	if arrives, isLaunched := r.arrives(was, on); isLaunched {
		return arrives == model.Yes && rule.FixedByKey
	}
	wasMissing := rule.AboutSelection && was.Known&model.KnownValue == 0
	return (wasMissing || rule.FixedByKey) && was.Part == "" && flow.OwnTags(on).Has(was.Key) == model.Yes
}

// knowsLess reports whether something that the fault rested on has become unknown.
func (r Recheck) knowsLess(rule *Rule, was model.RecordedFault, on *model.Resource) bool {
	hides := func(tags model.Value, wasOpen, wasKnown model.Known) bool {
		mayHave := tags.Has(was.Key) == model.Maybe || was.Key == "" && tags.IsOpen()
		hasOpened := mayHave && was.Known&wasOpen == 0
		valueIsLost := was.Known&wasKnown != 0 && hasUnknownValue(tags, was.Key)
		return hasOpened || valueIsLost && !rule.FixedByKey
	}
	if arrives, isLaunched := r.arrives(was, on); rule.FixedByKey && isLaunched && arrives == model.Maybe {
		return true
	}
	if was.Part != "" && was.Argument != "" {
		named := slices.DeleteFunc(slices.Clone(r.maps[on]), func(in flow.TagMap) bool { return in.Name != was.Part })
		if len(named) == 0 {
			return was.Known&model.OpenMap == 0 && isUnknownAt(on, was)
		}
		return slices.ContainsFunc(named, func(in flow.TagMap) bool { return hides(in.Tags, model.OpenMap, model.KnownValue) })
	}
	own := flow.OwnTags(on)
	// The map of a resource that is one tag, or that has no tags of its own, is unknown here and listed among its maps.
	if i := slices.IndexFunc(r.maps[on], func(in flow.TagMap) bool { return in.Name == was.Part }); i >= 0 && !flow.Taggable(on) {
		return hides(r.maps[on][i].Tags, model.OpenMap, model.KnownValue)
	}
	if rule.Obscured != nil {
		if answer := rule.Obscured(was, on); answer != model.Maybe {
			return answer == model.Yes
		}
	}
	if own.Has(was.Key) == model.Yes && was.Known&model.KnownDefault == 0 {
		return hides(own, model.OpenTags, model.KnownValue)
	}
	return hides(own, model.OpenTags, model.KnownValue) || hides(flow.DefaultTags(on.Provider), model.OpenDefaults, model.KnownDefault)
}

// arrives says whether the launched things that a fault was about get its key.
func (r Recheck) arrives(was model.RecordedFault, on *model.Resource) (answer model.Answer, isLaunched bool) {
	var answers []model.Answer
	for _, launch := range r.launches[on] {
		if _, launches := launch.Tags[was.Part]; launches {
			answers = append(answers, launch.Has(was.Part, was.Key))
		}
	}
	for _, worst := range []model.Answer{model.Maybe, model.No} {
		if slices.Contains(answers, worst) {
			return worst, true
		}
	}
	return model.Yes, len(answers) > 0
}

// isUnknownAt tells why a map is no longer among a resource's maps: it has become wholly unknown, and not empty.
func isUnknownAt(resource *model.Resource, was model.RecordedFault) bool {
	values, open := resource.Every(was.Argument)
	return open || slices.ContainsFunc(values, func(value model.Value) bool {
		if value.Kind == model.Unknown { // To refer to a resource is an answer, for an argument that holds no keys.
			return value.Ref == nil || was.Key != ""
		}
		return value.Kind == model.Map && value.At(strings.Split(was.Part, ".")...).Kind == model.Unknown
	})
}
