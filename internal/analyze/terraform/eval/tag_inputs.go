package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
)

// tagInputs lists a module's variables that are maps of tags for all that it makes.
func tagInputs(module *config.Module) (names []string) {
	if module == nil {
		return nil
	}
	for name, declared := range module.Variables {
		isMap := declared.Type.IsMapType()
		if !isMap && declared.Default != nil && !declared.Type.IsObjectType() {
			_, isMap = declared.Default.Expr.(*hclsyntax.ObjectConsExpr)
		}
		if isMap && convention.HoldsCommonTags(name) {
			names = append(names, "var."+name)
		}
	}
	return names
}
