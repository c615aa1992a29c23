package analyze_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

func rootIn(environment string) string {
	return "provider \"aws\" {}\n\nresource \"aws_sqs_queue\" \"jobs\" {\n  tags = { Environment = \"" + environment + "\" }\n}\n"
}

func TestACopiedRootIsFollowedOverTime(t *testing.T) {
	const file = "prod/main.tf"
	base := analyzetest.Tree{"dev/main.tf": rootIn("dev")}
	copied := base.With(analyzetest.Tree{file: rootIn("dev")})
	request := changeTo(analyzetest.Tree{file: ""}, "")
	report, err := analyze.Check(request, copied, base, nil)
	if err != nil || len(report.Findings) != 1 || report.Findings[0].Severity != model.Warning {
		t.Fatalf("%v, with %v", err, report.Findings)
	}
	for name, later := range map[string]struct {
		text string
		base analyzetest.Tree
		want model.Outcome
	}{
		"kept":              {rootIn("dev"), base, model.Remains},
		"mended":            {rootIn("prod"), base, model.Fixed},
		"merged by another": {rootIn("dev") + "\n", copied, model.Inherited},
		"hidden":            {strings.Replace(rootIn("dev"), `"dev"`, "data.aws_region.here.id", 1), base, model.Unchecked},
		"ignored":           {strings.Replace(rootIn("dev"), "  tags", "  # tagtrace:ignore tag-value-copied it serves dev\n  tags", 1), base, model.Ignored},
	} {
		asked := analyze.FatesRequest{Scope: request.Scope, Faults: []model.RecordedFault{report.Findings[0].Faults[0].RecordedFault}}
		got, err := analyze.Fates(asked, base.With(analyzetest.Tree{file: later.text}), later.base, nil)
		if err != nil || got.Fates[0].Outcome != later.want {
			t.Errorf("%s: %v, with %v, want %v", name, err, got.Fates, later.want)
		}
	}
}

func TestAChangeIsComparedWithFewSiblingsAndOnlyForANewTag(t *testing.T) {
	const file = "app7/main.tf"
	base := analyzetest.Tree{}
	for i := range 40 {
		base[fmt.Sprintf("app%d/main.tf", i)] = rootIn("prod")
	}
	slipped, request := base.With(analyzetest.Tree{file: rootIn("Prod")}), changeTo(analyzetest.Tree{file: ""}, "")
	report, err := analyze.Check(request, slipped, base, nil)
	if err != nil || len(report.Findings) != 1 || !strings.Contains(report.Findings[0].Detail.String(), "in 12 other places") {
		t.Errorf("a new slip: %v, with %v", err, report.Findings)
	}
	report, err = analyze.Check(request, base.With(analyzetest.Tree{file: rootIn("Prod") + "\n"}), slipped, nil)
	if err != nil || len(report.Findings)+report.ExistingCount > 0 {
		t.Errorf("a change that writes no tag: %v, with %v and %d older", err, report.Findings, report.ExistingCount)
	}
}
