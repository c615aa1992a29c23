package neighbors_test

import (
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

func TestOmissionOfAnUnreadCallRemainsUntilItIsFixed(t *testing.T) {
	calls := func(last string) analyzetest.Tree {
		call := func(name, tags string) string {
			return "module \"" + name + "\" {\n  source = \"git::https://example.com/queue\"\n" + tags + "}\n"
		}
		const tags = "  tags = var.estate\n"
		return analyzetest.Tree{"main.tf": "provider \"azurerm\" {}\nvariable \"estate\" {}\n" + call("a", tags) + call("b", tags) + call("c", last)}
	}
	scope := analyze.Scope{Change: &analyze.Change{Paths: []string{"main.tf"}}}
	report, err := analyze.Check(analyze.Request{Scope: scope}, calls(""), analyzetest.Tree{}, nil)
	if err != nil || len(report.Findings) != 1 || report.Findings[0].Fix == nil {
		t.Fatalf("want one finding with a fix, got %+v, %v", report.Findings, err)
	}
	asked := analyze.FatesRequest{Scope: scope, Faults: []model.RecordedFault{report.Findings[0].Faults[0].RecordedFault}}
	for last, want := range map[string]model.Outcome{"": model.Remains, "  tags = var.estate\n": model.Fixed} {
		later, err := analyze.Fates(asked, calls(last), analyzetest.Tree{}, nil)
		if err != nil || later.Fates[0].Outcome != want {
			t.Errorf("with %q: want %v, got %+v, %v", last, want, later.Fates, err)
		}
	}
}
