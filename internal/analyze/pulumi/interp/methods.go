package interp

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
)

func (in *interpreter) callMethod(receiver value, name string, c *call) value {
	if is[*choice](receiver) {
		return in.forEachOption(receiver, func(option value) value { return in.callMethod(option, name, c) })
	}
	if method, ok := in.attribute(receiver, name); ok && (!receiver.wrapped || method.boxed != nil) {
		if f, ok := method.boxed.(*closure); ok && (f.receiver == nil || !f.node.Arrow) && receiver.isKeyed() && f.file.Language == ir.JavaScript {
			method = f.boundTo(receiver)
		}
		if method.isUnknown() && method.boxed == nil && is[*collection](receiver) {
			in.escape(receiver)
		}
		return in.callValue(method, c)
	}
	receiver = pointee(receiver)
	if inherited, ok := receiver.boxed.(*super); ok {
		receiver = inherited.self
	}
	if result, ok := in.libraryMethod(receiver, name, c); ok {
		if result.Sensitive = result.Sensitive || receiver.Sensitive; !receiver.isKeyed() {
			result = in.madeOf(result, receiver)
		}
		return in.asSensitiveAs(result, c)
	}
	object, isObject := receiver.collection()
	switch {
	case isObject && object.resource.Kind == model.Object && object.class.base(isUnreadClass) == nil:
	case receiver.IsScalar(), receiver.Kind == model.Object, receiver.Ref != nil, readingMethods[name]:
	default:
		if !is[*closure](receiver) {
			in.escape(receiver)
		}
		return in.callUnknown(c).derivedFrom(receiver)
	}
	return in.pureResult(c).derivedFrom(receiver)
}

// derivedFrom is v as made of the text of another value.
func (v value) derivedFrom(source value) value {
	v.Marks |= source.Marks & model.Volatile
	return v.from(source)
}

func (in *interpreter) libraryMethod(receiver value, name string, c *call) (value, bool) {
	switch t := receiver.boxed.(type) {
	case *settings:
		return in.readSetting(t.namespace, name, c), true
	case *closure:
		return in.functionMethod(t, name, c)
	case *class:
		if t.base(isModelClass) != nil && (name == "model_validate" || name == "parse_obj") {
			content := in.entriesOf(c.get(0))
			return in.instantiate(t, &call{named: content.entries, moreNamed: len(content.open) > 0, layers: content.layers, at: c.at}), true
		}
	}
	if result, ok := in.outputMethod(receiver, name, c); ok {
		return result, true
	}
	if name == ir.SliceMethod || name == "slice" && !receiver.isKeyed() {
		return in.slice(receiver, c.get(0), c.get(1)), true
	}
	object, isObject := receiver.collection()
	switch {
	case receiver.IsScalar():
		return in.textMethod(receiver, name, c)
	case receiver.isUnknown():
		if name == "toString" {
			return in.toText(receiver), true
		}
		return in.iterationMethod(receiver, name, c)
	case !isObject:
		return unknown, false
	case object.isList:
		return in.listMethod(receiver, name, c)
	case object.class.base(isModelClass) != nil:
		return in.modelMethod(receiver, name, c)
	case object.kind == recordKind && object.class == nil && name == "merge":
		return in.mergeOptions(state{entries: []entry{{value: receiver}, {value: c.get(0, "opts2")}}}), true
	case object.kind == recordKind:
		return in.merged(receiver), name == "_asdict"
	}
	return in.mapMethod(receiver, name, c)
}

func (in *interpreter) functionMethod(f *closure, name string, c *call) (value, bool) {
	switch name {
	case "bind":
		return in.partial(f.boundTo(c.get(0)), c.shifted()), true
	case "call":
		return in.callValue(f.boundTo(c.get(0)), c.shifted()), true
	case "apply":
		if items := in.itemsOf(c.get(1)); items.isExact() && in.language() == ir.JavaScript {
			return in.callValue(f.boundTo(c.get(0)), &call{positional: items.entries, at: c.at}), true
		}
	case "deleter":
		return of(f), true
	}
	return unknown, false
}

func (in *interpreter) partial(callee value, first *call) value {
	return function(func(later *call) value {
		both := *later
		both.layers = layered(later.layers, first.layers...)
		both.positional = slices.Concat(first.positional, later.positional)
		both.named = slices.Concat(later.named, slices.DeleteFunc(slices.Clone(first.named), func(e entry) bool {
			return state{entries: later.named}.find(e.key) >= 0
		}))
		if both.moreNamed = first.moreNamed || later.moreNamed; first.morePositional {
			both.positional, both.morePositional = first.positional, true
		}
		return in.callValue(callee, &both)
	})
}

func (in *interpreter) mapMethod(v value, name string, c *call) (value, bool) {
	m, _ := v.collection()
	key := c.get(0)
	switch name {
	case "get":
		return in.asDeclared(in.lookupOr(v, key, c.get(1)), v, key), true
	case "has", "hasOwnProperty":
		return answer(in.contains(v, key)), true
	case "keys":
		return in.view(in.keysOf(v)), true
	case "values":
		return in.view(in.valuesOf(v)), true
	case "items", "entries":
		return in.view(in.pairsOf(v)), true
	case "copy":
		return in.merged(v), true
	case "set":
		in.putKey(m, key, c.get(1), &c.at)
		return v, true
	case "setdefault":
		in.when(opposite(in.contains(v, key)), func() { in.putKey(m, key, c.get(1), &c.at) })
		return in.lookupOr(v, key, unknown), true
	case "update":
		in.update(m, in.entriesOf(in.dict(c)))
		return null, true
	case "pop", "delete":
		result := in.lookupOr(v, key, c.get(1))
		in.remove(m, key)
		if name == "delete" {
			result = in.tracer.derivedShallow(notNull, name)
		}
		return result, true
	case "clear":
		in.storeThrough(v, null)
		return null, true
	case "forEach":
		in.visit(in.pairsOf(v), in.following(v, ir.Pairs, func(pair, _ value) {
			in.apply(key, in.index(pair, number(1)), in.index(pair, number(0)))
		}))
		return null, true
	}
	return unknown, false
}

// view is what keys, values and the like give: in JavaScript, an iterator.
func (in *interpreter) view(items state) value {
	if in.language() == ir.JavaScript {
		return iterator(in.collect(listKind, items))
	}
	return in.collect(listKind, items)
}

// dict makes a map of another or of pairs, and then of named arguments.
func (in *interpreter) dict(c *call) value {
	made := in.newCollection(mapKind)
	// JavaScript takes pairs from any object but a Map by its iterator.
	object, _ := c.get(0).collection()
	if source := c.get(0); source.isList() || object != nil && object.kind != tableKind && in.language() == ir.JavaScript {
		in.visit(in.itemsOf(source), func(pair, _ value) {
			in.putKey(made, in.index(pair, number(0)), in.index(pair, number(1)), &c.at)
		})
	} else {
		in.update(made, in.entriesOf(source))
	}
	in.update(made, c.keywords())
	return of(made)
}
