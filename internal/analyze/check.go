package analyze

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/change"
	"github.com/tagtrace/tagtrace/internal/analyze/firstrelease"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/target"
	"github.com/tagtrace/tagtrace/internal/source"
)

// Check finds the faults in head. Base is nil unless the request has a Change. Modules is nil when remote
// ones cannot be had. It fails only when the policy or a variable file of the request is bad; the error names the file
// and the cause.
func Check(request Request, head, base source.Tree, modules source.Modules) (Report, error) {
	a, err := newAnalysis(request.Scope, readOptions{modules: modules})
	if err != nil {
		return Report{}, err
	}
	r := a.newCheckRun(request, head, base)
	affected := a.affectedTargets(r.readers, r.baseline)
	report := Report{Reads: r.readers.Records(), Compared: a.Change != nil}
	report.Coverage = r.checkAll(affected)
	report.Skipped = append(report.Skipped, r.lostSight()...)

	if watcher, watches := head.(SearchWatcher); watches && !request.WithoutFixes {
		watcher.SearchBegins()
	}
	var cutShort []model.Finding
	if request.ApplyFixes && !request.WithoutFixes {
		report.Fixed, cutShort = r.applyFixes()
		report.Rewritten = r.rewrittenFiles()
	}

	report.Changes = r.tagChanges()
	introduced, existing := r.reportedFaults()
	for _, group := range lint.Groups(existing) {
		if report.ExistingCount++; request.ListExisting {
			report.Existing = append(report.Existing, group.Finding(nil))
		}
	}
	first, unlikely := r.firstFingerprints(introduced)
	findings, skipped := r.findings(r.groups(introduced), cutShort)
	for _, finding := range findings {
		for i, fault := range finding.Faults {
			finding.Faults[i].FirstFingerprints, finding.Faults[i].UnlikelyFingerprint = first[fault.FaultID], unlikely[fault.FaultID]
		}
	}
	report.Findings, report.Skipped = findings, append(report.Skipped, skipped...)
	r.enforce(&report)
	r.restoreMarks(&report)
	slices.SortStableFunc(report.Findings, func(a, b model.Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.At.File, b.At.File), cmp.Compare(a.At.Line, b.At.Line))
	})
	report.Crashes = a.crashes.traces
	return report, nil
}

// SearchWatcher is a head tree that wants to know when Check has found the faults and turns to their fixes. Should a
// limit stop Check after that, a request WithoutFixes would still finish.
type SearchWatcher interface {
	SearchBegins()
}

// checkRun is one call of Check.
type checkRun struct {
	*checker
	request Request
	// wholeTree sees all of the head before any fix, and rewritten has the files that fixes have changed since.
	wholeTree func() target.Readers
	rewritten map[string]source.File
}

func (a *analysis) newCheckRun(request Request, head, base source.Tree) *checkRun {
	c := a.newChecker(head, base, request.Today)
	return &checkRun{
		checker: c, request: request, rewritten: map[string]source.File{},
		wholeTree: sync.OnceValue(func() target.Readers { return a.open(c.head, view{dir: ".", ownVariables: true}) }),
	}
}

// firstFingerprints is nil outside a pull request, where there are no threads to find again.
func (r *checkRun) firstFingerprints(faults []lint.Fault) (all map[model.FaultID][]string, unlikely map[model.FaultID]string) {
	if r.Change == nil || !r.Change.IsPullRequest {
		return nil, nil
	}
	wide := map[firstrelease.Gap]bool{}
	for _, on := range r.targets {
		maps.Copy(wide, r.summaries[on].wideGaps)
	}
	return firstrelease.Fingerprints(faults), firstrelease.Unlikely(faults, wide)
}

func (r *checkRun) tagChanges() []change.TagChange {
	deployments := make([]change.Edited, len(r.targets))
	for i, on := range r.targets {
		deployments[i] = change.Edited{Root: on.Root, Edits: r.summaries[on].tagEdits}
	}
	return change.Table(deployments)
}
