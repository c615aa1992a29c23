package analyze

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/parallel"
	"github.com/tagtrace/tagtrace/internal/analyze/target"
	"github.com/tagtrace/tagtrace/internal/source"
)

// ExplainRequest is what Explain is asked.
type ExplainRequest struct {
	Scope
	// Environment, if set, is the only environment or stack to show.
	Environment string
	// Resource, if set, is the address or name of the only resource to show, or the address of the module that they are under.
	Resource string
}

// Explanation is the result of Explain.
type Explanation struct {
	Coverage
	Resources []ExplainedResource
	// Environments are those that the pipeline shows, whether or not their resources are listed.
	Environments []model.EnvironmentSource
}

// ExplainedResource is a resource that can hold tags, with those that it will have.
type ExplainedResource struct {
	Root, Address, Type string
	// Name is what a person reads: the address, or what its program calls the resource.
	Name string
	// Environment names the stack or variable set, where the root has several.
	Environment string
	At          model.Range
	ExplainedTags
	Launches []ExplainedLaunch
}

// ExplainedLaunch is a kind of thing that a resource launches, such as "instances".
type ExplainedLaunch struct {
	LaunchedKind string
	ExplainedTags
}

// ExplainedTags are the known keys of a tag map, in order. Complete is false when there may be more.
type ExplainedTags struct {
	Tags     []ExplainedTag
	Complete bool
	// WhyOpen says why there may be more, as far as that is known.
	WhyOpen []Reason
}

// ExplainedTag is one tag and the way it came. Value is empty unless Known; a sensitive value is never Known.
type ExplainedTag struct {
	Key, Value       string
	Known, Sensitive bool
	// At is where the key was written.
	At    model.Range
	Trail []model.Step
	// Overrides are the places whose value for this key lost.
	Overrides []model.Range
	// Why is set for an unknown value that is not sensitive, if the cause is known.
	Why *Reason
}

// Explain works out the tags of each resource in tree.
func Explain(request ExplainRequest, tree source.Tree, modules source.Modules) (Explanation, error) {
	a, err := newAnalysis(request.Scope, readOptions{modules: modules, explaining: true, environment: request.Environment})
	if err != nil {
		return Explanation{}, err
	}
	readers := a.open(tree, view{dir: a.Dir})
	var explanation Explanation
	roots := a.affectedTargets(readers, nil)
	all := a.withPlans(readers, roots, &explanation.Coverage)
	// One environment is shown once, and as its plan has it.
	targets := slices.DeleteFunc(slices.Clone(all), func(on target.ID) bool {
		isItsPlan := func(other target.ID) bool { return other.Plan != nil && other.WithoutPlan() == on }
		return on.Plan == nil && slices.ContainsFunc(all, isItsPlan)
	})
	if request.Environment != "" {
		if targets = slices.DeleteFunc(targets, func(on target.ID) bool { return on.Environment != request.Environment }); len(targets) == 0 {
			return Explanation{}, fmt.Errorf("no root has an environment or stack named %q", request.Environment)
		}
	}
	for i, result := range parallel.Map(targets, func(on target.ID) explained { return a.explainTarget(readers, on, request.Resource) }) {
		explanation.cover(targets[i], result.readable, result.skipped)
		explanation.Resources = append(explanation.Resources, result.resources...)
	}
	explanation.addEnvironments(readers, targets, request.Environment)
	explanation.Crashes = a.crashes.traces
	return explanation, nil
}

func (e *Explanation) addEnvironments(readers target.Readers, targets []target.ID, only string) {
	seen := map[target.RootID]bool{}
	for _, on := range targets {
		reader, readsPipeline := readers[on.Tool].(model.PipelineReader)
		if !readsPipeline || on.Root == "" || seen[on.RootID()] {
			continue
		}
		seen[on.RootID()] = true
		for _, source := range reader.EnvironmentSources(on.Root) {
			if source.At.File != "" && (only == "" || source.Name == only) {
				e.Environments = append(e.Environments, source)
			}
		}
	}
	for _, reader := range readers {
		e.Skipped = append(e.Skipped, pipelineProblems(reader)...)
	}
}

// explained is what is kept of one target.
type explained struct {
	readable  bool
	resources []ExplainedResource
	skipped   []model.Skip
}

func (a *analysis) explainTarget(readers target.Readers, on target.ID, address string) (result explained) {
	if a.panics(func() {
		deployment, readable := readers[on.Tool].Read(on.Target)
		if readable {
			result.resources = explainResources(flow.Trace(deployment), address)
		}
		result.readable, result.skipped = readable, deployment.Skipped
	}) {
		return explained{skipped: crashedOn(on)}
	}
	return result
}

// explainResources lists the resources that hold tags, and those that only launch things that do.
func explainResources(traced *flow.Result, address string) []ExplainedResource {
	var resources []ExplainedResource
	launches, listed := map[*model.Resource][]*flow.Launch{}, slices.Clone(traced.Tagged)
	for _, launch := range traced.Launches {
		if launches[launch.Launcher] == nil && !flow.Taggable(launch.Launcher) {
			listed = append(listed, flow.Tagged{Resource: launch.Launcher, Effective: model.NullValue})
		}
		launches[launch.Launcher] = append(launches[launch.Launcher], launch)
	}
	for _, tagged := range listed {
		name := tagged.Address
		if traced.Vocabulary != nil {
			name = traced.Vocabulary.Reword(model.Quote(name))[0].Text
		}
		if name != address && !model.IsWithin(tagged.Address, address) {
			continue
		}
		resource := ExplainedResource{
			Root: traced.Root, Environment: traced.Environment, Name: name,
			Address: tagged.Address, Type: tagged.Type, At: tagged.Header, ExplainedTags: explainTags(tagged.Effective, tagged.Resource, traced.Deployment),
		}
		for _, launch := range launches[tagged.Resource] {
			for _, kind := range launch.Kinds() {
				resource.Launches = append(resource.Launches, ExplainedLaunch{kind + "s", explainTags(launch.Tags[kind], tagged.Resource, traced.Deployment)})
			}
		}
		resources = append(resources, resource)
	}
	slices.SortStableFunc(resources, func(a, b ExplainedResource) int { return strings.Compare(a.Address, b.Address) })
	return resources
}

func explainTags(tags model.Value, resource *model.Resource, deployment *model.Deployment) ExplainedTags {
	explained := ExplainedTags{Complete: !tags.IsOpen(), WhyOpen: whyOpen(tags, resource)}
	for _, entry := range tags.Entries() {
		tag := ExplainedTag{Key: entry.Key, Sensitive: entry.Value.Sensitive, At: entry.Origin.Start(), Trail: model.ReadableSteps(entry.Origin.Steps(), deployment.Vocabulary)}
		if tag.Known = entry.Value.IsScalar() && !tag.Sensitive; tag.Known {
			tag.Value = entry.Value.Text
		} else if !tag.Sensitive {
			tag.Why = whyUnknown(entry, resource, explained.WhyOpen)
		}
		for i, step := range tag.Trail {
			if source := deployment.Editor; source != nil && strings.ContainsAny(step.Block, "\"'`") {
				tag.Trail[i].Block = model.BlockWithout(step.Block, source.Secrets(step.At.File))
			}
		}
		for overridden := entry.Overrides; overridden != nil; overridden = overridden.Overrides {
			if at := overridden.Origin.Start(); at.File != "" && at != tag.At {
				tag.Overrides = append(tag.Overrides, at)
			}
		}
		explained.Tags = append(explained.Tags, tag)
	}
	return explained
}
