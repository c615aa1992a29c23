package markdown_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

func findingOf(roots, resources int, name func(int) string) model.Finding {
	finding := model.Finding{Rule: "invalid-tag", Headline: model.Say("Something is wrong")}
	for i := range roots {
		root := fmt.Sprint("stacks/é", i)
		seen := model.Circumstances{Environment: "prod", File: root + "/main.tf", Part: "instance", Argument: "a.b", Known: model.OpenTags, BlindSpots: i % 2}
		for resource := range resources {
			for _, key := range []string{"", "--> \"x\"\n"} {
				id := model.FaultID{Rule: finding.Rule, Root: root, Resource: name(resource), Key: key}
				finding.Faults = append(finding.Faults, model.FoundFault{RecordedFault: model.RecordedFault{FaultID: id, Circumstances: seen}})
			}
		}
	}
	return finding
}

func TestThreadRecordsEachOfManyRegularFaults(t *testing.T) {
	finding := findingOf(100, 200, func(i int) string { return fmt.Sprintf("aws_sqs_queue.q[\"%d\"]", i) })
	finding.Faults = finding.Faults[3:]
	body := markdown.Comment(finding, nil, markdown.Offers{})
	record, _ := markdown.RecordIn(body)
	want, got := map[model.RecordedFault]bool{}, map[model.RecordedFault]bool{}
	for _, fault := range finding.Faults {
		want[fault.RecordedFault] = true
	}
	for _, fault := range record.Faults {
		got[fault] = true
	}
	if !maps.Equal(got, want) || len(body) > 5_000 {
		t.Errorf("%d faults of %d, in %d bytes", len(got), len(want), len(body))
	}
}

func TestFaultsThatDoNotFitAreWidenedForAThreadAndSpreadForADismissal(t *testing.T) {
	finding := findingOf(1, 1500, func(i int) string { return fmt.Sprintf("aws_sqs_queue.q%x", sha256.Sum256(fmt.Append(nil, i))) })
	body := markdown.Comment(finding, nil, markdown.Offers{})
	if record, _ := markdown.RecordIn(body); len(body) > markdown.MaxBytes || len(record.Faults) != 2 || record.Faults[0].Resource != "" {
		t.Errorf("the thread has %d faults in %d bytes", len(record.Faults), len(body))
	}
	answer, recorded := markdown.Dismissal{Subject: markdown.SubjectOf(finding), By: "wren", Reason: "fine"}.Answer(finding, markdown.Links{}), 0
	for _, body := range append(answer.Annexes("c1.0"), answer.To("c1.0")) {
		record, _ := markdown.RecordIn(body)
		if recorded += len(record.Faults); len(body) > markdown.MaxBytes {
			t.Errorf("a comment has %d bytes", len(body))
		}
	}
	if recorded != len(finding.Faults) {
		t.Errorf("the dismissal has %d faults", recorded)
	}
}

func TestRecordCountsOnlyStraightAfterTheFirstMarker(t *testing.T) {
	body := markdown.Comment(findingOf(1, 1, func(int) string { return "a.b" }), nil, markdown.Offers{})
	for _, other := range []string{"\n" + body, "<!-- tagtrace:v1 summary -->\n" + body, "<!-- tagtrace:v1 finding 00 --><!-- tagtrace:v1 faults AAAA -->"} {
		if record, exists := markdown.RecordIn(other); exists {
			t.Errorf("%q has %v", other, record)
		}
	}
}
