package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/eval"
)

// MayFeed is Feeds for a whole map, which may also depend on the block through a module's inputs, those of its own module,
// or the settings of a provider.
func (d Destination) MayFeed(expression hclsyntax.Expression) bool {
	holders := map[*eval.Module]*hclsyntax.Block{d.Module: d.Block}
	for module := d.Module; module.Parent() != nil; module = module.Parent() {
		holders[module.Parent()] = module.CallBlock()
	}
	seen := map[*hclsyntax.Block]bool{}
	var feeds func(module *eval.Module, references []hcl.Traversal) bool
	feeds = func(module *eval.Module, references []hcl.Traversal) bool {
		var passed []hcl.Traversal
		for key, dependency := range module.Config().Dependencies(references, isNoVariable) {
			if dependency != nil && dependency == holders[module] {
				return true
			}
			if name, isInput := strings.CutPrefix(key, "var."); isInput && module.Parent() != nil && module.CallBlock().Body.Attributes[name] != nil {
				passed = append(passed, module.CallBlock().Body.Attributes[name].Expr.Variables()...)
			}
			for _, provider := range providersOf(module, dependency) {
				if block := provider.Block(); block != nil && !seen[block] {
					if seen[block] = true; feeds(provider.Module(), config.ReferencesIn(block.Body)) {
						return true
					}
				}
			}
		}
		return len(passed) > 0 && feeds(module.Parent(), passed)
	}
	return feeds(d.Module, expression.Variables())
}

// providersOf lists the configurations that serve a resource or data block, or that a call is passed.
func providersOf(module *eval.Module, block *hclsyntax.Block) []*eval.Provider {
	var names []string
	switch {
	case block == nil:
	case block.Type == "module" && block.Body.Attributes["providers"] != nil:
		if passed, isMap := block.Body.Attributes["providers"].Expr.(*hclsyntax.ObjectConsExpr); isMap {
			for _, item := range passed.Items {
				names = append(names, config.ProviderName(item.ValueExpr))
			}
		}
	case block.Type != "resource" && block.Type != "data":
	case block.Body.Attributes["provider"] != nil:
		names = []string{config.ProviderName(block.Body.Attributes["provider"].Expr)}
	default:
		names = []string{config.ProviderType(block.Labels[0])}
	}
	providers := make([]*eval.Provider, len(names))
	for i, name := range names {
		providerType, _, _ := strings.Cut(name, ".")
		providers[i] = module.Provider(name, providerType)
	}
	return providers
}

// isNoVariable keeps a search for dependencies out of validations.
func isNoVariable(block *hclsyntax.Block) bool { return block.Type != "variable" }

// CanTakeBack reports whether an expression of an earlier version could stand where it stood: all that it names is still
// there, and has not come to depend on that place. The proof would take either for an unknown.
func (x *Index) CanTakeBack(earlier *Index, expression hclsyntax.Expression) bool {
	at, references := expression.Range(), expression.Variables()
	if path.Ext(at.Filename) == ".hcl" {
		body := x.SyntaxOf(at.Filename)
		return body != nil && !slices.ContainsFunc(references, func(reference hcl.Traversal) bool { return !terragruntDeclares(body, reference) })
	}
	was, now := earlier.evaluation.Project().Module(path.Dir(at.Filename)), x.evaluation.Project().Module(path.Dir(at.Filename))
	if was == nil || now == nil {
		return len(references) == 0
	}
	if slices.ContainsFunc(references, func(reference hcl.Traversal) bool { return !x.stillLeads(was, now, reference) }) {
		return false
	}
	holds := func(declared hcl.Range) bool {
		return declared.Filename == at.Filename && declared.ContainsOffset(at.Start.Byte)
	}
	holders := map[string]bool{}
	for name, local := range was.Locals {
		holders["local."+name] = holds(local.SrcRange)
	}
	for key, block := range was.Blocks {
		holders[key] = holds(block.Range())
	}
	for key := range now.Dependencies(references, isNoVariable) {
		if holders[key] {
			return false
		}
	}
	return true
}

// stillLeads reports whether the block that a reference named is there, has instances of the same kind, and has the output.
func (x *Index) stillLeads(was, now *config.Module, reference hcl.Traversal) bool {
	before, after := was.Blocks[config.KeyOf(reference)], now.Blocks[config.KeyOf(reference)]
	differs := func(name string) bool {
		return (before.Body.Attributes[name] == nil) != (after.Body.Attributes[name] == nil)
	}
	switch {
	case before == nil:
		return true
	case after == nil, differs("count"), differs("for_each"):
		return false
	case after.Type != "module":
		return true
	}
	dir, isLocal := now.LocalSource(config.Setting(after, "source"))
	if !isLocal {
		return config.Setting(before, "source") == config.Setting(after, "source") && config.Setting(before, "version") == config.Setting(after, "version")
	}
	position := 2
	if after.Body.Attributes["count"] != nil || after.Body.Attributes["for_each"] != nil {
		position++
	}
	steps, called := config.StepsOf(reference), x.evaluation.Project().ModuleIn(dir)
	return called != nil && position < len(steps) && called.Blocks["output."+steps[position]] != nil
}

// terragruntDeclares reports whether one of Terragrunt's files has the local or block that a reference names, if it names one.
func terragruntDeclares(body *hclsyntax.Body, reference hcl.Traversal) bool {
	steps := config.StepsOf(reference)
	if len(steps) < 2 || !slices.Contains([]string{"local", "dependency", "include", "feature"}, steps[0]) {
		return true
	}
	return slices.ContainsFunc(body.Blocks, func(block *hclsyntax.Block) bool {
		if steps[0] == "local" {
			return block.Type == "locals" && block.Body.Attributes[steps[1]] != nil
		}
		return block.Type == steps[0] && (len(block.Labels) == 0 || block.Labels[0] == steps[1])
	})
}
