package eval_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/pulumitest"
)

func TestEachRunMayFindAFurtherDelayedRead(t *testing.T) {
	files := pulumitest.TypeScript(`let a, b, c, d, e, f, g, h;
const Ready = pulumi.output(1).apply(() => (a ? (b ? (c ? (d ? (e ? (f ? (g ? (h ? "yes" : "no") : "no") : "no") : "no") : "no") : "no") : "no") : "no"));
new aws.sqs.Queue("q", { tags: { Ready } });
a = b = c = d = e = f = g = h = true;`)
	got := pulumitest.Explain(t, files)
	for _, tags := range got {
		if !strings.Contains(tags, "Ready=?") {
			t.Errorf("got %s", tags)
		}
	}
	if len(got) != 1 {
		t.Errorf("got %v", got)
	}
}
