package prove

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/change"
	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// sideEffect is something that a fix does besides changing tags in place. The first few make it unsafe.
type sideEffect uint8

const (
	getsTemplate sideEffect = iota
	getsVersion
	replaces
	rolls
	redeploys
	needsPermission
	readsLate
	// reachesUnreadNodes and reachesUnread are about a module that cannot be read.
	reachesUnreadNodes
	// deployed is present when some resource of the finding exists already, so that its fault's Consequence applies.
	deployed

	reachesUnread
	tagsLaterOnly
	removesSingleTag
	updatesStack
	isIgnored
	renames
	changesExempt
)

// sideEffects lists the blocks that each happens to. For getsTemplate and getsVersion it has addresses, for renames keys,
// and for changesExempt roots.
type sideEffects map[sideEffect][]string

func (s sideEffects) add(effect sideEffect, name string) {
	if last := len(s[effect]) - 1; last < 0 || s[effect][last] != name {
		s[effect] = append(s[effect], name)
	}
}

// sideEffectsOf leaves out harm to what is not there yet, since that has nothing to replace.
func (c *comparison) sideEffectsOf(q *question, own *changes) sideEffects {
	effects, undeployed := sideEffects{}, c.undeployed[c.before.WithoutPlan()]
	isInUnread := func(difference model.Difference) bool { return difference.Call != nil || len(difference.Reaches) > 0 }
	isMade := func(address string) bool { return c.after.Traced != nil && c.after.Traced.At(address) != nil }
	if c.before.IsExempt && (slices.ContainsFunc(own.addresses, isMade) || slices.ContainsFunc(own.differences, isInUnread)) {
		effects.add(changesExempt, c.before.Root)
	}
	addLateReads := func(changed string) {
		if lateReads := c.before.Deployment.LateReads; lateReads != nil && !undeployed[changed] {
			for _, reader := range lateReads().After(changed) {
				effects.add(readsLate, reader)
			}
		}
	}
	for _, difference := range own.differences {
		calls := difference.Reaches
		switch {
		case difference.Call != nil:
			calls = []*model.Call{difference.Call}
		case !cloud.IsDefaultTags(difference.Path):
			calls = nil
		}
		for _, call := range calls {
			addLateReads(call.Address)
			mayRollNodes := difference.OfVersion || cloud.LaunchesNodes(call) || convention.DescribesNodes(call.Args)
			if mayRollNodes && !undeployed[call.Address] {
				effects.add(reachesUnreadNodes, call.Block)
			} else {
				effects.add(reachesUnread, call.Block)
			}
		}
		resource := difference.Resource
		if resource == nil {
			continue
		}
		isDeployed, isWhole := !undeployed[resource.Address], len(difference.Path) == 0
		if isDeployed && triggersReplacement(difference) {
			effects.add(replaces, resource.Block)
		}
		if isDeployed && !isWhole && cloud.RedeploysFor(resource, difference.Path[0]) {
			effects.add(redeploys, resource.Block)
		}
		if isWhole && difference.Kind == model.Removed && len(q.effect.Moved) > 0 {
			effects.add(removesSingleTag, resource.Block)
		}
	}
	for _, diff := range own.tagDiffs {
		if getsFirstTags(diff) && !undeployed[diff.Address] {
			effects.add(needsPermission, diff.Block)
		}
		if cloud.UpdatesStack(diff.Type) && !undeployed[diff.Address] {
			effects.add(updatesStack, diff.Block)
		}
		for _, tag := range diff.Lost() {
			if slices.Contains(q.effect.Renamed, tag.Key) && diff.After.Has(tag.Key) != model.Yes && !undeployed[diff.Address] {
				effects.add(renames, tag.Key)
			}
		}
	}
	for _, changed := range own.addresses {
		addLateReads(changed)
		// A new version of a template may replace what is launched from it, even if the tags of that stay as they are.
		for _, address := range append([]string{changed}, c.launchers()[changed]...) {
			if !undeployed[address] {
				c.addReplacements(effects, address)
			}
		}
	}
	for _, address := range q.goal.addressesIn(c.before.ID) {
		if !undeployed[address] && c.hadFaults(address, q.goal) > 0 {
			effects.add(deployed, "")
		}
	}
	return effects
}

// getsFirstTags reports whether things that had no tags get some, where starting them then needs a permission.
func getsFirstTags(diff change.TagDiff) bool {
	areFirst := diff.Before.Len() == 0 && diff.After.Len() > 0
	return areFirst && slices.ContainsFunc(cloud.RoutesOf(diff.Type), func(route *cloud.Route) bool {
		return route.TagsNeedPermission && route.LaunchedKind == diff.Part
	})
}

// addReplacements adds what new tags do to one resource: replace it, roll it, or nothing at all.
func (c *comparison) addReplacements(effects sideEffects, address string) {
	switch c.relaunches()[address] {
	case change.NewTemplate:
		effects.add(getsTemplate, address)
	case change.NewVersion:
		effects.add(getsVersion, address)
	case change.LaterOnly:
		effects.add(tagsLaterOnly, "")
	}
	pair, exists := c.pairs()[address]
	if !exists {
		return
	}
	for _, replacement := range pair.Replacements() {
		switch {
		case pair.IsToldByRelaunches():
		case replacement.Rolling:
			effects.add(rolls, pair.Head.Block)
		default:
			effects.add(replaces, pair.Head.Block)
		}
	}
	if ignoresChange(pair) {
		effects.add(isIgnored, pair.Head.Block)
	}
}

func ignoresChange(pair change.Pair) bool {
	own := change.OwnAttribute(pair.Head.Resource)
	changes := change.KeyChanges(flow.OwnTags(pair.Base.Resource), flow.OwnTags(pair.Head.Resource))
	return slices.ContainsFunc(changes, func(diff change.KeyChange) bool {
		_, covered := pair.Head.Ignored.CoversKey(own.Path, diff.Key)
		return covered == model.Yes
	})
}

func (t trial) sideEffects() sideEffects {
	all := sideEffects{}
	for _, got := range t.outcomes {
		for effect, names := range got.sideEffects {
			all[effect] = append(all[effect], names...)
		}
	}
	return all
}
