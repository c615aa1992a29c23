package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Told is a finding that is reported, with its faults, and those of other findings that its fix is proven to clear.
type Told struct {
	*model.Finding
	Group  Group
	Clears []Occurrence
}

// LowerRepeats makes a notice of each finding whose faults are all cleared by the edits of others that are no milder.
// Those then say what else their edit does, and offer its fix if none of theirs is proven to do the same.
func LowerRepeats(all []Told) {
	all = slices.Clone(all)
	slices.SortStableFunc(all, func(a, b Told) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.weight(), a.weight()),
			cmp.Compare(len(b.Group)+len(b.Clears), len(a.Group)+len(a.Clears)))
	})
	standing := edits{
		proven: map[Occurrence][]*Told{}, effects: map[Occurrence][]*Told{}, supplied: map[Occurrence][]*Told{},
		settings: map[setting][]*Told{}, mends: map[mend][]*Told{},
	}
	taken := map[*Told][]Group{}
	for i := range all {
		told := &all[i]
		hosts, shares := standing.shareOut(told)
		if hosts == nil || !standing.keepFix(told, hosts) {
			if standing.leaveOnlyNotices(told) {
				told.Severity = model.Notice
			}
			standing.add(told)
			continue
		}
		told.Severity, told.ClearedBy = model.Notice, &model.Reference{Rule: hosts[0].Rule, At: hosts[0].At}
		for _, host := range hosts {
			taken[host] = append(taken[host], shares[host])
		}
	}
	for host, shares := range taken {
		host.Detail = model.Sentences(host.Detail, host.alsoCleared(shares))
		for _, share := range shares {
			for i := range share {
				host.StandsFor = append(host.StandsFor, share[i].Found())
			}
		}
	}
}

func (t *Told) isBreach() bool { return t.Group[0].check.PolicyKey != nil }

// weight puts first, of two findings that are as bad, the one that may not give way to the other.
func (t *Told) weight() (weight int) {
	if t.isBreach() {
		weight += 2
	}
	if t.Locked {
		weight++
	}
	return weight
}

// mayStandFor is false where people would lose a breach, a lock or a safe fix with the other finding.
func (t *Told) mayStandFor(other *Told) bool {
	losesFix := other.Fix != nil && (t.Fix == nil || t.Fix.IsUnsafe() && !other.Fix.IsUnsafe())
	return !losesFix && t.bindsAsMuchAs(other)
}

func (t *Told) bindsAsMuchAs(other *Told) bool {
	return (t.isBreach() || !other.isBreach()) && (t.Locked || !other.Locked)
}

// edits finds the findings whose edit clears a fault: by a proof, because they are its effect, or because they ask for the
// same setting or mend.
type edits struct {
	proven, effects map[Occurrence][]*Told
	// supplied has the effects whose key arrives by another way, with the edit that their finding asks for anyway.
	supplied map[Occurrence][]*Told
	settings map[setting][]*Told
	mends    map[mend][]*Told
}

// setting is an argument of a resource, with the value that a remedy gives it.
type setting struct{ root, environment, address, argument, value string }

func settingOf(f *Fault) (setting, bool) {
	set, isSetting := f.Remedy.(model.SetArgument)
	if !isSetting {
		return setting{}, false
	}
	return setting{f.Root, f.Environment, set.Resource.Address, fmt.Sprint(set.Path), set.Value.Text}, true
}

