package interp

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

// access reads from whichever value the holder is. Reading from null fails, unless it is optional.
func (in *interpreter) access(holder value, optional bool, read func(value) value) value {
	if !is[*choice](holder) {
		if optional && holder.isNull() {
			return null
		}
		return read(holder)
	}
	result := in.forEachOption(holder, read)
	if optional && slices.ContainsFunc(holder.options(), value.isNull) {
		return either(result, null)
	}
	return result
}

func (in *interpreter) member(v value, name string) value {
	if found, has := in.attribute(v, name); has {
		return found
	}
	v = pointee(v)
	c, isCollection := v.collection()
	switch {
	case v.boxed == nil && (v.Kind == model.Object || v.Kind == model.Unknown):
		return in.hostField(v, name)
	case name == "length" && !v.isKeyed(), name == "size" && isCollection && c.kind != mapKind:
		return in.length(v)
	case name == "value" && v.IsScalar():
		// Paths that join, and the SDKs' enums, leave a member without its enum.
		return v.unwrapped()
	case !isCollection:
		return unknown.from(v)
	case c.resource.Kind == model.Object && (c.class.base(isProviderClass) != nil || name == "urn"):
		return in.hostField(plain(c.resource), name)
	case c.isList || c.class != nil && c.class.base(isUnreadClass) != nil, in.language() == ir.JavaScript && objectMembers[name]:
		return unknown.from(v)
	case in.language() == ir.Go && c.kind == mapKind:
		return in.decodedField(v, name)
	case in.language() == ir.Python && (c.kind != recordKind || c.class != nil):
		return unknown.from(v)
	}
	// What an output lacks is still an output.
	missing := null
	missing.wrapped = v.wrapped
	return missing
}

// hostField reads an output of a resource, or a part of an unknown.
func (in *interpreter) hostField(v value, name string) value {
	if in.language() == ir.Go || in.language() == ir.Python {
		name = program.CamelCase(name)
	}
	field := in.fromModel(v.Field(name))
	field.wrapped = v.wrapped || v.Kind == model.Object && v.Ref != nil
	return field
}

// attribute finds what the program itself, or a library that is named, has put under a name.
func (in *interpreter) attribute(v value, name string) (value, bool) {
	switch t := v.boxed.(type) {
	case *module:
		return in.moduleMember(t, name), true
	case *foreign:
		return in.foreignMember(t, name), true
	case *reference:
		return in.attribute(pointee(v), name)
	case *closure:
		if name == "prototype" {
			return of(in.prototypeOf(t).members), true
		}
	case *class:
		if name == "prototype" && in.language() == ir.JavaScript {
			return of(t.members), true
		}
		if name == "__name__" {
			return text(t.name), true
		}
		member, has := in.classMember(t.order, v, name)
		if !has && name == "name" && t.name != "" && in.language() == ir.JavaScript {
			return text(t.name), true
		}
		return member, has
	case *super:
		return in.superMember(t, name)
	case *collection:
		return in.objectMember(t, v, name)
	}
	if v.named != nil {
		if found, has := in.enumAttribute(v, name); has {
			return found, true
		}
		return in.classMember(v.named.order, v, name)
	}
	return unknown, false
}

func (in *interpreter) objectMember(c *collection, v value, name string) (value, bool) {
	has := model.No
	var own value
	keysAreMembers := in.language() == ir.JavaScript || in.language() == ir.YAML || v.wrapped
	if c.kind == recordKind || c.kind == mapKind && keysAreMembers {
		if own, has = in.lookup(v, name); has == model.Yes {
			return own, true
		}
	}
	if c.class != nil {
		if inherited, ok := in.classMember(c.class.order, v, name); ok {
			if has == model.Maybe && !is[*closure](inherited) {
				return either(own, inherited), true
			}
			return inherited, true
		}
		if promoted, ok := in.promoted(c, v, name); ok {
			return promoted, true
		}
	}
	if name == "__dict__" {
		return in.attributesOf(c, v), true
	}
	if has == model.No && in.defines(v, "__getattr__") {
		return unknown, true
	}
	if has == model.Maybe && c.find(name) >= 0 {
		return either(own, null), true
	}
	return own, has == model.Maybe && !isCommonMethod(name)
}

// attributesOf is a Python object as a map, through which it can be changed.
func (in *interpreter) attributesOf(object *collection, v value) value {
	attributes := in.merged(v)
	attributes.boxed.(*collection).original = object
	return attributes
}

func isCommonMethod(name string) bool {
	return name == "apply" || name == "then" || name == "hasOwnProperty" || name == "model_dump" || name == "model_copy"
}

