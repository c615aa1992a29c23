package typescript

import (
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/lang/syntax"
)

// bare strips what has no effect on a value.
func bare(n *syntax.Node) *syntax.Node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "instantiation_expression":
			n = n.First()
		case "type_assertion":
			n = n.Parts()[1]
		default:
			return n
		}
	}
}

func (l *lowerer) expression(n *syntax.Node) ir.Node {
	whole := n
	switch n = bare(n); n.Kind() {
	case "":
		return nil
	case "identifier", "this":
		return &ir.Name{Name: n.Text()}
	case "await_expression":
		return ir.Awaited(l.expression(n.First()))
	case "super":
		return &ir.Super{}
	case "undefined":
		return ir.Null
	case "null":
		return ir.JSONNull
	case "true", "false":
		return ir.Literal(model.BoolValue(n.Kind() == "true"), n.At())
	case "number":
		return syntax.Number(n.Text(), n.At())
	case "string", "template_string":
		return ir.Interpolate(l.stringParts(n), n.At())
	case "regex":
		return &ir.Call{Callee: &ir.Name{Name: "RegExp"}, Arguments: ir.Arguments(ir.Text(n.Field("pattern").Text()), ir.Text(n.Field("flags").Text()))}
	case "meta_property":
		return ir.Unknown
	case "array":
		list := &ir.List{}
		items := l.arguments(n)
		for _, place := range places(n) {
			if place == nil {
				list.Items = append(list.Items, ir.Argument{})
			} else {
				list.Items, items = append(list.Items, items[0]), items[1:]
			}
		}
		return list
	case "object":
		object := l.object(n)
		object.Declared = cast(whole)
		return object
	case "member_expression":
		of := l.expression(n.Field("object"))
		return &ir.Member{Of: of, Name: n.Field("property").Text(), Optional: isOptional(n, of), NameAt: n.Field("property").Span()}
	case "nested_identifier":
		parts := n.Parts()
		return &ir.Member{Of: l.expression(parts[0]), Name: parts[len(parts)-1].Text()}
	case "subscript_expression":
		of := l.expression(n.Field("object"))
		return &ir.Index{Of: of, Key: l.expression(n.Field("index")), Optional: isOptional(n, of)}
	case "call_expression":
		return l.call(n)
	case "new_expression":
		return &ir.Call{Callee: l.expression(n.Field("constructor")), Arguments: l.arguments(n.Field("arguments")), New: true, At: n.At()}
	case "arrow_function", "function_expression", "generator_function":
		return l.function(n)
	case "class":
		return l.class(n)
	case "internal_module", "module":
		return l.namespace(n)
	case "ternary_expression":
		return &ir.If{
			Condition: l.expression(n.Field("condition")),
			Then:      l.expression(n.Field("consequence")), Else: l.expression(n.Field("alternative")),
		}
	case "sequence_expression":
		block := &ir.Block{}
		for _, part := range n.Parts() {
			block.Body = append(block.Body, l.expression(part))
		}
		return block
	}
	return l.operation(n)
}

// isOptional carries ?. along the rest of its chain.
func isOptional(n *syntax.Node, of ir.Node) bool {
	switch of := of.(type) {
	case *ir.Member:
		if of.Optional {
			return true
		}
	case *ir.Index:
		if of.Optional {
			return true
		}
	}
	return n.Child("optional_chain") != nil
}

