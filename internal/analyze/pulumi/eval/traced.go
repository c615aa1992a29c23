package eval

import (
	"cmp"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/preview"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/project"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

// Trace runs a stack again, and records where its values come from. Only a fix has need of that.
func Trace(projects *project.Set, target model.Target) *Run {
	e := runStack(projects, target, true)
	// The terms are made here, so that comparisons only read the run.
	for _, n := range e.Nodes {
		n.Terms = e.termsOf(n)
	}
	e.SettingTerms = e.termsOfSettings()
	// A hook would keep the whole interpreter alive.
	for _, n := range e.Nodes {
		n.hooks, n.stackHooks, n.options = [2][]program.Hook{}, [2][]program.Hook{}, nil
	}
	e.stackHooks = [2][]program.Hook{}
	e.Record.Close()
	return e
}

// MergedTags are the outputs that show a resource's tags with its provider's.
var MergedTags = []string{"tags", "tagsAll", "labels", "effectiveLabels", "pulumiLabels"}

// outputTerm is the term of an output, which the provider works out from the input of the same name, if there is one.
func (n *Node) outputTerm(name string) *trace.Term {
	own, output := n.Args.Field(name), n.Address+"."+name
	if !slices.Contains(MergedTags, name) {
		return trace.New(trace.Unknown, output, n.record.Of(own))
	}
	layers := []model.Value{flow.DefaultTags(n.Resource.Provider), n.Args.Field("tags"), n.Args.Field("labels")}
	if n.Role == Custom && !slices.ContainsFunc(layers, func(layer model.Value) bool { return layer.Kind == model.List || layer.IsOpen() }) {
		// Its keys are listed, so that an export of it is seen to gain one.
		return trace.Collection(trace.Map, slices.Clip(n.record.Of(model.Merge(layers...)).Parts), nil, []*trace.Term{trace.New(trace.Unknown, output)})
	}
	return trace.New(trace.Unknown, output, n.record.Of(layers[0]), n.record.Of(layers[1]), n.record.Of(layers[2]))
}

// Terms are all that is compared of a node.
type Terms struct{ Name, Properties, Options, Ignored *trace.Term }

func (e *Run) termsOf(n *Node) Terms {
	terms := Terms{Name: e.Record.Of(n.name), Properties: e.Record.Of(n.Args)}
	if n.Owner == nil {
		terms.Options, terms.Ignored = e.Record.Of(n.options.Others), e.Record.Of(n.options.IgnoreChanges)
	}
	if n.Token == ScalingGroupToken {
		terms.Properties = e.Record.Of(with(n.Args, "tags", tagsByKey(n.Args.Field("tags"))))
	}
	return terms
}

// tagsByKey makes a map of a scaling group's list of tags. Those whose keys are unknown or repeated share an entry.
func tagsByKey(list model.Value) model.Value {
	if list.Kind != model.List {
		return list
	}
	items := map[string][]model.Value{}
	for _, item := range list.Items() {
		key := ""
		if item.Field("key").IsScalar() {
			key = item.Field("key").Text
		}
		items[key] = append(items[key], item)
	}
	var entries []model.Entry
	for key, same := range items {
		written, _ := same[0].Entry("key")
		tag := model.Entry{Key: key, Value: with(same[0], "key", model.NullValue), Origin: cmp.Or(written.Value.Trail, written.Origin)}
		if key == "" || len(same) > 1 {
			tag.Value = model.ListValue(same, false)
		}
		entries = append(entries, tag)
	}
	var open []string
	if list.Symbol != "" {
		open = []string{"", list.Symbol}
	}
	return model.MapValue(entries, open)
}

// termsOfSettings gives the settings of each package, and under no name those of the project.
func (e *Run) termsOfSettings() map[string]*trace.Term {
	terms := map[string]*trace.Term{}
	if e.stack == nil {
		return terms
	}
	for _, pkg := range append(e.stack.Packages(), "") {
		settings := e.stack.Namespace(pkg).Entries()
		for i := range settings {
			settings[i].Value = preview.DecodeJSON(settings[i].Value)
		}
		terms[pkg] = e.Record.Of(model.MapValue(settings, nil))
	}
	return terms
}
