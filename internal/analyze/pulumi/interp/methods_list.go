package interp

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
)

func (in *interpreter) listMethod(v value, name string, c *call) (value, bool) {
	list, _ := v.collection()
	switch name {
	case "append", "push", "add":
		in.extend(list, c.from(0))
		if name == "add" {
			return v, true
		}
		return in.tracer.derivedShallow(notNull, name), true
	case "extend", "update":
		for _, more := range c.values(0) {
			in.extend(list, in.itemsOf(more))
		}
		return null, true
	case "concat":
		made := in.joined(listKind, v).boxed.(*collection)
		for _, more := range c.values(0) {
			in.spreadInto(made, more)
		}
		return of(made), true
	case "union":
		return in.joined(setKind, append([]value{v}, c.values(0)...)...), true
	case "copy", "values":
		return in.joined(list.kind, v), true
	case "entries":
		return in.view(in.pairsOf(v)), true
	case "keys":
		return in.view(in.keysOf(v)), list.kind == listKind
	case "fill":
		if len(c.positional) == 1 && list.isExact() {
			in.touch(&list.store)
			for i := range list.entries {
				list.entries[i].value = c.get(0)
			}
			list.hasHoles = list.hasHoles && !in.isSureFor(list)
			return v, true
		}
	case "flat":
		if len(c.positional) == 0 && !list.hasHoles {
			made := in.newCollection(listKind)
			in.visit(in.itemsOf(v), func(item, _ value) { in.spreadInto(made, item) })
			return of(made), true
		}
	case "includes", "has":
		return answer(in.contains(v, c.get(0))), true
	case "indexOf", "index":
		return in.position(in.itemsOf(v), c.get(0)), true
	case "join":
		separator := c.get(0)
		if separator.isNull() {
			separator = text(",")
		}
		return in.join(v, separator), true
	case "sort", "reverse":
		content := in.reordered(in.itemsOf(v), name == "sort", c)
		in.touch(&list.store)
		list.state = content
		return v, true
	case "at":
		if fromEnd, known := c.get(0).asInt(); known && fromEnd < 0 {
			return in.item(v, number(len(list.entries)+fromEnd)), list.isExact()
		}
		return in.item(v, c.get(0)), true
	case "pop", "shift":
		if last := len(list.entries) - 1; len(c.positional) == 0 && list.kind == listKind && list.isExact() && last >= 0 {
			position := map[string]int{"pop": last}[name]
			taken := in.item(v, number(position))
			in.touch(&list.store)
			list.entries = slices.Delete(list.entries, position, position+1)
			return taken, true
		}
	case "insert", "unshift", "remove", "discard":
		in.makeUnknown(list)
		return unknown, true
	case "issubset":
		return answer(in.includesAll(c.get(0), v)), true
	case "issuperset":
		return answer(in.includesAll(v, c.get(0))), true
	case "count", "difference", "intersection", "isdisjoint":
		return unknown, true
	}
	return in.iterationMethod(v, name, c)
}

func (in *interpreter) includesAll(holder, wanted value) model.Answer {
	items, held := in.itemsOf(wanted), in.itemsOf(holder)
	all := model.Yes
	if len(items.open) > 0 {
		all = model.Maybe
	}
	for _, e := range items.entries {
		has := in.holds(held, e.value)
		if e.maybe {
			has = max(has, model.Maybe)
		}
		all = min(all, has)
	}
	return all
}

// spreadInto adds a list's items, or anything else as one item.
func (in *interpreter) spreadInto(list *collection, v value) {
	if v.isList() || v.isUnknown() || is[*choice](v) {
		in.extend(list, in.itemsOf(v))
	} else {
		in.push(list, entry{value: v})
	}
}

func (in *interpreter) position(items state, wanted value) value {
	if !items.isExact() {
		return notNull
	}
	for i, e := range items.entries {
		switch in.equal(e.value, wanted) {
		case model.Yes:
			return number(i)
		case model.Maybe:
			return notNull
		default:
		}
	}
	return number(-1)
}

