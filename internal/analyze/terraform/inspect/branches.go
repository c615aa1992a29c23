package inspect

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/expr"
)

// checkBranches reports an input that the module passes on only in a branch which this call does not take. One for a
// part that is simply switched off has no other branch, and is no fault.
func (in inputInspector) checkBranches(input inputPart) {
	code, variable := in.module.Config(), "var."+input.names[0]
	if len(tagsIn(input.Value)) == 0 {
		return
	}
	for _, key := range code.Resources {
		block := code.Blocks[key]
		tagging, _ := cloud.TaggingOf(block.Labels[0])
		if len(tagging.Path) != 1 || !in.dependsOn(block.Body.Attributes[tagging.Path[0]], variable) {
			continue
		}
		if len(in.module.Resources(key)) > 0 {
			in.checkConditional(input, key, block.Body.Attributes[tagging.Path[0]].Expr)
		} else if taken := in.otherBranch(block); taken != nil && in.suits(taken, block, input.names[0]) {
			input.branch = strings.Join(taken.Labels, ".")
			in.report(input, tagsIn(input.Value),
				model.Say("The module gives %s to %s, but these settings make %s instead (%s).",
					model.Quote(variable), model.Quote(key), model.Quote(input.branch), model.Position(config.Header(taken))),
				model.Say("In the module, merge %s into the tags of %s too.", model.Quote(variable), model.Quote(input.branch)))
			return
		}
	}
}

// otherBranch is the resource that is made in place of one that is not: the same names decide both.
func (in inputInspector) otherBranch(skipped *hclsyntax.Block) *hclsyntax.Block {
	deciding := decidedBy(skipped)
	for _, key := range in.module.Config().Resources {
		block, made := in.module.Config().Blocks[key], in.module.Resources(key)
		if len(made) == 0 || len(deciding) == 0 || !maps.Equal(deciding, decidedBy(block)) {
			continue
		}
		if resource := made[0].Model(); !resource.MayNotExist && in.evaluation.Tags().Taggable(resource) && !in.takesOtherTags(config.ReferencesIn(block.Body), skipped) {
			return block
		}
	}
	return nil
}

// suits reports whether an input of a skipped resource is meant for the one that is made, too. One that stands beside
// another input for tags, on a resource of another type, belongs to that part alone.
func (in inputInspector) suits(taken, skipped *hclsyntax.Block, name string) bool {
	isAnother := func(other string) bool { return other != name && convention.HoldsTags(other) }
	return taken.Labels[0] == skipped.Labels[0] || convention.HoldsCommonTags(name) ||
		!slices.ContainsFunc(slices.Collect(maps.Keys(in.module.Config().Variables)), isAnother)
}

// decidedBy holds the references in a block's count or for_each.
func decidedBy(block *hclsyntax.Block) map[string]bool {
	names := map[string]bool{}
	for _, argument := range []string{"count", "for_each"} {
		if attribute := block.Body.Attributes[argument]; attribute != nil {
			for _, reference := range attribute.Expr.Variables() {
				names[strings.Join(config.StepsOf(reference), ".")] = true
			}
		}
	}
	return names
}

// takesOtherTags reports whether a branch has an input for tags that the skipped one lacks, so that each has its own.
func (in inputInspector) takesOtherTags(taken []hcl.Traversal, skipped *hclsyntax.Block) bool {
	shared := in.variablesBehind(config.ReferencesIn(skipped.Body))
	return slices.ContainsFunc(in.variablesBehind(taken), func(name string) bool { return convention.HoldsTags(name) && !slices.Contains(shared, name) })
}

// checkConditional is for tags that are a choice between two maps, of which the chosen one has entries but no input.
func (in inputInspector) checkConditional(input inputPart, key string, tags hclsyntax.Expression) {
	if reference, isReference := tags.(*hclsyntax.ScopeTraversalExpr); isReference {
		if local := in.module.Config().Locals[strings.TrimPrefix(config.KeyOf(reference.Traversal), "local.")]; local != nil {
			tags = local.Expr
		}
	}
	choice, isChoice := tags.(*hclsyntax.ConditionalExpr)
	if !isChoice {
		return
	}
	scope, chosen := in.module.Resources(key)[0].Each().Scope, choice.TrueResult
	if in.evaluation.Evaluate(choice.Condition, scope).Truth() == model.No {
		chosen = choice.FalseResult
	}
	given := in.evaluation.Evaluate(chosen, scope)
	if given.Len() == 0 || given.IsOpen() || slices.ContainsFunc(in.variablesBehind(slices.Concat(chosen.Variables(), choice.Condition.Variables())), convention.HoldsTags) {
		return
	}
	variable := model.Quote("var." + input.names[0])
	in.report(input, tagsIn(input.Value),
		model.Say("The module merges %s into only one branch of a condition (%s), and these settings take the other.", variable, model.Position(expr.Range(choice.Range()))),
		model.Say("In the module, merge %s into both branches.", variable))
}

func (in inputInspector) dependsOn(attribute *hclsyntax.Attribute, variable string) bool {
	return attribute != nil && slices.Contains(in.variablesBehind(attribute.Expr.Variables()), variable)
}

// variablesBehind lists the variables that references come to, through any locals.
func (in inputInspector) variablesBehind(references []hcl.Traversal) []string {
	var variables []string
	for key := range in.module.Config().Dependencies(references, func(*hclsyntax.Block) bool { return false }) {
		if strings.HasPrefix(key, "var.") {
			variables = append(variables, key)
		}
	}
	return variables
}
