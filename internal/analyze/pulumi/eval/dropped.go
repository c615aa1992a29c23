package eval

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/bugs"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/preview"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
)

// findMisplacedDefaults finds the keys that a resource's provider is given directly under defaultTags.
func (e *Run) findMisplacedDefaults(n *Node) {
	if PackageOf(n.Token) != "aws" || !flow.TakesDefaults(n.Resource) {
		return
	}
	property, defaults := program.DefaultsSetting["aws"], model.Value{}
	if e.UsesDefaultProvider(n) {
		defaults, _ = e.lookUpSetting("aws", property)
	} else if explicit := e.ProviderNode(n.Resource.Provider); explicit != nil {
		entry, _ := explicit.Args.Entry(property)
		defaults = entry.Taken()
	}
	defaults = preview.DecodeJSON(defaults)
	misplaced := slices.DeleteFunc(defaults.Entries(), func(tag model.Entry) bool {
		return strings.EqualFold(tag.Key, "tags") || !tag.Value.IsScalar() && tag.Value.Kind != model.Unknown
	})
	if len(misplaced) == 0 {
		return
	}
	// A provider that is passed the stack's setting is fixed there.
	steps := defaults.Trail.Steps()
	i := slices.IndexFunc(steps, func(step model.Step) bool { return step.Kind == model.Setting || step.Name == "aws:"+property })
	if i < 0 {
		return
	}
	fault := e.describeBug(bugs.DefaultsLackLevel, n, n, misplaced)
	fault.Causes = nil
	for j, tag := range misplaced {
		fault.Causes = append(fault.Causes, tag.Origin.Start())
		misplaced[j].Origin = model.NewTrail(steps[i])
	}
	if len(misplaced) == defaults.Len() {
		fault.Remedy = model.NestTags{At: steps[i].At, Key: misplaced[0].Key, Under: "tags"}
	}
	e.report(fault)
}

// findUnusedInputs reports the tags that a component of the project's own never reads, if nothing in it has their keys.
func (e *Run) findUnusedInputs(component *Node) {
	for _, input := range component.unused {
		var made []*Node
		for _, n := range e.Nodes {
			takesLabels := PackageOf(n.Token) == "gcp"
			if n.Role == Custom && n.isWithin(component) && flow.Taggable(n.Resource) && takesLabels == strings.EqualFold(input.Key, "labels") {
				made = append(made, n)
			}
		}
		lost := slices.DeleteFunc(input.Taken().Entries(), func(tag model.Entry) bool {
			return slices.ContainsFunc(made, func(n *Node) bool { return flow.EffectiveTags(n.Resource).Has(tag.Key) != model.No })
		})
		if len(lost) == 0 {
			continue
		}
		for _, n := range made {
			e.report(model.ReaderFault{
				Rule: model.InputIgnored, Severity: model.Warning, Resource: n.Resource, Tags: lost, Input: input.Origin,
				Why: model.Say("The component never reads %s, and Pulumi does not pass a component's inputs on to its children.", model.Quote(input.Key)),
				Advice: model.Say("In the component's constructor, pass %s on to %s (%s), and to each other resource that it makes.",
					model.Quote(input.Key), model.Quote(made[0].Resource.Address), model.Position(made[0].Resource.Header)),
			})
		}
	}
}

// isWithin reports whether a component's constructor made a node, or the component is among its ancestors.
func (n *Node) isWithin(component *Node) bool {
	for call := n.Resource.Call; call != nil; call = call.Parent {
		if call == component.Call {
			return true
		}
	}
	return n.parent != nil && (n.parent == component || n.parent.isWithin(component))
}
