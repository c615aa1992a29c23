package interp

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

// keyStyle says how the keys of a map are to be spelled for the engine.
type keyStyle uint8

const (
	propertyKeys keyStyle = iota
	dataKeys
)

func keyStyleUnder(outer keyStyle, property string, v value) keyStyle {
	if outer == dataKeys || program.IsDataMap(property) && !v.isList() {
		return dataKeys
	}
	return propertyKeys
}

// toModel is a value as the engine would get it.
func (in *interpreter) toModel(v value, p keyStyle, depth int) model.Value {
	if v.boxed == nil {
		if v.isNull() {
			v.Text = ""
		}
		return in.tracer.encode(v)
	}
	result := model.Value{}
	if depth > maxValueDepth || !in.spend(1) {
		return result
	}
	switch t := v.boxed.(type) {
	case *reference:
		return in.toModel(t.load(), p, depth+1)
	case *choice:
		if in.tracer != nil {
			result = in.tracedChoice(v, p, depth+1)
		} else {
			result = in.choiceToModel(t.options, p, depth+1)
		}
	case *collection:
		switch in.watch(&t.store); {
		case t.resource.Kind == model.Object:
			return t.resource
		case t.kind == tableKind:
			// The SDK goes by an object's keys, and a Map has none.
			result = model.MapValue(nil, nil)
		case t.isList:
			result = in.listToModel(t, p, depth+1)
		default:
			result = in.mapToModel(t, p, depth+1)
		}
	default:
		result = in.tracer.encode(value{term: in.tracer.termOf(v)})
	}
	result.Marks |= v.Marks
	return result.Within(v.Value)
}

func (in *interpreter) choiceToModel(options []value, p keyStyle, depth int) model.Value {
	var result model.Value
	for i, option := range options {
		converted := in.toModel(option, p, depth)
		switch {
		case i == 0:
			result = converted
		case p == dataKeys && result.Kind == model.Null && converted.Kind == model.Map:
			result = model.Either(converted, model.MapValue(nil, nil))
		case p == dataKeys && result.Kind == model.Map && converted.Kind == model.Null:
			result = model.Either(result, model.MapValue(nil, nil))
		default:
			result = model.Either(result, converted)
		}
	}
	return result
}

func (in *interpreter) listToModel(list *collection, p keyStyle, depth int) model.Value {
	var items []model.Value
	in.spend(len(list.entries))
	for _, e := range list.entries {
		if !e.maybe || in.tracer != nil {
			items = append(items, in.toModel(e.value, p, depth))
		}
	}
	made := model.ListValue(items, !list.isExact())
	if len(list.layers) > 0 {
		made.Symbol = in.tracer.record.Symbol(trace.New(trace.List, "", list.layers...))
	}
	return made
}

func (in *interpreter) mapToModel(c *collection, p keyStyle, depth int) model.Value {
	isRecord := c.kind == recordKind && in.language() != ir.JavaScript
	if isRecord {
		p = propertyKeys
	}
	open := slices.Clone(c.open)
	if in.tracer != nil {
		open = in.tracer.record.Openness(open, c.layers)
	}
	entries := make([]model.Entry, 0, len(c.entries))
	in.spend(len(c.entries))
	for _, e := range c.entries {
		if c.isPrivate(e) {
			continue
		}
		key := e.key
		// A selector is a data map in a Service, and holds one in a Deployment.
		isProperty := p == propertyKeys || key == "match_labels" || key == "match_expressions"
		if isRecord || isProperty && in.language() == ir.Python && strings.Contains(key, "_") {
			key = program.CamelCase(key)
		}
		inner := keyStyleUnder(p, key, e.value)
		converted := model.Entry{Key: key, Value: in.toModel(e.value, inner, depth), Origin: e.origin}
		switch {
		case converted.Value.Kind == model.Null:
		case e.maybe && in.tracer != nil:
			converted.Value = in.tracer.optional(converted.Value)
			entries = append(entries, converted)
		case e.maybe || in.tracer == nil && p == dataKeys && slices.ContainsFunc(e.value.options(), value.isNull):
			open = append(open, key)
		default:
			if e.overrides != nil && p == dataKeys && e.overrides.value.boxed == nil && !e.overrides.value.isNull() {
				converted.Overrides = &model.Entry{Key: key, Value: e.overrides.value.Value, Origin: e.overrides.origin, LostTo: e.overrides.lostTo}
			}
			entries = append(entries, converted)
		}
	}
	made := model.MapValue(convention.UnlessPlaceholders(entries, open))
	if len(c.sources) == 0 {
		return made
	}
	layers := make([]model.Value, 0, len(c.sources)+1)
	for _, source := range c.sources {
		layers = append(layers, model.MapValue(nil, nil).Via(source))
	}
	return model.Merge(append(layers, made)...)
}

