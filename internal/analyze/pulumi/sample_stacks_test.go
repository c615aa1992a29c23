package pulumi_test

import (
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/policy"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/pulumitest"
)

func TestAPlaceholderInASampleStackStopsNoProgram(t *testing.T) {
	program := pulumitest.TypeScript("const admins = new pulumi.Config().requireObject<any>('admins');\n" +
		"if (!admins[0].email.includes('@')) { throw new Error('no address'); }\nnew aws.sqs.Queue('q', {});")
	files := program.With(tree{policy.Path: pulumitest.OwnerPolicy, "Pulumi.org.sample.yaml": "config:\n  admins:\n    - email: <an address>\n"})
	delete(files, "Pulumi.prod.yaml")
	pulumitest.Want(t, pulumitest.Check(t, files), "error required-tag-missing Owner +fix")
}
