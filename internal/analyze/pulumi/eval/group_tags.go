package eval

import (
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/bugs"
)

// findDuplicateGroupTags finds the keys that a scaling group lists twice. The provider holds the list as a set and sends one
// value for each key, so such a key's value is unknown.
func (e *Run) findDuplicateGroupTags(n *Node) {
	list := n.Args.Field("tags")
	duplicates := duplicateKeys(list, n.MadeByGroupV2())
	if n.step != nil {
		for _, shown := range duplicateKeys(n.step.After.Field("tags"), n.MadeByGroupV2()) {
			// A hook that surely takes the second entry out is newer than the preview.
			isFixed := !list.IsOpen() && hasKey(duplicateKeys(n.Written.Field("tags"), n.MadeByGroupV2()), shown.Key)
			if !isFixed && !hasKey(duplicates, shown.Key) {
				duplicates = append(duplicates, shown)
			}
		}
	}
	for _, tag := range duplicates {
		fault := model.ReaderFault{
			Rule: model.TagOverridden, Severity: model.Warning, Resource: n.Resource, Tags: []model.Entry{tag}, Outcome: bugs.GroupListsKeyTwice.Outcome,
			Why: model.Say("The group's list has the key twice, and AWS gets one of the two values."), Advice: model.Say("Delete one of the two entries for %s from the group's %s.", model.KeysSlot, model.Term("tags")),
		}
		if n.MadeByGroupV2() {
			fault = e.describeBug(bugs.GroupListsKeyTwice, n.Owner, n, fault.Tags)
			fault.Remedy = model.KeepTag{Resource: n.Resource, Tag: tag}
		}
		e.report(fault)
	}
	if list.Kind != model.List {
		return
	}
	var items []model.Value
	seen := map[string]bool{}
	for _, item := range list.Items() {
		key := item.Field("key")
		switch isDuplicate := key.IsScalar() && hasKey(duplicates, key.Text); {
		case key.Text == unnamedClusterKey:
			item = with(item, "key", model.Value{Text: clusterKeyPrefix, NotNull: true})
		case isDuplicate && seen[key.Text]:
			continue
		case isDuplicate:
			seen[key.Text], item = true, with(item, "value", model.Value{NotNull: true, Sensitive: item.Field("value").Sensitive})
		}
		items = append(items, item)
	}
	n.Args = with(n.Args, "tags", model.ListValue(items, list.IsOpen()))
}

// MadeByGroupV2 reports whether a node is part of a NodeGroupV2, which may be a cluster's default group.
func (n *Node) MadeByGroupV2() bool {
	return n.Owner != nil && (n.Owner.Token == GroupV2Token || n.Owner.Token == clusterToken)
}

// duplicateKeys gives the first entry of each key that a later one contradicts.
func duplicateKeys(list model.Value, lastAreBuiltIn bool) []model.Entry {
	var duplicates []model.Entry
	first := map[string]model.Entry{}
	for _, item := range list.Items() {
		key, value := item.Field("key"), item.Field("value")
		if !key.IsScalar() || key.Sensitive {
			continue
		}
		earlier, repeats := first[key.Text]
		if !repeats {
			first[key.Text] = model.Entry{Key: key.Text, Value: value, Origin: key.Trail}
			continue
		}
		same := model.SameText(earlier.Value, value)
		if same == model.Maybe && lastAreBuiltIn && key.Text == NameKey && !couldBeWorkerName(earlier.Value, value) {
			same = model.No
		}
		if same == model.No && !hasKey(duplicates, key.Text) {
			duplicates = append(duplicates, earlier)
		}
	}
	return duplicates
}

// couldBeWorkerName reports whether an author's Name looks like a copy of the built-in one, which is not wholly known.
func couldBeWorkerName(written, builtIn model.Value) bool {
	return written.IsScalar() && strings.HasPrefix(written.Text, builtIn.Text) && strings.HasSuffix(written.Text, "-worker")
}
