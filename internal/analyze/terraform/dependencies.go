package terraform

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// maxDependencyDepth bounds the units that are read for the sake of another, and ends a ring of them.
const maxDependencyDepth = 3

// settledOutputs are the words that end the names of outputs which source may settle. Most others are ids that the
// cloud gives, and not worth reading a unit for.
var settledOutputs = []string{"name", "tags", "labels", "prefix", "environment", "env"}

// dependencyOutputs serves a Terragrunt unit the outputs of others, as they will be once those are applied.
func (r *Reader) dependencyOutputs(environment string) func(dir, name string) model.Value {
	roots := memo[*moduleInstance]{}
	return func(dir, name string) model.Value {
		parts := words(name)
		if len(parts) == 0 || !slices.Contains(settledOutputs, parts[len(parts)-1]) || r.dependencyDepth == maxDependencyDepth ||
			!r.isUnit(dir) || !slices.Contains(r.Environments(dir), environment) {
			return model.Value{}
		}
		root := roots.get(dir, func() *moduleInstance {
			deeper := *r
			deeper.dependencyDepth++
			if deployment, ok := deeper.Read(model.Target{Root: dir, Environment: environment}); ok {
				return deployment.Editor.(editor).root
			}
			return nil
		})
		if root == nil {
			return model.Value{}
		}
		return detached(root.output(name))
	}
}

// detached is a text or a map of tags without the trails, references and symbols that mean something only in its own root.
func detached(value model.Value) model.Value {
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
