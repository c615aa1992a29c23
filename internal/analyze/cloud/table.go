package cloud

import (
	"iter"
	"sort"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// rowsOf yields the other cells of each row that starts with a key. It searches a sorted table's text as it is, so that
// nothing is parsed at start-up. The header sorts first, since its lines start with "#".
func rowsOf(table, key string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		prefix := key + "\t"
		lineAt := func(offset int) string { return table[strings.LastIndexByte(table[:offset], '\n')+1:] }
		first := sort.Search(len(table), func(offset int) bool { return lineAt(offset) >= prefix })
		for line := range strings.Lines(table[first:]) {
			cells, isRow := strings.CutPrefix(line, prefix)
			if !isRow || !yield(strings.Fields(cells)) {
				return
			}
		}
	}
}

// versionIn reads a cell, in which "-" is the zero version.
func versionIn(cell string) model.Version {
	version, _ := model.ParseVersion(cell)
	return version
}
