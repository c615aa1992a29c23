package interp

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// copyData copies maps and lists to some depth. Objects keep their identity.
func (in *interpreter) copyData(v value, depth int) value {
	return in.copyWith(v, depth, func(c *collection) (kind, bool) { return c.kind, c.kind != recordKind })
}

// deepCopy copies objects too, except for components.
func (in *interpreter) deepCopy(v value, depth int) value {
	return in.copyWith(v, depth, func(c *collection) (kind, bool) { return c.kind, c.resource.Kind != model.Object })
}

// dump turns objects into maps.
func (in *interpreter) dump(v value) value {
	return in.copyWith(v, maxValueDepth, func(c *collection) (kind, bool) {
		if c.kind == recordKind {
			return mapKind, c.class != nil && c.resource.Kind != model.Object
		}
		return c.kind, true
	})
}

func (in *interpreter) copyWith(v value, depth int, as func(*collection) (kind, bool)) value {
	if is[*choice](v) {
		options := v.options()
		for i, option := range options {
			options[i] = in.copyWith(option, depth, as)
		}
		return eitherOf(options)
	}
	original, ok := v.collection()
	if !ok || depth == 0 || !in.spend(1+len(original.entries)) {
		return v
	}
	k, copies := as(original)
	if !copies {
		return v
	}
	copied := in.newCollection(k)
	if copied.state = original.clone(); k == original.kind {
		copied.class, copied.typeName = original.class, original.typeName
	}
	for i, e := range copied.entries {
		copied.entries[i].value = in.copyWith(e.value, depth-1, as)
	}
	v.boxed = copied
	return v
}

func (in *interpreter) replaced(original value, depth int, changes state) value {
	copied := in.deepCopy(original, depth)
	in.change(copied, func(c *collection) { in.update(c, changes) })
	return copied
}

// throughJSON is what is left of a value that is written as JSON and read again.
func (in *interpreter) throughJSON(v value, depth int) value {
	original, isCollection := v.collection()
	switch {
	case v.wrapped || v.isPromise || depth == 0:
	case v.IsScalar(), v.isNull():
		return v
	case isCollection && original.class == nil && (original.kind == mapKind || original.kind == listKind) && original.find("toJSON") < 0:
		if !in.spend(1 + len(original.entries)) {
			return unknown
		}
		copied := in.newCollection(original.kind)
		copied.state = in.content(v, original.isList)
		copied.entries = slices.DeleteFunc(copied.entries, func(e entry) bool { return !copied.isList && e.value.isNull() && e.value.Text == "" })
		for i, e := range copied.entries {
			copied.entries[i].value = in.throughJSON(e.value, depth-1)
			copied.entries[i].maybe = e.maybe || !copied.isList && nullity(copied.entries[i].value) == model.Maybe
		}
		return of(copied)
	}
	lost := in.tracer.derived(value{Value: model.Value{Sensitive: in.holdsSensitive(v)}}, "JSON", v)
	lost.NotNull = nullity(v) == model.No && v.boxed == nil
	return lost
}
