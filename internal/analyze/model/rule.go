package model

// The ids of the rules that a reader or the policy names. Any other id is written only in its lint.Rule.
const (
	TagNotPropagated   = "tag-not-propagated"
	TagOverridden      = "tag-overridden"
	InputIgnored       = "input-ignored"
	InvalidTag         = "invalid-tag"
	KeyMangled         = "key-mangled"
	PerpetualDiff      = "perpetual-diff"
	RequiredTagMissing = "required-tag-missing"
	TagValueNotAllowed = "tag-value-not-allowed"
)

// ProjectURL is where tagtrace and its manual are published.
const ProjectURL = "https://github.com/tagtrace/tagtrace"

// RulePage is the address of a rule's page in the manual.
func RulePage(id string) string { return ProjectURL + "/blob/main/docs/rules/" + id + ".md" }
