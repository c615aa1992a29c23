package fix

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
)

// shortestFirst orders attempts that are equally right, and differ only in how they are written, by the lines that they
// change. They are measured when the first is reached, and by their drafts, so the order costs no proof.
func (e *editor) shortestFirst(equals ...attempt) []attempt {
	if len(equals) < 2 {
		return equals
	}
	order := sync.OnceValue(func() []int {
		positions, lines := make([]int, len(equals)), make([]int, len(equals))
		for i, try := range equals {
			draft := e.code.Draft()
			if positions[i] = i; try(draft) != nil {
				lines[i] = draft.CountChangedLines()
			}
		}
		slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(lines[a], lines[b]) })
		return positions
	})
	attempts := make([]attempt, len(equals))
	for i := range attempts {
		attempts[i] = func(draft *rewrite.Draft) model.Title { return equals[order()[i]](draft) }
	}
	return attempts
}
