package rules

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Group is the faults that have one cause, worst first.
type Group []Fault

// Groups gathers faults by check and anchor, so that one cause is one finding however much it reaches. It takes
// over the slice, which can be too large to copy.
func Groups(faults []Fault) []Group {
	regroupMissing(faults)
	slices.SortStableFunc(faults, worstFirst)
	type subject struct {
		check         int
		root, address string
	}
	type place struct {
		check       int
		file, block string
	}
	leads := map[subject]model.Anchor{}
	positions := map[place]int{}
	var sizes []int
	homes := make([]int, len(faults))
	for i, fault := range faults {
		about := subject{fault.check, fault.Root, fault.Address}
		anchor, follows := leads[about]
		if !follows || fault.alone {
			anchor, leads[about] = fault.anchor, fault.anchor
		}
		at := place{fault.check, anchor.At.File, anchor.Block}
		if _, exists := positions[at]; !exists {
			positions[at], sizes = len(sizes), append(sizes, 0)
		}
		homes[i] = positions[at]
		sizes[homes[i]]++
	}
	return joinCallers(partition(faults, homes, sizes))
}

// partition moves each fault to its home group, in place and keeping their order.
func partition(faults []Fault, homes, sizes []int) []Group {
	groups, next := make([]Group, len(sizes)), make([]int, len(sizes))
	start := 0
	for home, size := range sizes {
		groups[home], next[home] = faults[start:start+size:start+size], start
		start += size
	}
	places := make([]int, len(faults))
	for i, home := range homes {
		places[i] = next[home]
		next[home]++
	}
	for i := range faults {
		for j := places[i]; j != i; j = places[i] {
			faults[i], faults[j], places[i], places[j] = faults[j], faults[i], places[j], j
		}
	}
	return groups
}

// fewestCallers is how many callers must share a cause for it to be told only once.
const fewestCallers = 3

// rulesOfOneEntry are those whose faults lie in a map's entry itself, wherever the map is used.
var rulesOfOneEntry = []string{TagValueNotAllowed, InvalidTag, InvalidLabel, SecretInTag}

// commonCause names what a fault may have in common with those of other callers: a bad entry in a shared map, an edit to
// one, a switch that a block of a local module lacks, or an input that such a module never uses. It is empty for any
// other fault.
func commonCause(f Fault) string {
	_, isOneSwitch := f.Remedy.(model.SetArgument)
	unused, isUnused := f.Remedy.(model.HonourInput)
	inLocalModule := !model.IsRemote(f.Resource.At.File)
	switch {
	case slices.Contains(rulesOfOneEntry, f.Rule) && f.tag.Origin != nil:
		return fmt.Sprint(f.check, f.Rule, f.Key, f.tag.Origin.Start(), f.tag.Value.Trail.Start())
	case f.Resource.Call == nil:
	case isOneSwitch && inLocalModule:
		return fmt.Sprint(f.check, f.Severity, f.Thing, f.Resource.Header)
	case isUnused && len(unused.Path) == 1 && inLocalModule:
		return fmt.Sprint(f.check, unused.Path, path.Dir(f.Resource.At.File))
	case f.Rule == TagForcesReplacement:
		return fmt.Sprint(f.check, f.Severity, f.Resource.Type, f.tag.Origin.Start(), f.Key)
	}
	return ""
}

// joinCallers makes one group of those with common causes. It stands outside any call if one of them does, and otherwise
// at the first caller.
func joinCallers(groups []Group) []Group {
	alike := map[string][]int{}
	for i, group := range groups {
		if causes := group.distinct(commonCause); causes[0] != "" {
			all := strings.Join(causes, "\n")
			alike[all] = append(alike[all], i)
		}
	}
	for _, positions := range alike {
		if len(positions) >= fewestCallers {
			direct := max(0, slices.IndexFunc(positions, func(i int) bool { return groups[i][0].Resource.Call == nil }))
			positions[0], positions[direct] = positions[direct], positions[0]
			for _, i := range positions[1:] {
				groups[positions[0]], groups[i] = append(groups[positions[0]], groups[i]...), nil
			}
			slices.SortStableFunc(groups[positions[0]], worstFirst)
		}
	}
	return slices.DeleteFunc(groups, func(group Group) bool { return group == nil })
}

