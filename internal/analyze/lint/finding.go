package lint

import (
	"path"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// maxCauses bounds a finding that reaches thousands of resources.
const maxCauses = 500

// maxTraced is how many of a finding's faults have their causes listed each. After that, instances of one block
// that follow each other are traced once.
const maxTraced = 5000

// Finding describes the group, with its fix if one was proven.
func (g Group) Finding(fix *model.Fix) model.Finding {
	lead := g[0]
	words := lead.Describe(g)
	finding := model.Finding{
		Rule: lead.Rule, Severity: lead.Severity, At: lead.Anchor.At, Block: lead.Anchor.Name(),
		Keys: g.Keys(), Resources: g.Addresses(), Roots: g.Roots(),
		Headline: words.Headline, Detail: words.Detail, Advice: words.Advice, Destinations: words.Destinations,
		Trail: lead.Tag.Origin.Steps(), Fix: fix,
	}
	if fix != nil {
		finding.Advice, finding.Destinations = words.Alternative, nil
		if left := g.leftBy(fix); words.AdvisesOnRest && len(left) > 0 {
			rest := lead.Describe(left)
			finding.Advice, finding.Destinations = model.Sentences(model.Say("The fix does only part of it."), rest.Advice), rest.Destinations
		}
	}
	finding.Environments = g.environments()
	if len(finding.Environments) > 0 && !strings.Contains(words.Headline.String(), environmentNote(finding.Environments).String()) {
		finding.Detail = model.Sentences(finding.Detail, model.Say("This holds for %s.", model.QuoteAll(finding.Environments, "and")))
	}
	if len(finding.Environments) > 0 || len(finding.Resources) > 1 {
		finding.Detail = model.Sentences(finding.Detail, g.mayNotExistNote())
	}
	finding.Names = g.names()
	seen := map[model.Range]bool{{}: true}
	for i, fault := range g {
		if fault.Anchor.Block == lead.Anchor.Block && fault.Anchor.Category == lead.Anchor.Category {
			finding.At = finding.At.Union(fault.Anchor.At)
		}
		finding.Sensitive = finding.Sensitive || fault.Tag.Value.Sensitive
		repeatsBlock := i >= maxTraced && fault.Root == g[i-1].Root && fault.Resource.At == g[i-1].Resource.At
		if len(finding.Causes) >= maxCauses || repeatsBlock {
			continue
		}
		for _, cause := range slices.Concat(Places(fault.Tag.Origin), fault.Causes()) {
			if !seen[cause] {
				seen[cause], finding.Causes = true, append(finding.Causes, cause)
			}
		}
	}
	return finding.Reworded(lead.vocabulary).Withholding(g.secretsAround(finding))
}

// leftBy lists the faults that a fix does not clear.
func (g Group) leftBy(fix *model.Fix) Group {
	left := map[model.FaultID]bool{}
	for _, id := range fix.Left {
		left[id] = true
	}
	return g.Filter(func(f Fault) bool { return left[f.Identity()] })
}

// names words each address whose reader has a vocabulary.
func (g Group) names() (names map[string]model.Text) {
	for _, fault := range g {
		if fault.vocabulary == nil || names[fault.Address] != nil {
			continue
		}
		if names == nil {
			names = map[string]model.Text{}
		}
		names[fault.Address] = fault.vocabulary.Reword(model.Quote(fault.Address))
	}
	return names
}

// secretsAround lists the secrets in the files that a finding shows, or that its fix may copy from.
func (g Group) secretsAround(finding model.Finding) []model.Excerpt {
	// A fix may edit hundreds of roots, so each is asked about its own edits and not about those of the others.
	files, ofRoot := []string{finding.At.File}, map[string][]string{}
	if finding.Fix != nil {
		for _, edit := range finding.Fix.Edits {
			if _, isRoot := slices.BinarySearch(finding.Roots, path.Dir(edit.File)); isRoot {
				ofRoot[path.Dir(edit.File)] = append(ofRoot[path.Dir(edit.File)], edit.File)
			} else {
				files = append(files, edit.File)
			}
		}
	}
	for _, step := range finding.Trail {
		files = append(files, step.At.File)
	}
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	var secrets []model.Excerpt
	asked, listed := map[model.Editor]bool{nil: true}, map[model.Range]bool{}
	for _, fault := range g {
		if asked[fault.Editor] {
			continue
		}
		asked[fault.Editor] = true
		for _, file := range slices.Concat(files, slices.Compact(ofRoot[fault.Root])) {
			for _, secret := range fault.Editor.Secrets(file) {
				if !listed[secret.At] {
					listed[secret.At], secrets = true, append(secrets, secret)
				}
			}
		}
	}
	return secrets
}