// fromModel gives the program a value of the host's.
func (in *interpreter) fromModel(v model.Value) value {
	return in.fromModelAs(v, nil, dataKeys, 0)
}

// fromModelAs respells the keys of properties.
func (in *interpreter) fromModelAs(v model.Value, respell func(string) string, p keyStyle, depth int) value {
	if v.Kind == model.Null && p == dataKeys && depth > 0 {
		return in.jsonNull()
	}
	if v.Kind != model.Map && v.Kind != model.List {
		return in.tracer.decode(v)
	}
	result := value{Value: model.Value{Sensitive: v.Sensitive, Marks: v.Marks, Trail: v.Trail}}
	if depth > maxValueDepth || !in.spend(1+v.Len()) {
		return result
	}
	v.Trail = nil
	made := in.newCollection(mapKind)
	if v.Kind == model.List {
		if made = in.newCollection(listKind); v.IsOpen() {
			made.open = model.AnyKey
		}
		if layers := in.tracer.decode(v).term; layers != nil {
			made.layers = layers.Parts
		}
		for _, item := range v.Items() {
			made.entries = append(made.entries, entry{value: in.fromModelAs(item, respell, p, depth+1)})
		}
	} else {
		made.open, made.sources = slices.Clip(v.Openness()), v.Sources()
		if in.tracer != nil {
			made.open, made.layers = in.tracer.record.Layers(made.open)
		}
		respells := p == propertyKeys && respell != nil
		if respells && in.language() == ir.Go {
			made.kind = recordKind
		}
		for _, e := range v.Entries() {
			inner := p
			if program.IsDataMap(e.Key) && e.Value.Kind != model.List {
				inner = dataKeys
			}
			converted := entry{key: e.Key, value: in.fromModelAs(e.Value, respell, inner, depth+1), origin: e.Origin}
			if e.Overrides != nil && e.Overrides.Value.IsScalar() {
				converted.overrides = &entry{key: e.Key, value: plain(e.Overrides.Value), origin: e.Overrides.Origin, lostTo: e.Overrides.LostTo}
			}
			if respells {
				converted.key = respell(e.Key)
			}
			made.entries = append(made.entries, fromOptional(converted))
		}
	}
	result.boxed = made
	return result
}

// parseJSON reads text as data, whose keys have the trail of the text.
func (in *interpreter) parseJSON(source value) value {
	if source.Kind != model.String || !in.spend(len(source.Text)/4) || !json.Valid([]byte(source.Text)) {
		return in.tracer.derived(unknown.from(source).asResolved(), "JSON", source)
	}
	if source.Sensitive {
		// Its keys would show the secret's text.
		return in.tracer.derived(unknown.within(source).asResolved(), "JSON", source)
	}
	decoder := json.NewDecoder(strings.NewReader(source.Text))
	decoder.UseNumber()
	return in.decodeJSON(decoder).within(source)
}

// decodeJSON takes the next value of valid JSON.
func (in *interpreter) decodeJSON(decoder *json.Decoder) value {
	next, _ := decoder.Token()
	switch next := next.(type) {
	case string:
		return text(next)
	case bool:
		return boolean(next)
	case json.Number:
		return plain(model.Value{Kind: model.Number, Text: next.String()})
	case json.Delim:
		made := in.newCollection(listKind)
		if next == '{' {
			made = in.newCollection(mapKind)
		}
		for decoder.More() {
			if first := in.decodeJSON(decoder); made.isList {
				in.push(made, entry{value: first})
			} else {
				in.putKey(made, first, in.decodeJSON(decoder), nil)
			}
		}
		_, _ = decoder.Token()
		return of(made)
	}
	return in.jsonNull()
}

// jsonNull is the null of data, which JavaScript tells from undefined.
func (in *interpreter) jsonNull() value {
	if in.language() == ir.JavaScript {
		return plain(ir.JSONNull.Value)
	}
	return null
}
