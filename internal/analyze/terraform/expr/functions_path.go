package expr

import (
	"path"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

const absoluteSymbol = "ending in /"

// Absolute is an absolute path of which only the end is known, as that of a folder in a checkout is.
func Absolute(ending string) model.Value {
	absolute := model.Value{NotNull: true}
	if ending = path.Clean(ending); ending != "." && ending != ".." && !strings.HasPrefix(ending, "../") {
		absolute.Symbol = absoluteSymbol + ending
	}
	return absolute
}

// pathPart is basename or dirname. They work on slashes whatever the host, so that a review does not depend on it.
func pathPart(ofText func(string) string, ofEnding func(string) model.Value) func(*Evaluator, []model.Value) model.Value {
	return func(e *Evaluator, args []model.Value) model.Value {
		if ending, isAbsolute := strings.CutPrefix(args[0].Symbol, absoluteSymbol); isAbsolute {
			return derived(ofEnding(ending), args...)
		}
		if !args[0].IsScalar() {
			return e.undecided(args...)
		}
		return derived(model.StringValue(ofText(args[0].Text)), args...)
	}
}

var (
	baseName = pathPart(path.Base, func(ending string) model.Value { return model.StringValue(path.Base(ending)) })
	dirName  = pathPart(path.Dir, func(ending string) model.Value { return Absolute(path.Dir(ending)) })
)

// checkoutWord stands for the start of an absolute path while a function searches it. Code that has to run in any
// checkout cannot depend on that part, so it is taken to match nothing.
const checkoutWord = "tagtracecheckout"

// checkoutPrefix has so many folders that counting from the start of a path never reaches a known one.
var checkoutPrefix = strings.Repeat("/"+checkoutWord, 16) + "/"

// searchedArgument gives, for each function that picks text apart, the position of that text.
var searchedArgument = map[string]int{"split": 1, "regex": 1, "regexall": 1, "replace": 0, "strcontains": 0, "endswith": 0}

// spellPath writes out an absolute path that a function is to search, and reports whether there is one.
func spellPath(function string, args []model.Value) ([]model.Value, bool) {
	position, searches := searchedArgument[function]
	if !searches || position >= len(args) {
		return args, false
	}
	ending, isAbsolute := strings.CutPrefix(args[position].Symbol, absoluteSymbol)
	if isAbsolute {
		args = slices.Clone(args)
		args[position] = derived(model.StringValue(checkoutPrefix+ending), args[position])
	}
	return args, isAbsolute
}

// withoutCheckout makes unknown the parts of a result that hold the start of a path.
func withoutCheckout(result model.Value) model.Value {
	switch {
	case result.Kind == model.List:
		items := result.Items()
		for i := range items {
			items[i] = withoutCheckout(items[i])
		}
		return model.ListValue(items, false)
	case result.Kind == model.Map:
		entries := result.Entries()
		for i := range entries {
			entries[i].Value = withoutCheckout(entries[i].Value)
		}
		return model.MapValue(entries, nil)
	case result.Text == checkoutWord:
		return model.Value{NotNull: true, Symbol: checkoutWord}
	case strings.Contains(result.Text, checkoutWord):
		return model.Value{NotNull: true}
	}
	return result
}

// expandPath leaves a path as it is, unless it starts at the home folder of whoever runs Terraform.
func (e *Evaluator) expandPath(args []model.Value) model.Value {
	switch {
	case args[0].Kind == model.Null:
		return e.fail()
	case args[0].Kind != model.String, strings.HasPrefix(args[0].Text, "~"):
		return e.undecided(args...)
	}
	return args[0]
}

func (e *Evaluator) absolutePath(relative model.Value, scope Scope) model.Value {
	ending, isKnown := strings.CutPrefix(scope.lookup("path", nil).Field("cwd").Symbol, absoluteSymbol)
	switch {
	case strings.HasPrefix(relative.Symbol, absoluteSymbol):
		return relative
	case !isKnown || relative.Kind != model.String || path.IsAbs(relative.Text):
		return e.undecided(relative)
	}
	return derived(Absolute(path.Join(ending, relative.Text)), relative)
}
