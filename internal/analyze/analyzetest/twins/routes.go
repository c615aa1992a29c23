package twins

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
)

// brokenRoute matches the words for a switch that is off or a template that is not there, in either tool's spelling.
var brokenRoute = regexp.MustCompile(`(?i)propagate_?tags|copy_?tags|no launch template|a launch template with`)

// VerifyRoutes checks that only one warning or error speaks of a launch's broken route. Findings are the tree's own. It is checked
// again under a policy that requires keys which are written nowhere, and under one that requires a lost key too.
func (c Case) VerifyRoutes(tree analyzetest.Tree, findings []model.Finding) error {
	problems := []error{repeatedRoutes(findings)}
	i := slices.IndexFunc(findings, func(f model.Finding) bool { return f.Rule == model.TagNotPropagated && len(f.Keys) > 0 })
	if i < 0 {
		return problems[0]
	}
	const unwritten = "{key: steward}, {key: ledger}"
	for _, keys := range []string{unwritten, fmt.Sprintf("%s, {key: %q}", unwritten, findings[i].Keys[0])} {
		report, err := c.check(analyze.Request{}, tree.With(analyzetest.Tree{policy.Path: "required: [" + keys + "]\n"}))
		problems = append(problems, err, repeatedRoutes(report.Findings))
	}
	return errors.Join(problems...)
}

func repeatedRoutes(findings []model.Finding) error {
	type launch struct{ root, resource, kind string }
	speakers := map[launch]int{}
	for i, finding := range findings {
		if finding.Severity == model.Notice || !brokenRoute.MatchString(model.Sentences(finding.Detail, finding.Advice).String()) {
			continue
		}
		for _, fault := range finding.Faults {
			at := launch{fault.Root, fault.Resource, fault.Part}
			if first, exists := speakers[at]; exists && first != i && slices.Contains(cloud.LaunchedKinds, fault.Part) {
				return fmt.Errorf("two findings speak of the route of %v:\n%s", at, Print([]model.Finding{findings[first], finding}))
			}
			speakers[at] = i
		}
	}
	return nil
}
