package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Remedy is the way to get a missing tag to what is launched.
type Remedy struct {
	// Edit is nil when there is no way.
	Edit model.Remedy
	// Consequence is what that replaces or rolls, Caveat what else to know of it, and Advice how to put it if that is
	// unusual. All are the carrier's, in the table's wording.
	Consequence, Caveat, Advice string
}

// RemedyFor finds the way to get a declared tag to the kinds that miss it.
func (l *Launch) RemedyFor(tag Declared, kinds []string) Remedy {
	switch {
	case l.Route.Untaggable:
		return Remedy{}
	case l.Route.AddsCarrier:
		return Remedy{Edit: model.PropagateTags{Launcher: l.Launcher, Template: l.Template, LaunchedKinds: kinds, Tag: tag.Entry, Declarer: tag.By}}
	}
	return l.traced.useCarrier(tag)
}

// useCarrier prefers a switch, which passes on later tags too, then a map that is already there, then a new one.
func (r tracedRoute) useCarrier(tag Declared) Remedy {
	route := r.route
	carriers := slices.DeleteFunc(slices.Clone(route.Carriers), func(c cloud.Carrier) bool { return !r.mayHave(c.Since) })
	switchedOn := slices.IndexFunc(carriers, func(c cloud.Carrier) bool { return c.On != "" && r.isOn(c) != model.No })
	for _, carrier := range carriers {
		canSwitchOn := switchedOn < 0 && carrier.On != ""
		if canSwitchOn && r.offered(carrier, route.LaunchedKind).Has(tag.Key) == model.Yes && !r.undoesSingleTags(carrier) {
			return r.describe(carrier, r.switchingOn(carrier))
		}
	}
	copied := model.CopyTagsToArgument{Resource: r.Resource, Tag: tag.Entry, Declarer: cmp.Or(tag.By, r.Resource), From: tag.From, Alone: tag.Expected.NodeLabels}
	if tag.Expected.Of == cloud.LinkedDefaults {
		copied.Declarer = r.linked
	}
	if tag.Expected.NodeLabels {
		// A pool's label belongs in the pool's own map, which is the last.
		carriers = carriers[len(carriers)-1:]
	}
	inherits := slices.ContainsFunc(carriers, func(c cloud.Carrier) bool { return c.From == cloud.Linked && c.On == "" })
	switch carrier, hasMap := r.bestMap(carriers); {
	case tag.By == nil && inherits && r.linked != nil:
		// A default is for every pool, so it goes on their cluster.
		copied.Resource, copied.Path = r.linked, TagsPath(r.linked)
	case hasMap:
		return r.copyingInto(carrier, copied)
	case switchedOn >= 0 && carriers[switchedOn].From == cloud.Own:
		copied.Path = TagsPath(r.Resource)
	case switchedOn >= 0 && r.linked != nil:
		copied.Resource, copied.Path = r.linked, TagsPath(r.linked)
	default:
		return Remedy{}
	}
	return Remedy{Edit: copied}
}

// undoesSingleTags reports whether a switch would take off the tags that resources of their own put on what is launched.
func (r tracedRoute) undoesSingleTags(carrier cloud.Carrier) bool {
	return carrier.Overwrites && slices.ContainsFunc(r.route.Carriers, func(other cloud.Carrier) bool {
		return other.From == cloud.SingleTags && r.offered(other, r.route.LaunchedKind).HasContent() != model.No
	})
}

func (r tracedRoute) switchingOn(carrier cloud.Carrier) model.SetArgument {
	value := model.StringValue(carrier.On)
	if carrier.On == "true" {
		value = model.BoolValue(true)
	}
	return model.SetArgument{Resource: r.Resource, Path: r.path(carrier.Path), Value: value, Beside: carrier.Beside}
}

func (r tracedRoute) copyingInto(carrier cloud.Carrier, copied model.CopyTagsToArgument) Remedy {
	copied.Path, copied.Beside = r.path(carrier.Path), carrier.Beside
	if carrier.From == cloud.InManifest {
		copied.Path = slices.Insert(copied.Path, 0, r.manifest.Argument)
	}
	for _, clash := range carrier.Clashes {
		copied.Clashes = append(copied.Clashes, strings.Split(clash, "."))
	}
	return r.describe(carrier, copied)
}

// replacesBy says what an edit of a carrier replaces or rolls, on the provider that is in use.
func (r tracedRoute) replacesBy(carrier cloud.Carrier) string {
	switch until := carrier.ReplacesUntil; {
	case until != model.Version{} && r.Provider.Versions.Within(model.Versions{From: until}) == model.Yes:
		return ""
	case r.Provider.Bridged && carrier.ReplacesInPulumi != "":
		return carrier.ReplacesInPulumi
	}
	return carrier.Replaces
}

// describe describes an edit of a carrier.
func (r tracedRoute) describe(carrier cloud.Carrier, edit model.Remedy) Remedy {
	remedy := Remedy{Edit: edit, Consequence: r.replacesBy(carrier), Caveat: carrier.Caveat, Advice: carrier.Advice}
	if r.makesRootDevice(carrier) {
		remedy.Caveat = r.route.Caveat + " " + cloud.NewRootDevice
	}
	return remedy
}

func (r tracedRoute) makesRootDevice(carrier cloud.Carrier) bool {
	return strings.HasPrefix(carrier.Path, cloud.RootDevice+".") && !HasRootDevice(r.Resource)
}

// mayHave goes by the newest provider version that is allowed, which is the one that Terraform installs.
func (r tracedRoute) mayHave(since model.Version) bool {
	return r.Provider.Versions.Within(model.Versions{From: since}) != model.No
}

// bestMap picks a carrier's map that clashes with nothing: one that is set already, or else one that would overwrite
// neither the tags of others nor the volume that a launch template sets up.
func (r tracedRoute) bestMap(carriers []cloud.Carrier) (cloud.Carrier, bool) {
	maps := slices.DeleteFunc(slices.Clone(carriers), func(carrier cloud.Carrier) bool {
		isMap := carrier.From == cloud.Written || carrier.From == cloud.InManifest
		return !isMap || slices.ContainsFunc(carrier.Clashes, r.mayBeSet)
	})
	for _, carrier := range maps {
		if r.read(carrier.Path).HasContent() != model.No {
			return carrier, true
		}
	}
	for _, carrier := range maps {
		if !carrier.Overwrites && (!r.makesRootDevice(carrier) || !r.TemplateMayMapDevices(r.Resource)) {
			return carrier, true
		}
	}
	return cloud.Carrier{}, false
}

func (r tracedRoute) mayBeSet(path string) bool {
	values, open := r.Every(path)
	return open || slices.ContainsFunc(values, func(value model.Value) bool { return value.Kind != model.Null })
}