func worstFirst(a, b Fault) int { return cmp.Compare(b.Severity, a.Severity) }

// Worst is the faults that are as bad as the first, and of its rule.
func (g Group) Worst() Group {
	return g.only(func(f Fault) bool { return f.Severity == g[0].Severity && f.Rule == g[0].Rule })
}

// Serious leaves out the notices.
func (g Group) Serious() Group {
	return g.only(func(f Fault) bool { return f.Severity != model.Notice })
}

func (g Group) distinct(part func(Fault) string) []string {
	parts := map[string]bool{}
	for _, fault := range g {
		parts[part(fault)] = true
	}
	return slices.Sorted(maps.Keys(parts))
}

// keys leaves out a fault that is about no one key.
func (g Group) keys() []string {
	return slices.DeleteFunc(g.distinct(func(f Fault) string { return f.Key }), func(key string) bool { return key == "" })
}

func (g Group) addresses() []string { return g.distinct(func(f Fault) string { return f.Address }) }

// Roots lists the roots that the faults are in.
func (g Group) Roots() []string { return g.distinct(func(f Fault) string { return f.Root }) }

// named is the group's keys, quoted.
func (g Group) named() model.Text { return model.QuoteAll(g.keys(), "and") }

// number picks the wording for one key or for several.
func (g Group) number(one, several string) model.Text {
	if len(g.keys()) == 1 {
		return model.Say(one)
	}
	return model.Say(several)
}

// subjects names the group's resource, or counts them by the noun when there are several.
func (g Group) subjects(noun string) model.Text {
	count := len(g.distinct(func(f Fault) string { return f.Root + "\x00" + f.Address }))
	switch roots := len(g.Roots()); {
	case count == 1:
		return model.Quote(g[0].Address)
	case roots > 1:
		return model.Say("%s in %s", model.Count(count, noun), model.Count(roots, "root"))
	}
	return model.Count(count, noun)
}

// maxCauses bounds a finding that reaches thousands of resources.
const maxCauses = 500

// maxTraced is how many of a finding's faults have their causes listed each. After that, a run of one block's instances is
// traced once.
const maxTraced = 5000

// Finding describes the group, with its fix if one was proven.
func (g Group) Finding(fix *model.Fix) model.Finding {
	lead := g[0]
	words := lead.describe(g)
	finding := model.Finding{
		Rule: lead.Rule, Severity: lead.Severity, At: lead.anchor.At, Block: lead.anchor.Block,
		Keys: g.keys(), Resources: g.addresses(), Roots: g.Roots(),
		Headline: words.headline, Detail: words.detail, Advice: words.advice,
		Trail: lead.tag.Origin.Steps(), Fix: fix,
	}
	if fix != nil {
		finding.Advice = words.alternative
	}
	finding.Environments = slices.DeleteFunc(g.distinct(func(f Fault) string { return f.Environment }), func(name string) bool { return name == "" })
	if len(finding.Environments) > 0 {
		finding.Detail = model.Sentences(finding.Detail, model.Say("This holds for %s.", model.QuoteAll(finding.Environments, "and")))
	}
	seen := map[model.Range]bool{{}: true}
	for i, fault := range g {
		if fault.anchor.Block == lead.anchor.Block {
			finding.At = finding.At.Union(fault.anchor.At)
		}
		finding.Sensitive = finding.Sensitive || fault.tag.Value.Sensitive
		if len(finding.Causes) >= maxCauses || i >= maxTraced && fault.Root == g[i-1].Root && fault.Resource.At == g[i-1].Resource.At {
			continue
		}
		for _, cause := range slices.Concat(places(fault.tag.Origin), fault.causes()) {
			if !seen[cause] {
				seen[cause], finding.Causes = true, append(finding.Causes, cause)
			}
		}
	}
	return finding
}
