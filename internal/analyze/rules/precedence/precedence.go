// Package precedence finds tags that are written and then lost: overridden, ignored as an input, or sent under another key.
package precedence

import (
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// The rules of this family.
var (
	overriddenRule   = &lint.Rule{ID: model.TagOverridden, LosesTag: true, Obscured: mayBeTheSame}
	inputIgnoredRule = &lint.Rule{ID: model.InputIgnored, LosesTag: true, FixedByKey: true, Place: unusedInput}
	keyMangledRule   = &lint.Rule{ID: model.KeyMangled, LosesTag: true, FixedByKey: true}
)

// notReaching is the outcome for a tag that is lost altogether.
const notReaching = "will not reach %s"

// saying words the faults of lost tags. Input is the argument that is dropped with them, if a whole one is.
func saying(input *model.Trail, outcome string, why, advice model.Text) func(lint.Group) lint.Wording {
	return func(group lint.Group) lint.Wording {
		return lint.Wording{Headline: group.LostHeadline(input, outcome), Detail: why, Advice: group.Fill(advice)}
	}
}
