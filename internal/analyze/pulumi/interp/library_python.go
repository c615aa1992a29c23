package interp

import (
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

func (in *interpreter) callPython(f *foreign, c *call) (value, bool) {
	switch f.pkg {
	case "dataclasses", "attr", "attrs", "pydantic":
		return in.recordLibrary(f.last(), c)
	case "", "builtins":
		return in.pythonBuiltIn(f.path, c)
	}
	first := c.get(0)
	switch strings.Replace(f.name(), "typing_extensions", "typing", 1) {
	case "copy.copy":
		return in.deepCopy(first, 1), true
	case "copy.deepcopy":
		return in.deepCopy(first, maxValueDepth), true
	case "typing.cast":
		return c.get(1), true
	case "abc.abstractmethod", "enum.unique", "typing.final", "typing.override", "typing.overload", "typing.runtime_checkable",
		"types.MappingProxyType":
		return first, true
	case "asyncio.run":
		return first.awaited(), true
	case "functools.cache", "functools.lru_cache":
		return decorator(c, in.cached), true
	case "functools.wraps":
		return function(func(c *call) value { return c.get(0) }), true
	case "functools.cached_property":
		return decorate(first, getter, nil), true
	case "functools.partial":
		return in.partial(first, c.shifted()), true
	case "functools.reduce":
		return in.reduce(in.itemsOf(c.get(1)), first, c.get(2), 0), len(c.positional) == 3
	case "contextlib.contextmanager":
		return first, true
	case "collections.OrderedDict":
		return in.dict(c), true
	case "itertools.chain":
		return in.joined(listKind, c.values(0)...), true
	case "types.SimpleNamespace":
		return in.collect(recordKind, c.keywords()), true
	case "json.loads":
		if data, isKnown := in.parseOpened(first); isKnown {
			return data, true
		}
		return in.parseJSON(first), true
	case "json.load", "yaml.safe_load", "yaml.full_load":
		if len(c.positional) == 1 && len(c.keywords().entries) == 0 {
			return in.parseOpened(first)
		}
	case "re.sub":
		return in.substitute(c)
	case "enum.auto":
		return of(automatic), true
	case "sys.exit":
		return in.throw(c.at), true
	}
	return unknown, false
}

// cached makes a function run once for the same scalars, so that what it registers is registered once.
func (in *interpreter) cached(target value) value {
	f, ok := target.boxed.(*closure)
	if !ok || in.scope.isClass {
		return target
	}
	results := map[string]value{}
	return function(func(c *call) value {
		var key strings.Builder
		for e := range c.all {
			if !e.value.IsScalar() && !e.value.isNull() {
				return in.callClosure(f, c)
			}
			key.WriteString(e.key + "\x00" + e.value.Text + "\x00")
		}
		result, known := results[key.String()]
		if !known {
			if result = in.callClosure(f, c); !in.dryRun && !in.unreachable && !c.morePositional && !c.moreNamed {
				results[key.String()] = result
			}
		}
		return result
	})
}

func (in *interpreter) pythonBuiltIn(name string, c *call) (value, bool) {
	subject := c.get(0)
	switch name {
	case "dict":
		return in.dict(c), true
	case "tuple":
		return in.joined(tupleKind, subject), true
	case "list":
		return in.joined(listKind, subject), true
	case "iter":
		return iterator(in.joined(listKind, subject)), true
	case "set", "frozenset":
		return in.joined(setKind, subject), true
	case "str":
		return in.toText(subject), true
	case "int":
		return wholeNumber(subject), len(c.positional) == 1
	case "bool":
		return answer(in.truth(subject)), true
	case "len":
		return in.length(subject), true
	case "isinstance":
		return answer(in.isInstance(subject, c.get(1))), true
	case "type":
		return in.member(subject, "__class__"), true
	case "getattr", "hasattr":
		return in.reflectAttribute(name, c), true
	case "vars":
		return in.member(subject, "__dict__"), len(c.positional) == 1
	case "object.__new__":
		if made, ok := subject.boxed.(*class); ok && len(c.positional) == 1 {
			return of(in.newObject(made)), true
		}
	case "setattr", "object.__setattr__":
		in.setItem(subject, c.get(1), c.get(2), &c.at)
		return null, true
	case "staticmethod":
		return decorate(subject, staticMethod, nil), true
	case "classmethod":
		return decorate(subject, classMethod, nil), true
	case "property":
		return decorate(subject, getter, nil), true
	case "open":
		return in.openFile(c)
	case "exit":
		return in.throw(c.at), true
	}
	result, understood := in.pythonIteration(name, c)
	if lazyBuiltIns[name] {
		result = iterator(result)
	}
	return result, understood
}

var lazyBuiltIns = words("enumerate filter map reversed zip")

func (in *interpreter) reflectAttribute(function string, c *call) value {
	name, known := c.get(1).asText()
	if !known {
		return unknown
	}
	return in.forOneOf(c.get(0).options(), func(subject value) value {
		found, has := in.attribute(subject, name)
		object, isObject := subject.collection()
		hidesMembers := func(c *class) bool { return c.isUnread || c.library != nil && !isMarkerClass(c) }
		isWhollyKnown := isObject && object.class != nil && object.class.base(hidesMembers) == nil
		isAbsent := subject.isNull() || !has && isWhollyKnown
		switch {
		case function == "hasattr" && (isAbsent || has && nullity(found) == model.No):
			return boolean(has)
		case function == "hasattr":
			return notNull
		case isAbsent:
			return c.get(2)
		}
		return in.member(subject, name)
	})
}

func (in *interpreter) pythonIteration(name string, c *call) (value, bool) {
	made := in.newCollection(listKind)
	switch name {
	case "range":
		return in.pythonRange(c), true
	case "enumerate":
		start := c.get(1, "start")
		in.visit(in.itemsOf(c.get(0)), func(item, position value) {
			if !start.isNull() {
				position = in.add(position, start)
			}
			in.push(made, entry{value: in.list(position, item)})
		})
	case "zip":
		return in.zip(c.values(0)), true
	case "sorted", "reversed":
		made.state = in.reordered(in.itemsOf(c.get(0)), name == "sorted", c.shifted())
	case "map":
		in.visit(in.itemsOf(c.get(1)), func(item, _ value) { in.push(made, entry{value: in.apply(c.get(0), item, unknown)}) })
	case "filter":
		in.visit(in.itemsOf(c.get(1)), func(item, _ value) {
			test := item
			if !c.get(0).isNull() {
				test = in.apply(c.get(0), item)
			}
			in.when(in.truth(test), func() { in.push(made, entry{value: item}) })
		})
	case "any", "all":
		in.visit(in.itemsOf(c.get(0)), func(item, _ value) { in.push(made, entry{value: answer(in.truth(item))}) })
		if name == "any" {
			return answer(in.holds(made.state, boolean(true))), true
		}
		return answer(opposite(in.holds(made.state, boolean(false)))), true
	case "next":
		fallback := unknown
		if len(c.positional) > 1 {
			fallback = c.get(1)
		}
		result := first(in.itemsOf(c.get(0)), fallback)
		// The iterator has moved on.
		in.change(c.get(0), in.makeUnknown)
		return result, true
	default:
		return unknown, false
	}
	return of(made), true
}

func (in *interpreter) pythonRange(c *call) value {
	var bounds []int
	for _, bound := range c.values(0) {
		n, ok := bound.asInt()
		if !ok {
			return notNull
		}
		bounds = append(bounds, n)
	}
	if len(bounds) < 2 {
		bounds = append([]int{0}, bounds...)
	}
	bounds = append(bounds, 1, 1)
	return in.count(bounds[0], bounds[1], bounds[2])
}

func (in *interpreter) zip(lists []value) value {
	var rows []value
	columns := make([]state, len(lists))
	shortest, exact := maxItems, true
	for i, list := range lists {
		if columns[i] = in.itemsOf(list); columns[i].isExact() {
			shortest = min(shortest, len(columns[i].entries))
		} else {
			exact = false
		}
	}
	if shortest == maxItems {
		return notNull
	}
	for position := range shortest {
		row := make([]value, len(columns))
		for i, column := range columns {
			if column.isExact() {
				row[i] = column.entries[position].value
			} else {
				row[i] = in.tracer.picked(unknown, lists[i], number(position))
			}
		}
		rows = append(rows, in.list(row...))
	}
	zipped := in.list(rows...)
	for i := range rows {
		zipped.boxed.(*collection).entries[i].maybe = !exact
	}
	return zipped
}
