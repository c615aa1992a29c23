// Package ir is the one small form that every language is lowered to. Nodes are immutable, and shared between runs.
package ir

import "github.com/tagtrace/tagtrace/internal/analyze/model"

// Language selects the few rules of evaluation that differ, and the standard library.
type Language uint8

// The languages.
const (
	JavaScript Language = iota
	Python
	Go
	YAML
)

// File is one lowered source file.
type File struct {
	Path, Text string
	Language   Language
	// Package is a Go file's package name.
	Package string
	// Header binds names for this file alone. Body binds them for its whole module.
	Header, Body []Node
	// Imports are the specifiers that it may load.
	Imports []string
	// Types are those that it names.
	Types map[string]*Type
	// TypeReads is empty in a language whose types cannot refer to values.
	TypeReads TypeReads
	// Problem says why the file could not be lowered, in which case it has no Body.
	Problem *model.Skip
}

// Broken is a file that cannot be run.
func Broken(path string, line int, reason model.Text) *File {
	at := model.Range{File: path, Line: line, EndLine: line}
	return &File{Path: path, Problem: &model.Skip{At: at, Reason: reason, Cause: model.SyntaxError}}
}

// Unparsed is a file with a syntax error. The parser's complaint and the mistake, as in source.InvisibleMistake, may be empty.
func Unparsed(path string, line int, complaint, mistake string) *File {
	reason := model.Say("there is a syntax error")
	if complaint != "" {
		reason = model.Say("%s: %s", reason, model.Quote(complaint))
	}
	if mistake != "" {
		reason = model.Say("%s; "+mistake, reason)
	}
	return Broken(path, line, reason)
}

// MaxDepth is the deepest nesting of syntax that is lowered.
const MaxDepth = 1000

// TooDeep is a file that passes MaxDepth.
func TooDeep(path string, line int) *File {
	return Broken(path, line, model.Say("the code is nested too deeply to read"))
}

// Node is an expression or a statement. The nil Node does nothing, and its value is null.
type Node interface{ node() }

