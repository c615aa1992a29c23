package expr

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

func (e *Evaluator) template(node *hclsyntax.TemplateExpr, scope Scope) model.Value {
	if node.IsStringLiteral() {
		return written(convention.UnlessPlaceholder(e.fromCty(node.Parts[0].(*hclsyntax.LiteralValueExpr).Val)), node.SrcRange)
	}
	parts := make([]model.Value, len(node.Parts))
	var literals strings.Builder
	for i, part := range node.Parts {
		if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok {
			parts[i] = e.fromCty(literal.Val)
			literals.WriteString(parts[i].Text)
		} else {
			parts[i] = e.eval(part, scope)
			literals.WriteString(model.UnknownText)
		}
	}
	return written(convention.UnlessWrittenWithPlaceholder(e.concatenate(parts), literals.String()), node.SrcRange)
}

func (e *Evaluator) joinTemplate(list model.Value) model.Value {
	if list.IsOpen() {
		return e.undecided(list)
	}
	return e.concatenate(list.Items())
}

// concatenate joins scalars. Past an unknown part it keeps the text so far, which tells what the whole cannot be.
func (e *Evaluator) concatenate(parts []model.Value) model.Value {
	var text strings.Builder
	var marks model.Marks
	known := true
	for _, part := range parts {
		marks |= part.Marks
		switch {
		case !part.IsScalar() && part.Kind != model.Unknown:
			return e.fail()
		case part.Kind == model.Unknown && !part.NotNull:
			e.mayFail()
		}
		if known {
			text.WriteString(part.Text)
		}
		known = known && part.IsScalar()
		if text.Len() > maxStringBytes {
			return e.pastLimit(longString, parts...)
		}
		if !e.spend(len(part.Text) / 64) {
			return e.undecided(parts...)
		}
	}
	var joined model.Value
	if known {
		joined = normalized(text.String())
	} else {
		joined = model.Value{Text: text.String(), NotNull: true, Symbol: symbolOf("template", parts...)}
	}
	if joined.Marks = marks; slices.ContainsFunc(parts, model.Value.HidesKey) {
		joined.Marks &^= model.Name
	}
	return derived(joined, parts...).JoinedFrom(parts)
}

func (e *Evaluator) object(node *hclsyntax.ObjectConsExpr, scope Scope) model.Value {
	entries := make([]model.Entry, 0, len(node.Items))
	var open []string
	for _, item := range node.Items {
		e.noteKey(item)
		key, value := e.eval(item.KeyExpr, scope), e.eval(item.ValueExpr, scope)
		start, known := e.keyText(key)
		if !known {
			open = append(open, start)
			for i, earlier := range entries {
				if strings.HasPrefix(earlier.Key, start) {
					entries[i].Value = model.Either(earlier.Value, value)
				}
			}
			continue
		}
		at := Range(hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()))
		origin := model.NewTrail(model.Step{Kind: model.MapEntry, Name: key.Text, At: at, Repeats: repeats(entries, key.Text)})
		entries = append(entries, model.Entry{Key: key.Text, Value: value, Origin: origin})
	}
	return model.MapValue(entries, open)
}

// keyText reads a map key. For one that is unknown, or must not be shown, it gives what the key starts with.
func (e *Evaluator) keyText(key model.Value) (text string, known bool) {
	switch {
	case key.HidesKey():
		e.mayFail()
		return "", false
	case key.Kind == model.Unknown:
		e.mayFail()
		return key.Text, false
	case !key.IsScalar():
		e.fail()
		return "", false
	}
	return key.Text, true
}

func (e *Evaluator) loop(node *hclsyntax.ForExpr, scope Scope) model.Value {
	collection := e.eval(node.CollExpr, scope)
	switch collection.Kind {
	case model.Unknown, model.Object:
		unknown := e.undecided(collection)
		unknown.NotNull = true
		return unknown
	case model.List, model.Map:
	default:
		return e.fail()
	}
	var made []Element
	var open []string
	if collection.IsOpen() {
		e.mayFail()
		open = model.AnyKey
		if node.KeyVar != "" && node.KeyExpr != nil && hcl.ExprAsKeyword(node.KeyExpr) == node.KeyVar {
			open = collection.Openness()
		}
		open = slices.Clone(open)
	}
	for _, element := range Elements(collection) {
		inner := scope.With(node.ValVar, element.Value)
		if node.KeyVar != "" {
			inner = inner.With(node.KeyVar, element.Key)
		}
		switch e.included(node.CondExpr, inner) {
		case model.Yes:
			made = append(made, e.iteration(node, inner))
		case model.Maybe:
			open = append(open, e.possibleKey(node.KeyExpr, inner))
		case model.No:
		}
	}
	if node.KeyExpr == nil {
		list := listOf(made, len(open) > 0)
		if makesPairs(node) && len(made) == 0 && len(collection.Sources()) > 0 {
			// No item shows where the keys would come from.
			return list.Via(collection.Sources()[0])
		}
		return list
	}
	return e.mapOf(collection, made, open, node.Group)
}

// makesPairs reports whether a loop lists a map's entries as objects of a key and a value, so that a new key comes by the map.
func makesPairs(node *hclsyntax.ForExpr) bool {
	pair, isObject := node.ValExpr.(*hclsyntax.ObjectConsExpr)
	return isObject && node.KeyExpr == nil && len(pair.Items) == 2 && slices.ContainsFunc(pair.Items, func(item hclsyntax.ObjectConsItem) bool {
		return hcl.ExprAsKeyword(item.KeyExpr) == "key" && node.KeyVar != "" && hcl.ExprAsKeyword(item.ValueExpr) == node.KeyVar
	})
}

func (e *Evaluator) included(condition hclsyntax.Expression, scope Scope) model.Answer {
	if condition == nil {
		return model.Yes
	}
	return e.truth(e.eval(condition, scope))
}

func (e *Evaluator) iteration(node *hclsyntax.ForExpr, scope Scope) Element {
	made := Element{Value: e.eval(node.ValExpr, scope)}
	if node.KeyExpr != nil {
		made.Key = e.eval(node.KeyExpr, scope)
	}
	return made
}

// possibleKey is the start of the key for an iteration that a condition may leave out.
func (e *Evaluator) possibleKey(keyExpr hclsyntax.Expression, scope Scope) string {
	if keyExpr == nil {
		return ""
	}
	if key, works := e.evalIfReached(keyExpr, scope); works && !key.HidesKey() {
		return key.Text
	}
	return ""
}

func listOf(made []Element, open bool) model.Value {
	items := make([]model.Value, len(made))
	for i, element := range made {
		items[i] = element.Value
	}
	return model.ListValue(items, open)
}

func (e *Evaluator) mapOf(collection model.Value, made []Element, open []string, grouped bool) model.Value {
	var entries []model.Entry
	groups := map[string][]model.Value{}
	for _, element := range made {
		key, known := e.keyText(element.Key)
		switch {
		case !known:
			open = append(open, key)
			continue
		case groups[key] == nil:
			entries = append(entries, model.Entry{Key: key, Value: element.Value, Origin: element.Key.Trail, Overrides: overriddenIn(collection, key, element.Value)})
		case !grouped:
			return e.fail()
		}
		groups[key] = append(groups[key], element.Value)
	}
	if grouped {
		for i, entry := range entries {
			entries[i].Value = model.ListValue(groups[entry.Key], len(open) > 0)
		}
	}
	return collection.Remade(entries, open)
}
