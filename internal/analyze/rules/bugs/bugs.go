// Package bugs finds what the version of a provider gets wrong about tags, by the table of cloud.Bugs.
package bugs

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/change"
	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/rules/drift"
	"github.com/tagtrace/tagtrace/internal/analyze/rules/lifecycle"
)

var bugRule = &lint.Rule{ID: "provider-tag-bug"}

// InProviders finds the bugs that the provider surely has, and whose trigger is there. Each goes to the rule that names its effect.
var InProviders = &lint.Check{
	Name: "provider-versions", Run: findBugs,
	Rules: []*lint.Rule{bugRule, drift.PerpetualDiffRule, lifecycle.ChangeIgnoredRule, lifecycle.ReplacementRule},
}

func findBugs(pass *lint.Pass) {
	var bugs []*cloud.Bug
	var faults []lint.Fault
	// The maps begin with each resource's own.
	ownMaps := pass.Tags.Maps()[:len(pass.Tags.Tagged)]
	for _, resource := range pass.Tags.Resources {
		var own []flow.TagMap
		if len(ownMaps) > 0 && ownMaps[0].Resource == resource {
			own, ownMaps = ownMaps[:1], ownMaps[1:]
		}
		first := len(faults)
		bugs = cloud.AppendBugs(bugs[:0], resource.Type, resource.Provider.Versions)
		for _, bug := range bugs {
			maps := own
			if bug.Trigger.In != nil {
				maps = nil
			}
			for _, path := range bug.Trigger.In {
				maps = append(maps, flow.MapsAt(resource, path)...)
			}
			earlier := faults[first:]
			for i := range maps {
				faults = append(faults, slices.DeleteFunc(suspect{pass, bug, &maps[i]}.faults(), func(fault lint.Fault) bool {
					return slices.ContainsFunc(earlier, func(other lint.Fault) bool { return other.ID == fault.ID })
				})...)
				if bug.Trigger.NeedsUpdate() && len(faults) > first+len(earlier) {
					// Repeated blocks are compared all at once.
					break
				}
			}
		}
	}
	gatherWidespread(faults)
	pass.Report(faults...)
}

// gatherWidespread makes one finding of a bug that may strike any resource. That stands at the version if several lines set it off.
func gatherWidespread(faults []lint.Fault) {
	anchors, isSpread := map[*cloud.Bug]model.AnchorID{}, map[*cloud.Bug]bool{}
	for _, fault := range faults {
		if bug := suspectOf(fault).bug; bug.Trigger.Has(cloud.Widespread) {
			if first, isSeen := anchors[bug]; isSeen && first != fault.Anchor.ID() {
				isSpread[bug] = true
			}
			anchors[bug] = fault.Anchor.ID()
		}
	}
	for i, fault := range faults {
		switch s := suspectOf(fault); {
		case isSpread[s.bug]:
			faults[i] = s.atVersion(fault)
		case s.bug.Trigger.Has(cloud.Widespread):
			faults[i].Topic = string(s.topic())
		}
	}
}

// pairs has the resources that are already there, by address.
var pairs = lint.Shared(func(pass *lint.Pass) map[string]change.Pair {
	byAddress := map[string]change.Pair{}
	for _, pair := range pass.Change.Pairs() {
		byAddress[pair.Head.Address] = pair
	}
	return byAddress
})
