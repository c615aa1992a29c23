package load

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/interp"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
	"github.com/tagtrace/tagtrace/internal/source"
)

// location is a module: its path, which is a folder for Go, and its files. It has no path when there is none.
type location struct {
	path  string
	files []string
}

func fileAt(file string) location {
	if file == "" {
		return location{}
	}
	return location{path: file, files: []string{file}}
}

// resolver is one runtime's rules for finding modules.
type resolver interface {
	entry(main string) location
	resolve(from, specifier string) location
}

type request struct{ from, specifier string }

// loaded is all that a program may import. It does not change, so runs share it.
type loaded struct {
	// entry is nil when there is no program to run, and skipped then says why.
	entry   *interp.Module
	modules map[string]*interp.Module
	// imports gives the path of the module that each names, or none.
	imports map[request]string
	// data has each file that the program may open.
	data    map[string]*ir.File
	files   []string
	skipped []model.Skip
}

// Load implements interp.Loader.
func (l *loaded) Load(from, specifier string) *interp.Module {
	return l.modules[l.imports[request{from, specifier}]]
}

// Submodule implements interp.Loader.
func (l *loaded) Submodule(parent *interp.Module, name string) *interp.Module {
	dir, isPackage := strings.CutSuffix(parent.Path, "__init__.py")
	if !isPackage {
		return nil
	}
	return cmp.Or(l.modules[dir+name+"/__init__.py"], l.modules[dir+name+".py"])
}

// loader finds one program's modules, and notes the files that it uses.
type loader struct {
	*Repository
	modules map[string]*interp.Module
	used    map[string]bool
	skipped []model.Skip
}

func newLoader(r *Repository) *loader {
	return &loader{Repository: r, modules: map[string]*interp.Module{}, used: map[string]bool{}}
}

func (l *loader) resolverFor(p program.Program) resolver {
	switch p.Runtime {
	case "nodejs", "bun":
		return &nodeResolver{loader: l, manifests: map[string]*nodeManifest{}, compilers: map[string]*compilerOptions{}}
	case "python":
		return &pythonResolver{loader: l, searched: map[string]bool{}, packages: map[string]string{}}
	case "go":
		return &goResolver{loader: l}
	case "yaml":
		return yamlResolver{Repository: l.Repository, dir: p.Dir}
	}
	return nil
}

func (l *loader) load(p program.Program) *loaded {
	project := model.Range{File: cmp.Or(l.firstExisting(path.Join(p.Dir, "Pulumi.yml")), path.Join(p.Dir, "Pulumi.yaml"))}
	main, finder := path.Join(p.Dir, p.Main), l.resolverFor(p)
	if finder == nil {
		reason := model.Say("programs for the runtime %s are not read; a preview uploaded as an artifact is still checked", model.Quote(p.Runtime))
		return &loaded{skipped: []model.Skip{{At: project, Reason: reason, Cause: model.OtherTool}}}
	}
	entry := finder.entry(main)
	imports := l.follow(entry, finder)
	if entry.path == "" {
		l.skipped = []model.Skip{{At: project, Reason: model.Say("no %s program was found in %s", model.Quote(p.Runtime), model.Quote(main)), Cause: model.NoProgram}}
	}
	return &loaded{entry: l.modules[entry.path], modules: l.modules, imports: imports, data: l.openable(p), files: slices.Sorted(maps.Keys(l.used)), skipped: l.skipped}
}

// follow loads what an entry may import, a batch for each step away from it.
func (l *loader) follow(entry location, finder resolver) map[request]string {
	paths := map[request]string{}
	for wanted := []location{entry}; len(wanted) > 0; {
		fresh := l.fetch(wanted)
		wanted = nil
		for _, module := range fresh {
			for _, file := range module.Files {
				for _, specifier := range file.Imports {
					if _, seen := paths[request{file.Path, specifier}]; !seen {
						found := finder.resolve(file.Path, specifier)
						paths[request{file.Path, specifier}], wanted = found.path, append(wanted, found)
					}
				}
			}
		}
	}
	return paths
}

// manifest reads a file that resolution depends on. It gives nil for one that is not there.
func (l *loader) manifest(file string) []byte {
	if !l.Exists(file) {
		return nil
	}
	l.used[file] = true
	return l.Read(file)[0].Data
}

func (l *loader) unreadable(file string, err error) {
	reason := model.Say("the file cannot be read, so some imports may not be found: %s", model.Quote(err.Error()))
	l.skipped = append(l.skipped, model.Skip{At: model.Range{File: file}, Reason: reason, Cause: model.SyntaxError})
}

// fetch reads and parses, in one batch, the modules that are new.
func (l *loader) fetch(wanted []location) []*interp.Module {
	var fresh []*interp.Module
	var paths []string
	for _, found := range wanted {
		if found.path != "" && l.modules[found.path] == nil {
			l.modules[found.path] = &interp.Module{Path: found.path, Files: make([]*ir.File, len(found.files))}
			fresh, paths = append(fresh, l.modules[found.path]), append(paths, found.files...)
		}
	}
	files := l.Read(paths...)
	var parsing sync.WaitGroup
	for _, module := range fresh {
		for i := range module.Files {
			file := files[0]
			files, l.used[file.Path] = files[1:], true
			parsing.Go(func() { module.Files[i] = l.parse(file) })
		}
	}
	parsing.Wait()
	return fresh
}

// parsers bounds how many files are parsed at once, since a syntax tree is many times its file's size.
var parsers = make(chan struct{}, 4)

func (l *loader) parse(file source.File) *ir.File {
	if file.Problem != "" {
		return ir.Broken(file.Path, 0, model.Say("the file cannot be read: %s", model.Quote(file.Problem)))
	}
	parsers <- struct{}{}
	defer func() { <-parsers }()
	return l.cache.lower(file.Path, string(file.Data))
}

type yamlResolver struct {
	*Repository
	dir string
}

func (r yamlResolver) entry(main string) location {
	return fileAt(r.firstExisting(path.Join(main, "Main.json"), path.Join(main, "Main.yaml"),
		path.Join(main, "Pulumi.yaml"), path.Join(r.dir, "Pulumi.yaml"), path.Join(r.dir, "Pulumi.yml")))
}

func (yamlResolver) resolve(string, string) location { return location{} }
