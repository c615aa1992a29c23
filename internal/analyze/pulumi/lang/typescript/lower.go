// Package typescript lowers TypeScript and JavaScript, with either kind of module.
package typescript

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/lang/syntax"
)

// Lower reads one file.
func Lower(file, text string) *ir.File {
	root, broken := parse(file, text)
	if broken != nil {
		return broken
	}
	l := &lowerer{root: root, isTyped: strings.Contains(path.Ext(file), "ts")}
	body := l.statements(root.Parts())
	return &ir.File{Path: file, Text: text, Language: ir.JavaScript, Body: body, Imports: l.imports, Types: namedTypes(root), TypeReads: typeReads(root)}
}

type lowerer struct {
	root    *syntax.Node
	imports []string
	// assigned holds the names that the file assigns to, once that has been asked.
	assigned map[string]bool
	// valueUses counts how often each name is written outside types, once that has been asked.
	valueUses map[string]int
	isTyped   bool
}

func isHoisted(n *syntax.Node) bool {
	if n.Kind() == "export_statement" {
		n = n.Field("declaration")
	}
	return n.Kind() == "function_declaration" || n.Kind() == "generator_function_declaration"
}

func (l *lowerer) statements(nodes []*syntax.Node) []ir.Node {
	var hoisted, rest []ir.Node
	for _, n := range nodes {
		if isHoisted(n) {
			hoisted = append(hoisted, l.statement(n))
		} else {
			rest = append(rest, l.statement(n))
		}
	}
	return append(hoisted, rest...)
}

func scoped(body ...ir.Node) ir.Node { return &ir.Block{Body: body, Scoped: true} }

func (l *lowerer) statement(n *syntax.Node) ir.Node {
	switch n.Kind() {
	case "", "empty_statement", "interface_declaration", "type_alias_declaration", "ambient_declaration",
		"function_signature", "hash_bang_line", "debugger_statement":
		return nil
	case "expression_statement":
		return ir.Discard(l.expression(n.First()))
	case "lexical_declaration", "variable_declaration":
		return l.variables(n)
	case "function_declaration", "generator_function_declaration":
		return ir.Declare(n.Field("name").Text(), l.function(n))
	case "class_declaration", "abstract_class_declaration":
		return ir.Declare(n.Field("name").Text(), l.class(n))
	case "enum_declaration":
		return ir.Declare(n.Field("name").Text(), l.enum(n))
	case "import_statement":
		return l.importStatement(n)
	case "import_alias":
		return ir.Declare(n.First().Text(), l.expression(n.Parts()[1]))
	case "export_statement":
		return l.export(n)
	case "statement_block":
		return scoped(l.statements(n.Parts())...)
	case "if_statement":
		return &ir.If{
			Condition: l.expression(n.Field("condition")),
			Then:      l.statement(n.Field("consequence")), Else: l.statement(n.Field("alternative").First()),
		}
	case "for_statement", "for_in_statement", "while_statement", "do_statement":
		return l.loop(n, "")
	case "labeled_statement":
		label := n.Field("label").Text()
		return &ir.Breakable{Label: label, Body: l.loop(n.Field("body"), label)}
	case "switch_statement":
		return l.switchStatement(n)
	case "try_statement":
		return l.try(n)
	case "return_statement":
		return &ir.Return{Value: l.expression(n.First())}
	case "throw_statement":
		return &ir.Throw{At: n.At()}
	case "break_statement":
		return &ir.Break{Label: n.Field("label").Text()}
	case "continue_statement":
		return &ir.Continue{Label: n.Field("label").Text()}
	}
	return l.expression(n)
}

func (l *lowerer) variables(n *syntax.Node) ir.Node {
	block, extent := &ir.Block{}, ir.InBlock
	if n.Kind() == "variable_declaration" {
		extent = ir.InFunction
	}
	for _, declarator := range n.Parts() {
		assign := &ir.Assign{Target: l.target(declarator.Field("name")), Value: l.expression(declarator.Field("value")), Declares: extent, At: declarator.At()}
		assign.Declared = declared(declarator.Field("type"), declarator)
		if assign.Value == nil && extent == ir.InFunction {
			// Declaring a var again keeps its value.
			assign.Value = &ir.If{Condition: ir.Unknown, Then: assign.Target}
		}
		block.Body = append(block.Body, assign)
	}
	return block
}

