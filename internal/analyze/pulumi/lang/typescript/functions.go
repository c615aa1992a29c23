package typescript

import (
	"slices"
	"strconv"

	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/lang/syntax"
)

var receiver = &ir.Name{Name: ir.Receiver}

func (l *lowerer) function(n *syntax.Node) *ir.Function {
	function := &ir.Function{
		Name:  n.Field("name").Text(),
		Arrow: n.Kind() == "arrow_function", Generator: n.Child("*") != nil, Getter: n.Child("get") != nil, Async: n.Child("async") != nil,
	}
	function.Result = declared(n.Field("return_type"), n)
	if sole := n.Field("parameter"); sole != nil {
		function.Parameters = []ir.Parameter{{Name: sole.Text()}}
	}
	for position, written := range n.Field("parameters").Parts() {
		pattern := written.Field("pattern")
		parameter := ir.Parameter{Default: l.expression(written.Field("value")), Declared: typeOf(written.Field("type"))}
		if pattern.Kind() == "rest_pattern" {
			pattern, parameter.Spread = pattern.First(), ir.Positional
		}
		switch pattern.Kind() {
		case "this":
			continue
		case "identifier":
			parameter.Name = pattern.Text()
		default:
			parameter.Name = "<" + strconv.Itoa(position) + ">"
			unpack := &ir.Assign{Target: l.target(pattern), Value: &ir.Name{Name: parameter.Name}, Declares: ir.InBlock}
			function.Body = append(function.Body, unpack)
		}
		function.Parameters = append(function.Parameters, parameter)
	}
	if body := n.Field("body"); body.Kind() == "statement_block" {
		function.Body = append(function.Body, l.statements(body.Parts())...)
	} else {
		function.Body = append(function.Body, &ir.Return{Value: l.expression(body)})
	}
	return function
}

func (l *lowerer) class(n *syntax.Node) ir.Node {
	// A decorator may put anything in place of what it decorates.
	if n.Child("decorator") != nil {
		return ir.Unknown
	}
	class := &ir.Class{Name: n.Field("name").Text()}
	if base := n.Child("class_heritage").Child("extends_clause").Field("value"); base != nil {
		class.Bases = []ir.Node{l.expression(base)}
	}
	var constructor *syntax.Node
	var initializers []ir.Node
	members := n.Field("body").Parts()
	for i, member := range members {
		name := member.Field("name").Text()
		if name != "" && (member.Child("decorator") != nil || i > 0 && members[i-1].Kind() == "decorator") {
			class.Body = append(class.Body, ir.Declare(name, ir.Unknown))
			continue
		}
		if key := member.Field("name"); key.Kind() == "string" {
			name = unquoted(key)
		}
		switch member.Kind() {
		case "method_definition":
			if name == "constructor" {
				constructor = member
				continue
			}
			if member.Child("set") != nil {
				name += ir.SetterSuffix
			}
			class.Body = append(class.Body, ir.Declare(name, l.function(member)))
		case "public_field_definition":
			field := &ir.Assign{Target: &ir.Member{Of: receiver, Name: name}, Value: l.expression(member.Field("value")), At: member.At()}
			field.Declared = declared(member.Field("type"), member)
			if member.Child("static") != nil {
				field.Target, field.Declares = &ir.Name{Name: name}, ir.InBlock
				class.Body = append(class.Body, field)
			} else if field.Value != nil {
				initializers = append(initializers, field)
			}
		case "class_static_block":
			class.Body = append(class.Body, scoped(ir.Declare(ir.Receiver, &ir.Name{Name: class.Name}), l.statement(member.Field("body"))))
		}
	}
	class.Body = append(class.Body, ir.Declare(ir.Constructor, l.constructor(constructor, initializers)))
	return class
}

// constructor sets parameter properties and fields where the language does: after the call of super.
func (l *lowerer) constructor(n *syntax.Node, fields []ir.Node) *ir.Function {
	if n == nil {
		all := ir.Argument{Value: &ir.Name{Name: ir.Temporary}, Spread: ir.Positional}
		pass := &ir.Call{Callee: &ir.Member{Of: &ir.Super{}, Name: ir.Constructor}, Arguments: []ir.Argument{all}}
		return &ir.Function{Parameters: []ir.Parameter{{Name: ir.Temporary, Spread: ir.Positional}}, Body: append([]ir.Node{pass}, fields...)}
	}
	var properties []ir.Node
	for _, parameter := range n.Field("parameters").Parts() {
		if parameter.Child("accessibility_modifier") != nil || parameter.Child("readonly") != nil {
			name := parameter.Field("pattern").Text()
			properties = append(properties, &ir.Assign{Target: &ir.Member{Of: receiver, Name: name}, Value: &ir.Name{Name: name}})
		}
	}
	function := l.function(n)
	function.Body = slices.Insert(function.Body, slices.IndexFunc(function.Body, callsSuper)+1, append(properties, fields...)...)
	return function
}

func callsSuper(statement ir.Node) bool {
	if call, ok := statement.(*ir.Call); ok {
		member, ok := call.Callee.(*ir.Member)
		return ok && member.Name == ir.Constructor
	}
	return false
}
