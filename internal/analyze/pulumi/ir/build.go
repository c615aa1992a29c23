package ir

import "github.com/tagtrace/tagtrace/internal/analyze/model"

// Names that front ends and the interpreter agree on. Those in angle brackets cannot be written in source.
const (
	// Receiver is the variable that holds a method's object.
	Receiver = "this"
	// Constructor is the method that sets an object up.
	Constructor = "__init__"
	// SetterSuffix follows a property's name to name the method that sets it.
	SetterSuffix = "<set>"
	// SliceMethod takes two bounds, either of which may be null.
	SliceMethod = "<slice>"
	// ThroughJSON is the method of JSON that stands for its parse of its stringify.
	ThroughJSON = "<copy>"
	// SettingFunction reads a YAML program's setting, and takes its key and perhaps a default.
	SettingFunction = "<setting>"
	// Temporary holds a value that lowered code needs twice.
	Temporary = "<temporary>"
)

// Nodes that need no position.
var (
	Unknown Node = &Const{}
	Null    Node = &Const{Value: model.NullValue}
	True    Node = &Const{Value: model.BoolValue(true)}
)

// Text is a string that the author did not write as a value.
func Text(text string) Node { return &Const{Value: model.StringValue(text)} }

// Int is a number that the author did not write.
func Int(n int) Node { return &Const{Value: model.IntValue(n)} }

// Literal is a scalar as it was written.
func Literal(value model.Value, at model.Range) Node {
	value.Trail = model.NewTrail(model.Step{Kind: model.Literal, At: at})
	return &Const{Value: value}
}

// Interpolate is a template, or a literal when all its parts are Text.
func Interpolate(parts []Node, at model.Range) Node {
	var text []byte
	for _, part := range parts {
		constant, ok := part.(*Const)
		if !ok || constant.Value.Kind != model.String {
			return &Template{Parts: parts, At: at}
		}
		text = append(text, constant.Value.Text...)
	}
	return Literal(model.StringValue(string(text)), at)
}

// Arguments passes values by position.
func Arguments(values ...Node) []Argument {
	arguments := make([]Argument, len(values))
	for i, value := range values {
		arguments[i].Value = value
	}
	return arguments
}

// CallMethod calls a method of a value.
func CallMethod(of Node, name string, at model.Range, values ...Node) *Call {
	return &Call{Callee: &Member{Of: of, Name: name}, Arguments: Arguments(values...), At: at}
}

// Declare binds a name in the current block.
func Declare(name string, value Node) *Assign {
	return &Assign{Target: &Name{Name: name}, Value: value, Declares: InBlock}
}

// Awaited is the value that a promise or a coroutine gives.
func Awaited(value Node) Node { return &Unary{Operator: Await, Operand: value} }

// Discard makes an expression a statement of its own.
func Discard(expression Node) Node {
	done := expression
	if wait, ok := expression.(*Unary); ok && wait.Operator == Await {
		done = wait.Operand
	}
	if call, ok := done.(*Call); ok {
		call.Discarded = true
	}
	return expression
}

// Negated is the opposite of a condition.
func Negated(condition Node) Node { return &Unary{Operator: Not, Operand: condition} }

var operators = map[string]Operator{
	"&&": And, "and": And, "||": Or, "or": Or, "??": Coalesce,
	"==": Equal, "===": Equal, "is": Equal, "<": Less, "<=": LessOrEqual, ">": Greater, ">=": GreaterOrEqual,
	"in": In, "instanceof": InstanceOf,
	"+": Add, "-": Subtract, "*": Multiply, "/": Divide, "//": FloorDivide, "%": Remainder, "|": Union,
}

var negations = map[string]string{"!=": "==", "!==": "===", "is not": "is", "not in": "in"}

// Operate applies a binary operator by its usual spelling.
func Operate(spelling string, left, right Node) Node {
	if positive, negated := negations[spelling]; negated {
		return Negated(Operate(positive, left, right))
	}
	return &Binary{Operator: operators[spelling], Left: left, Right: right}
}

// JSONNull is null, which its text tells from JavaScript's undefined.
var JSONNull = &Const{Value: model.Value{Kind: model.Null, Text: "null"}}
