package expr

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// builtin is a function that we implement ourselves, because it must keep trails or work beside unknown values.
type builtin struct {
	// maxArgs is negative when there is no limit.
	minArgs, maxArgs int
	call             func(e *Evaluator, args []model.Value) model.Value
}

var builtins = map[string]builtin{
	"alltrue":       {1, 1, quantifier(model.No)},
	"anytrue":       {1, 1, quantifier(model.Yes)},
	"basename":      {1, 1, baseName},
	"bcrypt":        {1, 2, volatile()},
	"coalesce":      {1, -1, (*Evaluator).coalesce},
	"coalescelist":  {1, -1, (*Evaluator).coalesceList},
	"compact":       {1, 1, (*Evaluator).compact},
	"concat":        {1, -1, (*Evaluator).concat},
	"contains":      {2, 2, (*Evaluator).contains},
	"dirname":       {1, 1, dirName},
	"distinct":      {1, 1, (*Evaluator).distinct},
	"element":       {2, 2, (*Evaluator).element},
	"flatten":       {1, 1, (*Evaluator).flatten},
	"index":         {2, 2, (*Evaluator).position},
	"issensitive":   {1, 1, (*Evaluator).isSensitive},
	"join":          {2, -1, (*Evaluator).join},
	"keys":          {1, 1, mapParts(func(element Element) model.Value { return element.Key })},
	"length":        {1, 1, (*Evaluator).length},
	"list":          {0, -1, func(_ *Evaluator, args []model.Value) model.Value { return model.ListValue(args, false) }},
	"lookup":        {2, 3, (*Evaluator).lookup},
	"map":           {0, -1, (*Evaluator).pairs},
	"matchkeys":     {3, 3, (*Evaluator).matchKeys},
	"merge":         {0, -1, (*Evaluator).merge},
	"nonsensitive":  {1, 1, func(_ *Evaluator, args []model.Value) model.Value { return args[0].Revealed() }},
	"one":           {1, 1, (*Evaluator).one},
	"pathexpand":    {1, 1, (*Evaluator).expandPath},
	"plantimestamp": {0, 0, volatile("T", ":")},
	"range":         {1, 3, (*Evaluator).numberRange},
	"sensitive":     {1, 1, (*Evaluator).declare},
	"setproduct":    {2, -1, (*Evaluator).setProduct},
	"slice":         {3, 3, (*Evaluator).slice},
	"timestamp":     {0, 0, volatile("T", ":")},
	"tobool":        {1, 1, converting(cty.Bool)},
	"tolist":        {1, 1, converting(cty.List(cty.DynamicPseudoType))},
	"tomap":         {1, 1, converting(cty.Map(cty.DynamicPseudoType))},
	"tonumber":      {1, 1, converting(cty.Number)},
	"toset":         {1, 1, converting(cty.Set(cty.DynamicPseudoType))},
	"tostring":      {1, 1, converting(cty.String)},
	"uuid":          {0, 0, volatile()},
	"values":        {1, 1, mapParts(func(element Element) model.Value { return element.Value })},
	"zipmap":        {2, 2, (*Evaluator).zipmap},
}

func (e *Evaluator) call(node *hclsyntax.FunctionCallExpr, scope Scope) model.Value {
	name := strings.TrimPrefix(node.Name, "core::")
	switch {
	case name == "try" && !node.ExpandFinal:
		return e.try(node.Args, scope)
	case name == "can" && len(node.Args) == 1:
		_, fails := e.attempt(node.Args[0], scope)
		return answerValue(model.Yes - fails)
	}
	args := e.evalAll(node.Args, scope)
	result := e.asSensitiveAs(name, e.apply(name, args, node.ExpandFinal, scope), args)
	if result.Is(model.Volatile) && !slices.ContainsFunc(args, func(arg model.Value) bool { return arg.MarksWithin()&model.Volatile != 0 }) {
		// A finding about the value stands at this call.
		return result.Because(model.DoubtAt(model.ChangesEachRun, node.Name, Range(node.Range())))
	}
	return result
}

func (e *Evaluator) apply(name string, args []model.Value, expandFinal bool, scope Scope) model.Value {
	if expandFinal {
		last := len(args) - 1
		expanded := args[last]
		args = slices.Clone(args)
		switch {
		case expanded.Kind == model.List && !expanded.IsOpen():
			args = append(args[:last], expanded.Items()...)
		case name == "merge" && expanded.IsOpen():
			args = append(append(args[:last], expanded.Items()...), e.undecided(expanded))
		default:
			return e.undecided(args...)
		}
	}
	if own, exists := builtins[name]; exists {
		if len(args) < own.minArgs || own.maxArgs >= 0 && len(args) > own.maxArgs {
			return e.fail()
		}
		for _, arg := range args {
			if !e.spend(arg.Len()) {
				return model.Value{}
			}
		}
		return own.call(e, args)
	}
	extender, isExtended := scope.Module.(Extender)
	if isExtended && name == "jsondecode" && len(args) == 1 && args[0].Kind == model.Map {
		return args[0]
	}
	if fn, exists := pureFunctions[name]; exists {
		return e.callPure(name, fn, args)
	}
	if name == "abspath" && len(args) == 1 {
		return e.absolutePath(args[0], scope)
	}
	if name == "templatestring" && len(args) == 2 && args[0].Kind == model.String {
		return e.templateFile([]byte(args[0].Text), args[0], args[1], scope)
	}
	if name == "base64gzip" {
		return resultOf(name, e.undecided(args...), args)
	}
	if _, readsFiles := arityOnFiles(name); isExtended && !readsFiles {
		return e.callExtension(extender, name, args)
	}
	return e.callOnFiles(name, args, scope)
}

func (e *Evaluator) callPure(name string, fn function.Function, args []model.Value) model.Value {
	spelled, searchesPath := spellPath(name, args)
	result := e.callCty(name, fn, spelled)
	switch {
	case searchesPath:
		result = withoutCheckout(result)
	case name == "format" && result.Kind == model.Unknown && len(args) > 0 && args[0].Kind == model.String:
		result.Text, _, _ = strings.Cut(args[0].Text, "%")
		result.NotNull = true
	}
	return resultOf(name, result, args)
}

// try takes the first argument that surely works. One that only might could give way to any that follows.
func (e *Evaluator) try(args []hclsyntax.Expression, scope Scope) model.Value {
	for i, arg := range args {
		switch value, fails := e.attempt(arg, scope); fails {
		case model.No:
			return value
		case model.Maybe:
			fallback, fallbackFails := e.isolated(func() model.Value { return e.try(args[i+1:], scope) })
			e.fails = max(e.fails, min(fallbackFails, model.Maybe))
			if fallbackFails == model.Yes {
				return value
			}
			return model.Either(value, fallback)
		case model.Yes:
		}
	}
	return e.fail()
}

func converting(want cty.Type) func(*Evaluator, []model.Value) model.Value {
	return func(e *Evaluator, args []model.Value) model.Value { return e.convert(args[0], want, nil) }
}

// expect reports whether value is of the given kind. If not, it records that the call fails or may fail.
func (e *Evaluator) expect(kind model.Kind, value model.Value) bool {
	switch value.Kind {
	case kind:
		return true
	case model.Unknown, model.Object:
		e.mayFail()
	default:
		e.fail()
	}
	return false
}
