package interp

import (
	"slices"
	"strconv"

	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
)

func (in *interpreter) callJavaScript(name string, c *call) (value, bool) {
	first := c.get(0)
	switch name {
	case "Object.assign", "lodash.assign":
		for _, layer := range c.values(1) {
			in.change(first, func(target *collection) { in.assignAll(target, layer) })
		}
		if first.isUnknown() {
			return in.merged(c.values(0)...), true
		}
		return first, true
	case "Object.keys":
		return in.collect(listKind, in.keysOf(in.asObject(first))), true
	case "Object.values":
		return in.collect(listKind, in.valuesOf(in.asObject(first))), true
	case "Object.entries":
		return in.collect(listKind, in.pairsOf(in.asObject(first))), true
	case "Object.fromEntries":
		return in.dict(c), true
	case "Object.hasOwn", "Object.prototype.hasOwnProperty.call":
		return answer(in.contains(first, c.get(1))), true
	case "Object.freeze", "Object.seal", "Object.preventExtensions":
		in.freeze(first, name == "Object.freeze")
		return first, true
	case "Promise.resolve":
		return first.asPromise(), true
	case "Promise.all":
		all := in.copyData(first, 1)
		in.change(all, func(list *collection) {
			for i, e := range list.entries {
				list.entries[i].value = e.value.awaited()
			}
		})
		return all.asPromise(), true
	case "Object.defineProperty":
		// Compiled modules mark their exports in this way.
		return first, c.get(1).Text == "__esModule"
	case "Array.isArray":
		return answer(in.isInstance(first, of(&foreign{origin: standard, path: "Array"}))), true
	case "Array.from":
		return in.arrayFrom(first, c), true
	case "Array":
		size, isKnown := first.asInt()
		if !isKnown || size < 0 || size > maxIterations || len(c.positional) > 1 || !in.spend(size) {
			return unknown, false
		}
		list := in.list(slices.Repeat([]value{null}, size)...)
		list.boxed.(*collection).hasHoles = true
		return list, true
	case "Math.min", "Math.max":
		return extreme(c.values(0), name == "Math.max"), true
	case "Set":
		return in.joined(setKind, first), true
	case "Map":
		table := in.dict(c)
		table.boxed.(*collection).kind = tableKind
		return table, true
	case "String":
		return in.toText(first), true
	case "String.fromCharCode":
		code, isKnown := first.asInt()
		return text(string(rune(code))).from(first), isKnown && len(c.positional) == 1 && code >= ' ' && code <= '~'
	case "RegExp":
		return newPattern(first, c.get(1)), true
	case "JSON." + ir.ThroughJSON:
		return in.throughJSON(first, maxValueDepth), true
	case "Boolean":
		return answer(in.truth(first)), true
	case "Number", "parseInt":
		return wholeNumber(first), len(c.positional) == 1 || c.get(1).Text == "10"
	case "structuredClone", "lodash.cloneDeep":
		return in.deepCopy(first, maxValueDepth), true
	case "JSON.parse":
		if data, isKnown := in.parseOpened(first); isKnown {
			return data, true
		}
		return in.parseJSON(first), true
	case "fs.readFileSync", "fs-extra.readFileSync":
		encoding := in.lookupOr(c.get(1), text("encoding"), c.get(1))
		if encoding.isNull() || encoding.Text == "utf8" || encoding.Text == "utf-8" {
			return in.readFile(first)
		}
	case "js-yaml.load", "js-yaml.safeLoad", "yaml.parse":
		if len(c.positional) == 1 {
			return in.parseOpened(first)
		}
	case "process.exit":
		return in.throw(c.at), true
	}
	return unknown, false
}

func (in *interpreter) arrayFrom(source value, c *call) value {
	list := in.joined(listKind, source)
	if size, ok := in.lookupOr(source, text("length"), unknown).asInt(); ok && size <= maxIterations {
		list = in.list(slices.Repeat([]value{null}, max(size, 0))...)
	}
	if mapped, ok := in.iterationMethod(list, "map", c.shifted()); ok {
		return mapped
	}
	return list
}

func extreme(numbers []value, isLargest bool) value {
	result, best := notNull, 0
	for i, v := range numbers {
		n, isKnown := v.asInt()
		if !isKnown || v.wrapped {
			return notNull.from(numbers...)
		}
		if i == 0 || n > best == isLargest {
			result, best = v, n
		}
	}
	return result
}

func wholeNumber(v value) value {
	if n, err := strconv.Atoi(v.Text); err == nil && v.IsScalar() {
		return number(n).from(v)
	}
	return notNull.from(v)
}
