package prove

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// consequence says what a fix replaces or rolls, or is nil.
func (t trial) consequence() model.Text {
	effects := t.sideEffects()
	var sentences []model.Text
	if groups := effects[getsTemplate]; len(groups) > 0 {
		sentences = append(sentences, model.Say("A new launch template replaces %s, if already deployed.", nodeGroups(groups)))
	}
	if groups := effects[getsVersion]; len(groups) > 0 {
		sentences = append(sentences, model.Say("The new launch template version rolls the nodes of %s.", nodeGroups(groups)))
	}
	for _, step := range t.solved {
		if step.consequence != nil && len(effects[deployed]) > 0 {
			// The propagation table says it in its own words.
			sentences, effects[replaces], effects[rolls], effects[needsPermission] = append(sentences, step.consequence), nil, nil, nil
		}
	}
	return model.Sentences(append(withoutRepeats(sentences),
		sentenceAbout("It replaces %s, if already deployed.", effects[replaces]),
		sentenceAbout("It rolls the nodes of %s.", effects[rolls]),
		sentenceAbout("It replaces the tasks of %s, which forces a new deployment.", effects[redeploys]),
		sentenceAbout("Terraform then reads the data of %s only at apply, and may replace what is made from it, or fail to plan.", effects[readsLate]),
		sentenceAbout("The tasks of %s get their first tags, and will not start unless its role may tag them.", effects[needsPermission]),
		sentenceAbout("The new tags reach %s, which could not be read and launches nodes, so they may roll those.", effects[reachesUnreadNodes]),
	)...)
}

// caveats say what else a fix does, and what it leaves unfixed.
func (p *prover) caveats(proven trial, group lint.Group) model.Text {
	effects := proven.sideEffects()
	var sentences []model.Text
	if caveat := group[0].Traits().Caveat; caveat != nil {
		sentences = append(sentences, caveat(group))
	}
	if len(effects[tagsLaterOnly]) > 0 {
		sentences = append(sentences, model.Say("Instances that are already running keep the tags they have."))
	}
	sentences = append(sentences, sentenceAbout("It also takes the keys off what %s tags, which defaults do not reach.", effects[removesSingleTag]))
	for _, step := range proven.solved {
		sentences = append(sentences, step.caveat)
	}
	return model.Sentences(append(withoutRepeats(sentences),
		sentenceAbout("Changes to the tags of %s are ignored, so what is already deployed there stays as it is.", effects[isIgnored]),
		sentenceAbout("CloudFormation then updates %s, which retags what is in the stack and can change it in other ways.", effects[updatesStack]),
		sentenceAbout("Reports and selectors outside this repository still use %s.", effects[renames]),
		sentenceAbout("The new tags also reach %s, which could not be read, so what they do there is not proven.", effects[reachesUnread]),
		aboutExempt(distinct(effects[changesExempt])),
		group.Unfixed(p.unfixed(proven, group)),
	)...)
}

// maxNamedRoots is how many skipped roots a fix names.
const maxNamedRoots = 5

// aboutExempt tells of the roots that a fix changes and no finding speaks of. They are deployed all the same.
func aboutExempt(roots []string) model.Text {
	if len(roots) > maxNamedRoots {
		return model.Say("It also changes %s that the policy skips, such as %s.", model.Count(len(roots), "root"), model.Quote(roots[0]))
	}
	return sentenceAbout("It also changes %s, which the policy skips.", roots)
}

// unfixed lists those of some faults that a trial leaves.
func (p *prover) unfixed(proven trial, faults lint.Group) lint.Group {
	return faults.Filter(func(fault lint.Fault) bool {
		got, isChecked := proven.outcomes[p.targetOf[fault.Editor]]
		return !isChecked || got.remaining[fault.ID]
	})
}

func nodeGroups(addresses []string) model.Text {
	if count := len(distinct(addresses)); count > 1 {
		return model.Count(count, "node group")
	}
	return model.Say("the node group")
}

// sentenceAbout is a sentence about some things, or nil when there are none.
func sentenceAbout(wording string, names []string) model.Text {
	if len(names) == 0 {
		return nil
	}
	return model.Say(wording, model.QuoteAll(distinct(names), "and"))
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
