package eval

import (
	"cmp"
	"path"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/expr"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/project"
	"github.com/tagtrace/tagtrace/internal/source"
)

// onFiles resolves a path as Terraform would, from its working folder, and runs use on the files that hold it.
// It does nothing for a path that leaves the repository or a fetched package.
func (e *Evaluation) onFiles(file string, use func(files *project.Files, resolved string)) {
	if path.IsAbs(file) || strings.HasPrefix(file, "~") {
		return
	}
	file = path.Clean(file)
	resolved := path.Join(e.setup.Module.Dir, file)
	if installed, isInstalled := e.installed(file); isInstalled {
		resolved = cmp.Or(installed, "..")
	}
	if source.IsRemote(resolved) || !source.IsRemote(e.setup.Module.Dir) {
		e.project.WithFilesAt(resolved, func(files *project.Files) { use(files, resolved) })
	}
}

// installed resolves a path that leads into one of the folders that init makes for remote modules. It is empty if that
// module was not read.
func (e *Evaluation) installed(file string) (resolved string, isInstalled bool) {
	parts := strings.SplitN(file, "/", 4)
	if len(parts) < 3 || parts[0] != ".terraform" {
		return "", false
	}
	if call := "module." + parts[2]; e.root.config.Blocks[call] != nil {
		e.root.module(call) // Reading the call is what mounts its package.
	}
	if top := e.mounts[path.Join(parts[:3]...)]; top != "" {
		resolved = path.Join(top, path.Join(parts[3:]...))
	}
	return resolved, true
}

// ReadFile serves the file functions.
func (m *Module) ReadFile(file string) (data []byte, exists model.Answer) {
	if root := m.evaluation.deployment.Root; root != m.evaluation.setup.Module.Dir && !project.OutsideTree(path.Clean(file)) {
		// Terragrunt copies a unit's own files over the module's.
		if data, exists = m.evaluation.project.ReadFile(path.Join(root, file)); exists == model.Yes {
			return data, exists
		}
	}
	exists = model.Maybe
	m.evaluation.onFiles(file, func(files *project.Files, resolved string) { data, exists = files.ReadFile(resolved) })
	return data, exists
}

// PathOf serves the file functions.
func (m *Module) PathOf(file string) (found string) {
	m.evaluation.onFiles(file, func(_ *project.Files, resolved string) { found = resolved })
	return found
}

// IsPastLimit serves the file functions.
func (m *Module) IsPastLimit(file string) (is bool) {
	m.evaluation.onFiles(file, func(files *project.Files, resolved string) { is = files.IsPastLimit(resolved) })
	return is
}

// ListFiles serves the fileset function.
func (m *Module) ListFiles(dir, pattern string) (listing []string, listed bool) {
	m.evaluation.onFiles(dir, func(files *project.Files, resolved string) {
		listing, listed = expr.RelativeTo(resolved, files.List(resolved, pattern)), true
	})
	return listing, listed
}

// ownFiles lists the files of the working folder that are wanted, weakest first.
func (e *Evaluation) ownFiles(wanted func(string) bool) []*config.File {
	var files []*config.File
	for _, dir := range e.setup.Dirs {
		files = append(files, e.project.FilesIn(dir, wanted)...)
	}
	return files
}

func (e *Evaluation) lockFile() *config.File {
	if locks := e.ownFiles(func(file string) bool { return path.Base(file) == config.LockFile }); len(locks) > 0 {
		return locks[len(locks)-1]
	}
	return nil
}