// reordered sorts or reverses. Where the order cannot be worked out, no item has a sure place.
func (in *interpreter) reordered(items state, sorts bool, options *call) state {
	key := func(e entry) value {
		if first, ok := e.value.collection(); ok && first.isList && len(first.entries) > 0 {
			return first.entries[0].value
		}
		return e.value
	}
	switch {
	case !sorts:
		slices.Reverse(items.entries)
	case len(options.positional)+len(options.named) == 0 && !slices.ContainsFunc(items.entries, func(e entry) bool { return key(e).Kind != model.String }):
		slices.SortStableFunc(items.entries, func(a, b entry) int { return strings.Compare(key(a).Text, key(b).Text) })
	case in.sortsByComparator(items, options):
	case len(items.entries) > 1:
		for i := range items.entries {
			items.entries[i].maybe = true
		}
	}
	return items
}

// maxCompared bounds the lists that are sorted by the program's own function.
const maxCompared = 32

// sortsByComparator sorts as JavaScript does, and reports whether every comparison was known.
func (in *interpreter) sortsByComparator(items state, options *call) bool {
	comparator := options.get(0)
	isKnown := in.language() == ir.JavaScript && is[*closure](comparator) && items.isExact() && len(items.entries) <= maxCompared
	if isKnown {
		slices.SortStableFunc(items.entries, func(a, b entry) (order int) {
			if isKnown {
				order, isKnown = in.apply(comparator, a.value, b.value).asInt()
			}
			return order
		})
	}
	return isKnown
}

// iterationMethod is JavaScript's methods that take a callback. On an unknown list, the callback gets unknowns.
func (in *interpreter) iterationMethod(v value, name string, c *call) (value, bool) {
	callback := c.get(0)
	if in.language() != ir.JavaScript || callback.boxed == nil {
		return unknown, false
	}
	items := in.itemsOf(v)
	if list, ok := v.collection(); ok && list.hasHoles {
		items = in.tracer.unlisted(v)
	}
	made := in.newCollection(listKind)
	switch name {
	case "map", "forEach", "flatMap":
		in.visit(items, in.following(v, ir.Items, func(item, position value) {
			if result := in.apply(callback, item, position, v); name == "flatMap" {
				in.spreadInto(made, result)
			} else {
				in.push(made, entry{value: result})
			}
		}))
		return of(made), true
	case "filter", "find", "findIndex", "some", "every":
		in.visit(items, in.following(v, ir.Items, func(item, position value) {
			// All but filter stop at the first match.
			goesOn := model.Yes
			if name != "filter" {
				goesOn = opposite(made.hasItems())
			}
			var matches model.Answer
			if in.when(goesOn, func() { matches = in.truth(in.apply(callback, item, position, v)) }); goesOn == model.No {
				return
			}
			switch name {
			case "every":
				matches = opposite(matches)
			case "findIndex":
				item = position
			}
			in.when(matches, func() { in.push(made, entry{value: item}) })
		}))
	case "reduce":
		if len(c.positional) > 1 {
			return in.reduce(items, callback, c.get(1), 0), true
		}
		if len(items.entries) == 0 || !items.isExact() {
			return unknown, false
		}
		return in.reduce(state{entries: items.entries[1:]}, callback, items.entries[0].value, 1), true
	default:
		return unknown, false
	}
	switch name {
	case "find":
		return first(made.state, null), true
	case "findIndex":
		return first(made.state, number(-1)), true
	case "some":
		return answer(made.hasItems()), true
	case "every":
		return answer(opposite(made.hasItems())), true
	}
	return of(made), true
}

func (s state) hasItems() model.Answer {
	switch {
	case slices.ContainsFunc(s.entries, func(e entry) bool { return !e.maybe }):
		return model.Yes
	case s.isExact():
		return model.No
	}
	return model.Maybe
}

func first(items state, fallback value) value {
	if len(items.open) > 0 {
		return unknown
	}
	var candidates []value
	for _, e := range items.entries {
		if candidates = append(candidates, e.value); !e.maybe {
			return eitherOf(candidates)
		}
	}
	return eitherOf(append(candidates, fallback))
}

// reduce folds items, before which a number were skipped.
func (in *interpreter) reduce(items state, callback, start value, skipped int) value {
	// The total lives on the heap, so that paths merge it.
	total := &scope{}
	in.declare(total, ir.Temporary, start)
	current := func() value {
		v, _ := in.variable(total, ir.Temporary)
		return v
	}
	in.visit(items, func(item, position value) {
		in.declare(total, ir.Temporary, in.apply(callback, current(), item, in.add(position, number(skipped))))
	})
	return current()
}
