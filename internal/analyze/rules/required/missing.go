package required

import (
	"slices"
	"strings"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
	"github.com/tagtrace/tagtrace/internal/analyze/rules/propagation"
	"github.com/tagtrace/tagtrace/internal/analyze/rules/required/defaults"
)

// MissingKeys finds what will surely lack a key that the policy requires, or have an optional one in another case.
var MissingKeys = &lint.Check{
	Name: "missing-keys", Rules: []*lint.Rule{missingRule}, Run: findMissingKeys,
	JoinRemedies: joinAdditions, PartialGoals: partialGoals, PolicyKey: policyKey, AdvisedInput: advisedInput,
}

func findMissingKeys(pass *lint.Pass) {
	all := subjectsOf(pass)
	gaps := sync.OnceValue(func() map[lint.ID]lint.Fault { return gapsOf(pass) })
	providers := sync.OnceValue(func() []*model.Provider { return lint.Providers(pass.Tags) })
	doubter, withDefaults := defaults.NewDoubter(pass.Tags, pass.Policy), lint.Memo[providerKey, *model.Provider]{}
	everywhere, written := lint.Memo[string, bool]{}, newPrecedents(pass.Change, all)
	ways := sync.OnceValue(func() *inlets { return newInlets(pass.Tags.Deployment, all) })
	usual := sync.OnceValue(func() *moduleMaps { return newModuleMaps(pass.Tags.Deployment, all) })
	for _, subject := range all {
		for i := range subject.requirements {
			requirement := &subject.requirements[i]
			misspelled, isBreach := subject.lacks(*requirement)
			if !isBreach {
				continue
			}
			fault := subject.newFault(model.RequiredTagMissing, requirement)
			fault.Tag, fault.Describe = misspelled, describeMissing
			_, settled := requirement.Value()
			var copyFrom *model.Provider
			if flow.TakesDefaults(subject.Resource) {
				copyFrom = withDefaults.Get(providerKey{subject.Provider, requirement.Key}, func() *model.Provider { return providerWithDefaults(subject.Provider, *requirement, providers()) })
			}
			if subject.launchedKind != "" {
				if gap, stays := gaps()[lint.ID{Address: subject.Address, Key: requirement.Key, Part: subject.launchedKind, LaunchIndex: subject.launchIndex}]; stays {
					fault.Remedy, fault.Consequence, fault.Caveat, fault.Tag = gap.Remedy, gap.Consequence, gap.Caveat, gap.Tag
					fault.Detail = breach{requirement: requirement, launch: subject.launch, isNotPropagated: true}
					fault = fault.Apart(model.CategoryLaunched)
					fault.Class = notPropagatedClass
				}
			}
			tag := written.of(subject, *requirement)
			switch {
			case breachOf(fault).isNotPropagated:
			case misspelled.Key != "":
				fault.Remedy = model.RenameTag{Resource: subject.writerOf(misspelled), Tag: misspelled, Key: requirement.Key}
			case settled, tag.Deleted != nil, tag.Neighbor != nil && copyFrom == nil:
				add := model.AddMissingTags{Resource: subject.Resource, Key: requirement.Key, DefaultsFrom: copyFrom}
				if settled {
					valued, objection := doubter.NewTag(subject.Resource, *requirement)
					tag.Text, tag.Sources, fault.Reason = valued.Text, valued.Sources, objection
				}
				if tag.HasValue() || tag.Deleted != nil || tag.Neighbor != nil {
					tag.Everywhere = everywhere.Get(requirement.Name, func() bool { return pass.Policy.AppliesToAll(requirement.Name) })
					add.Tags = []model.NewTag{tag}
				}
				fault.Remedy = add
			case copyFrom != nil:
				fault.Remedy = model.CopyDefaults{Resource: subject.Resource, From: copyFrom}
			}
			if subject.launch != nil {
				noteMend(&fault, subject, gaps())
			}
			offerPlaces(&fault, subject, tag.Deleted, ways())
			noteInlets(&fault, subject, usual().of(subject, fault))
			if pass.Tags.ExampleFolder != "" && !breachOf(fault).isNotPropagated {
				fault = asExample(fault, pass.Tags.Deployment)
			}
			pass.Report(fault)
		}
	}
}

// notPropagatedClass keeps the keys that are written and only not passed on in findings of their own.
const notPropagatedClass = 1

// noteMend ties a fault of what is launched to the others that wait for the same broken route.
func noteMend(fault *lint.Fault, s subject, gaps map[lint.ID]lint.Fault) {
	detail := breachOf(*fault)
	fault.Mend, fault.NeedsOnlyMend = propagation.MendOf(s.launch, s.launchedKind), detail.isNotPropagated
	if gap, exists := gaps[lint.ID{Address: s.Address, Part: s.launchedKind, LaunchIndex: s.launchIndex}]; exists && !detail.isNotPropagated {
		detail.lostKey = gap.Key
		fault.Detail = detail
	}
}

// providerKey is a tag's key on one provider.
type providerKey struct {
	provider *model.Provider
	key      string
}

