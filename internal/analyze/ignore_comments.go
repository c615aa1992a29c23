package analyze

import (
	"cmp"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy/ignore"
	"github.com/tagtrace/tagtrace/internal/analyze/rules"
	"github.com/tagtrace/tagtrace/internal/source"
)

// commentIndex reads each file's ignore comments once. It lasts only while the files stay as they are.
type commentIndex struct {
	*checker
	// byFile has the comments, and awaiting each of them again with only the rules that an approver has yet to accept.
	byFile, awaiting map[string][]ignore.Comment
	// declared has what each root's targets declare.
	declared map[string][]lint.Declarations
}

func (c *checker) comments() commentIndex {
	declared := map[string][]lint.Declarations{}
	for on, result := range c.summaries {
		declared[on.Root] = append(declared[on.Root], result.declared)
	}
	return commentIndex{c, map[string][]ignore.Comment{}, map[string][]ignore.Comment{}, declared}
}

func (index commentIndex) in(file string) []ignore.Comment {
	comments, exists := index.byFile[file]
	if !exists && !source.IsRemote(file) {
		comments = ignore.Read(source.File{Path: file, Data: index.readers.Source(file)}, index.today, rules.IDs)
		index.byFile[file] = comments
	}
	return comments
}

// covers reports whether a comment is about a fault at one of its places. One on a resource or a call is about that alone.
func (index commentIndex) covers(comment ignore.Comment, fault lint.Fault, at model.Range) bool {
	declares := func(declared lint.Declarations) bool { return declared.Has(comment.Code()) }
	return comment.Silences(fault.Rule, at) && (fault.IsOf(comment.Code()) || !slices.ContainsFunc(index.declared[fault.Root], declares))
}

// silencer finds a comment that silences a fault, and needs nobody's acceptance for that.
func (index commentIndex) silencer(fault lint.Fault) (ignore.Comment, bool) {
	for _, at := range fault.IgnorableAt() {
		for i, comment := range index.in(at.File) {
			if index.covers(comment, fault, at) && (!index.needsAcceptance() || !index.unaccepted(at.File)[i].Silences(fault.Rule, at)) {
				return comment, true
			}
		}
	}
	return ignore.Comment{}, false
}

func (index commentIndex) silences(fault lint.Fault) bool {
	_, silenced := index.silencer(fault)
	return silenced
}

// applyPolicy gives faults the severity that the policy sets, and drops in place those that are waived. Fixes are proven
// against all faults, so that none brings in a fault that is merely not reported.
func (index commentIndex) applyPolicy(faults []lint.Fault) []lint.Fault {
	left := faults[:0]
	for _, fault := range faults {
		if decision := index.policy.Evaluate(fault.Query()); decision.Reported && (decision.Locked || !index.silences(fault)) {
			fault.Severity, fault.Locked = decision.Severity, decision.Locked
			left = append(left, fault)
		}
	}
	return left
}

// listComments reports the ignore comments that are new, and those that do nothing.
func (c *checker) listComments(report *Report) {
	var files []string
	index := c.comments()
	if c.Change != nil {
		files = distinct(append(index.awaitedFiles(), c.Change.Paths...))
	} else {
		files = c.head.List(c.Dir)
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return c.policy.Skips(file) || len(index.in(file)) == 0 })
	before := c.commentsBefore(files)
	isWaivable := func(rule string) bool { return !c.policy.LocksRule(rule) }
	for i, file := range files {
		for at, comment := range index.in(file) {
			old := slices.IndexFunc(before[i], comment.Same)
			if old >= 0 {
				before[i] = slices.Delete(before[i], old, old+1)
			}
			if comment.Problem == nil && !slices.ContainsFunc(comment.Rules, isWaivable) {
				comment.Problem = model.Say("is for %s, which the policy locks", model.QuoteAll(comment.Rules, "and"))
			}
			switch {
			case comment.Problem != nil:
				report.VoidComments = append(report.VoidComments, comment)
			case c.needsAcceptance() && slices.ContainsFunc(index.unaccepted(file)[at].Rules, isWaivable):
				report.UnacceptedComments = append(report.UnacceptedComments, UnacceptedComment{comment, comment.Digest()})
			case old < 0:
				report.IgnoreComments = append(report.IgnoreComments, comment)
			}
		}
	}
}

// commentsBefore gives the comments that each file had at the merge base.
func (c *checker) commentsBefore(files []string) [][]ignore.Comment {
	before := make([][]ignore.Comment, len(files))
	if c.Change == nil || len(files) == 0 {
		return before
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = cmp.Or(c.Change.Renamed[file], file)
	}
	for i, file := range c.baseline.base.Read(names) {
		before[i] = ignore.Read(file, c.today, rules.IDs)
	}
	return before
}
