package eval

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/project"
)

// maxDependencyDepth bounds the units that are read for the sake of another, and ends a ring of them.
const maxDependencyDepth = 3

// dependencyOutputs serves a Terragrunt unit the outputs of others, as they will be once those are applied.
func (v *Evaluator) dependencyOutputs(environment string) project.UnitOutputs {
	return func(dir, name string) model.Value {
		if !convention.MaySettleFromSource(name) || v.dependencyDepth == maxDependencyDepth {
			return model.Value{}
		}
		v.project.NoteWhetherUnit(dir)
		if !v.project.IsUnit(dir) {
			return model.Value{}
		}
		environment, all := environment, v.project.Environments(dir)
		if slices.Equal(all, []string{""}) {
			// It is the same for every environment of the unit that asks.
			environment = ""
		} else if !slices.Contains(all, environment) {
			return model.Value{}
		}
		type unit struct {
			model.Target
			depth int
		}
		target := model.Target{Root: dir, Environment: environment}
		outputs, _ := v.outputs.LoadOrStore(unit{target, v.dependencyDepth}, sync.OnceValue(func() map[string]model.Value { return v.outputsOf(target) }))
		return outputs.(func() map[string]model.Value)()[name]
	}
}

func (v *Evaluator) outputsOf(target model.Target) map[string]model.Value {
	deeper := *v
	deeper.dependencyDepth++
	evaluated, ok := deeper.Evaluate(target)
	if !ok {
		return nil
	}
	root, outputs := evaluated.root, map[string]model.Value{}
	for _, key := range slices.Sorted(maps.Keys(root.config.Blocks)) {
		if name, isOutput := strings.CutPrefix(key, "output."); isOutput && convention.MaySettleFromSource(name) {
			outputs[name] = withoutTrails(root.output(name))
		}
	}
	return outputs
}

// withoutTrails is a text or a map of tags without the trails, references and symbols that mean something only in its own root.
func withoutTrails(value model.Value) model.Value {
	scalar := func(value model.Value) model.Value {
		if !value.IsScalar() || value.Sensitive {
			return model.Value{}
		}
		return model.Value{Kind: value.Kind, Text: value.Text}
	}
	if value.Kind != model.Map {
		return scalar(value)
	}
	var entries []model.Entry
	for _, entry := range value.Entries() {
		if entry.Value.Kind != model.Null {
			entries = append(entries, model.Entry{Key: entry.Key, Value: scalar(entry.Value)})
		}
	}
	return model.MapValue(entries, value.Openness())
}
