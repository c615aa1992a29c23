// Package lifecycle finds what a change of tags does to resources that exist: tags taken off, edits ignored, and replacements.
package lifecycle

import (
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
)

// The rules of this family.
var (
	removedRule       = &lint.Rule{ID: "tag-removed", LosesTag: true, FixedByKey: true}
	ChangeIgnoredRule = &lint.Rule{ID: "tag-change-ignored", FollowsFrom: comesWithFix}
	ReplacementRule   = &lint.Rule{ID: "tag-forces-replacement", Place: editedEntry, FollowsFrom: isPriceOfOther}
)
