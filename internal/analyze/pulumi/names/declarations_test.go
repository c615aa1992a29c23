package names_test

import (
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/names"
)

func TestABlockIsNamedByWhatItsResourcesShare(t *testing.T) {
	for block, want := range map[string]string{
		`make.sqs.Queue."jobs-prod"`: `aws.sqs.Queue("jobs-prod")`, `sqs.Queue.'jobs-prod'`: `aws.sqs.Queue("jobs-prod")`,
		"make.sqs.Queue.`jobs-${stack}`": `aws.sqs.Queue("jobs-...")`, `sqs.Queue.f"jobs-{stack}"`: `aws.sqs.Queue("jobs-...")`,
		"make.sqs.Queue.`${name}-prod`": "aws.sqs.Queue", "sqs.Queue.name": "aws.sqs.Queue", `sqs.Queue.names["first"]`: "aws.sqs.Queue",
	} {
		vocabulary := names.Vocabulary{Blocks: map[string]string{block: "aws:sqs/queue:Queue::jobs-prod"}}
		if got := vocabulary.Reword(model.Quote(block))[0].Text; got != want {
			t.Errorf("%s reads %s, want %s", block, got, want)
		}
	}
}
