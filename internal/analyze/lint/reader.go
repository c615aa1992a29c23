package lint

import (
	"cmp"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// ReportReaderFaults raises what the reader saw of one rule. The outcome is for those that have none of their own.
func (p *Pass) ReportReaderFaults(rule, outcome string) {
	for _, seen := range p.ReaderFaults {
		if seen.Rule == rule {
			p.Report(FromReader(seen, outcome)...)
		}
	}
}

// FromReader gives a fault for each tag that a reader saw go wrong. The outcome is used if the reader gave none.
func FromReader(seen model.ReaderFault, outcome string) []Fault {
	tags := seen.Tags
	if len(tags) == 0 {
		tags = []model.Entry{{Origin: seen.Input}}
	}
	describe := func(group Group) Wording {
		upgrade := UpgradeAdvice(seen.Package, seen.Fixed)
		var alternative model.Text
		if upgrade != nil {
			alternative = model.Sentences(model.Say("A newer version also fixes this."), upgrade)
		}
		return Wording{
			Headline: group.LostHeadline(seen.Input, cmp.Or(seen.Outcome, outcome)),
			Detail:   model.Sentences(seen.Why, versionInUse(seen.Package, group[0].Anchor.At)),
			Advice:   model.Sentences(upgrade, group.Fill(seen.Advice)), Alternative: alternative,
		}
	}
	faults := make([]Fault, len(tags))
	for i, tag := range tags {
		fault := LostTag(seen.Rule, seen.Severity, seen.Resource, tag, seen.Input, describe)
		fault.AddCauses(slices.Concat(seen.Package.Sources, seen.Causes)...)
		fault.Remedy = seen.Remedy
		if seen.EachValue {
			fault.Value = tag.Value.Text
		}
		faults[i] = fault
	}
	return faults
}
