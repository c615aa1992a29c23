package interp

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

var kindsOfType = map[string][]model.Kind{
	"str": {model.String}, "bool": {model.Bool}, "int": {model.Number, model.Bool},
	"dict": {model.Map}, "Mapping": {model.Map}, "Dict": {model.Map},
}

var listTypes = map[string]kind{"list": listKind, "Array": listKind, "tuple": tupleKind, "set": setKind, "Set": setKind}

func (in *interpreter) isInstance(v, wanted value) model.Answer {
	if wanted.isList() {
		result := model.No
		for _, e := range in.itemsOf(wanted).entries {
			if e.value.isList() {
				return model.Maybe
			}
			if is := in.isInstance(v, e.value); is != model.No && result != model.Yes {
				result = is
			}
		}
		return result
	}
	return commonAnswer(v, func(v value) model.Answer {
		object, isObject := v.collection()
		if shown, ok := v.boxed.(*foreign); ok && shown.path == shownResource {
			return in.isOfClass(shown.pkg, wanted)
		}
		if v.isUnknown() || v.wrapped || v.Kind == model.Object {
			return model.Maybe
		}
		switch t := wanted.boxed.(type) {
		case *class:
			if t.enum == notEnum && t.underlying == nil {
				return model.AnswerOf(isObject && object.class.base(func(c *class) bool { return c == t }) != nil)
			}
		case *foreign:
			if isObject && object.typeName == t.name() {
				return model.Yes
			}
			if wantedKind, known := listTypes[t.name()]; known {
				return model.AnswerOf(isObject && object.kind == wantedKind)
			}
			if kinds, known := kindsOfType[t.last()]; known && t.origin == standard {
				return model.AnswerOf(slices.Contains(kinds, v.dataKind()))
			}
			if v.isNull() {
				return model.No
			}
		}
		return model.Maybe
	})
}

func (v value) dataKind() model.Kind {
	switch c, ok := v.collection(); {
	case !ok:
		return v.Kind
	case c.isList:
		return model.List
	case c.kind == mapKind:
		return model.Map
	}
	return model.Object
}
