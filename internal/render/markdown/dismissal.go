package markdown

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

const (
	// maxDismissalRecord leaves room for the rest of the answer.
	maxDismissalRecord   = MaxBytes - 15_000
	maxDismissalComments = 10

	// annexSuffix follows a command's id in the comments that hold the rest of its answer's record.
	annexSuffix = "+"
)

// Answer records the dismissal of the finding's faults. Those that one comment cannot name go in annexes.
func (d Dismissal) Answer(finding model.Finding, links Links) Answer {
	left := slices.Clone(finding.Faults)
	slices.SortStableFunc(left, func(a, b model.FoundFault) int { return a.Compare(b.FaultID) })
	left = slices.CompactFunc(left, func(a, b model.FoundFault) bool { return a.FaultID == b.FaultID && a.Unaccepted == b.Unaccepted })
	var records []string
	for len(left) > 0 && len(records) < maxDismissalComments {
		record, count := recordFirst(left)
		if count == 0 {
			break
		}
		records, left = append(records, record), left[count:]
	}
	if len(records) == 0 {
		return Say("Nothing was dismissed, because the faults of this finding cannot be recorded.")
	}
	var rest string
	if len(left) > 0 {
		rest = inline(model.Say("This leaves %s, as there are too many to record at once. Dismiss those again.", model.Count(len(left), "fault")))
	}
	return Answer{record: d.record(), faults: records[0], annexes: records[1:], text: paragraphs(
		d.sentence(),
		"> "+headline(finding, links),
		rest,
		small([]string{finding.Rule, code(ShortID(finding)), undoing}),
	)}
}

// recordFirst records about as many faults as fit in a comment.
func recordFirst(faults []model.FoundFault) (record string, count int) {
	count = min(len(faults), maxRecordedFaults)
	record, fits := dismissalRecord(faults[:count]).within(maxDismissalRecord)
	for !fits {
		count = min(count*9/10, count*maxDismissalRecord/len(record))
		record, fits = dismissalRecord(faults[:count]).within(maxDismissalRecord)
	}
	return record, count
}

// dismissalRecord keeps of each fault only what recognizes it, also after a rename.
func dismissalRecord(faults []model.FoundFault) (record Record) {
	for _, fault := range faults {
		record.Faults = append(record.Faults, model.RecordedFault{FaultID: fault.FaultID, Circumstances: model.Circumstances{File: fault.File}})
		if fault.Unaccepted != "" {
			record.Comments = append(record.Comments, fault.Unaccepted)
		}
	}
	slices.Sort(record.Comments)
	record.Comments = slices.Compact(record.Comments)
	return record
}

// Annexes are the comments to post before the answer to a command. They count only while that does.
func (a Answer) Annexes(command string) []string {
	bodies := make([]string, len(a.annexes))
	for i, record := range a.annexes {
		bodies[i] = Answer{faults: record, text: small([]string{"This holds part of the list of faults for the dismissal below."})}.To(command + annexSuffix)
	}
	return bodies
}

// AnnexOf gives the id of the command whose answer a comment of the app's belongs to, if it is an annex.
func AnnexOf(body string) (command string, is bool) {
	return strings.CutSuffix(Answered(body), annexSuffix)
}