// offerPlaces gives a fault the places that could clear it along with others, and lets its remedy use the provider's defaults
// if those are among them.
func offerPlaces(fault *lint.Fault, s subject, deleted *model.DeletedTag, ways *inlets) {
	detail := breachOf(*fault)
	if detail.isNotPropagated {
		fault.AlsoClearedAt = ways.clearing(s, detail.requirement)
		return
	}
	if rename, renames := fault.Remedy.(model.RenameTag); renames {
		fault.Places, fault.AlsoClearedAt = renamePlaces(rename), ways.clearing(s, detail.requirement)
		return
	}
	fault.Places, fault.AlsoClearedAt = ways.placesFor(s, detail.requirement), holderPlaces(s, fault.Key)
	if add, adds := fault.Remedy.(model.AddMissingTags); adds && len(add.Tags) > 0 {
		if fault.Wants = add.Tags[0].Text; defaultsPlace(*fault) != nil {
			add.Defaults = add.Tags
			fault.Remedy = add
		}
	}
	detail.isDeleted = deleted != nil
	fault.Places, fault.Detail = whereDeleted(fault.Places, deleted), detail
}

// noteInlets keeps what the advice needs to name the way by which tags come into a module.
func noteInlets(fault *lint.Fault, s subject, usual *usualMap) {
	detail := breachOf(*fault)
	detail.usual, detail.hasOwnTags = usual, !s.isBare()
	detail.listsTags = slices.ContainsFunc(s.written.Entries(), func(tag model.Entry) bool { return s.At.Contains(tag.Origin.Start()) })
	if s.launchedKind != "" && !detail.isNotPropagated && flow.Taggable(s.Resource) && flow.TakesDefaults(s.Resource) {
		detail.isLauncherBare = flow.OwnTags(s.Resource).Has(fault.Key) == model.No && s.Provider.DefaultTags.Has(fault.Key) == model.Maybe
	}
	if supply, isSupplied := model.SupplyOfMap(s.written, s.writer); isSupplied && supply.Argument.Kind == model.Omitted {
		detail.input = strings.TrimPrefix(supply.Argument.Name, "var.")
	}
	fault.Detail = detail
}

// lacks reports whether a key is missing, and gives the tag that was probably meant, if there is one.
func (s subject) lacks(requirement policy.Requirement) (misspelled model.Entry, isBreach bool) {
	switch status, _ := s.status(requirement); {
	case status == missing:
		return s.nearMiss(requirement.Key), true
	case requirement.Required == model.No && requirement.Supplied == model.No && requirement.Applies():
		if _, has := requirement.Find(s.tags); has == model.No {
			misspelled = s.nearMiss(requirement.Key)
		}
		return misspelled, strings.EqualFold(misspelled.Key, requirement.Key)
	}
	return misspelled, false
}

// nearMiss finds the one tag whose key is the wanted one but for case, punctuation or a single slip.
func (s subject) nearMiss(wanted string) model.Entry {
	goal := convention.Essence(wanted)
	near := slices.DeleteFunc(s.tags.Entries(), func(tag model.Entry) bool {
		written := convention.Essence(tag.Key)
		return written != goal && !policy.IsTypo(written, goal) || slices.ContainsFunc(s.requirements, func(r policy.Requirement) bool { return r.IsSpelled(tag.Key) })
	})
	if len(near) != 1 {
		return model.Entry{}
	}
	return near[0]
}

// writerOf is the resource whose arguments hold one of the subject's tags.
func (s subject) writerOf(tag model.Entry) *model.Resource {
	if slices.ContainsFunc(tag.Origin.Steps(), func(step model.Step) bool { return step.Owner == s.writer.Address }) {
		return s.writer
	}
	return s.Resource
}

// gapsOf indexes the tags that are written for a launcher and miss what it launches. An entry with no key has one that a switch
// would pass on, the policy's keys first.
func gapsOf(pass *lint.Pass) map[lint.ID]lint.Fault {
	gaps := map[lint.ID]lint.Fault{}
	for _, gap := range propagation.Gaps(pass) {
		gaps[lint.ID{Address: gap.Resource.Address, Key: gap.Key, Part: gap.Part, LaunchIndex: gap.LaunchIndex}] = gap
		launch := lint.ID{Address: gap.Resource.Address, Part: gap.Part, LaunchIndex: gap.LaunchIndex}
		_, isSwitch := gap.Remedy.(model.SetArgument)
		if _, exists := gaps[launch]; isSwitch && (!exists || slices.ContainsFunc(pass.Policy.Required, func(entry policy.KeyEntry) bool { return entry.Key == gap.Key })) {
			gaps[launch] = gap
		}
	}
	return gaps
}

// providerWithDefaults finds the configuration whose defaults a second one, which has none, was meant to share. All those that have
// the key must agree on its value.
func providerWithDefaults(bare *model.Provider, requirement policy.Requirement, providers []*model.Provider) *model.Provider {
	if bare.DefaultTags.Kind != model.Null {
		return nil
	}
	var copyFrom *model.Provider
	var value model.Value
	for _, other := range providers {
		switch tag, has := requirement.Find(other.DefaultTags); {
		case other.Name != bare.Name, has != model.Yes:
		case copyFrom == nil:
			copyFrom, value = other, tag.Value
		case model.SameText(value, tag.Value) != model.Yes:
			return nil
		}
	}
	return copyFrom
}
