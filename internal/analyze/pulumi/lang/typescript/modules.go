package typescript

import (
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/lang/syntax"
)

var exports = &ir.Name{Name: "exports"}

func unquoted(n *syntax.Node) string { return strings.Trim(n.Text(), `"'`) }

func (l *lowerer) load(source *syntax.Node) *ir.Import {
	l.imports = append(l.imports, unquoted(source))
	return &ir.Import{Specifier: unquoted(source), At: source.At()}
}

func boundName(specifier *syntax.Node) string {
	if alias := specifier.Field("alias"); alias != nil {
		return unquoted(alias)
	}
	return unquoted(specifier.Field("name"))
}

func (l *lowerer) importStatement(n *syntax.Node) ir.Node {
	if n.Child("type") != nil {
		// The module is read for its types, and not run.
		l.load(n.Field("source"))
		return nil
	}
	if clause := n.Child("import_require_clause"); clause != nil {
		return ir.Declare(clause.First().Text(), l.load(clause.Field("source")))
	}
	module := l.load(n.Field("source"))
	clause := n.Child("import_clause")
	if clause == nil {
		module.ForEffect = true
		return module
	}
	block := &ir.Block{}
	for _, part := range clause.Parts() {
		switch part.Kind() {
		case "identifier":
			block.Body = append(block.Body, ir.Declare(part.Text(), &ir.Import{Specifier: module.Specifier, Default: true, At: module.At}))
		case "namespace_import":
			block.Body = append(block.Body, ir.Declare(part.First().Text(), module))
		default:
			for _, specifier := range part.Parts() {
				member := &ir.Member{Of: module, Name: unquoted(specifier.Field("name"))}
				block.Body = append(block.Body, ir.Declare(boundName(specifier), member))
			}
		}
	}
	if l.isElided(module, clause) {
		// A type may be made from one of the module's values.
		return &ir.TraceOnly{Body: block}
	}
	return block
}

// isElided reports whether TypeScript drops an import, and so never runs the module, since it gives only types.
func (l *lowerer) isElided(module *ir.Import, clause *syntax.Node) bool {
	if !l.isTyped || !strings.HasPrefix(module.Specifier, ".") {
		return false
	}
	if l.valueUses == nil {
		l.valueUses = map[string]int{}
		for n := range l.root.All() {
			switch n.Kind() {
			case "identifier", "shorthand_property_identifier":
				l.valueUses[n.Text()]++
			case "nested_type_identifier":
				l.valueUses[n.First().Text()]--
			}
		}
	}
	for part := range clause.All() {
		if part.Kind() == "identifier" && l.valueUses[part.Text()] > 1 {
			return false
		}
	}
	return true
}

func exported(name string, value ir.Node) ir.Node {
	return &ir.Assign{Target: &ir.Member{Of: exports, Name: name}, Value: value}
}

func (l *lowerer) export(n *syntax.Node) ir.Node {
	declaration, source := n.Field("declaration"), n.Field("source")
	switch {
	case n.Child("type") != nil:
		return nil
	case n.Child("=") != nil:
		return &ir.Assign{Target: &ir.Member{Of: &ir.Name{Name: "module"}, Name: "exports"}, Value: l.expression(n.First())}
	case declaration != nil && n.Child("decorator") != nil:
		name := declaration.Field("name").Text()
		return &ir.Block{Body: []ir.Node{ir.Declare(name, ir.Unknown), exported(name, ir.Unknown)}}
	case declaration != nil:
		return l.exportDeclaration(declaration, n.Child("default") != nil)
	case n.Field("value") != nil:
		return exported("default", l.expression(n.Field("value")))
	case n.Child("namespace_export") != nil:
		return exported(unquoted(n.Child("namespace_export").First()), l.load(source))
	case n.Child("*") != nil:
		return &ir.ImportAll{From: l.load(source)}
	}
	block := &ir.Block{}
	for _, specifier := range n.Child("export_clause").Parts() {
		name := unquoted(specifier.Field("name"))
		var value ir.Node = &ir.Name{Name: name}
		if source != nil {
			value = &ir.Member{Of: l.load(source), Name: name}
		} else if l.assigns(name) {
			value = &ir.If{Condition: ir.Unknown, Then: value, Else: ir.Unknown}
		}
		block.Body = append(block.Body, exported(boundName(specifier), value))
	}
	return block
}

func (l *lowerer) exportDeclaration(declaration *syntax.Node, isDefault bool) ir.Node {
	lowered := l.statement(declaration)
	block := &ir.Block{Body: []ir.Node{lowered}}
	isVariable := declaration.Child("let") != nil || declaration.Child("var") != nil
	for _, name := range declaredNames(lowered) {
		var value ir.Node = &ir.Name{Name: name}
		// Importers see later assignments to a variable, which a copy would not show.
		if isVariable && l.assigns(name) {
			value = &ir.If{Condition: ir.Unknown, Then: value, Else: ir.Unknown}
		}
		if isDefault {
			name = "default"
		}
		block.Body = append(block.Body, exported(name, value))
	}
	return block
}

// assigns reports whether anything in the file, in any scope, assigns to a name.
func (l *lowerer) assigns(name string) bool {
	if l.assigned == nil {
		l.assigned = map[string]bool{}
		for n := range l.root.All() {
			var target *syntax.Node
			switch n.Kind() {
			case "assignment_expression", "augmented_assignment_expression", "for_in_statement":
				target = n.Field("left")
			case "update_expression":
				target = n.Field("argument")
			}
			if kind := target.Kind(); kind != "member_expression" && kind != "subscript_expression" {
				for part := range target.All() {
					l.assigned[part.Text()] = true
				}
			}
		}
	}
	return l.assigned[name]
}

func declaredNames(node ir.Node) []string {
	var names []string
	switch node := node.(type) {
	case *ir.Name:
		return []string{node.Name}
	case *ir.Assign:
		return declaredNames(node.Target)
	case *ir.Block:
		for _, statement := range node.Body {
			names = append(names, declaredNames(statement)...)
		}
	case *ir.Pattern:
		for _, element := range node.Elements {
			names = append(names, declaredNames(element.Target)...)
		}
	}
	return names
}

func (l *lowerer) namespace(n *syntax.Node) ir.Node {
	body := append([]ir.Node{ir.Declare(exports.Name, &ir.Map{})}, l.statements(n.Field("body").Parts())...)
	return ir.Declare(n.Field("name").Text(), scoped(append(body, exports)...))
}
