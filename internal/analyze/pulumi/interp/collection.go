package interp

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

type kind uint8

const (
	// mapKind is a dict, a Go map, and every JavaScript or YAML object.
	mapKind kind = iota
	// recordKind has attributes: a Python object or a Go struct.
	recordKind
	// tableKind is a JavaScript Map.
	tableKind
	listKind
	tupleKind
	setKind
)

// collection is every value that holds others.
type collection struct {
	store
	kind  kind
	class *class
	// resource is what the host gave for a component.
	resource model.Value
	// typeName is the library's name for a record's type.
	typeName string
	// itemKind gives the zero for a key that a Go map lacks, or is Unknown.
	itemKind model.Kind
	// original is what changes with it: the object whose __dict__ it is, or the output whose value it is.
	original *collection
	// isIterator marks a list that is used up as it is read, and hasHoles one whose items may not exist.
	isIterator, hasHoles  bool
	isFrozen, mayBeFrozen bool
	// born is the heap's clock when it was made.
	born int
}

func (in *interpreter) newCollection(k kind) *collection {
	return &collection{kind: k, born: in.clock, store: store{stamp: in.clock, isList: k >= listKind}}
}

func (in *interpreter) list(items ...value) value {
	list := in.newCollection(listKind)
	list.entries = make([]entry, len(items))
	for i, item := range items {
		list.entries[i].value = item
	}
	return of(list)
}

func (in *interpreter) collect(k kind, content state) value {
	made := in.newCollection(k)
	in.spend(len(content.entries) / 2)
	if k != setKind {
		made.state = content.clone()
		return of(made)
	}
	made.open, made.layers = content.open, content.layers
	for _, e := range content.entries {
		in.push(made, e)
	}
	return of(made)
}

func (in *interpreter) record(fields ...entry) value {
	made := in.newCollection(recordKind)
	made.entries = fields
	return of(made)
}

func (v value) collection() (*collection, bool) {
	c, ok := v.boxed.(*collection)
	return c, ok
}

func (v value) isList() bool {
	c, ok := v.collection()
	return ok && c.isList
}

func (v value) isKeyed() bool {
	c, ok := v.collection()
	return ok && !c.isList
}

func (e entry) taken() value { return e.value.via(e.origin) }

func (e entry) keyValue() value {
	key := text(e.key)
	if e.numeric {
		key.Kind = model.Number
	}
	key.Trail, key.isKey = e.origin, true
	return key
}

// content is a copy of what v holds, with v's own trail added. What is not a collection is open.
func (in *interpreter) content(v value, asList bool) state {
	switch t := v.boxed.(type) {
	case *reference:
		return in.content(pointee(v), asList)
	case *choice:
		var joined state
		for i, option := range v.options() {
			switch content := in.content(option, asList); {
			case i == 0:
				joined = content
			case asList:
				joined = in.eitherList(joined, content, false)
			default:
				joined = eitherMap(joined, content)
			}
		}
		return joined
	case *collection:
		switch {
		case v.wrapped || t.isList != asList || in.defines(v, "__getitem__"):
			// The language sees only the wrapper.
		case !v.isPromise:
			in.spend(len(t.entries) / 2)
			content := in.current(t).within(v)
			content.entries = slices.DeleteFunc(content.entries, t.isPrivate)
			if t.isIterator {
				in.useUp(t)
			}
			return content
		case !asList && in.language() == ir.JavaScript:
			// A promise has no keys of its own.
			return state{}
		}
	}
	if v.isPromise && !v.wrapped && !asList && in.language() == ir.JavaScript && v.boxed == nil && in.tracer == nil {
		return state{}
	}
	// Spreading false, as in ...(condition && more), adds nothing.
	if v.isNull() || v.Kind == model.Bool || v.Kind == model.String && v.Text == "" {
		return state{}
	}
	return in.tracer.unlisted(v)
}

// iterator marks a list as one that can be read only once.
func iterator(list value) value {
	if c, ok := list.collection(); ok {
		c.isIterator = true
	}
	return list
}