func (e edits) add(told *Told) {
	unfixed := told.unfixed()
	for _, cleared := range told.Clears {
		e.proven[cleared] = append(e.proven[cleared], told)
	}
	for i := range told.Group {
		fault := &told.Group[i]
		if cause := fault.cause(); cause.Rule != "" {
			e.effects[cause] = append(e.effects[cause], told)
			if slices.Contains(fault.AlsoClearedAt, fault.Met) {
				e.supplied[cause] = append(e.supplied[cause], told)
			}
		}
		if fault.Mend != "" && told.isBreach() && !slices.Contains(e.mends[fault.mend()], told) {
			e.mends[fault.mend()] = append(e.mends[fault.mend()], told)
		}
		if advised := fault.check.AdvisedInput; advised != nil && (told.Fix == nil || unfixed[fault.Identity()]) {
			if use := (mend{fault.Root, fault.Address, advised(*fault)}); use.name != "" && !slices.Contains(e.mends[use], told) {
				e.mends[use] = append(e.mends[use], told)
			}
		}
		if set, isSetting := settingOf(fault); isSetting && !slices.Contains(e.settings[set], told) {
			e.settings[set] = append(e.settings[set], told)
		}
	}
}

// hostOf is a finding whose edit clears one of another's faults, or nil. Only a proven fix stands for a proven fix, unless
// a breach asks for the same mend.
func (e edits) hostOf(told *Told, fault *Fault) *Told {
	candidates := e.proven[fault.Occurrence()]
	if told.Fix == nil {
		set, _ := settingOf(fault)
		candidates = slices.Concat(candidates, e.effects[fault.Occurrence()], e.settings[set])
	}
	if i := slices.IndexFunc(candidates, func(host *Told) bool { return host.mayStandFor(told) }); i >= 0 {
		return candidates[i]
	}
	awaited := fault.mend()
	if use, isUnused := fault.Remedy.(model.UseInput); isUnused && len(use.Path) == 1 {
		awaited.name = "var." + use.Path[0]
	}
	for _, host := range e.mends[awaited] {
		if !told.isBreach() && host.bindsAsMuchAs(told) {
			return host
		}
	}
	return nil
}

// keepFix reports whether people will still be offered what a finding's fix does, once its hosts stand for it. Unless their
// own fixes are proven to do that, one that has none is given it.
func (e edits) keepFix(told *Told, hosts []*Told) bool {
	isUnproven := func(f Fault) bool {
		return !slices.ContainsFunc(e.proven[f.Occurrence()], func(host *Told) bool { return host.mayStandFor(told) })
	}
	if told.Fix == nil || !slices.ContainsFunc(told.Group, isUnproven) {
		return true
	}
	i := slices.IndexFunc(hosts, func(host *Told) bool { return host.Fix == nil && !host.Sensitive })
	if i < 0 || told.Sensitive {
		return false
	}
	hosts[i].takeFix(told)
	for _, cleared := range hosts[i].Clears {
		e.proven[cleared] = append(e.proven[cleared], hosts[i])
	}
	return true
}

// takeFix offers another finding's fix, with advice for the faults that it is not proven to clear.
func (t *Told) takeFix(from *Told) {
	fix := *from.Fix
	fix.Edits, t.FixFrom = slices.Clone(fix.Edits), from.Fingerprint()
	t.Clears = slices.Clone(from.Clears)
	unfixed := from.unfixed()
	for i := range from.Group {
		if fault := &from.Group[i]; !unfixed[fault.Identity()] {
			t.Clears = append(t.Clears, fault.Occurrence())
		}
	}
	left := t.notClearedOf(t.Group)
	fix.Leaves, fix.Left = left.CountResources(), nil
	for i := range left {
		fix.Left = append(fix.Left, left[i].Identity())
	}
	worded := t.Group.Finding(&fix)
	t.Fix, t.Advice, t.Destinations = &fix, worded.Advice, worded.Destinations
}

// unfixed has the faults that its fix leaves.
func (t *Told) unfixed() map[model.FaultID]bool {
	if t.Fix == nil {
		return nil
	}
	left := make(map[model.FaultID]bool, len(t.Fix.Left))
	for _, id := range t.Fix.Left {
		left[id] = true
	}
	return left
}

