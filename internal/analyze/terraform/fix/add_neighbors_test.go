package fix_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

func TestAResourceIsNotGivenAMapThatDependsOnIt(t *testing.T) {
	const queues = "resource \"aws_sqs_queue\" \"a\" {\n  tags = %[1]s\n}\nresource \"aws_sqs_queue\" \"b\" {\n  tags = %[1]s\n}\nresource \"aws_sqs_queue\" \"bare\" {}\n"
	tree := analyzetest.Tree{
		policy.Path:      "required: [{key: Owner}]",
		"label/main.tf":  "variable \"of\" {\n  default = \"\"\n}\noutput \"tags\" {\n  value = { Owner = \"web\", Of = var.of }\n}\n",
		"queues/main.tf": "variable \"tags\" {}\noutput \"id\" {\n  value = aws_sqs_queue.bare.id\n}\n" + fmt.Sprintf(queues, "var.tags"),
	}
	labeled := fmt.Sprintf(queues, "module.it.tags") + "module \"it\" {\n  source = \"./label\"\n  %s\n}\n"
	const called = "module \"it\" {\n  source = \"./queues\"\n  tags   = { Owner = \"web\", Of = %s }\n}\n"
	const assumed = "provider \"aws\" {\n  alias   = \"member\"\n  profile = %s\n}\ndata \"aws_caller_identity\" \"it\" {\n  provider = aws.member\n}\n"
	ofAccount := fmt.Sprintf(labeled, "of = data.aws_caller_identity.it.id") + assumed
	for code, isFixed := range map[string]bool{
		fmt.Sprintf(labeled, `of = "x"`):                          true,
		fmt.Sprintf(labeled, "of = aws_sqs_queue.bare.id"):        false,
		fmt.Sprintf(labeled, "depends_on = [aws_sqs_queue.bare]"): false,
		fmt.Sprintf(ofAccount, `"x"`):                             true,
		fmt.Sprintf(ofAccount, "aws_sqs_queue.bare.id"):           false,
		fmt.Sprintf(labeled, "providers = { aws = aws.member }") + fmt.Sprintf(assumed, "aws_sqs_queue.bare.id"): false,
		fmt.Sprintf(called, `"x"`):          true,
		fmt.Sprintf(called, "module.it.id"): false,
	} {
		found := twins.Case{}.Check(t, analyze.Request{}, tree.With(analyzetest.Tree{"main.tf": "provider \"aws\" {}\n" + code})).Findings
		// With no caller, the module of queues has a finding of its own.
		found = slices.DeleteFunc(found, func(finding model.Finding) bool { return finding.Rule == "shared-tags-omitted" })
		if len(found) != 1 || (found[0].Fix != nil) != isFixed {
			t.Errorf("want one finding, with a fix %t, for\n%s\ngot %s", isFixed, code, twins.Print(found))
		}
	}
}
