package fix

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/terraform/locate"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
)

// newEntry is a key with the source of its value. IsText is set when that refers to nothing. The first of some entries
// may have no key, and its value is then a whole map.
type newEntry struct {
	key, value string
	isText     bool
}

func linesOf(entries []newEntry) []string {
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = rewrite.KeyText(entry.key) + " = " + entry.value
	}
	return lines
}

func startsWithMap(entries []newEntry) bool { return len(entries) > 0 && entries[0].key == "" }

// layers writes entries on one line, as arguments of a merge.
func layers(entries []newEntry) string {
	switch {
	case !startsWithMap(entries):
		return "{ " + strings.Join(linesOf(entries), ", ") + " }"
	case len(entries) == 1:
		return entries[0].value
	}
	return layers(entries[1:]) + ", " + entries[0].value
}

// inline writes entries as a map on one line.
func inline(entries []newEntry) string {
	if startsWithMap(entries) && len(entries) > 1 {
		return "merge(" + layers(entries) + ")"
	}
	return layers(entries)
}

// braced writes entries as a map with a line for each.
func braced(entries []newEntry) string {
	if startsWithMap(entries) {
		return inline(entries)
	}
	return rewrite.Braced(linesOf(entries)...)
}

func beneath(tags hclsyntax.Expression) func(*rewrite.Draft, []newEntry) bool {
	return func(draft *rewrite.Draft, entries []newEntry) bool { return addBeneath(draft, tags, entries) }
}

// addBeneath puts entries where every value that a map has for their keys, or may come to have, still wins.
func addBeneath(draft *rewrite.Draft, tags hclsyntax.Expression, entries []newEntry) bool {
	if startsWithMap(entries) {
		if rewrite.IsEmpty(tags) {
			rewrite.MergeUnder(draft, tags, inline(entries))
		} else {
			rewrite.MergeUnder(draft, tags, layers(entries))
		}
		return true
	}
	if call, isMerge := rewrite.AsMerge(tags); isMerge && rewrite.IsWrittenOut(call.Args[0]) {
		return addBeneath(draft, call.Args[0], entries)
	}
	object, isObject := tags.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		rewrite.MergeUnder(draft, tags, inline(entries))
		return true
	}
	hasWorkedOutKey := false
	for _, written := range locate.SlotsOfMap(object) {
		if slices.ContainsFunc(entries, func(entry newEntry) bool { return entry.key == written.Name }) {
			return false
		}
		hasWorkedOutKey = hasWorkedOutKey || written.Name == ""
	}
	switch lines := linesOf(entries); {
	case path.Ext(object.SrcRange.Filename) == ".json":
		for _, line := range lines {
			draft.AddEntry(object, line)
		}
	case hasWorkedOutKey:
		// Of two entries with one key, the later wins.
		first, separator := rewrite.ItemRange(object.Items[0]), "\n"
		if first.Start.Line == object.SrcRange.Start.Line {
			separator = ", "
		}
		draft.Wrap(first, strings.Join(lines, separator)+separator, "")
	default:
		draft.AddEntry(object, strings.Join(lines, rewrite.SeparatorIn(object)))
	}
	return true
}