func (in *interpreter) index(v, key value) value {
	if is[*choice](v) {
		return in.forEachOption(v, func(option value) value { return in.index(option, key) })
	}
	if method, defined := in.specialMethod(v, "__getitem__"); defined {
		return in.apply(method, key)
	}
	c, isCollection := v.collection()
	switch {
	case is[*closure](v):
		// Type arguments change nothing.
		return v
	case is[*class](v):
		if class := v.boxed.(*class); class.enum != notEnum {
			return in.lookupOr(in.enumMembers(class), key, unknown)
		}
		return v
	case isCollection && c.isList:
		return in.item(v, key)
	case key.Kind == model.String && (in.language() == ir.JavaScript || in.language() == ir.YAML):
		return in.member(v, key.Text)
	case isCollection && in.language() == ir.JavaScript:
		return in.lookupOr(v, key, null)
	case isCollection && in.language() == ir.Go:
		return in.lookupOr(v, key, in.zero(of(&shape{kind: c.itemKind}), 0))
	case isCollection && key.IsScalar():
		// A missing key raises an error.
		if found, has := in.lookup(v, key.Text); has != model.No {
			return found
		}
	case isCollection && in.language() == ir.Python && len(c.open) == 0 && len(c.entries) <= maxOptions:
		var values []value
		for _, e := range in.valuesOf(v).entries {
			values = append(values, e.value)
		}
		return in.tracer.picked(eitherOf(values), v, key)
	case isCollection:
		return in.lookupOr(v, key, unknown)
	case v.Kind == model.String && in.language() != ir.Go:
		if position, ok := key.asInt(); ok && position >= 0 && position < len(v.Text) {
			return in.slice(v, key, number(position+1))
		}
	case v.boxed == nil && v.Kind == model.Unknown:
		return value{Value: model.Value{Ref: v.Ref}}.within(v)
	}
	return unknown.from(v, key)
}

func (in *interpreter) item(list, position value) value {
	c := in.current(list.boxed.(*collection))
	i, known := position.asInt()
	if i < 0 && in.language() == ir.Python && c.isExact() {
		i += len(c.entries)
	}
	in.copied += len(c.entries) / 4
	switch {
	case known && i >= 0 && i < len(c.entries) && (state{entries: c.entries[:i+1], open: c.open}).isExact():
		return c.entries[i].value.within(list)
	case known && c.isExact() && in.language() == ir.JavaScript:
		return null
	case len(c.entries) > maxOptions:
		return unknown.from(list)
	}
	found := unknown.from(list)
	for _, e := range c.entries {
		if e.value.boxed != nil {
			// Keeping the identities lets a change through this value reach them.
			found = either(found, e.value)
		}
	}
	return in.tracer.picked(found, list, position)
}

func (in *interpreter) setItem(holder, key, v value, at *model.Range) {
	in.forEachOption(pointee(holder), func(holder value) value {
		switch t := holder.boxed.(type) {
		case *module:
			in.declare(t.scope, key.Text, v)
		case *foreign:
			in.patch(t, key.Text, cmp.Or(*at, in.frame.latest))
			in.tracer.noteEffect("set", holder, key, v)
		case *closure:
			if in.tracer.noteEffect("set", holder, key, v); key.Text == "prototype" {
				in.setPrototype(t, v)
			}
		case *class:
			in.putKey(t.members, key, v, at)
		case *collection:
			if t.kind == tableKind {
				// It now has both keys and entries, which are not told apart.
				t.kind = mapKind
				in.putKey(t, key, v, at)
				in.makeUnknown(t)
				in.remove(t, unknown)
			} else if !t.isList {
				in.unlessFrozen(t, func() { in.putKey(in.owner(t, key.Text), key, in.copyStruct(v), at) })
			} else if i, ok := key.asInt(); ok && i >= 0 && i < len(t.entries) && t.isExact() {
				in.touch(&t.store)
				t.entries[i].value = in.copyStruct(v)
			} else {
				in.makeUnknown(t)
				in.tracer.noteEffect("set", key, v)
			}
		default:
			in.tracer.noteEffect("set", holder, key, v)
		}
		return null
	})
}

func (in *interpreter) delete(target ir.Node) {
	var holder, key value
	switch target := target.(type) {
	case *ir.Member:
		holder, key = in.eval(target.Of), text(target.Name)
		in.tracer.noteLookup(holder, key, trace.Place{File: in.frame.file.Path, Span: target.NameAt})
	case *ir.Index:
		holder, key = in.eval(target.Of), in.eval(target.Key)
		in.tracer.noteLookup(holder, key, trace.SiteOf(target.Key))
	case *ir.Call:
		in.assign(target, unknown, ir.Nowhere, nil)
	}
	in.change(holder, func(c *collection) { in.unlessFrozen(c, func() { in.remove(c, key) }) })
}

// change acts on whichever collection v is.
func (in *interpreter) change(v value, act func(*collection)) {
	in.forEachOption(pointee(v), func(option value) value {
		if c, ok := option.collection(); ok {
			act(c)
		}
		return null
	})
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

func (in *interpreter) length(v value) value {
	if is[*choice](v) {
		return in.forOneOf(v.options(), in.length)
	}
	switch c, ok := v.collection(); {
	case ok && c.kind != recordKind && in.current(c).isExact():
		return number(len(c.entries))
	case v.Kind == model.String && isASCII(v.Text):
		return number(len(v.Text)).from(v)
	case v.isNull():
		return number(0)
	}
	return notNull
}

func (in *interpreter) slice(v, from, until value) value {
	size, known := in.length(v).asInt()
	bound := func(given value, fallback int) int {
		if given.isNull() {
			return fallback
		}
		n, ok := given.asInt()
		if known = known && ok; n < 0 {
			n += size
		}
		return min(max(n, 0), size)
	}
	start := bound(from, 0)
	end := max(start, bound(until, size))
	switch {
	case known && v.Kind == model.String:
		return text(v.Text[start:end]).from(v)
	case known && v.isList() && !v.wrapped:
		return in.collect(listKind, state{entries: in.itemsOf(v).entries[start:end]})
	}
	return notNull.from(v)
}
