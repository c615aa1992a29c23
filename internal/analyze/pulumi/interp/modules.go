package interp

import (
	"maps"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
)

type module struct {
	source *Module
	scope  *scope
	// ready is set once the module has run to its end. Before that, and in a broken one, a missing name is unknown.
	ready bool
}

func (in *interpreter) load(source *Module) *module {
	if loaded, ok := in.modules[source]; ok {
		return loaded
	}
	m := &module{source: source, scope: &scope{isFunction: true}}
	in.modules[source] = m
	if in.tracer != nil {
		in.tracer.record.Files = append(in.tracer.record.Files, source.Files...)
	}
	broken := false
	for _, file := range source.Files {
		if file.Problem != nil {
			in.skip(*file.Problem)
			in.host.StackHook(program.Transform, unreadHook{file.Problem.At})
			broken = true
		}
	}
	if broken {
		m.scope.unreadImports = true
		return m
	}
	// A module runs once, however often and however silently its import is reached.
	dryRun := in.dryRun
	in.dryRun = false
	in.runModule(m)
	in.dryRun = dryRun
	m.ready = !in.unreachable
	return m
}

func (in *interpreter) runModule(m *module) {
	frames := make([]*frame, len(m.source.Files))
	for i, file := range m.source.Files {
		frames[i] = &frame{file: file, scope: m.scope}
		switch file.Language {
		case ir.Go:
			frames[i].scope = &scope{parent: m.scope}
		case ir.JavaScript:
			exports := of(in.newCollection(mapKind))
			in.declare(m.scope, "exports", exports)
			in.declare(m.scope, "module", in.record(entry{key: "exports", value: exports}))
		case ir.Python:
			name := notNull
			if len(in.modules) == 1 {
				name = text("__main__")
			}
			in.declare(m.scope, "__name__", name)
		default:
		}
		for _, node := range file.Body {
			if variable, ok := node.(*ir.Lazy); ok {
				pending := of(&lazy{node: variable, file: file, scope: frames[i].scope})
				for _, name := range variable.Names {
					in.declare(m.scope, name, pending)
				}
			}
		}
	}
	for _, f := range frames {
		in.enter(f, func() { in.sequence(f.file.Header) })
	}
	// Go's methods come before its variables, and those before its init functions.
	for phase := range 3 {
		for _, f := range frames {
			in.enter(f, func() {
				for _, node := range f.file.Body {
					if phaseOf(node) == phase {
						in.eval(node)
					}
				}
			})
		}
	}
	for _, f := range frames {
		in.joinPaths(f.returns)
	}
}

func phaseOf(node ir.Node) int {
	switch node.(type) {
	case *ir.Method:
		return 0
	case *ir.Lazy:
		return 1
	}
	return 2
}

func (in *interpreter) exportsOf(m *module) value {
	holder, _ := in.variable(m.scope, "module")
	exports, _ := in.lookup(holder, "exports")
	if !m.ready && exports.isKeyed() {
		// In a cycle of imports, the rest arrives later.
		exports = in.merged(unknown, exports)
	}
	return exports
}

func (in *interpreter) defaultExport(exports value) value {
	if found, has := in.lookup(exports, "default"); has == model.Yes {
		return found
	}
	return exports
}

func (in *interpreter) importModule(n *ir.Import) value {
	from := in.frame.file.Path
	source := in.loader.Load(from, n.Specifier)
	if source == nil {
		library := foreignModule(in.language(), n.Specifier)
		mayActOnImport := n.ForEffect || in.language() == ir.Python && convention.MayBeTagger(n.Specifier)
		if library.origin == thirdParty && mayActOnImport {
			in.assumeHookIn(library, n.At)
		}
		return of(library)
	}
	if in.language() == ir.Python {
		for end := len(n.Specifier) - len(strings.TrimLeft(n.Specifier, ".")); end < len(n.Specifier); end++ {
			if n.Specifier[end] != '.' {
				continue
			}
			if parent := in.loader.Load(from, n.Specifier[:end]); parent != nil {
				in.load(parent)
			}
		}
	}
	m := in.load(source)
	if n.ByOwnName {
		in.declare(in.scope, source.Files[0].Package, of(m))
	}
	switch {
	case in.language() != ir.JavaScript:
		return of(m)
	case n.Default:
		return in.defaultExport(in.exportsOf(m))
	}
	return in.exportsOf(m)
}

func (in *interpreter) moduleMember(m *module, name string) value {
	if found, ok := in.variable(m.scope, name); ok {
		return found
	}
	if submodule := in.loader.Submodule(m.source, name); submodule != nil {
		return of(in.load(submodule))
	}
	return unknown
}

func (in *interpreter) importAll(n *ir.ImportAll) {
	imported := in.importModule(n.From)
	if in.language() == ir.JavaScript {
		exports, _ := in.variable(in.scope, "exports")
		if own, ok := exports.collection(); ok {
			// A module's own names win.
			layer := in.entriesOf(imported)
			layer.entries = slices.DeleteFunc(layer.entries, func(e entry) bool { return e.key == "default" })
			kept := own.clone()
			in.update(own, layer)
			in.update(own, state{entries: kept.entries})
		}
		return
	}
	m, ok := imported.boxed.(*module)
	if in.scope.unreadImports = in.scope.unreadImports || !ok || m.scope.unreadImports; !ok {
		return
	}
	listed, hasList := in.variable(m.scope, "__all__")
	for _, name := range slices.Sorted(maps.Keys(m.scope.variables)) {
		public := !strings.HasPrefix(name, "_")
		if hasList {
			public = in.contains(listed, text(name)) != model.No
		}
		if public {
			in.declare(in.scope, name, in.moduleMember(m, name))
		}
	}
}

func (in *interpreter) name(name string) value {
	if found, ok := in.variable(in.scope, name); ok {
		return found
	}
	if name == "arguments" && in.language() == ir.JavaScript && in.frame.call != nil && !in.frame.function.node.Arrow {
		return in.argumentsObject()
	}
	if isBuiltIn(in.language(), name) {
		return of(&foreign{origin: standard, path: name})
	}
	return unknown
}
