// Package invalid finds tags and labels that will be refused, that collide, or that hold a secret.
package invalid

import (
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// The rules of this family.
var (
	// TagRule is also raised for repeated defaults that fail the plan.
	TagRule   = &lint.Rule{ID: model.InvalidTag, InEntry: true}
	labelRule = &lint.Rule{ID: "invalid-label", InEntry: true}
	// CollisionRule is also raised for a key that the rest of the repository spells another way.
	CollisionRule = &lint.Rule{ID: "key-collision"}
	secretRule    = &lint.Rule{ID: "secret-in-tag", InEntry: true}
)
