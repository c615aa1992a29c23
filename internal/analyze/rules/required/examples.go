package required

import (
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// asExample tells a fault along with those of the repository's other examples, and apart from what is deployed.
func asExample(fault lint.Fault, of *model.Deployment) lint.Fault {
	detail := breachOf(fault)
	detail.exampleFolder = of.ExampleFolder
	fault.Detail, fault.Topic = detail, string(model.CategoryExamples)
	if !strings.HasPrefix(fault.Anchor.At.File, of.Root+"/") {
		// The module's real callers may have a finding at the same line.
		return fault.Apart(model.CategoryExamples)
	}
	return fault
}

// exampleAdvice is the other way out for roots that only demonstrate a module.
func exampleAdvice(group lint.Group) model.Text {
	if breachOf(group[0]).exampleFolder == "" {
		return nil
	}
	var folders []model.Code
	for _, folder := range group.Distinct(func(f lint.Fault) string { return breachOf(f).exampleFolder }) {
		if folder != "" {
			folders = append(folders, model.WriteString(folder))
		}
	}
	wording := "These roots have no backend and seem only to demonstrate a module. If nobody deploys them, add %s to the policy (%s). Otherwise tag them."
	if len(group.Roots()) == 1 {
		wording = "This root has no backend and seems only to demonstrate a module. If nobody deploys it, add %s to the policy (%s). Otherwise tag it."
	}
	policyFile := model.Range{File: breachOf(group[0]).requirement.At.File}
	return model.Say(wording, model.Quote("skip: "+model.WriteList(folders...).String()), model.Position(policyFile))
}
