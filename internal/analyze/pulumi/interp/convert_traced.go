package interp

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

// A traced run converts values so that nothing is lost on the way through the host. Terms travel as symbols, and what
// is only perhaps there is listed too.

// encode is a value that holds no others, with its term as its symbol.
func (t *tracer) encode(v value) model.Value {
	if t != nil && v.term != nil && !v.isNull() {
		v.Symbol = t.record.Symbol(v.term)
	}
	return v.Value
}

// decode undoes encode.
func (t *tracer) decode(v model.Value) value {
	result := plain(v)
	if t != nil && t.record.Named(v.Symbol) != nil {
		result.term, result.Symbol = t.record.Named(v.Symbol), ""
	}
	return result
}

// tracedChoice joins maps by key and lists by position, so that a difference can still be narrowed.
func (in *interpreter) tracedChoice(v value, p keyStyle, depth int) model.Value {
	var like *collection
	for _, option := range v.options() {
		switch c, ok := option.collection(); {
		case ok && c.resource.Kind != model.Object && (like == nil || like.isList == c.isList):
			in.watch(&c.store)
			like = c
		case !option.isNull() && (option.boxed != nil || option.Kind != model.Unknown):
			return in.tracer.encode(value{term: in.tracer.termOf(v)})
		}
	}
	if like == nil {
		return in.tracer.encode(value{term: in.tracer.termOf(v)})
	}
	joined := in.newCollection(like.kind)
	if joined.state = in.content(v.unwrapped().awaited(), like.isList); v.term != nil {
		joined.open, joined.layers = model.AnyKey, layered(joined.layers, v.term)
	}
	return in.toModel(of(joined), p, depth)
}

// optional is the value of an entry that only some paths made.
func (t *tracer) optional(v model.Value) model.Value {
	if v.Kind == model.Map || v.Kind == model.List {
		return v
	}
	return t.encode(value{term: trace.New(trace.Optional, "", t.record.Of(v))})
}

// fromOptional undoes optional.
func fromOptional(e entry) entry {
	if e.value.term != nil && e.value.term.Form == trace.Optional {
		e.maybe, e.value.term = true, e.value.term.Parts[0]
	}
	return e
}

// otherOptions are the options that the host has no use for, except to compare them.
func (in *interpreter) otherOptions(content state) model.Value {
	if in.tracer == nil {
		return model.NullValue
	}
	// Lists that are merged stay lists, and a hook shows in what it does.
	content.entries = slices.DeleteFunc(slices.Clone(content.entries), func(e entry) bool {
		return listOptions[e.key] && e.key != "providers" && e.key != "replaceOnChanges"
	})
	return in.toModel(in.collect(mapKind, content), dataKeys, 0)
}
