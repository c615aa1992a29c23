package rules

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

// offerSharedPlaces gives each missing key the one place that could mend it along with others: where a misspelt key was
// written, or the provider's defaults.
func offerSharedPlaces(faults []Fault, all []bearer) {
	type need struct {
		provider *model.Provider
		key      string
	}
	suits := map[need]bool{}
	for i, fault := range faults {
		switch remedy := fault.Remedy.(type) {
		case model.RenameTag:
			if anchor := model.AnchorOfTag(remedy.Tag, remedy.Resource); !model.IsRemote(anchor.At.File) {
				anchor.Block += " " + fault.Key
				faults[i].shared = &anchor
			}
		case model.AddTag, model.CopyDefaults, nil:
			provider := fault.Resource.Provider
			if remedy == nil && fault.Thing != "" || provider.Block == "" || model.IsRemote(provider.At.File) || !flow.TakesDefaults(fault.Resource) {
				continue
			}
			needed := need{provider, fault.Key}
			if _, settled := suits[needed]; !settled {
				suits[needed] = suitsDefaults(provider, *fault.demand, all)
			}
			if suits[needed] {
				faults[i].shared = new(anchorOfDefaults(provider))
			}
		}
	}
}

// suitsDefaults reports whether the policy asks one value of all that a provider's defaults reach, and most of those lack
// the key. Where most have it, the repository sets it resource by resource.
func suitsDefaults(provider *model.Provider, demand policy.Demand, all []bearer) bool {
	wanted, _ := demand.Value()
	reached, lacking := 0, 0
	for _, bearer := range all {
		if bearer.Provider != provider || bearer.thing != "" || !flow.TakesDefaults(bearer.Resource) {
			continue
		}
		i := slices.IndexFunc(bearer.demands, func(d policy.Demand) bool { return d.Key == demand.Key && d.Required == model.Yes })
		if i < 0 {
			return false
		}
		if value, _ := bearer.demands[i].Value(); value != wanted {
			return false
		}
		reached++
		if standing, _ := bearer.standing(bearer.demands[i]); standing == missing {
			lacking++
		}
	}
	return lacking*2 > reached
}

func anchorOfDefaults(provider *model.Provider) model.Anchor {
	anchor := model.Anchor{At: provider.At, Block: provider.Block}
	anchor.At.EndLine = anchor.At.Line
	for _, step := range provider.DefaultTags.Trail.Steps() {
		if step.Kind == model.Setting && provider.At.Contains(step.At) {
			anchor.At = step.At
			break
		}
	}
	return anchor
}

// Three blocks that lack a key are a pattern. A misspelling is one cause as soon as it reaches two. Where a person must choose
// the value, each block may want its own, until there are too many to be told one by one.
const (
	fewestForChoosing = 10
	fewestForDefaults = 3
	fewestForRenaming = 2
)

// The checks that faults of a missing key are moved to, so that each kind has findings of its own.
const (
	sharedCheck = -1 - iota
	explainedCheck
	unsettledCheck
)

// shareAcrossEnvironments gives a missing key the shared place that it has in any environment. Otherwise one block would
// be in two findings, each naming only some of the environments.
func shareAcrossEnvironments(faults []Fault) {
	type gap struct{ root, address, key, thing string }
	shared := map[gap]*model.Anchor{}
	for _, f := range faults {
		if f.shared != nil && f.Environment != "" && f.tag.Key == "" {
			shared[gap{f.Root, f.Address, f.Key, f.Thing}] = f.shared
		}
	}
	for i, f := range faults {
		if f.Rule == RequiredTagMissing && f.shared == nil && f.tag.Key == "" {
			faults[i].shared = shared[gap{f.Root, f.Address, f.Key, f.Thing}]
		}
	}
}

// regroupMissing moves faults to their shared place where enough blocks have one in common. It sees only the faults
// being reported, so a resource that a pull request adds beside forty old ones keeps its finding.
func regroupMissing(faults []Fault) {
	type place struct{ file, block string }
	type cause struct {
		place
		key string
	}
	causeOf := func(f Fault) cause { return cause{place{f.shared.At.File, f.shared.Block}, f.Key} }
	blocks := map[cause]map[place]bool{}
	for _, fault := range faults {
		if fault.shared != nil && fault.Thing == "" {
			if blocks[causeOf(fault)] == nil {
				blocks[causeOf(fault)] = map[place]bool{}
			}
			blocks[causeOf(fault)][place{fault.anchor.At.File, fault.anchor.Block}] = true
		}
	}
	defaults := map[place]map[string]string{}
	for i, fault := range faults {
		if fault.explained {
			faults[i].check = explainedCheck
		}
		fewest, check := fewestForDefaults, sharedCheck
		switch fault.Remedy.(type) {
		case model.RenameTag:
			fewest = fewestForRenaming
		case nil:
			fewest, check = fewestForChoosing, unsettledCheck
		}
		if fault.shared == nil || len(blocks[causeOf(fault)]) < fewest {
			continue
		}
		faults[i].check, faults[i].anchor, faults[i].alone = check, *fault.shared, true
		if add, adds := fault.Remedy.(model.AddTag); adds {
			at := causeOf(fault).place
			if defaults[at] == nil {
				defaults[at] = map[string]string{}
			}
			defaults[at][add.Key], add.Defaults = add.Value, defaults[at]
			faults[i].Remedy = add
		}
	}
}
