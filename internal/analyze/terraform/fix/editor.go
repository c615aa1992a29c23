// Package fix writes remedies in HCL. It may guess freely, because only a proposal that is proven gets offered.
package fix

import (
	"iter"
	"maps"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/eval"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/locate"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
	"github.com/tagtrace/tagtrace/internal/source"
)

// editor proposes edits of the code that one evaluation has read.
type editor struct {
	evaluation *eval.Evaluation
	code       *locate.Index
}

// NewEditor makes the editor of one evaluation, given the index of its code.
func NewEditor(evaluated *eval.Evaluation, code *locate.Index) model.Editor {
	return &editor{evaluation: evaluated, code: code}
}

// Secrets lists the parts of a file that hold a secret.
func (e *editor) Secrets(file string) []model.Excerpt { return e.evaluation.Secrets(file) }

// attempt is one way to carry out a remedy. It makes its edits and returns a title, or nil if it does not apply.
type attempt func(draft *rewrite.Draft) model.Title

// Propose yields the attempts that apply.
func (e *editor) Propose(remedy model.Remedy) iter.Seq[model.Proposal] {
	var restorations, attempts, workarounds []attempt
	var restored []model.Entry
	switch remedy := remedy.(type) {
	case model.PropagateTags:
		attempts = slices.Concat(e.propagateByInputs(remedy), e.propagateByResources(remedy))
	case model.SetArgument:
		attempts = e.setArgument(remedy)
	case model.RemoveArgument:
		attempts = e.removeArgument(remedy)
	case model.CopyTagsToArgument:
		attempts = e.copyTags(remedy)
	case model.DropSpecification:
		attempts = e.dropSpecification(remedy)
	case model.AddTagToResource:
		attempts = e.addToResource(remedy)
	case model.RemoveTagFromResource:
		attempts = e.removeFromResource(remedy)
	case model.RemoveOwnTags:
		attempts = e.removeOwnTags(remedy)
	case model.SetTagValue:
		attempts = slices.Concat(e.setValue(remedy), e.setValueOnTrail(remedy))
	case model.StopIgnoring:
		attempts = e.stopIgnoring(remedy)
	case model.IgnoreChanges:
		attempts = e.ignoreChanges(remedy)
	case model.IgnoreInProvider:
		attempts = e.ignoreInProvider(remedy)
	case model.LowerCaseTags:
		attempts = e.lowerCase(remedy)
	case model.RemoveTagWhereWritten:
		attempts = e.removeWhereWritten(remedy)
	case model.AddEntryToArgument:
		attempts = e.addEntry(remedy)
	case model.FollowTemplate:
		attempts = e.followTemplate(remedy)
	case model.TagDevices:
		attempts = e.tagDevices(remedy)
	case model.KeepTag:
		attempts = e.keepTag(remedy)
	case model.QuoteKey:
		attempts = e.quoteKey(remedy)
	case model.KeyByItem:
		attempts = e.keyByItem(remedy)
	case model.UseInput:
		attempts = e.useInput(remedy)
	case model.RenameTag:
		attempts = slices.Concat(e.rename(remedy), e.renameText(remedy), e.renameWithReaders(remedy), e.addBeside(remedy))
		workarounds = e.renameOnTrail(remedy)
	case model.AddMissingTags:
		restorations, restored = e.restore(remedy)
		attempts = e.addMissing(remedy)
	case model.GiveSharedTags:
		attempts = e.giveShared(remedy)
	case model.CopyDefaults:
		attempts = e.copyDefaults(remedy)
	}
	return func(yield func(model.Proposal) bool) {
		var last []source.Splice
		for i, attempt := range slices.Concat(restorations, attempts, workarounds) {
			draft := e.code.Draft()
			title := attempt(draft)
			if title == nil || title.Phrase() == nil {
				continue
			}
			if e.evaluation.IsLegacy() {
				draft.UseLegacySyntax()
				title = inLegacySyntax(title)
			}
			proposal := model.Proposal{Title: title, Splices: draft.Splices(), Declares: declaredIn(draft.Paragraphs())}
			if len(proposal.Splices) == 0 || slices.Equal(proposal.Splices, last) {
				continue
			}
			if last = proposal.Splices; i < len(restorations) {
				proposal.Restores = restored
			}
			proposal.IsWorkaround = i >= len(restorations)+len(attempts)
			if !yield(proposal) {
				return
			}
		}
	}
}

// declaredIn names the locals and blocks that some paragraphs of a file declare.
func declaredIn(paragraphs []string) []string {
	var names []string
	for _, text := range paragraphs {
		module := config.NewModule(".", []*config.File{config.NewParser().Parse(source.File{Path: "added.tf", Data: []byte(text)})})
		names = slices.AppendSeq(names, maps.Keys(module.Blocks))
		for name := range module.Locals {
			names = append(names, "local."+name)
		}
	}
	return names
}

// inLegacySyntax spells the tags of a title as the edit does for Terraform 0.11.
func inLegacySyntax(title model.Title) model.Title {
	added, adds := title.(model.Addition)
	if !adds {
		return title
	}
	added.Tags = slices.Clone(added.Tags)
	for i, line := range added.Tags {
		added.Tags[i] = rewrite.LegacyLines(line)
	}
	return added
}
