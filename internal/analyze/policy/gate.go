package policy

import (
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Gate says which findings fail a check. The zero Gate leaves that to the caller's default.
type Gate struct {
	// FailOn is the mildest level that fails. A locked finding also fails at LockedFailOn.
	FailOn, LockedFailOn Level
}

// Gate is the policy's say in what fails.
func (p Policy) Gate() Gate { return Gate{FailOn: p.terms.failOn, LockedFailOn: p.lockedFailOn} }

// Fails reports whether a finding fails the check. Usual is the mildest severity that does where the policy is silent.
func (g Gate) Fails(finding model.Finding, usual model.Severity) bool {
	reaches := func(level Level) bool {
		if level == Unset {
			return finding.Severity >= usual
		}
		return level != None && finding.Severity >= level.severity()
	}
	return reaches(g.FailOn) || finding.Locked && reaches(g.LockedFailOn)
}