type (
	// Const is a scalar, a null or an unknown.
	Const struct{ Value model.Value }
	// Name reads a variable.
	Name struct{ Name string }
	// Template joins its parts as text. One that Lifts sees through Pulumi's outputs.
	Template struct {
		Parts []Node
		Lifts bool
		At    model.Range
	}
	// List makes a list, a set or a tuple.
	List struct {
		Items      []Argument
		Set, Tuple bool
	}
	// Map makes a map.
	Map struct {
		Entries  []Entry
		Declared *Declared
	}
	// Composite makes a map, list or record, as its Go type decides. Type is nil where it cannot be named.
	Composite struct {
		Type    Node
		Entries []Entry
	}
	// Shape is a Go type without a name. Its Kind is Map, List, the kind of a scalar, Null for a pointer, or Unknown.
	// A map of scalars also has the kind of its Item.
	Shape struct{ Kind, Item model.Kind }
	// Zero is the zero value of a Go type.
	Zero struct{ Type Node }
	// Member reads an attribute. An Optional one is null when its holder is.
	Member struct {
		Of       Node
		Name     string
		Optional bool
		// NameAt is where the name is written, if it is.
		NameAt Span
	}
	// Index reads an item.
	Index struct {
		Of, Key  Node
		Optional bool
	}
	// Call calls or constructs. It is Discarded when it is a statement of its own. An Optional one is left
	// out, with its arguments, when there is nothing to call.
	Call struct {
		Optional       bool
		Callee         Node
		Arguments      []Argument
		New, Discarded bool
		At             model.Range
	}
	// Function makes a closure. An Arrow has no receiver of its own, and a Generator's result is unknown.
	Function struct {
		Name                            string
		Parameters                      []Parameter
		Body                            []Node
		Arrow, Generator, Getter, Async bool
		// Results counts a Go function's results. Several are returned as a list.
		Results int
		Result  *Declared
	}
	// Class makes a class of the names that Body binds. A Go type that is not a struct has an Underlying type.
	Class struct {
		Name       string
		Bases      []Node
		Fields     []Field
		Body       []Node
		Underlying Node
	}
	// Super is the current receiver, seen as its next base class.
	Super struct{}
	// Unary applies an operator.
	Unary struct {
		Operator Operator
		Operand  Node
	}
	// Binary applies an operator. And, Or and Coalesce evaluate Right only when they need it.
	Binary struct {
		Operator    Operator
		Left, Right Node
	}
	// Import loads a module. One that is ForEffect binds no name, and one that is ByOwnName also binds the name that a
	// Go package gives itself.
	Import struct {
		Specifier                     string
		Default, ForEffect, ByOwnName bool
		At                            model.Range
	}
	// Opaque is syntax that is not understood. Whatever it Uses is handed to unknown code, and its value is unknown.
	Opaque struct{ Uses []Node }
	// TraceOnly is code that no tag depends on, such as an assertion, and that only a traced run evaluates unless it is
	// needed Always. Its value is unknown, and worked out from that of its Body.
	TraceOnly struct {
		Body   Node
		Always bool
	}
	// Assign stores to a Name, Member, Index, Pattern or dereference, and has the stored value. A nil Target drops it.
	Assign struct {
		Target, Value Node
		Declares      Extent
		Declared      *Declared
		At            model.Range
	}
	// Pattern is a target that takes a value apart.
	Pattern struct{ Elements []Element }
	// Delete removes a Member or Index.
	Delete struct{ Target Node }
	// If is both the statement and the expression.
	If struct{ Condition, Then, Else Node }
	// Block runs statements, and has the value of the last. A Scoped one has variables of its own.
	Block struct {
		Body   []Node
		Scoped bool
	}
	// Each loops over a collection.
	Each struct {
		Target, Over, Body Node
		Yields             Yield
		Declares           Extent
		Label              string
		At                 model.Range
	}
	// While loops on a condition. One that Rebinds gives each iteration its own copy of the innermost scope.
	While struct {
		Rebinds               bool
		Condition, Body, Post Node
		Label                 string
		At                    model.Range
	}
	// Breakable is a switch, or another statement that Break leaves and Continue passes by.
	Breakable struct {
		Body  Node
		Label string
	}
	// Break leaves a loop or a Breakable.
	Break struct{ Label string }
	// Continue starts a loop's next iteration.
	Continue struct{ Label string }
	// Return leaves a function. A Failure returns a Go error.
	Return struct {
		Value   Node
		Failure bool
	}
	// Throw raises an error.
	Throw struct{ At model.Range }
	// Try runs Body, perhaps one of Handlers after any part of it, and Finally on the way out.
	Try struct {
		Body, Finally Node
		Handlers      []Node
	}
	// Lazy is a module's variable, assigned when it is first needed and at the latest in its turn.
	Lazy struct {
		Names  []string
		Assign *Assign
	}
	// Method attaches a function to a Go type.
	Method struct {
		Type     string
		Function *Function
		Pointer  bool
	}
	// ImportAll binds every public name of a module.
	ImportAll struct{ From *Import }
)

// Entry is a key with its value. Without a Key it is a spread in a Map, and positional in a Composite.
type Entry struct {
	Key, Value Node
	At         model.Range
}

// Spread says how an argument or parameter stands for several.
type Spread uint8

// The spreads.
const (
	Single Spread = iota
	Positional
	Keywords
)

// Argument is an argument of a call, or an item of a list.
type Argument struct {
	Name   string
	Value  Node
	Spread Spread
	At     model.Range
}

// Parameter is a function's input.
type Parameter struct {
	Name        string
	Default     Node
	Spread      Spread
	KeywordOnly bool
	Declared    *Type
}

// Field is a declared field of a record. Alias is its name in JSON.
type Field struct {
	Name, Alias string
	Type        Node
	Embedded    bool
	// Declared is the annotation of a field in Python.
	Declared *Type
	// At is where the name is written.
	At model.Range
}

// Element is a part of a Pattern. Without a Key it goes by position.
type Element struct {
	Key, Target, Default Node
	Rest                 bool
	// KeyAt is where the key is written.
	KeyAt Span
}

// Extent is where an assignment declares its names.
type Extent uint8

// The extents.
const (
	Nowhere Extent = iota
	InBlock
	InFunction
)

// Yield is what a loop takes from its collection.
type Yield uint8

// The yields. Items are a list's values and a map's keys; Keys and Pairs count a list's positions as keys.
const (
	Items Yield = iota
	Keys
	Pairs
)
