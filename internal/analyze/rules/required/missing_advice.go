package required

import (
	"cmp"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// manyDestinations is how many places make more than one sitting's work.
const manyDestinations = 30

func isRenamed(f lint.Fault) bool { return isMisspelled(f) && !breachOf(f).isNotPropagated }

// isAdded reports whether a fault's key is to be written for its resource or at a shared place.
func isAdded(f lint.Fault) bool {
	switch {
	case isRenamed(f):
		return false
	case f.Part == "":
		return true
	case !f.IsShared, breachOf(f).isNotPropagated:
		return false
	}
	// Defaults are no place for a key that they would not bring to what is launched.
	return offerOf(f.Met).IsMap() || wayOf(f).TakesDefaults
}

// missingAdvice gives the lines to write, and where each goes.
func missingAdvice(group lint.Group) model.Text {
	added := group.Filter(isAdded)
	launched := withoutTagBlocks(added, group.Filter(func(f lint.Fault) bool {
		return f.Part != "" && !isRenamed(f) && !slices.Contains(f.AlsoClearedAt, f.Met)
	}))
	written := added.Filter(func(f lint.Fault) bool { return !takesUsualMap(f) })
	return model.Sentences(
		renameAdvice(group.Filter(isRenamed)), usualMapAdvice(added.Filter(takesUsualMap)),
		additionAdvice(written, len(added)), unappliedDefaultsAdvice(written), usualMapHint(written), sharedCodeAdvice(written), launchAdvice(launched), bareLauncherAdvice(launched),
	)
}

// unnamedDestinations lists all places to write at, if the advice may leave some of them out.
func unnamedDestinations(group lint.Group) []model.Destination {
	if found := destinationsOf(group.Filter(isAdded)); len(found) > maxDestinations {
		return found
	}
	return nil
}

// backlogAdvice is for a finding that takes many separate edits.
func backlogAdvice(group lint.Group, destinations []model.Destination) model.Text {
	if len(destinations) < manyDestinations || breachOf(group[0]).exampleFolder != "" {
		return nil
	}
	return model.Say("No one edit reaches them all, so the list of %s starts with those that clear the most. To put a folder off, add it to %s in the policy (%s).",
		model.Count(len(destinations), "place"), model.Quote("except_paths"), model.Position(breachOf(group[0]).requirement.At))
}

func renameAdvice(group lint.Group) model.Text {
	var renames []model.Text
	seen := map[lint.WrittenAt]bool{}
	for _, f := range group {
		if at := lint.WhereWritten(f.Tag); !seen[at] {
			seen[at], renames = true, append(renames, model.Say("%s%s to %s", model.Quote(f.Tag.Key), lint.PlaceNote(f.Tag.Origin.Start()), model.Quote(f.Key)))
		}
	}
	if len(renames) == 0 {
		return nil
	}
	if more := len(renames) - maxRenames; more > 0 {
		renames = append(renames[:maxRenames], model.Say("likewise in %s", model.Count(more, "more place")))
	}
	them := group.Plural("it", "them")
	return model.Say("Rename %s, together with whatever looks %s up or selects by %s.", model.Enumerate(renames, "and"), them, them)
}

// maxRenames is how many lines a sentence asks to respell.
const maxRenames = 12

// shape is how tags are written at a destination.
type shape uint8

const (
	asMap shape = iota
	asPairs
	asBlocks
)

func shapeOf(f lint.Fault) shape {
	switch tagging, _ := cloud.TaggingOf(f.Resource.Type); {
	case !isAtOwnBlock(f):
		return asMap
	case tagging.Pairs:
		return asPairs
	case tagging.Blocks:
		return asBlocks
	}
	return asMap
}

// additionAdvice has a sentence for each set of keys that go to the same places in the same shape. It says "each" only
// of all that are added, since other sentences speak of the rest.
func additionAdvice(group lint.Group, added int) model.Text {
	var sentences []model.Text
	for _, as := range []shape{asMap, asPairs, asBlocks} {
		shaped := group.Filter(func(f lint.Fault) bool { return shapeOf(f) == as })
		name := nameDestinations
		if as == asBlocks || len(shaped) < added {
			name = func(lacking lint.Group) model.Text { return enumerate(destinationsOf(lacking)) }
		}
		var order []string
		places, entries := map[string]model.Text{}, map[string][]model.Code{}
		for _, key := range shaped.Keys() {
			lacking := shaped.Filter(func(f lint.Fault) bool { return f.Key == key })
			where := name(lacking)
			id := where.String()
			if places[id] == nil {
				places[id], order = where, append(order, id)
			}
			entries[id] = append(entries[id], entryFor(lacking))
		}
		if len(order) > 1 && len(destinationsOf(shaped)) > maxDestinations {
			sentences = append(sentences, as.sentence(entriesOf(shaped), model.Say("%s, wherever they are missing", name(shaped))))
			continue
		}
		for _, id := range order {
			sentences = append(sentences, as.sentence(entries[id], places[id]))
		}
	}
	return model.Sentences(sentences...)
}

func (s shape) sentence(entries []model.Code, where model.Text) model.Text {
	switch s {
	case asBlocks:
		return model.Say("To %s, add %s.", where, lint.GroupTagBlocks(entries, true))
	case asPairs:
		for i, entry := range entries {
			entries[i] = model.WriteBare("{ key = " + model.WriteString(entry.Text).String() + ", value = " + entry.Items[0].String() + " }")
		}
	case asMap:
	}
	return model.Say("Add %s to %s.", model.Lines(entries...), where)
}

func entriesOf(group lint.Group) (entries []model.Code) {
	for _, key := range group.Keys() {
		entries = append(entries, entryFor(group.Filter(func(f lint.Fault) bool { return f.Key == key })))
	}
	return entries
}

func entriesFor(group lint.Group) model.Text { return model.Lines(entriesOf(group)...) }

// entryFor is the line for the faults of one key. It has a blank unless they agree on a value that nothing speaks against.
func entryFor(lacking lint.Group) model.Code {
	values := lacking.Distinct(func(f lint.Fault) string {
		if breachOf(f).isNotPropagated {
			return model.WriteValue(f.Tag.Value).Text
		}
		if value, _ := breachOf(f).requirement.Value(); f.Reason == nil {
			return cmp.Or(f.Wants, value)
		}
		return f.Wants
	})
	if len(values) > 1 || values[0] == "" {
		return model.WriteEntry(lacking[0].Key, model.Blank)
	}
	return model.WriteEntry(lacking[0].Key, model.WriteString(values[0]))
}
