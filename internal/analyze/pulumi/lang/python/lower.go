// Package python lowers Python.
package python

import (
	"slices"
	"strings"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/lang/syntax"
	"github.com/tagtrace/tagtrace/internal/analyze/treesitter"
)

var grammar = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(treesitter.Python) })

// Lower reads one file.
func Lower(file, text string) *ir.File {
	root, broken := grammar().Parse(file, text)
	if broken != nil {
		return broken
	}
	l := &lowerer{}
	body := l.block(root).Body
	return &ir.File{Path: file, Text: text, Language: ir.Python, Body: body, Imports: l.imports, Types: namedTypes(root)}
}

type lowerer struct {
	imports []string
	current function
}

// function is what has been seen so far of the function being lowered.
type function struct {
	outerNames []string
	yields     bool
}

func (l *lowerer) block(n *syntax.Node) *ir.Block {
	block := &ir.Block{}
	for _, part := range n.Parts() {
		block.Body = append(block.Body, l.statement(part))
	}
	return block
}

func sequence(body ...ir.Node) ir.Node { return &ir.Block{Body: body} }

func (l *lowerer) statement(n *syntax.Node) ir.Node {
	switch n.Kind() {
	case "pass_statement", "future_import_statement", "type_alias_statement", "print_statement":
		return nil
	case "assert_statement":
		return &ir.TraceOnly{Body: &ir.If{Condition: l.expression(n.First()), Else: &ir.Throw{At: n.At()}}}
	case "expression_statement":
		return ir.Discard(l.expression(n.First()))
	case "import_statement":
		return l.importStatement(n)
	case "import_from_statement":
		return l.importFrom(n)
	case "function_definition", "class_definition", "decorated_definition":
		return l.definition(n)
	case "if_statement":
		return l.ifStatement(n)
	case "for_statement":
		return l.withElse(n, &ir.Each{
			Target: l.target(n.Field("left")), Over: l.expression(n.Field("right")), Body: l.block(n.Field("body")),
			Declares: ir.InFunction, At: n.At(),
		})
	case "while_statement":
		return l.withElse(n, &ir.While{Condition: l.expression(n.Field("condition")), Body: l.block(n.Field("body")), At: n.At()})
	case "try_statement":
		return l.try(n)
	case "with_statement":
		return l.with(n)
	case "match_statement":
		return l.match(n)
	case "return_statement":
		return &ir.Return{Value: l.expression(n.First())}
	case "raise_statement":
		return &ir.Throw{At: n.At()}
	case "break_statement":
		return &ir.Break{}
	case "continue_statement":
		return &ir.Continue{}
	case "delete_statement":
		targets, block := n.Parts(), &ir.Block{}
		if n.First().Kind() == "expression_list" {
			targets = n.First().Parts()
		}
		for _, target := range targets {
			block.Body = append(block.Body, &ir.Delete{Target: l.expression(target)})
		}
		return block
	case "global_statement", "nonlocal_statement":
		for _, name := range n.Parts() {
			l.current.outerNames = append(l.current.outerNames, name.Text())
		}
		return nil
	}
	return n.Opaque()
}

func (l *lowerer) assign(target, value ir.Node, n *syntax.Node) *ir.Assign {
	assign := &ir.Assign{Target: target, Value: value, Declares: ir.InFunction, At: n.At()}
	if name, ok := target.(*ir.Name); ok && slices.Contains(l.current.outerNames, name.Name) {
		assign.Declares = ir.Nowhere
	}
	return assign
}

func (l *lowerer) bind(name string, value ir.Node) ir.Node {
	return l.assign(&ir.Name{Name: name}, value, nil)
}

func (l *lowerer) load(specifier string, n *syntax.Node) *ir.Import {
	// Each package on the way runs first.
	for end := len(specifier); end > 0; end = strings.LastIndexByte(specifier[:end], '.') {
		if strings.Trim(specifier[:end], ".") != "" || end == len(specifier) {
			l.imports = append(l.imports, specifier[:end])
		}
	}
	return &ir.Import{Specifier: specifier, At: n.At()}
}

func importedNames(n *syntax.Node) (name, alias string) {
	if n.Kind() == "aliased_import" {
		return n.Field("name").Text(), n.Field("alias").Text()
	}
	return n.Text(), n.Text()
}

func (l *lowerer) importStatement(n *syntax.Node) ir.Node {
	block := &ir.Block{}
	for _, part := range n.Fields("name") {
		name, alias := importedNames(part)
		if top, _, dotted := strings.Cut(alias, "."); dotted {
			block.Body = append(block.Body, l.load(name, n))
			name, alias = top, top
		}
		block.Body = append(block.Body, l.bind(alias, l.load(name, n)))
	}
	return block
}

func (l *lowerer) importFrom(n *syntax.Node) ir.Node {
	module := l.load(n.Field("module_name").Text(), n)
	if n.Child("wildcard_import") != nil {
		return &ir.ImportAll{From: module}
	}
	block := &ir.Block{}
	for _, part := range n.Fields("name") {
		name, alias := importedNames(part)
		// The name may be a submodule.
		l.imports = append(l.imports, strings.TrimSuffix(module.Specifier, ".")+"."+name)
		block.Body = append(block.Body, l.bind(alias, &ir.Member{Of: module, Name: name}))
	}
	return block
}

