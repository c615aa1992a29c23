package flow

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Way is how a new key can get to what is launched, given what the launcher has. It is zero if only a template could bring one.
type Way struct {
	// Holder is the resource whose tags are passed on. MayHaveKey is set unless those surely lack the key.
	Holder     *model.Resource
	MayHaveKey bool
	// Switch must first be set to On for that, unless it is empty.
	Switch, On string
	// Map is the launcher's argument to write the key in, where there is no Holder.
	Map string
	// Replaces says what writing in Map replaces or rolls, if anything.
	Replaces string
	// TakesDefaults is set when the defaults of the launcher's provider come along, by the Holder or by themselves.
	TakesDefaults bool
}

// WayFor prefers what is passed on already, then a switch that is all the key needs, then the launcher's own switch or map.
func (l *Launch) WayFor(key string) Way {
	r := l.traced
	if r == nil {
		return Way{}
	}
	carriers := slices.DeleteFunc(slices.Clone(r.route.Carriers), func(c cloud.Carrier) bool { return !r.mayHave(c.Since) })
	var ways []Way
	isSwitched := slices.ContainsFunc(carriers, func(c cloud.Carrier) bool { return c.On != "" && r.isOn(c) != model.No })
	for _, carrier := range carriers {
		holder := r.holderOf(carrier)
		if holder == nil {
			continue
		}
		way := Way{Holder: holder, MayHaveKey: EffectiveTags(holder).Has(key) != model.No, TakesDefaults: TakesDefaults(holder) && holder.Provider == r.Provider}
		if carrier.On == "" || r.isOn(carrier) != model.No {
			return way
		}
		if way.Switch, way.On = carrier.Path, carrier.On; !isSwitched && !r.undoesSingleTags(carrier) {
			ways = append(ways, way)
		}
	}
	if i := slices.IndexFunc(ways, func(way Way) bool { return way.MayHaveKey }); i >= 0 {
		return ways[i]
	}
	best, hasMap := r.bestMap(carriers)
	if len(ways) > 0 && (ways[0].Holder == r.Resource || !hasMap) {
		return ways[0]
	}
	// A map that overwrites is still the way on a provider that has no other.
	if maps := slices.DeleteFunc(slices.Clone(carriers), func(c cloud.Carrier) bool { return c.From != cloud.Written }); !hasMap && len(maps) == 1 {
		best = maps[0]
	}
	return Way{Map: best.Path, Replaces: r.replacesBy(best), TakesDefaults: slices.ContainsFunc(carriers, func(c cloud.Carrier) bool { return c.From == cloud.Defaults })}
}

// IsBroken reports whether no key gets to a launched kind, wherever it is written, until the launcher is given a switch, a
// template or a map for it.
func (l *Launch) IsBroken(kind string) bool {
	switch way := l.WayFor(""); {
	case way.Switch != "":
		return true
	case way.Holder != nil, way.TakesDefaults:
		return false
	case way == Way{} && l.Template == nil && !l.Route.PerTemplate:
		// Only a template could bring a key, and there is none.
		return true
	}
	// The map or template that keys would be written in gives this kind none yet.
	return l.Tags[kind].Len() == 0
}

// holderOf is the resource whose tags a carrier passes on, or nil.
func (r tracedRoute) holderOf(carrier cloud.Carrier) *model.Resource {
	switch carrier.From {
	case cloud.Own:
		return r.Resource
	case cloud.Linked:
		return r.linked
	default:
		return nil
	}
}
