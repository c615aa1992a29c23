package change

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// mapID names one map of a resource. Kind is empty for its own tags. Otherwise it is what is launched, or with isMap, the
// name of another map.
type mapID struct {
	address, kind string
	index         int
	isMap         bool
}

// TagDiff is a change to the tags of a resource, of things that it launches, or in another of its maps.
type TagDiff struct {
	// Resource is as it was.
	*model.Resource
	// Part is the launched kind or the name of the map, and is empty for the resource's own tags. Template is what that
	// kind is launched from, if anything.
	Part          string
	Template      *model.Resource
	Before, After model.Value
	// Movable is set for a map of cloud tags other than the resource's own, whose tags may arrive another way.
	Movable bool
	// gone is set when the resource or the launch no longer exists.
	gone bool
}

// tagMaps gives the tags of everything in the deployment that has some, as Before, and lists them in order.
func tagMaps(traced *flow.Result) (map[mapID]TagDiff, []mapID) {
	byID := make(map[mapID]TagDiff, len(traced.Tagged))
	var order []mapID
	add := func(key mapID, held TagDiff) {
		if _, exists := byID[key]; !exists {
			byID[key], order = held, append(order, key)
		}
	}
	for _, tagged := range traced.Tagged {
		add(mapID{address: tagged.Address}, TagDiff{Resource: tagged.Resource, Before: tagged.Effective})
	}
	for _, launch := range traced.Launches {
		for _, kind := range launch.Kinds() {
			add(mapID{launch.Launcher.Address, kind, launch.Index, false}, TagDiff{Resource: launch.Launcher, Part: kind, Template: launch.Template, Before: launch.Tags[kind]})
		}
	}
	for _, in := range traced.Maps()[len(traced.Tagged):] {
		if !in.Combined {
			add(mapID{in.Address, in.Name, 0, true}, TagDiff{Resource: in.Resource, Part: in.Name, Before: in.Tags, Movable: in.Kind == cloud.CloudTags})
		}
	}
	return byID, order
}

// TagDiffs lists all that has other tags in one version of a deployment than in another. New resources are left out.
func TagDiffs(before, after *flow.Result) []TagDiff {
	was, order := tagMaps(before)
	now, later := tagMaps(after)
	var diffs []TagDiff
	for _, key := range order {
		diff := was[key]
		kept, exists := now[key]
		if diff.After = kept.Before; !exists {
			diff.After, diff.gone = flow.NoTags, !key.isMap
		}
		if kept.Template != nil {
			diff.Template = kept.Template
		}
		if diff.gone || !sameTags(diff.Before, diff.After) || diff.Before.IsOpen() != diff.After.IsOpen() {
			diffs = append(diffs, diff)
		}
	}
	for _, key := range later {
		if _, existed := was[key]; !existed && key.isMap && before.At(key.address) != nil {
			diff := now[key]
			diff.Resource, diff.Before, diff.After = before.At(key.address), flow.NoTags, diff.Before
			diffs = append(diffs, diff)
		}
	}
	return diffs
}

// Keeps reports whether every tag that was sure before is as sure after, apart from the keys that may change.
// Among those, the empty key stands for the unknown ones.
func (d TagDiff) Keeps(mayChange []string) bool {
	lostUnknownKeys := d.Before.IsOpen() && !d.After.IsOpen() && !slices.Contains(mayChange, "")
	becameVague := !d.Before.IsOpen() && d.After.IsOpen() && d.After.Len() <= d.Before.Len()
	mustStay := func(tag model.Entry) bool { return !slices.Contains(mayChange, tag.Key) }
	if d.Movable {
		return true
	}
	return !d.gone && !lostUnknownKeys && !becameVague && !slices.ContainsFunc(d.Lost(), mustStay)
}

// KeepsBesideUnknown is Keeps for an edit that adds a map whose keys may not be known.
func (d TagDiff) KeepsBesideUnknown(mayChange []string) bool {
	if !d.Before.IsOpen() {
		d.After = model.MapValue(d.After.Entries(), nil)
	}
	return d.Keeps(mayChange)
}

// Lost lists the tags that go, or get another value, as they were.
func (d TagDiff) Lost() []model.Entry {
	return slices.DeleteFunc(d.Before.Entries(), func(tag model.Entry) bool { return holds(d.After, tag) })
}

// Gained lists the tags that come, or get another value, as they are.
func (d TagDiff) Gained() []model.Entry {
	return slices.DeleteFunc(d.After.Entries(), func(tag model.Entry) bool { return holds(d.Before, tag) })
}

func holds(tags model.Value, entry model.Entry) bool {
	other, has := tags.Entry(entry.Key)
	bothUnknown := entry.Value.Kind == model.Unknown && other.Value.Kind == model.Unknown
	return has == model.Yes && (bothUnknown || model.SameText(entry.Value, other.Value) == model.Yes)
}

func sameTags(a, b model.Value) bool {
	return a.Len() == b.Len() && !slices.ContainsFunc(a.Entries(), func(entry model.Entry) bool { return !holds(b, entry) })
}
