package project

import (
	"path"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
)

// exampleFolder is the folder to skip for a root that only demonstrates a module, and is empty for any other. Such a root has
// no backend, and lies within the folder of a module that it calls, or among a module's examples.
func (p *Project) exampleFolder(root string) string {
	if module := p.Module(root); module == nil || module.HasBackend || p.environments.isNamedRoot(root) {
		return ""
	}
	called := p.folderClosure(root)[1:]
	for dir := root; dir != "."; dir = path.Dir(dir) {
		above := path.Dir(dir)
		isBeside := func(module string) bool { return module == above || isUnder(module, above) && !isUnder(module, dir) }
		switch {
		case convention.InSample(path.Base(dir)) && (slices.ContainsFunc(called, isBeside) || looksReusable(p.Module(above))):
			return dir
		case slices.Contains(called, above) && !p.isDeployed(root):
			return root
		}
	}
	return ""
}
