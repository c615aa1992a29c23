// Package neighbors holds a block to the repository's own convention, as the blocks around it show that. It needs no policy.
package neighbors

import (
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
)

// The rules of this family.
var (
	omittedRule = &lint.Rule{ID: "shared-tags-omitted", FixedByKey: true, Settle: settleOmitted}
	// A copied value stands where it was copied, and never at a map that is right for the original.
	copiedRule = &lint.Rule{ID: "tag-value-copied", InEntry: true, InValue: true, Place: func(lint.Fault) *lint.Place { return nil }}
)