// useUp leaves in doubt what an iterator still holds, since its reader may stop early.
func (in *interpreter) useUp(c *collection) {
	in.touch(&c.store)
	for i := range c.entries {
		c.entries[i].maybe = true
	}
}

func (c *collection) within(v value) state {
	content := state{entries: slices.Clone(c.entries), open: slices.Clip(c.open), layers: c.layers}
	for i := range content.entries {
		e := &content.entries[i]
		e.value.Sensitive = e.value.Sensitive || v.Sensitive
		e.value.Marks |= v.Marks
		if c.isList {
			e.value = e.value.via(v.Trail)
		} else {
			e.origin = e.origin.Then(v.Trail)
		}
	}
	for _, source := range c.sources {
		content.sources = append(content.sources, source.Then(v.Trail))
	}
	if v.Trail != nil {
		content.sources = append(content.sources, v.Trail)
	}
	return content
}

func (in *interpreter) entriesOf(v value) state { return in.content(v, false) }

// itemsOf is what a loop over v sees.
func (in *interpreter) itemsOf(v value) state {
	if c, ok := v.collection(); ok && c.kind == tableKind {
		return in.pairsOf(v)
	} else if ok && c.kind == mapKind && in.language() == ir.Python {
		return in.keysOf(v)
	}
	if c, ok := v.boxed.(*class); ok && c.enum != notEnum {
		return in.valuesOf(in.enumMembers(c))
	}
	return in.content(v, true)
}

func (in *interpreter) listed(v value, item func(entry) value) state {
	asList := commonAnswer(narrowed(v, value.isNull), func(v value) model.Answer { return model.AnswerOf(v.isList()) }) == model.Yes
	content := in.content(v, asList)
	if c, ok := v.collection(); ok && c.kind == mapKind && in.language() == ir.JavaScript {
		slices.SortStableFunc(content.entries, func(a, b entry) int { return cmp.Compare(rank(a.key), rank(b.key)) })
	}
	items := state{entries: make([]entry, len(content.entries))}
	if c, ok := v.collection(); len(content.open) > 0 || ok && c.typeName == shownProperties {
		items.open, items.layers = model.AnyKey, content.layers
	}
	placed := len(content.open) == 0
	for i, e := range content.entries {
		if asList {
			e.key, e.numeric = strconv.Itoa(i), true
			if !placed {
				e.key = ""
			}
			placed = placed && !e.maybe
		}
		items.entries[i] = entry{value: item(e), maybe: e.maybe}
	}
	return items
}

// rank puts the keys that are whole numbers first, as JavaScript does.
func rank(key string) uint64 {
	if n, err := strconv.ParseUint(key, 10, 32); err == nil && strconv.FormatUint(n, 10) == key {
		return n
	}
	return 1 << 32
}

func keyOrPosition(e entry) value {
	if e.numeric && e.key == "" {
		return notNull
	}
	return e.keyValue()
}

func (in *interpreter) keysOf(v value) state   { return in.listed(v, keyOrPosition) }
func (in *interpreter) valuesOf(v value) state { return in.listed(v, entry.taken) }

func (in *interpreter) pairsOf(v value) state {
	return in.listed(v, func(e entry) value { return in.list(keyOrPosition(e), e.taken()) })
}

// visit acts on each item that there may be, with its position.
func (in *interpreter) visit(items state, act func(item, position value)) {
	placed := len(items.open) == 0
	for i, e := range items.entries {
		if in.unreachable {
			return
		}
		position := notNull
		if placed {
			position = number(i)
		}
		placed = placed && !e.maybe
		in.when(e.presence(), func() { act(e.value, position) })
	}
	if len(items.open) > 0 {
		in.tracer.noteUndecided(items.layers...)
		item := unknown
		if len(items.layers) > 0 {
			item.term = trace.New(trace.Unknown, "item", items.layers...)
		}
		in.repeat(func() { act(item, notNull) })
	}
}