// enum also maps each number back to its member's name, as TypeScript does.
func (l *lowerer) enum(n *syntax.Node) ir.Node {
	members, next, isCounted := &ir.Map{}, 0, true
	for _, member := range n.Field("body").Parts() {
		entry := ir.Entry{Key: l.key(member), Value: ir.Unknown, At: member.At()}
		written := bare(member.Field("value"))
		if member.Kind() == "enum_assignment" {
			number, err := strconv.Atoi(written.Text())
			entry.Key, entry.Value, next, isCounted = l.key(member.Field("name")), l.expression(written), number, err == nil
		} else if isCounted {
			entry.Value = ir.Int(next)
		}
		members.Entries = append(members.Entries, entry)
		switch kind := written.Kind(); {
		case isCounted:
			members.Entries = append(members.Entries, ir.Entry{Key: ir.Int(next), Value: entry.Key})
		case kind != "string" && kind != "template_string":
			// The member may be a number, whose first digit is not known.
			for _, start := range "-0123456789" {
				key := ir.Operate("+", ir.Text(string(start)), ir.Unknown)
				members.Entries = append(members.Entries, ir.Entry{Key: key, Value: entry.Key})
			}
		}
		next++
	}
	return members
}

func (l *lowerer) loop(n *syntax.Node, label string) ir.Node {
	switch n.Kind() {
	case "for_in_statement":
		each := &ir.Each{
			Target: l.target(n.Field("left")), Over: l.expression(n.Field("right")), Body: l.statement(n.Field("body")),
			Label: label, At: n.At(),
		}
		if n.Child("await") != nil {
			each.Over = ir.Awaited(ir.CallMethod(&ir.Name{Name: "Promise"}, "all", n.At(), each.Over))
		}
		if kind := n.Field("kind"); kind.Text() == "var" {
			each.Declares = ir.InFunction
		} else if kind != nil {
			each.Declares = ir.InBlock
		}
		if n.Field("operator").Text() == "in" {
			each.Yields = ir.Keys
		}
		return each
	case "for_statement", "while_statement":
		loop := &ir.While{Condition: ir.True, Body: l.statement(n.Field("body")), Post: l.expression(n.Field("increment")), Label: label, At: n.At()}
		if condition := l.statement(n.Field("condition")); condition != nil {
			loop.Condition = condition
		}
		loop.Rebinds = n.Field("initializer").Kind() == "lexical_declaration"
		return scoped(l.statement(n.Field("initializer")), loop)
	case "do_statement":
		leave := &ir.If{Condition: l.expression(n.Field("condition")), Else: &ir.Break{}}
		return &ir.While{Condition: ir.True, Body: l.statement(n.Field("body")), Post: leave, Label: label, At: n.At()}
	}
	return l.statement(n)
}

func (l *lowerer) switchStatement(n *syntax.Node) ir.Node {
	cases := n.Field("body").Parts()
	// Each body runs on into the next, unless it breaks.
	bodies := make([]ir.Node, len(cases)+1)
	var chain ir.Node
	for i, clause := range slices.Backward(cases) {
		bodies[i] = &ir.Block{Body: append(l.statements(clause.Fields("body")), bodies[i+1])}
		if clause.Kind() == "switch_default" {
			chain = bodies[i]
		}
	}
	for i, clause := range slices.Backward(cases) {
		if clause.Kind() == "switch_case" {
			matches := ir.Operate("===", &ir.Name{Name: ir.Temporary}, l.expression(clause.Field("value")))
			chain = &ir.If{Condition: matches, Then: bodies[i], Else: chain}
		}
	}
	return &ir.Breakable{Body: scoped(ir.Declare(ir.Temporary, l.expression(n.Field("value"))), chain)}
}

func (l *lowerer) try(n *syntax.Node) ir.Node {
	try := &ir.Try{Body: l.statement(n.Field("body"))}
	if handler := n.Field("handler"); handler != nil {
		caught := &ir.Assign{Target: l.target(handler.Field("parameter")), Value: ir.Unknown, Declares: ir.InBlock}
		try.Handlers = []ir.Node{scoped(caught, l.statement(handler.Field("body")))}
	}
	try.Finally = l.statement(n.Field("finalizer").Field("body"))
	return try
}
