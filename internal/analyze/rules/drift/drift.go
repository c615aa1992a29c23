// Package drift finds tags that show as changed in every plan.
package drift

import (
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// PerpetualDiffRule is the rule of this family.
var PerpetualDiffRule = &lint.Rule{ID: model.PerpetualDiff}