func (l *lowerer) ifStatement(n *syntax.Node) ir.Node {
	first := &ir.If{Condition: l.expression(n.Field("condition"))}
	if !strings.HasSuffix(n.Field("condition").Text(), "TYPE_CHECKING") || n.Field("condition").Kind() == "not_operator" {
		first.Then = l.block(n.Field("consequence"))
	}
	last := first
	for _, clause := range n.Fields("alternative") {
		if clause.Kind() == "else_clause" {
			last.Else = l.block(clause.Field("body"))
			break
		}
		next := &ir.If{Condition: l.expression(clause.Field("condition")), Then: l.block(clause.Field("consequence"))}
		last.Else, last = next, next
	}
	return first
}

// withElse does not work out whether a loop was broken, so its else clause only may run.
func (l *lowerer) withElse(n *syntax.Node, loop ir.Node) ir.Node {
	if clause := n.Field("alternative"); clause != nil {
		return sequence(loop, &ir.If{Condition: ir.Unknown, Then: l.block(clause.Field("body"))})
	}
	return loop
}

func (l *lowerer) try(n *syntax.Node) ir.Node {
	try := &ir.Try{Body: sequence(l.block(n.Field("body")), l.block(n.Child("else_clause").Field("body")))}
	for _, clause := range n.Parts() {
		if strings.HasPrefix(clause.Kind(), "except") {
			caught := l.assign(l.target(clause.Child("as_pattern").Field("alias").First()), ir.Unknown, nil)
			try.Handlers = append(try.Handlers, sequence(caught, l.block(clause.Child("block"))))
		}
	}
	try.Finally = l.block(n.Child("finally_clause").Child("block"))
	return try
}

func (l *lowerer) with(n *syntax.Node) ir.Node {
	var body []ir.Node
	for _, item := range n.Child("with_clause").Parts() {
		manager := item.Field("value")
		if manager.Kind() == "as_pattern" {
			entered := l.expression(manager.First())
			// A file is its own context. What any other manager gives is not followed.
			if !isCallOf(entered, "open") {
				entered = &ir.Opaque{Uses: []ir.Node{entered}}
			}
			body = append(body, l.assign(l.target(manager.Field("alias").First()), entered, nil))
		} else {
			body = append(body, l.expression(manager))
		}
	}
	return sequence(append(body, l.block(n.Field("body")))...)
}

func isCallOf(node ir.Node, function string) bool {
	call, isCall := node.(*ir.Call)
	if !isCall {
		return false
	}
	name, isName := call.Callee.(*ir.Name)
	return isName && name.Name == function
}

func (l *lowerer) match(n *syntax.Node) ir.Node {
	subject := l.expression(n.Field("subject"))
	if len(n.Fields("subject")) > 1 {
		subject = &ir.TraceOnly{Body: &ir.List{Items: ir.Arguments(l.expressions(n.Fields("subject"))...)}}
	}
	var chain ir.Node
	for _, clause := range slices.Backward(n.Field("body").Parts()) {
		condition := l.matches(clause.Child("case_pattern"))
		if clause.Child(",") != nil {
			condition = l.unknownPattern(clause.Child("case_pattern"))
		}
		if guard := clause.Field("guard"); guard != nil {
			condition = ir.Operate("and", condition, l.expression(guard.First()))
		}
		chain = &ir.If{Condition: condition, Then: l.block(clause.Field("consequence")), Else: chain}
	}
	return &ir.Block{Body: []ir.Node{ir.Declare(ir.Temporary, subject), chain}, Scoped: true}
}

func (l *lowerer) matches(pattern *syntax.Node) ir.Node {
	subject := &ir.Name{Name: ir.Temporary}
	parts := pattern.Parts()
	switch kind := pattern.Kind(); {
	case pattern.Text() == "_":
		return ir.True
	case pattern.Child("-") != nil:
	case kind == "case_pattern":
		return l.matches(pattern.First())
	case kind == "union_pattern" && len(parts) > 0 && pattern.Child("_") == nil:
		condition := l.matches(parts[0])
		for _, alternative := range parts[1:] {
			condition = ir.Operate("or", condition, l.matches(alternative))
		}
		return condition
	case kind == "dotted_name" && len(parts) == 1:
		return sequence(l.bind(pattern.Text(), subject), ir.True)
	case slices.Contains([]string{"dotted_name", "string", "integer", "true", "false", "none"}, kind):
		return ir.Operate("==", subject, l.expression(pattern))
	}
	return l.unknownPattern(pattern)
}

// unknownPattern may match, and captures unknowns.
func (l *lowerer) unknownPattern(pattern *syntax.Node) ir.Node {
	var body []ir.Node
	classes := map[*syntax.Node]bool{}
	for part := range pattern.All() {
		if part.Kind() == "class_pattern" {
			classes[part.First()] = true
		}
		if part.Kind() == "dotted_name" && len(part.Parts()) == 1 && !classes[part] {
			body = append(body, l.bind(part.Text(), ir.Unknown))
		}
	}
	return sequence(append(body, &ir.TraceOnly{Body: &ir.Name{Name: ir.Temporary}})...)
}
