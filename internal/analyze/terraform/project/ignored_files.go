package project

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/source"
)

// IgnoredVariables lists what a root is given by the files that Terraform loads unasked and Git ignores. It goes by their
// samples, and leaves out a variable whose sample only repeats its default.
func (p *Project) IgnoredVariables(root string) (names []string) {
	for file, sample := range p.pipelineFiles.Samples(root) {
		if !isLoadedUnasked(file) || p.pipelineFiles.Has(file) || !p.pipelineFiles.IsIgnored(file) || p.folder(root) == nil {
			continue
		}
		parsed := p.parser.Parse(source.File{Path: file, Data: sample.Data})
		for _, name := range sample.Names {
			if variable := p.Module(root).Variables[name]; variable != nil && (parsed.Body == nil || !repeats(parsed.Body.Attributes[name], variable)) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

func repeats(given *hclsyntax.Attribute, variable *config.Variable) bool {
	if given == nil || variable.Default == nil || !isLiteral(given.Expr) || !isLiteral(variable.Default.Expr) {
		return false
	}
	value, _ := given.Expr.Value(nil)
	fallback, _ := variable.Default.Expr.Value(nil)
	return value.RawEquals(fallback)
}

// isLiteral reports whether an expression is only written out, so that its value costs no more than its text.
func isLiteral(expression hclsyntax.Expression) bool {
	switch e := expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		return true
	case *hclsyntax.TemplateExpr:
		return e.IsStringLiteral()
	case *hclsyntax.ObjectConsKeyExpr:
		return isLiteral(e.Wrapped) || hcl.ExprAsKeyword(e.Wrapped) != "" && !e.ForceNonLiteral
	case *hclsyntax.TupleConsExpr:
		return !slices.ContainsFunc(e.Exprs, func(item hclsyntax.Expression) bool { return !isLiteral(item) })
	case *hclsyntax.ObjectConsExpr:
		return !slices.ContainsFunc(e.Items, func(item hclsyntax.ObjectConsItem) bool {
			return !isLiteral(item.KeyExpr) || !isLiteral(item.ValueExpr)
		})
	}
	return false
}

// LacksRequired reports whether a root has a variable with no default that nothing in sight sets.
func (p *Project) LacksRequired(root string, environment Environment) bool {
	module, settings := p.Module(root), environment.settings()
	if module == nil {
		return false
	}
	given := slices.Clone(environment.Unseen)
	for _, file := range slices.Concat(environment.VarFiles, slices.DeleteFunc(slices.Clone(p.folders[root]), func(file string) bool { return !isLoadedUnasked(file) })) {
		given = append(given, p.environments.assignedIn(file)...)
	}
	for name, variable := range module.Variables {
		if _, isSet := settings["TF_VAR_"+name]; isRequired(variable) && !isSet && !slices.Contains(given, name) {
			return true
		}
	}
	return false
}
