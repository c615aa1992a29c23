package cloud

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryGeneratedRowIsFound(t *testing.T) {
	for _, table := range []string{untaggedTable, replacingTable} {
		for line := range strings.Lines(table) {
			cells := strings.Fields(line)
			isThis := func(row []string) bool { return slices.Equal(row, cells[1:]) }
			if cells[0] != "#" && !slices.ContainsFunc(slices.Collect(rowsOf(table, cells[0])), isThis) {
				t.Errorf("%q is not found", line)
			}
		}
		for _, key := range []string{"", "aws", "aws_rout", "zzz"} {
			if rows := slices.Collect(rowsOf(table, key)); rows != nil {
				t.Errorf("%q: got %v", key, rows)
			}
		}
	}
}