// notClearedOf lists the faults that are not among its Clears.
func (t *Told) notClearedOf(group Group) Group {
	cleared := make(map[Occurrence]bool, len(t.Clears))
	for _, each := range t.Clears {
		cleared[each] = true
	}
	return group.Filter(func(f Fault) bool { return !cleared[f.Occurrence()] })
}

// leaveOnlyNotices reports whether the edits of others clear all that makes a finding more than a notice.
func (e edits) leaveOnlyNotices(told *Told) bool {
	for i := range told.Group {
		fault := &told.Group[i]
		isSupplied := slices.ContainsFunc(e.supplied[fault.Occurrence()], func(host *Told) bool { return host.bindsAsMuchAs(told) })
		if fault.Severity != model.Notice && !isSupplied && e.hostOf(told, fault) == nil {
			return false
		}
	}
	return !told.isBreach()
}

// shareOut gives each of a finding's faults to one that clears it. It gives nothing if any would be left.
func (e edits) shareOut(told *Told) (hosts []*Told, shares map[*Told]Group) {
	shares = map[*Told]Group{}
	for i := range told.Group {
		host := e.hostOf(told, &told.Group[i])
		if host == nil {
			return nil, nil
		}
		if shares[host] == nil {
			hosts = append(hosts, host)
		}
		shares[host] = append(shares[host], told.Group[i])
	}
	return hosts, shares
}

// alsoCleared tells what a finding took over from others: its own cause, and what else its edit mends.
func (t *Told) alsoCleared(shares []Group) model.Text {
	var cause, caution model.Text
	var effects Group
	var others []Group
	for _, share := range shares {
		if share[0].Rule != t.Group[0].Traits().EffectOf {
			others = append(others, share)
			continue
		}
		caution = model.Sentences(caution, share[0].Describe(share).Caution)
		if effects = append(effects, share...); cause == nil {
			cause = share.words().Detail
		}
	}
	sentences := []model.Text{cause, t.otherKeys(effects), caution}
	for _, share := range others[:min(len(others), maxNamed)] {
		sentences = append(sentences, model.Say("The same edit clears another fault%s: %s.", PlaceNote(share[0].Anchor.At), share.words().Headline))
	}
	if len(others) > maxNamed {
		sentences = append(sentences, model.Say("It also clears %s.", model.Count(len(others)-maxNamed, "other finding")))
	}
	return model.Sentences(sentences...)
}

// otherKeys tells of the keys that are lost on the same way as a finding's own. An edit that names its keys brings no others.
func (t *Told) otherKeys(lost Group) model.Text {
	lost = lost.Filter(func(f Fault) bool { return !slices.Contains(t.Keys, f.Key) })
	unproven := t.notClearedOf(lost)
	unwritten := unproven.Filter(func(f Fault) bool { return f.Mend != "" && !f.MendIsSwitch })
	staying := unwritten.Keys()
	var sentences []model.Text
	if carried := slices.DeleteFunc(lost.Keys(), func(key string) bool { return slices.Contains(staying, key) }); len(carried) > 0 {
		edit := model.Say("The same edit also")
		if t.FixFrom != "" && len(unproven) == len(unwritten) {
			edit = model.Say("The fix also")
		}
		sentences = append(sentences, model.Say("%s passes on %s.", edit, model.QuoteAll(carried, "and")))
	}
	if len(staying) > 0 {
		sentences = append(sentences, model.Say("The "+cloud.Plural(unwritten[0].Part)+" will also lack %s, unless %s written for them too.",
			unwritten.QuotedKeys(), unwritten.Plural("that is", "those are")))
	}
	return model.Sentences(sentences...)
}

// words is the group's headline and reason, in its reader's vocabulary and without secrets.
func (g Group) words() model.Finding {
	words := g[0].Describe(g)
	finding := model.Finding{At: g[0].Anchor.At, Headline: words.Headline, Detail: words.Detail, Trail: g[0].Tag.Origin.Steps()}
	return finding.Reworded(g[0].vocabulary).Withholding(g.secretsAround(finding))
}
