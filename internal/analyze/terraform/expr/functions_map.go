package expr

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

func (e *Evaluator) merge(args []model.Value) model.Value {
	for _, arg := range args {
		if arg.Kind != model.Null {
			e.expect(model.Map, arg)
		}
	}
	return model.Merge(args...)
}

func (e *Evaluator) lookup(args []model.Value) model.Value {
	collection, key := args[0], args[1]
	switch {
	case collection.Kind == model.List:
		return e.fail()
	case collection.Kind == model.Map && key.Kind == model.Unknown:
		return e.anyOf(collection, key, slices.Clone(args[2:]))
	case len(args) == 2, collection.Kind != model.Map, !key.IsScalar():
		value := e.index(collection, key)
		if len(args) == 3 && collection.Kind == model.Unknown {
			return derived(model.Value{Symbol: symbolOf("lookup", args...)}, args...)
		}
		return value
	}
	value, has := collection.Get(key.Text)
	if has == model.No {
		return args[2]
	}
	return value
}

func mapParts(part func(Element) model.Value) func(*Evaluator, []model.Value) model.Value {
	return func(e *Evaluator, args []model.Value) model.Value {
		if !e.expect(model.Map, args[0]) {
			return derived(model.Value{}, args...)
		}
		var parts []model.Value
		for _, element := range Elements(args[0]) {
			parts = append(parts, part(element))
		}
		return model.ListValue(parts, args[0].IsOpen())
	}
}

func (e *Evaluator) zipmap(args []model.Value) model.Value {
	keys, values := args[0], args[1]
	if !e.expect(model.List, keys) || keys.IsOpen() {
		return e.undecided(args...)
	}
	valuesKnown := e.expect(model.List, values) && !values.IsOpen()
	if valuesKnown && keys.Len() != values.Len() {
		return e.fail()
	}
	layers := make([]model.Value, keys.Len())
	for i, key := range keys.Items() {
		var value model.Value
		if valuesKnown {
			value = values.Item(i)
		} else {
			value = e.undecided(values)
		}
		if text, known := e.keyText(key); known {
			layers[i] = model.MapValue([]model.Entry{{Key: text, Value: value, Origin: key.Trail}}, nil)
		} else {
			layers[i] = model.MapValue(nil, []string{text})
		}
	}
	return model.Merge(layers...)
}

// pairs is the map function of Terraform before 0.15, whose arguments are keys and values in turn.
func (e *Evaluator) pairs(args []model.Value) model.Value {
	var keys, values []model.Value
	for pair := range slices.Chunk(args, 2) {
		keys, values = append(keys, pair[0]), append(values, pair[1:]...)
	}
	return e.zipmap([]model.Value{model.ListValue(keys, false), model.ListValue(values, false)})
}
