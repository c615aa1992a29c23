package invalid

import (
	"cmp"

	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// RefusedCode finds tags that the tool refuses for how they are written.
var RefusedCode = &lint.Check{Name: "refused-code", Rules: []*lint.Rule{TagRule}, Run: findRefusedCode}

func findRefusedCode(pass *lint.Pass) {
	for _, seen := range pass.ReaderFaults {
		if seen.Rule != model.InvalidTag {
			continue
		}
		if seen.Call != nil {
			seen.Resource = lint.StandIn(seen.Call)
		}
		describe := func(group lint.Group) lint.Wording {
			subject := group.QuotedKeys()
			if len(seen.Tags) == 0 {
				subject = model.Quote(seen.Input.Steps()[0].Name)
			}
			headline := model.Say("%s "+cmp.Or(seen.Outcome, "will be refused on %s"), subject, group.Resources("resource"))
			return lint.Wording{Headline: headline, Detail: seen.Why, Advice: seen.Advice}
		}
		for _, fault := range lint.FromReader(seen, "") {
			fault.Describe = describe
			if len(seen.Tags) == 0 {
				fault.Part = seen.Input.Steps()[0].Name
			}
			pass.Report(fault.Apart(model.CategoryCode))
		}
	}
}
