package interp

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

// lookup finds a key. With Maybe, the value is what it would be if it were there.
func (in *interpreter) lookup(v value, key string) (value, model.Answer) {
	c, ok := v.collection()
	if !ok || c.isList {
		if !is[*choice](v) {
			return in.tracer.partOf(unknown.from(v), v, text(key)), model.Maybe
		}
		c, v = &collection{store: store{state: in.entriesOf(v.unwrapped())}}, value{wrapped: v.wrapped}
	} else if in.isOvertaken(&c.store, program.DelayedRead{Key: key}) {
		return in.tracer.derived(unknown.within(v), "overtaken", v), model.Maybe
	}
	in.copied += len(c.entries) / 4
	if i := c.find(key); i >= 0 {
		return in.tracer.partOf(c.entries[i].taken().within(v), of(c), text(key)), c.entries[i].presence()
	}
	if c.mayHold(key) {
		return in.tracer.partOf(unknown.within(v), of(c), text(key)), model.Maybe
	}
	return null, model.No
}

// lookupOr is the value under a key, or the fallback where there is none.
func (in *interpreter) lookupOr(v, key, fallback value) value {
	if !key.IsScalar() {
		content := in.entriesOf(v)
		if len(content.open) > 0 || len(content.entries) >= maxOptions {
			return unknown.from(v, key)
		}
		for _, e := range content.entries {
			fallback = either(e.taken(), fallback)
		}
		return in.tracer.picked(fallback, v, key)
	}
	switch found, has := in.lookup(v, key.Text); has {
	case model.Yes:
		return in.tracer.partOf(found, v, key)
	case model.No:
		return in.tracer.partOf(fallback, v, key)
	default:
		return either(found, fallback)
	}
}

func (in *interpreter) put(c *collection, e entry) {
	if c.original != nil {
		in.put(c.original, e)
	}
	in.touch(&c.store)
	in.copied += len(c.entries) / 4
	i := c.find(e.key)
	switch {
	case i < 0:
		if e.maybe && c.mayHold(e.key) {
			e.value = either(e.value, unknown)
		}
		c.entries = append(c.entries, e)
	case e.maybe:
		earlier := c.entries[i]
		c.entries[i] = eitherEntry(earlier, e)
		c.entries[i].maybe = earlier.maybe
	default:
		if earlier := c.entries[i]; !earlier.maybe {
			earlier.overrides, earlier.lostTo = nil, e.origin
			e.overrides = &earlier
		}
		c.entries[i] = e
	}
}

// putKey stores under a key that may be unknown. At is where that is written, if anywhere.
func (in *interpreter) putKey(c *collection, key, v value, at *model.Range) {
	if !key.IsScalar() || key.Sensitive {
		start := ""
		if key.Kind == model.Unknown && !key.Sensitive {
			start = key.Text
		}
		in.openUp(c, state{open: []string{start}, layers: layered(nil, in.tracer.lost(key, v))}, v)
		return
	}
	e := entry{key: key.Text, value: v, origin: key.Trail, numeric: key.Kind == model.Number}
	if at != nil && at.File != "" {
		if e.at = at; !key.isKey {
			e.origin = model.NewTrail(model.Step{Kind: model.MapEntry, Name: key.Text, At: *at})
		}
	}
	in.put(c, e)
}

// openUp allows for a value under any of a layer's unknown keys.
func (in *interpreter) openUp(c *collection, layer state, v value) {
	if len(layer.open) == 0 {
		return
	}
	if c.original != nil {
		in.openUp(c.original, layer, v)
	}
	in.touch(&c.store)
	in.copied += 4 * (len(c.entries) + len(c.open))
	if in.tracer != nil && len(layer.layers) == 0 {
		layer.layers = []*trace.Term{trace.Anonymous}
	}
	c.open, c.layers = union(c.open, layer.open), layered(c.layers, layer.layers...)
	for i, e := range c.entries {
		if layer.mayHold(e.key) {
			c.entries[i].value, c.entries[i].overrides = overridable(e.value, v, layer.layers), nil
		}
	}
}

// update lays entries over a map.
func (in *interpreter) update(c *collection, layer state) {
	in.openUp(c, layer, unknown)
	for _, e := range layer.entries {
		in.put(c, e)
	}
	in.touch(&c.store)
	if len(c.sources) < maxSources {
		c.sources = append(c.sources, layer.sources...)
	}
}

func (in *interpreter) merged(layers ...value) value {
	made := in.newCollection(mapKind)
	for _, layer := range layers {
		in.update(made, in.entriesOf(layer))
	}
	return of(made)
}

func (in *interpreter) remove(c *collection, key value) {
	if c.isList {
		in.makeUnknown(c)
		return
	}
	if c.original != nil {
		in.remove(c.original, key)
	}
	in.touch(&c.store)
	if key.IsScalar() {
		c.entries = slices.DeleteFunc(c.entries, func(e entry) bool { return e.key == key.Text })
		return
	}
	in.tracer.noteUndecided(in.tracer.termOf(key))
	for i := range c.entries {
		c.entries[i].maybe = true
	}
}

func (in *interpreter) push(c *collection, e entry) {
	if c.kind == setKind {
		switch in.holds(c.state, e.value) {
		case model.Yes:
			return
		case model.Maybe:
			e.maybe = true
		default:
		}
	}
	in.touch(&c.store)
	if len(c.entries) >= maxItems {
		in.valuePastLimit(longList)
		c.open, c.layers = model.AnyKey, layered(c.layers, in.tracer.termOf(e.value))
		return
	}
	c.entries = append(c.entries, entry{value: e.value, maybe: e.maybe})
}

func (in *interpreter) extend(c *collection, items state) {
	for _, e := range items.entries {
		in.push(c, e)
	}
	if len(items.open) > 0 {
		in.touch(&c.store)
		c.open, c.layers = model.AnyKey, layered(c.layers, items.layers...)
	}
}

func (in *interpreter) holds(items state, wanted value) model.Answer {
	holds := model.No
	if len(items.open) > 0 {
		holds = model.Maybe
	}
	in.copied += len(items.entries)
	for _, e := range items.entries {
		if equal := in.equal(e.value, wanted); equal == model.Yes && !e.maybe {
			return model.Yes
		} else if equal != model.No {
			holds = model.Maybe
		}
	}
	return holds
}