func (l *lowerer) operation(n *syntax.Node) ir.Node {
	operator := n.Field("operator").Text()
	switch n.Kind() {
	case "binary_expression":
		left, right := l.expression(n.Field("left")), l.expression(n.Field("right"))
		switch operator {
		case "==":
			return &ir.Binary{Operator: ir.LooselyEqual, Left: left, Right: right}
		case "!=":
			return ir.Negated(&ir.Binary{Operator: ir.LooselyEqual, Left: left, Right: right})
		}
		return ir.Operate(operator, left, right)
	case "unary_expression":
		operand := l.expression(n.Field("argument"))
		switch operator {
		case "delete":
			return &ir.Delete{Target: operand}
		case "void":
			return &ir.Block{Body: []ir.Node{operand, ir.Null}}
		}
		return &ir.Unary{Operator: unaryOperators[operator], Operand: operand}
	case "assignment_expression":
		return &ir.Assign{Target: l.target(n.Field("left")), Value: l.expression(n.Field("right")), At: n.At()}
	case "augmented_assignment_expression":
		target, settle := l.place(n.Field("left"))
		value := ir.Operate(strings.TrimSuffix(operator, "="), target, l.expression(n.Field("right")))
		assign := &ir.Assign{Target: target, Value: value, At: n.At()}
		if settle != nil {
			return scoped(append(settle, assign)...)
		}
		return assign
	case "update_expression":
		target, settle := l.place(n.Field("argument"))
		update := &ir.Assign{Target: target, Value: ir.Operate(operator[:1], target, ir.Int(1))}
		if strings.HasPrefix(n.Text(), operator) {
			return scoped(append(settle, update)...)
		}
		return scoped(append(settle, ir.Declare(ir.Temporary, target), update, &ir.Name{Name: ir.Temporary})...)
	}
	return n.Opaque()
}

// place lowers a target that is both read and written. The parts that may have effects are worked out once, by settle.
func (l *lowerer) place(n *syntax.Node) (target ir.Node, settle []ir.Node) {
	once := func(part *ir.Node, name string) {
		if !isPath(*part) {
			settle, *part = append(settle, ir.Declare(name, *part)), &ir.Name{Name: name}
		}
	}
	target = l.expression(n)
	switch target := target.(type) {
	case *ir.Member:
		once(&target.Of, ir.Temporary+"holder")
	case *ir.Index:
		once(&target.Of, ir.Temporary+"holder")
		once(&target.Key, ir.Temporary+"key")
	}
	return target, settle
}

// isPath reports whether an expression only names something.
func isPath(n ir.Node) bool {
	switch n := n.(type) {
	case *ir.Const, *ir.Name:
		return true
	case *ir.Member:
		return isPath(n.Of)
	case *ir.Index:
		return isPath(n.Of) && isPath(n.Key)
	}
	return false
}

var unaryOperators = map[string]ir.Operator{"!": ir.Not, "-": ir.Negate, "typeof": ir.TypeOf}

func (l *lowerer) stringParts(n *syntax.Node) []ir.Node {
	var parts []ir.Node
	for _, part := range n.Parts() {
		switch part.Kind() {
		case "template_substitution":
			parts = append(parts, l.expression(part.First()))
		case "escape_sequence":
			parts = append(parts, syntax.Escape(part.Text()))
		default:
			parts = append(parts, syntax.Fragment(part.Text()))
		}
	}
	return parts
}

func (l *lowerer) call(n *syntax.Node) ir.Node {
	function, arguments := n.Field("function"), n.Field("arguments")
	if function.Kind() == "import" || function.Text() == "require" {
		if arguments.First().Kind() == "string" {
			return l.load(arguments.First())
		}
		// A module whose name is worked out is code from outside, which may register a hook.
		return &ir.Call{Callee: &ir.Import{Specifier: n.Text(), At: n.At()}, Arguments: l.arguments(arguments), At: n.At()}
	}
	if inner := bare(arguments.First()); isSoleCall(n, "JSON.parse") && isSoleCall(inner, "JSON.stringify") {
		// As one step, the copy keeps its trails.
		return &ir.Call{Callee: &ir.Member{Of: &ir.Name{Name: "JSON"}, Name: ir.ThroughJSON}, Arguments: l.arguments(inner.Field("arguments")), At: n.At()}
	}
	call := &ir.Call{Callee: l.expression(function), At: n.At(), Optional: n.Child("?.") != nil || n.Child("optional_chain") != nil}
	if arguments.Kind() == "template_string" {
		// Only Pulumi's tag is understood, and it takes the joined text. Any other is given an unknown.
		template := &ir.Template{Parts: l.stringParts(arguments), Lifts: true, At: n.At()}
		if !strings.HasSuffix(function.Text(), "interpolate") {
			return &ir.TraceOnly{Body: template, Always: true}
		}
		call.Arguments = ir.Arguments(template)
		return call
	}
	call.Arguments = l.arguments(arguments)
	if function.Kind() == "super" {
		call.Callee = &ir.Member{Of: call.Callee, Name: ir.Constructor}
	}
	return call
}

