package lint

import (
	"fmt"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

// Place is a line that causes a fault, or where an edit would clear it. Faults of a key that have different anchors and one
// place make one finding.
type Place struct {
	// Name is the same in every deployment that has the place.
	Name string
	// Anchor is where the finding then stands. Without one it stands at its first fault.
	Anchor model.Anchor
	// Reach counts the resources of one deployment that an edit there changes. Unless the faults are on most of them, they
	// are only told together, as at a place that IsLastResort.
	Reach int
	// IsLastResort is set on a place that gets only the faults which no other takes, and leaves them their anchors.
	IsLastResort bool
	// ForAnyKey is set when one edit there clears the faults of all keys.
	ForAnyKey bool
	// Detail is nil unless the fault's family keeps something for itself.
	Detail Detail
}

// PlaceAt is the place of an anchor.
func PlaceAt(anchor model.Anchor) *Place {
	return &Place{Name: anchor.At.File + "\x00" + anchor.Name(), Anchor: anchor}
}

// places lists the check's, the rule's, and then those that follow from the fault's trail and remedy.
func (f Fault) places() []*Place {
	rule := f.Traits()
	var more []*Place
	switch {
	case rule.Place != nil:
		more = append(more, rule.Place(f))
	case f.isInEntry():
		more = append(more, EntryPlace(f.Tag, f.Anchor.Category))
	}
	if rule.InValue {
		more = append(more, valuePlace(f))
	}
	more = slices.DeleteFunc(append(more, switchPlace(f)), func(place *Place) bool { return place == nil })
	return append(slices.Clip(f.Places), more...)
}

// isInEntry reports whether the fault lies in a map's entry, and not in what becomes of that.
func (f Fault) isInEntry() bool { return f.Traits().InEntry || f.standsAtTag && !f.Traits().LosesTag }

// EntryPlace is the line that wrote a tag, whichever calls it was then passed to. It is nil if no line did.
func EntryPlace(tag model.Entry, category model.Category) *Place {
	if tag.Origin == nil {
		return nil
	}
	place := &Place{Name: fmt.Sprint(category, tag.Origin.Start(), tag.Value.Trail.Start())}
	if anchor, isNamed := model.AnchorOfEntry(tag); isNamed && !source.IsRemote(anchor.At.File) {
		place.Anchor = model.Anchor{At: anchor.At, Block: anchor.Block, Category: category}
	}
	return place
}

// valuePlace is the line that wrote a value which several entries may take.
func valuePlace(f Fault) *Place {
	return EntryPlace(model.Entry{Origin: f.Tag.Value.Trail}, f.Anchor.Category)
}

// switchPlace is a block of a local module that lacks a switch, or does not tag its volumes.
func switchPlace(f Fault) *Place {
	_, isOneSwitch := f.Remedy.(model.SetArgument)
	isForVolumes := f.Remedy != nil && cloud.IsStorage(f.Part) && len(f.Places) == 0
	if !isInLocalModule(f.Resource) || !isOneSwitch && !isForVolumes {
		return nil
	}
	place := PlaceAt(model.Anchor{At: f.Resource.Header, Block: f.Resource.Block, Category: f.Anchor.Category})
	place.ForAnyKey = true
	return place
}

func isInLocalModule(resource *model.Resource) bool {
	return resource.Call != nil && resource.At.Line > 0 && !source.IsRemote(resource.At.File)
}

// acrossRoots lists the sets of faults that one block of the repository has for one key in several roots. Each root may need an edit
// of its own, but there is one thing to say. A change's fault is not the block's, nor is an entry's unless the block is to ignore it.
func acrossRoots(faults []Fault) (sets [][]int) {
	type id struct {
		batch     batch
		rule, key string
		block     model.Range
	}
	positions := map[id]int{}
	for i := range faults {
		f := &faults[i]
		_, isForBlock := f.Remedy.(model.IgnoreChanges)
		if f.Resource.Header.Line == 0 || source.IsRemote(f.Resource.Header.File) || f.Age != CompareWithBase || f.isInEntry() && !isForBlock {
			continue
		}
		at := id{f.batch(), f.Rule, f.Key, f.Resource.Header}
		if _, exists := positions[at]; !exists {
			positions[at], sets = len(sets), append(sets, nil)
		}
		sets[positions[at]] = append(sets[positions[at]], i)
	}
	return slices.DeleteFunc(sets, func(set []int) bool {
		return !slices.ContainsFunc(set, func(i int) bool { return faults[i].Root != faults[set[0]].Root })
	})
}
