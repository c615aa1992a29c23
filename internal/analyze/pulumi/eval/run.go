// Package eval evaluates one Pulumi stack to a deployment. It stands in for the engine while package load runs the
// program: it gives settings, resolves providers, runs hooks, expands packaged components and joins a preview.
package eval

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/names"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/preview"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/project"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/settings"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/versions"
)

// Run is one run of one stack. It is the program's host.
type Run struct {
	// Traced is the same run with its record, which is kept for as long as edits are compared with this one.
	Traced func() *Run

	Projects   *project.Set
	Target     model.Target
	deployment *model.Deployment
	// Project and stack are nil for a preview that has no source, and preview is nil for source alone.
	Project                *project.Project
	stack                  *settings.Stack
	preview                *preview.Preview
	projectName, stackName string
	runtime                string
	packages               *versions.Found
	// Record is set in a run that serves only to be compared with another.
	Record       *trace.Record
	SettingTerms map[string]*trace.Term
	// NamespacesRead holds the namespaces that the program has read settings of.
	NamespacesRead map[string]bool
	// missedSetting is set once the program has asked for a setting that no file gives.
	missedSetting bool
	// UnsetIsUnknown makes such settings unknown instead of absent.
	UnsetIsUnknown bool
	// declaredSecrets is what the program has made secret, and secrets the secret parts of each file that a finding shows.
	declaredSecrets []model.Value
	secrets         map[string][]model.Excerpt

	Nodes     []*Node
	ByAddress map[string]*Node
	// addressed holds the node of each of the program's registrations.
	addressed map[*program.Registration]*Node
	// repeats counts the resources that would share an address.
	repeats    map[string]int
	stackHooks [2][]program.Hook
	// overtaken is shared by the runs of one stack.
	overtaken map[program.DelayedRead]bool
	// isLastRun takes every delayed read as overtaken, since no run follows to mend one.
	isLastRun bool
	// hooks has what each hook has done, by its place.
	hooks map[model.Range]*model.Hook
	// defaults are the providers that the stack's settings configure, by package.
	defaults map[string]*model.Provider
	// explicit holds the node that each of the others comes from.
	explicit map[*model.Provider]*Node
}

func newRun(projects *project.Set, target model.Target) *Run {
	e := &Run{
		Projects: projects, Target: target, Project: projects.At(target.Root), stackName: target.Environment, packages: &versions.Found{},
		deployment: &model.Deployment{Root: target.Root, Environment: target.Environment},
		ByAddress:  map[string]*Node{}, addressed: map[*program.Registration]*Node{}, repeats: map[string]int{},
		defaults: map[string]*model.Provider{}, explicit: map[*model.Provider]*Node{}, NamespacesRead: map[string]bool{},
		secrets: map[string][]model.Excerpt{}, hooks: map[model.Range]*model.Hook{},
	}
	if e.preview, _ = target.Plan.(*preview.Preview); e.preview != nil {
		e.projectName, e.stackName = e.preview.Project, e.preview.Stack
		e.deployment.Root = cmp.Or(target.Root, e.preview.Name)
	}
	return e
}

// maxRuns bounds the runs of one stack.
const maxRuns = 6

// runStack runs a stack. A program that raises an error because a setting is missing must get it from elsewhere when
// it is deployed, so it is run again with such settings unknown. So is one whose delayed code read too early.
func runStack(projects *project.Set, target model.Target, isTraced bool) (e *Run) {
	overtaken, unsetIsUnknown := map[program.DelayedRead]bool{}, false
	for i := range maxRuns {
		e = newRun(projects, target)
		e.overtaken, e.isLastRun = overtaken, i == maxRuns-1
		if e.UnsetIsUnknown = unsetIsUnknown; isTraced {
			e.Record = trace.NewRecord()
		}
		known := len(overtaken)
		if e.Project != nil && e.runProgram() && e.missedSetting && !unsetIsUnknown {
			unsetIsUnknown = true
		} else if len(overtaken) == known {
			break
		}
	}
	e.addressed = nil
	return e
}

// Evaluate runs a project for one stack, and joins its preview if it has one.
func Evaluate(projects *project.Set, target model.Target) *Run {
	e := runStack(projects, target, false)
	e.Traced = sync.OnceValue(func() *Run { return Trace(projects, target) })
	if e.preview != nil {
		e.joinPreview()
	}
	e.finish()
	e.deployment.Vocabulary = e.vocabulary()
	return e
}

// Deployment is what the run found.
func (e *Run) Deployment() *model.Deployment { return e.deployment }

// HasSource reports whether a program was run, which is not so for a preview alone or a broken manifest.
func (e *Run) HasSource() bool { return e.stack != nil }

// runProgram reports whether the program raised an error.
func (e *Run) runProgram() (raised bool) {
	described := e.Project.Settings()
	if described.Failure != nil {
		e.deployment.Skipped = append(e.deployment.Skipped, *described.Failure)
		return false
	}
	e.projectName, e.runtime = described.Name, described.Runtime
	e.stack, e.packages = e.Project.Stack(e.stackName), e.Project.Versions()
	if e.stack.Failure != nil {
		e.deployment.Skipped = append(e.deployment.Skipped, *e.stack.Failure)
	}
	e.deployment.NamedValues = e.namedValues
	result := e.Projects.Files.Run(described.Program, e, e.Record)
	e.deployment.Skipped = slices.Concat(e.deployment.Skipped, e.packages.Skipped, result.Skipped)
	e.deployment.Effort = effortEach * (len(e.Nodes) + len(result.Files))
	if e.Projects.IsEdited {
		// It is read to be compared, which takes a traced run too.
		e.deployment.Effort *= 2
	}
	return slices.ContainsFunc(result.Skipped, func(skip model.Skip) bool { return skip.Cause == model.Broken })
}

// effortEach is about how many Terraform resources can be judged in the time that one resource or file takes to run.
const effortEach = 50

// finish puts the resources into the model, and looks for the faults that show in their properties.
func (e *Run) finish() {
	for _, n := range e.Nodes {
		if n.Token == ScalingGroupToken {
			e.findDuplicateGroupTags(n)
		}
		n.Resource.Args = names.Arguments(n.Args)
		switch n.Role {
		case Custom:
			e.deployment.Resources = append(e.deployment.Resources, n.Resource)
		case Opaque:
			e.deployment.Unread = append(e.deployment.Unread, n.AsCall())
		default:
		}
	}
	if e.preview != nil {
		flow.InferDefaults(e.deployment.Resources)
	}
	e.inspect()
}

// VersionOf describes the package that a resource comes from. Option is the resource's own choice of plugin.
func (e *Run) VersionOf(pkg string, option model.Value) model.Package {
	used := e.packages.Of(pkg)
	if option.Kind != model.String && e.stack != nil && used.Written == "" {
		option = e.Project.Settings().PackageVersion(pkg)
	}
	if admitted := versions.ParseConstraint(option.Text); option.Kind == model.String && admitted != (model.Versions{}) {
		used.Versions, used.Written, used.Sources, used.Upgrade = admitted, option.Text, nil, nil
		if at := option.Trail.Start(); at.File != "" {
			used.Sources = []model.Range{at}
		}
	}
	return used
}
