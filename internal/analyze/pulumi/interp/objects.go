package interp

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
)

// asObject is v as JavaScript's operations on objects see it: what a Map holds is not among its keys.
func (in *interpreter) asObject(v value) value {
	if c, ok := v.collection(); ok && c.hasHoles {
		return in.tracer.derived(notNull, "holes", v)
	}
	isTable := func(v value) bool {
		c, ok := v.collection()
		return ok && c.kind == tableKind && !v.wrapped
	}
	if v.boxed == nil || !slices.ContainsFunc(v.options(), isTable) {
		return v
	}
	options := v.options()
	for i, option := range options {
		if isTable(option) {
			options[i].boxed = in.newCollection(mapKind)
		}
	}
	return eitherOf(options)
}

// isPrivate reports whether an entry is a JavaScript #field, which is no key of its object.
func (c *collection) isPrivate(e entry) bool {
	return c.class != nil && c.kind == mapKind && strings.HasPrefix(e.key, "#") && c.class.hasPrivateFields
}

// functionID tells functions apart, whatever they are bound to.
type functionID struct {
	node  *ir.Function
	scope *scope
}

// prototypeOf is the class of what a plain JavaScript function constructs.
func (in *interpreter) prototypeOf(f *closure) *class {
	id := functionID{f.node, f.scope}
	if in.prototypes[id] == nil {
		// It has been there on every path.
		made := &class{name: f.name, members: &collection{kind: recordKind}, isPrototype: true}
		made.order, in.prototypes[id] = []*class{made}, made
	}
	return in.prototypes[id]
}

// setPrototype gives a function another prototype. Objects that were made before keep theirs, and are not told apart.
func (in *interpreter) setPrototype(f *closure, prototype value) {
	replaces := model.Yes
	if earlier := in.prototypes[functionID{f.node, f.scope}]; earlier != nil {
		in.makeUnknown(earlier.members)
		replaces = model.Maybe
	}
	in.when(replaces, func() { in.update(in.prototypeOf(f).members, in.entriesOf(prototype)) })
}

// withInherited is an object as for-in sees it, with the keys of its prototype.
func (in *interpreter) withInherited(v value) value {
	object, ok := v.collection()
	if !ok || object.class == nil || !object.class.isPrototype {
		return in.asObject(v)
	}
	return in.merged(v, of(object.class.members), v)
}

// freeze stops later changes to an object. Those are dropped or raise an error, as the file's mode has it.
func (in *interpreter) freeze(v value, isWhole bool) {
	for _, option := range v.options() {
		if c, ok := option.collection(); ok && c.kind == mapKind {
			isSure := isWhole && !is[*choice](v) && in.isSureFor(c)
			if c.isFrozen || isSure {
				c.isFrozen = true
			} else {
				c.mayBeFrozen = true
			}
		}
	}
}

// isSureFor reports whether the code in hand runs, here and now, on every path that has a collection. Only such code may
// set the collection's flags, which no snapshot keeps.
func (in *interpreter) isSureFor(c *collection) bool {
	delay := in.startedDelay()
	return !in.hasBranchedSince(c.born) && (delay == nil || delay.before.id <= c.born)
}

// unlessFrozen makes a change that an object may refuse.
func (in *interpreter) unlessFrozen(c *collection, change func()) {
	switch {
	case c.isFrozen:
		in.tracer.noteBreak("frozen", in.frame.latest)
	case c.mayBeFrozen:
		in.when(model.Maybe, change)
	default:
		change()
	}
}

// assignAll is Object.assign for one source, which goes through the target's setters.
func (in *interpreter) assignAll(target *collection, source value) {
	layer := in.entriesOf(in.asObject(source))
	if target.class != nil {
		layer.entries = slices.DeleteFunc(layer.entries, func(e entry) bool {
			setter, defined := in.specialMethod(of(target), e.key+ir.SetterSuffix)
			if defined {
				in.when(e.presence(), func() { in.apply(setter, e.taken()) })
			}
			return defined
		})
	}
	in.unlessFrozen(target, func() { in.update(target, layer) })
}

// argumentsObject is JavaScript's arguments. Outside strict mode it follows assignments to the parameters.
func (in *interpreter) argumentsObject() value {
	given := in.frame.call.from(0).clone()
	for i, parameter := range in.frame.function.node.Parameters {
		if now, _ := in.variable(in.frame.scope, parameter.Name); i < len(given.entries) && parameter.Spread == ir.Single {
			given.entries[i].value = either(given.entries[i].value, now)
		}
	}
	return in.collect(listKind, given)
}

// objectMembers are what every JavaScript object inherits.
var objectMembers = words("constructor hasOwnProperty toString valueOf __proto__")
