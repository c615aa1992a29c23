// Package terraform reads Terraform and OpenTofu root modules into the model, from source and from plans, and writes
// remedies in HCL.
package terraform

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/parallel"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/expr"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/terragrunt"
)

// Reader is the model.Reader for the roots under one folder of a tree.
type Reader struct {
	store
	options   Options
	remote    *remoteModules
	uses      *usesCache
	documents *expr.Documents
	roots     []string
	// units gives, for each Terragrunt unit, the folders of the repository that it may deploy.
	units map[string][]string
	// linkedFolders gives the real folder for each module source that goes through a symlink.
	linkedFolders map[string]string
	environments  *environmentFinder
	// wrapped is set when a Terragrunt unit deploys we know not what, so any module may get unseen inputs.
	wrapped bool
	// dependencyDepth counts the Terragrunt units that wait for an output of the one being read.
	dependencyDepth int
}

// NewReader loads every module under dir, and the modules that they call elsewhere in the tree.
func NewReader(tree model.Tree, dir string, parser *config.Parser, options Options) *Reader {
	r := &Reader{
		store: newStore(tree, parser), options: options, remote: newRemoteModules(options.Modules, parser),
		units: map[string][]string{}, linkedFolders: map[string]string{}, uses: &usesCache{}, documents: &expr.Documents{},
	}
	listed := slices.DeleteFunc(slices.Clone(tree.List(dir)), func(file string) bool { return generated(file) || model.IsRemote(file) })
	usesTerragrunt := slices.ContainsFunc(listed, func(file string) bool { return path.Base(file) == terragrunt.FileName })
	r.load(slices.DeleteFunc(listed, func(file string) bool { return !isTerraform(file) && (!usesTerragrunt || path.Ext(file) != ".hcl") }))
	r.findUnits()
	candidates := slices.Sorted(maps.Keys(r.modules))
	candidates = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(candidates, maps.Keys(r.units)))))
	if len(candidates) > 0 {
		r.roots = r.chooseRoots(candidates, r.loadCallees(candidates))
		r.environments = newEnvironmentFinder(r, dir)
	}
	return r
}

func (r *Reader) findUnits() {
	var included []string
	for _, file := range slices.Sorted(maps.Keys(r.targets)) {
		if path.Base(file) != terragrunt.FileName {
			continue
		}
		dir := path.Dir(file)
		envs := []map[string]string{nil}
		for _, declared := range r.options.Environments {
			if declared.AppliesTo(dir) {
				envs = append(envs, declared.Env)
			}
		}
		for _, env := range envs {
			unit := terragrunt.Open(&r.store, dir, env)
			source := unit.Source()
			included = append(included, unit.Includes()...)
			if unit.Skipped() || source.Dir == dir && r.folder(dir) == nil && len(unit.Failures) == 0 {
				continue
			}
			r.wrapped = r.wrapped || source.Dir == "" && source.Address == "" && len(envs) == 1
			r.units[dir] = slices.DeleteFunc(append(r.units[dir], source.Dir), func(deployed string) bool { return deployed == "" || deployed == dir })
		}
	}
	for _, file := range included {
		if path.Base(file) == terragrunt.FileName {
			delete(r.units, path.Dir(file))
		}
	}
}

// loadCallees loads whatever the folders call, a level at a time, and gives the callers of each folder.
func (r *Reader) loadCallees(dirs []string) map[string][]string {
	callers := map[string][]string{}
	for len(dirs) > 0 {
		parallel.Map(dirs, r.callees) // Parses side by side what the loops below would parse in turn.
		r.followLinks(dirs)
		var files, next []string
		for _, caller := range dirs {
			for _, callee := range r.callees(caller) {
				if callers[callee] == nil && r.folder(callee) == nil {
					files, next = append(files, r.sourcesIn(callee)...), append(next, callee)
				}
				callers[callee] = append(callers[callee], caller)
			}
		}
		r.load(files)
		dirs = next
	}
	return callers
}

// followLinks asks where the sources lead that name no loaded module, in case they go through a symlink.
func (r *Reader) followLinks(callers []string) {
	var unseen []string
	for _, caller := range callers {
		unseen = append(unseen, slices.DeleteFunc(r.callees(caller), func(callee string) bool { return r.folder(callee) != nil || callee == "." })...)
	}
	if len(unseen) == 0 {
		return
	}
	for _, folder := range r.tree.Read(slices.Compact(slices.Sorted(slices.Values(unseen)))) {
		if folder.Target != "" {
			r.linkedFolders[folder.Path] = folder.Target
		}
	}
}

func (r *Reader) realFolder(dir string) string { return cmp.Or(r.linkedFolders[dir], dir) }

// chooseRoots takes the folders that nothing calls, and one of each ring of folders that only call each other.
func (r *Reader) chooseRoots(candidates []string, callers map[string][]string) []string {
	var roots []string
	reached := map[string]bool{}
	for _, inRing := range []bool{false, true} {
		for _, candidate := range candidates {
			if reached[candidate] || len(callers[candidate]) > 0 != inRing {
				continue
			}
			if !illustratesUsedModule(candidate, callers) {
				roots = append(roots, candidate)
			}
			for _, dir := range r.folderClosure(candidate) {
				reached[dir] = true
			}
		}
	}
	slices.Sort(roots)
	return roots
}

// illustratesUsedModule reports whether a folder is an example or test of a module that the repository uses for
// real. Those come along when a module is copied in, and nobody deploys them.
func illustratesUsedModule(dir string, callers map[string][]string) bool {
	for ; dir != "."; dir = path.Dir(dir) {
		module := path.Dir(dir)
		isOutside := func(caller string) bool { return module != "." && !strings.HasPrefix(caller+"/", module+"/") }
		if slices.Contains([]string{"example", "examples", "test", "tests"}, path.Base(dir)) && slices.ContainsFunc(callers[module], isOutside) {
			return true
		}
	}
	return false
}

// Edited is a reader of the same tree with some of its files rewritten.
func (r *Reader) Edited(files []model.File) model.Reader {
	edited := *r
	edited.store = r.edited(files)
	return &edited
}

// Roots lists the folders that are judged in their own right.
func (r *Reader) Roots() []string { return r.roots }

// Has reports whether there is a module or a Terragrunt unit in a folder.
func (r *Reader) Has(dir string) bool { return r.folder(dir) != nil || r.isUnit(dir) }

func (r *Reader) isUnit(dir string) bool {
	_, exists := r.units[dir]
	return exists
}
