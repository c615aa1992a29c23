package interp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

// call is the arguments of a call.
type call struct {
	positional, named []entry
	// morePositional and moreNamed are set when an unknown spread may bring further arguments.
	morePositional, moreNamed   bool
	at                          model.Range
	isNew, discarded, isAwaited bool
	// callee is what is called, or else what its method is read from, and layers are what further arguments come from.
	// Only a tracer needs them.
	callee value
	method string
	layers []*trace.Term
}

// get finds an argument by its position or its names. One that was not given is null.
func (c *call) get(position int, names ...string) value {
	if e, has := c.find(position, names...); has == model.Yes {
		return e.taken()
	} else if has == model.Maybe {
		return either(e.taken(), null)
	}
	return null
}

// find takes a position of -1 for an argument that can only be named.
func (c *call) find(position int, names ...string) (entry, model.Answer) {
	if position >= 0 && position < len(c.positional) {
		return c.positional[position], model.Yes
	}
	for _, e := range c.named {
		if slices.Contains(names, e.key) {
			return e, e.presence()
		}
	}
	if c.morePositional && position >= 0 || c.moreNamed && len(names) > 0 {
		var further entry
		if len(c.layers) > 0 {
			further.value.term = trace.New(trace.Unknown, strconv.Itoa(position)+strings.Join(names, " "), c.layers...)
		}
		return further, model.Maybe
	}
	return entry{}, model.No
}

// all yields the arguments, positional and named.
func (c *call) all(yield func(*entry) bool) {
	for _, entries := range [...][]entry{c.positional, c.named} {
		for i := range entries {
			if !yield(&entries[i]) {
				return
			}
		}
	}
}

// from lists the positional arguments from one on.
func (c *call) from(position int) state {
	rest := state{entries: c.positional[min(position, len(c.positional)):]}
	if c.morePositional {
		rest.open, rest.layers = model.AnyKey, c.layers
	}
	return rest
}

// values are the positional arguments from one on, with an unknown for any that a spread may bring.
func (c *call) values(position int) []value {
	var values []value
	for _, e := range c.from(position).entries {
		values = append(values, e.value)
	}
	if c.morePositional {
		values = append(values, unknown)
	}
	return values
}

// keywords are the named arguments other than some.
func (c *call) keywords(except ...string) state {
	rest := state{entries: slices.DeleteFunc(slices.Clone(c.named), func(e entry) bool { return slices.Contains(except, e.key) })}
	if c.moreNamed {
		rest.open, rest.layers = model.AnyKey, c.layers
	}
	return rest
}

// shifted is the call without its first argument.
func (c *call) shifted() *call {
	rest := *c
	rest.positional = c.from(1).entries
	return &rest
}

func (in *interpreter) arguments(n *ir.Call, isAwaited bool) *call {
	c := &call{at: n.At, isNew: n.New, discarded: n.Discarded, isAwaited: isAwaited}
	byName := 0
	for i := range n.Arguments {
		if n.Arguments[i].Name != "" {
			byName++
		}
	}
	c.positional, c.named = make([]entry, 0, len(n.Arguments)-byName), make([]entry, 0, byName)
	for i := range n.Arguments {
		argument := &n.Arguments[i]
		v := in.eval(argument.Value)
		switch {
		case argument.Spread == ir.Keywords:
			content := in.spread(v, argument.At)
			c.layers = layered(c.layers, content.layers...)
			c.named, c.moreNamed = append(c.named, content.entries...), c.moreNamed || len(content.open) > 0
		case argument.Name != "":
			in.tracer.noteValue(argument.At, v)
			origin := model.NewTrail(model.Step{Kind: model.MapEntry, Name: argument.Name, At: argument.At})
			c.named = append(c.named, entry{key: argument.Name, value: v, origin: origin, at: &argument.At})
		case c.morePositional:
			c.layers = layered(c.layers, in.tracer.termOf(v))
			in.escape(v)
		case argument.Spread == ir.Positional:
			items := in.itemsOf(v)
			for _, e := range items.entries {
				if c.morePositional = c.morePositional || e.maybe; !c.morePositional {
					c.positional = append(c.positional, e)
				}
			}
			if c.morePositional = c.morePositional || len(items.open) > 0; c.morePositional {
				c.layers = layered(c.layers, in.tracer.termOf(v))
			}
		default:
			if !v.IsScalar() {
				in.tracer.noteValue(argument.At, v)
			}
			c.positional = append(c.positional, entry{value: v, at: &argument.At})
		}
	}
	in.checkKeywords(n, c)
	return c
}