// isSoleCall reports whether n calls a function with one argument.
func isSoleCall(n *syntax.Node, function string) bool {
	return n.Kind() == "call_expression" && n.Field("function").Text() == function && len(n.Field("arguments").Parts()) == 1
}

func (l *lowerer) arguments(n *syntax.Node) []ir.Argument {
	var arguments []ir.Argument
	for _, part := range n.Parts() {
		if part.Kind() == "spread_element" {
			arguments = append(arguments, ir.Argument{Value: l.expression(part.First()), Spread: ir.Positional, At: part.At()})
		} else {
			arguments = append(arguments, ir.Argument{Value: l.expression(part), At: part.At()})
		}
	}
	return arguments
}

func (l *lowerer) key(n *syntax.Node) ir.Node {
	switch n.Kind() {
	case "computed_property_name":
		return l.expression(n.First())
	case "string", "number":
		return l.expression(n)
	}
	return ir.Text(n.Text())
}

func (l *lowerer) object(n *syntax.Node) *ir.Map {
	object, isVague := &ir.Map{}, false
	for _, part := range n.Parts() {
		entry := ir.Entry{At: part.At()}
		switch part.Kind() {
		case "pair":
			entry.Key, entry.Value = l.key(part.Field("key")), l.expression(part.Field("value"))
		case "spread_element":
			entry.Value = l.expression(part.First())
		case "method_definition":
			entry.Key, entry.Value = l.key(part.Field("name")), l.function(part)
			if part.Child("get") != nil || part.Child("set") != nil {
				entry.Value = &ir.TraceOnly{Body: entry.Value}
			}
		default:
			entry.Key, entry.Value = ir.Text(part.Text()), &ir.Name{Name: part.Text()}
		}
		object.Entries = append(object.Entries, entry)
		isVague = isVague || part.Child("set") != nil || part.Field("key").Text() == "__proto__"
	}
	if isVague {
		// A setter may change any key, and a prototype lend any.
		object.Entries = append(object.Entries, ir.Entry{Value: ir.Unknown})
	}
	return object
}

func (l *lowerer) target(n *syntax.Node) ir.Node {
	pattern := &ir.Pattern{}
	switch n.Kind() {
	case "shorthand_property_identifier_pattern":
		return &ir.Name{Name: n.Text()}
	case "object_pattern":
		for _, part := range n.Parts() {
			var element ir.Element
			switch part.Kind() {
			case "pair_pattern":
				element = l.element(part.Field("value"))
				element.Key, element.KeyAt = l.key(part.Field("key")), part.Field("key").Span()
			case "object_assignment_pattern":
				element = l.element(part)
				element.Key, element.KeyAt = ir.Text(part.Field("left").Text()), part.Field("left").Span()
			default:
				element = l.element(part)
				element.Key, element.KeyAt = ir.Text(part.Text()), part.Span()
			}
			pattern.Elements = append(pattern.Elements, element)
		}
	case "array_pattern":
		for _, place := range places(n) {
			pattern.Elements = append(pattern.Elements, l.element(place))
		}
	default:
		return l.expression(n)
	}
	return pattern
}

func (l *lowerer) element(n *syntax.Node) ir.Element {
	switch n.Kind() {
	case "rest_pattern":
		return ir.Element{Target: l.target(n.First()), Rest: true}
	case "assignment_pattern", "object_assignment_pattern":
		return ir.Element{Target: l.target(n.Field("left")), Default: l.expression(n.Field("right"))}
	}
	return ir.Element{Target: l.target(n)}
}

// places lists the items of an array, with nil for each hole.
func places(n *syntax.Node) []*syntax.Node {
	var items []*syntax.Node
	previous := ""
	for _, token := range n.Tokens() {
		switch kind := token.Kind(); {
		case kind == "," && (previous == "," || previous == "["):
			items = append(items, nil)
		case kind != "," && kind != "[" && kind != "]":
			items = append(items, token)
		}
		previous = token.Kind()
	}
	return items
}
