package drift

import (
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// ProviderBugs finds tags that a provider shows as changed on every run.
var ProviderBugs = &lint.Check{Name: "provider-bugs", Rules: []*lint.Rule{PerpetualDiffRule}, Run: findProviderBugs}

func findProviderBugs(pass *lint.Pass) {
	pass.ReportReaderFaults(model.PerpetualDiff, "will show as changed on every run, on %s")
}
