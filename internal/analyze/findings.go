package analyze

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/prove"
)

func (r *checkRun) isDismissed(fault lint.Fault) bool { return r.request.Dismissed[fault.Identity()] }

// groups keeps the dismissed faults in findings of their own, so that the others are worded and fixed without them.
func (r *checkRun) groups(faults []lint.Fault) []lint.Group {
	var dismissed []lint.Fault
	faults = slices.DeleteFunc(faults, func(fault lint.Fault) bool {
		if r.isDismissed(fault) {
			dismissed = append(dismissed, fault)
		}
		return r.isDismissed(fault)
	})
	return append(lint.Groups(faults), lint.Groups(dismissed)...)
}

// findings words each group, with a proven fix where there is one. The skips say where the search for one crashed or
// reached its limit, as it already has for unfixed.
func (r *checkRun) findings(groups []lint.Group, unfixed []model.Finding) (findings []model.Finding, skipped []model.Skip) {
	proofs := make([]prove.Result, len(groups))
	if !r.request.WithoutFixes {
		proofs = prove.Fixes(r.proverInputs(), groups)
	}
	var cutShort []model.Finding
	comments := r.comments()
	for i, group := range groups {
		finding := group.Finding(proofs[i].Fix)
		switch {
		case proofs[i].Crashed:
			skipped = append(skipped, crashedFixing(finding))
		case proofs[i].CutShort:
			finding.SearchCutShort = true
			cutShort = append(cutShort, finding)
		}
		finding.Locked = group.Locked()
		comments.listFaults(&finding, group)
		findings = append(findings, finding)
	}
	if cutShort = append(cutShort, unfixed...); len(cutShort) > 0 {
		skipped = append(skipped, searchLimitSkip(cutShort))
	}
	r.lowerRepeats(findings, groups, proofs)
	linkCauses(findings, groups)
	return findings, skipped
}

// lowerRepeats makes a notice of each finding that the edits of others clear, and has those say so.
func (r *checkRun) lowerRepeats(findings []model.Finding, groups []lint.Group, proofs []prove.Result) {
	var told []lint.Told
	for i, group := range groups {
		if !r.isDismissed(group[0]) {
			told = append(told, lint.Told{Finding: &findings[i], Group: group, Clears: proofs[i].Clears})
		}
	}
	lint.LowerRepeats(told)
}

// linkCauses points each finding that is only the effect of another to that one. There is a finding for each group.
func linkCauses(findings []model.Finding, groups []lint.Group) {
	keys, notes := map[int][]string{}, map[int]string{}
	for effect, causes := range lint.Explainers(groups) {
		findings[effect].ExplainedBy = findings[causes[0].Group].Fingerprint()
		for _, cause := range causes {
			keys[cause.Group], notes[cause.Group] = append(keys[cause.Group], cause.Key), groups[effect][0].Traits().NoteOnCause
		}
	}
	for cause, note := range notes {
		findings[cause].Detail = model.Sentences(findings[cause].Detail, model.Say(note, model.QuoteAll(distinct(keys[cause]), "and")))
	}
}

// listFaults gives a finding the faults of its group.
func (index commentIndex) listFaults(finding *model.Finding, group lint.Group) {
	finding.Faults, finding.NeedsPlan = make([]model.FoundFault, len(group)), true
	for i, fault := range group {
		found := fault.Found()
		if index.needsPlan(fault) {
			found.Known |= model.OnlyInPlan
		} else {
			finding.NeedsPlan = false
		}
		found.Unaccepted = index.awaited(fault)
		finding.Faults[i] = found
	}
	if slices.ContainsFunc(finding.Faults, func(found model.FoundFault) bool { return found.Unaccepted != "" }) {
		waits := model.Say("The ignore comment for this counts only once %s has accepted it.", model.QuoteAll(index.policy.Approvers, "or"))
		finding.Advice = model.Sentences(finding.Advice, waits)
	}
}

// searchLimitSkip is no failure, since the findings themselves stand.
func searchLimitSkip(findings []model.Finding) model.Skip {
	fingerprints := make([]string, len(findings))
	for i, finding := range findings {
		fingerprints[i] = finding.Fingerprint()
	}
	return model.Skip{At: findings[0].At, Reason: model.Say(
		"has no fix, because the search reached its limit on %s", model.Count(len(distinct(fingerprints)), "finding"))}
}
