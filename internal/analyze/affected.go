package analyze

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pipeline"
	"github.com/tagtrace/tagtrace/internal/analyze/target"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform"
	"github.com/tagtrace/tagtrace/internal/source"
)

// Touches says whether changed files are infrastructure code, from their paths and those of the whole tree. A root may
// read a file of any name, so for other files it is Maybe wherever there is a root, and Affects settles it.
func Touches(changed, listed []string) model.Answer {
	switch {
	case slices.ContainsFunc(changed, isOwned):
		return model.Yes
	case slices.ContainsFunc(changed, pipeline.IsFile) && slices.ContainsFunc(listed, terraform.Defines):
		// Only the base can show what the pipeline no longer does.
		return model.Yes
	case len(changed) > 0 && slices.ContainsFunc(listed, isOwned):
		return model.Maybe
	}
	return model.No
}

// Affected is the result of Affects.
type Affected struct {
	// Any is set when some root depends on a changed file.
	Any bool
	// Reads is what the roots were found to read, for the Change of a later request.
	Reads []source.Record
}

// Affects finds whether the scope's change concerns any root, and checks nothing. It fails as Check does.
func Affects(scope Scope, tree source.Tree, modules source.Modules) (Affected, error) {
	how := readOptions{modules: modules}
	if scope.Change != nil {
		how.onlyAffectedBy = scope.Change.Paths
	}
	a, err := newAnalysis(scope, how)
	if err != nil {
		return Affected{}, err
	}
	files := source.Cached(tree)
	readers := a.open(files, view{dir: a.Dir})
	affected := a.withoutSkipped(a.affectedTargets(readers, nil))
	return Affected{Any: len(affected)+len(files.CrowdedOutDirs()) > 0, Reads: readers.Records()}, nil
}

// affectedTargets lists the targets that the change can affect, or all of them when there is no change. With a baseline,
// it adds the roots that are now run another way.
func (a *analysis) affectedTargets(from target.Readers, before *baseline) []target.ID {
	if a.Change == nil {
		return from.Targets(model.Reader.Roots)
	}
	for i, record := range a.Change.Known {
		from[i].Recall(record)
	}
	return from.Targets(func(reader model.Reader) []string {
		roots := reader.Affected(a.Change.Paths)
		if before != nil {
			roots = append(roots, before.rearranged(slices.Index(from, reader), reader)...)
		}
		return distinct(roots)
	})
}

// withoutSkipped drops the targets that the policy wants nothing of.
func (a *analysis) withoutSkipped(targets []target.ID) []target.ID {
	return slices.DeleteFunc(targets, a.isExempt)
}

func (a *analysis) isExempt(on target.ID) bool { return on.Root != "" && a.policy.Skips(on.Root) }
