package lint

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// TagFault is a fault of one entry of a map, which stands where the key was written.
func TagFault(rule string, severity model.Severity, in flow.TagMap, tag model.Entry, describe func(Group) Wording) Fault {
	return Fault{
		ID: ID{Rule: rule, Key: tag.Key, Part: in.Name}, Severity: severity, Resource: in.Resource,
		Anchor: model.AnchorOfTag(tag, in.Resource), Alone: true, standsAtTag: true, Tag: tag, Describe: describe, path: in.Path, inOpenMap: in.Tags.IsOpen(),
		Causes: func() []model.Range {
			return slices.Concat(Places(tag.Value.Trail), Surroundings(in.Resource), in.Provider.Sources)
		},
	}
}

// ArgumentFault is a fault of a whole argument, which stands at that argument or at the caller's that supplies it.
func ArgumentFault(rule string, severity model.Severity, resource *model.Resource, name string, value model.Value, describe func(Group) Wording) Fault {
	return Fault{
		ID: ID{Rule: rule, Part: name}, Severity: severity, Resource: resource,
		Anchor: model.AnchorOfMap(value, resource), Alone: true, Describe: describe, path: []string{name}, inOpenMap: value.IsOpen(),
		Causes: func() []model.Range {
			return slices.Concat(Places(value.Sources()...), Surroundings(resource), resource.Provider.Sources)
		},
	}
}

// LostTag is a fault of a tag that is written for a resource and does not land there as written. Input is the argument that
// was dropped with it, if a whole one was, and the fault then stands there.
func LostTag(rule string, severity model.Severity, resource *model.Resource, tag model.Entry, input *model.Trail, describe func(Group) Wording) Fault {
	anchor := model.AnchorOfTag(tag, resource)
	if argument, isDropped := lastStep(input); isDropped {
		anchor = model.Anchor{At: argument.At, Block: argument.Block + "." + argument.Name}
	}
	return Fault{
		ID: ID{Rule: rule, Key: tag.Key}, Severity: severity, Resource: resource, Anchor: anchor, Alone: true, Tag: tag, Describe: describe,
		Causes: func() []model.Range { return slices.Concat(Places(input, tag.Value.Trail), Surroundings(resource)) },
	}
}

// StandIn is the resource that a fault of a call is on, when the call's content could not be seen.
func StandIn(call *model.Call) *model.Resource {
	return &model.Resource{
		Address: call.Address, Block: call.Block, Header: call.Header, At: call.At, Call: call.Parent,
		Provider: model.NewProvider(model.Package{}).WithDefaults(model.Value{}),
	}
}

func lastStep(trail *model.Trail) (model.Step, bool) {
	steps := trail.Steps()
	if len(steps) == 0 {
		return model.Step{}, false
	}
	return steps[len(steps)-1], true
}

// Apart keeps a fault from sharing a finding with those of another category in the same map, so that one that needs a
// person does not hold back the fix for the rest.
func (f Fault) Apart(category model.Category) Fault {
	f.Anchor = f.Anchor.In(category)
	return f
}

// AddCauses puts likelier causes before those that the fault has.
func (f *Fault) AddCauses(likelier ...model.Range) {
	if others := f.Causes; len(likelier) > 0 {
		f.Causes = func() []model.Range { return slices.Concat(likelier, others()) }
	}
}
