package pulumi_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/pulumitest"
)

func TestAdviceOnDefaultsFitsThePackagesVersion(t *testing.T) {
	const upgrade, unapplied = "with Pulumi's aws package 4.2 or later", "alone updates no resource that already exists"
	for version, want := range map[string]string{"3.38.1": upgrade, "4.1.0": upgrade, "4.2.0": "", "5.18.0": unapplied, "6.0.0": ""} {
		files := pulumitest.TypeScript(`new aws.sqs.Queue("a"); new aws.sqs.Queue("b"); new aws.sns.Topic("c");`, "aws "+version)
		said := pulumitest.Wording(pulumitest.Check(t, files.With(pulumitest.Requiring("Owner")))[0])
		for _, part := range []string{upgrade, unapplied} {
			if strings.Contains(said, part) != (part == want) {
				t.Errorf("%s should say %q: %s", version, want, said)
			}
		}
	}
}
