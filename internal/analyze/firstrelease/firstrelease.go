// Package firstrelease knows where the first release reported each fault. Its threads and dismissals name no faults, only a
// fingerprint, so this is how they are found again. It describes that release, and must not follow changes to the grouping.
package firstrelease

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

// fewestCallers is how many findings with the same causes were told as one.
const fewestCallers = 3

// place is what a fingerprint is made of.
type place struct{ rule, file, block string }

func placeOf(rule string, anchor model.Anchor) place {
	return place{rule, anchor.At.File, anchor.Name()}
}

func (at place) fingerprint() string {
	return model.Finding{Rule: at.rule, At: model.Range{File: at.file}, Block: at.block}.Fingerprint()
}

// Fingerprints lists, for each fault, those of the findings that it could have been in. The faults are not yet grouped.
func Fingerprints(faults []lint.Fault) map[model.FaultID][]string {
	all, hashed := map[model.FaultID][]string{}, lint.Memo[place, string]{}
	add := func(fault *lint.Fault, at place) {
		fingerprint := hashed.Get(at, at.fingerprint)
		if id := fault.Identity(); !slices.Contains(all[id], fingerprint) {
			all[id] = append(all[id], fingerprint)
		}
	}
	groups := byAnchor(faults)
	for _, group := range slices.Concat(groups, joinedCallers(groups)) {
		for _, fault := range group {
			add(fault, placeOf(group[0].Rule, group[0].Anchor))
		}
	}
	for i := range faults {
		fault := &faults[i]
		add(fault, placeOf(fault.Rule, fault.Anchor))
		if shared, exists := sharedPlace(fault); exists {
			add(fault, shared)
		}
	}
	return all
}

// byAnchor gathers the faults of a check at each anchor, worst first. Most follow the first fault of their resource.
func byAnchor(faults []lint.Fault) (groups [][]*lint.Fault) {
	type batch struct {
		check      string
		isLaunched bool
	}
	type subject struct {
		batch
		root, address string
	}
	type home struct {
		batch
		anchor model.AnchorID
	}
	ordered := make([]*lint.Fault, len(faults))
	for i := range faults {
		ordered[i] = &faults[i]
	}
	slices.SortStableFunc(ordered, worstFirst)
	leads, positions := map[subject]*lint.Fault{}, map[home]int{}
	for _, fault := range ordered {
		about := subject{batch{fault.CheckName(), isNotPropagated(fault)}, fault.Root, fault.Address}
		if leads[about] == nil || fault.Alone {
			leads[about] = fault
		}
		at := home{about.batch, leads[about].Anchor.ID()}
		if _, exists := positions[at]; !exists {
			positions[at], groups = len(groups), append(groups, nil)
		}
		groups[positions[at]] = append(groups[positions[at]], fault)
	}
	return groups
}

func worstFirst(a, b *lint.Fault) int { return cmp.Compare(b.Severity, a.Severity) }

func isNotPropagated(f *lint.Fault) bool {
	return f.Rule == model.RequiredTagMissing && f.Anchor.Category == model.CategoryLaunched
}

// sharedPlace is where a missing key went along with others: the line that misspells it, or the provider's defaults.
func sharedPlace(f *lint.Fault) (at place, exists bool) {
	switch provider := f.Resource.Provider; {
	case f.Rule != model.RequiredTagMissing || isNotPropagated(f):
		return place{}, false
	case f.Tag.Key != "":
		writer := f.Resource
		if rename, renames := f.Remedy.(model.RenameTag); renames {
			writer = rename.Resource
		}
		return placeOf(f.Rule, model.AnchorOfTag(f.Tag, writer).In(model.Category(f.Key))), true
	default:
		return place{f.Rule, provider.At.File, provider.Block}, provider.Block != "" && !provider.IsImplicit && flow.TakesDefaults(f.Resource)
	}
}

// joinedCallers makes one group of those with the same causes. It stood outside any call if it could, or else at the first caller.
func joinedCallers(groups [][]*lint.Fault) (joined [][]*lint.Fault) {
	alike, order := map[string][][]*lint.Fault{}, []string{}
	for _, group := range groups {
		causes := make([]string, len(group))
		for i, fault := range group {
			causes[i] = cause(fault)
		}
		if slices.Sort(causes); causes[0] != "" {
			all := group[0].CheckName() + strings.Join(slices.Compact(causes), "\n")
			if alike[all] = append(alike[all], group); len(alike[all]) == fewestCallers {
				order = append(order, all)
			}
		}
	}
	for _, all := range order {
		callers := alike[all]
		direct := max(0, slices.IndexFunc(callers, func(group []*lint.Fault) bool { return group[0].Resource.Call == nil }))
		callers[0], callers[direct] = callers[direct], callers[0]
		group := slices.Concat(callers...)
		slices.SortStableFunc(group, worstFirst)
		joined = append(joined, group)
	}
	return joined
}

var rulesOfOneEntry = []string{"tag-value-not-allowed", "invalid-tag", "invalid-label", "secret-in-tag"}

// cause names what a fault could share with those of other callers, or is empty.
func cause(f *lint.Fault) string {
	_, isOneSwitch := f.Remedy.(model.SetArgument)
	unused, isUnused := f.Remedy.(model.UseInput)
	isLocal := !source.IsRemote(f.Resource.At.File)
	switch {
	case f.Rule == model.TagValueNotAllowed && f.Tag.Value.Trail.Start().Line > 0:
		return fmt.Sprint(f.Rule, f.Key, f.Tag.Value.Trail.Start())
	case slices.Contains(rulesOfOneEntry, f.Rule) && f.Tag.Origin != nil:
		return fmt.Sprint(f.Rule, f.Key, f.Tag.Origin.Start(), f.Tag.Value.Trail.Start())
	case f.Resource.Call == nil:
	case isLocal && (isOneSwitch || f.Remedy != nil && cloud.IsStorage(f.Part)):
		return fmt.Sprint(f.Severity, f.Part, f.Resource.Header)
	case isLocal && isUnused && len(unused.Path) == 1:
		return fmt.Sprint(unused.Path, path.Dir(f.Resource.At.File))
	case f.Rule == "tag-forces-replacement":
		return fmt.Sprint(f.Severity, f.Resource.Type, f.Tag.Origin.Start(), f.Key)
	}
	return ""
}
