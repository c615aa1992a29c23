package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
)

// sharedMaps reads the code and not the trails, since what an unread module or a data source gives has none.
func (e *Evaluation) sharedMaps(at model.Step) []model.SharedMap {
	var in *Module
	var block *hclsyntax.Block
	switch module, resource := e.modules[at.Owner], e.resources[at.Owner]; {
	case at.Kind == model.Argument && module != nil:
		in, block = module.parent, module.callBlock
	case resource != nil:
		in, block = resource.module, resource.block
	case at.Owner == at.Block:
		// A provider of the root.
		in, block = e.root, e.root.config.Blocks[at.Block]
	}
	if block == nil {
		return nil
	}
	return in.mapsIn(argumentAt(block.Body, at.Name), "", nil)
}

// argumentAt follows a dotted path through nested blocks. It gives nil if nothing is written there.
func argumentAt(body *hclsyntax.Body, path string) hclsyntax.Expression {
	name, rest, isNested := strings.Cut(path, ".")
	if attribute := body.Attributes[name]; attribute != nil && !isNested {
		return attribute.Expr
	}
	if i := slices.IndexFunc(body.Blocks, func(block *hclsyntax.Block) bool { return block.Type == name }); i >= 0 && isNested {
		return argumentAt(body.Blocks[i].Body, rest)
	}
	return nil
}

// keepMaps are the functions whose result is made of the maps that they are given.
var keepMaps = []string{"merge", "tomap", "try", "coalesce"}

func (m *Module) mapsIn(expression hclsyntax.Expression, within string, found []model.SharedMap) []model.SharedMap {
	var parts []hclsyntax.Expression
	switch expression := expression.(type) {
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains(keepMaps, expression.Name) && !expression.ExpandFinal {
			parts = expression.Args
		}
	case *hclsyntax.ParenthesesExpr:
		parts = append(parts, expression.Expression)
	case *hclsyntax.TemplateWrapExpr:
		parts = append(parts, expression.Wrapped)
	case *hclsyntax.ForExpr:
		parts = append(parts, expression.CollExpr)
	case *hclsyntax.ScopeTraversalExpr:
		name, isPlain := config.Keyword(expression)
		isListed := func(other model.SharedMap) bool { return other.Name == name }
		if !isPlain || !strings.Contains(name, ".") || config.RefersTo(expression, "each", "count") || slices.ContainsFunc(found, isListed) {
			break
		}
		found = append(found, model.SharedMap{Name: name, Within: within, Value: func() model.Value {
			return m.evaluation.Evaluate(expression, m.Scope())
		}})
		if bare, isLocal := strings.CutPrefix(name, "local."); isLocal && m.config.Locals[bare] != nil {
			return m.mapsIn(m.config.Locals[bare].Expr, name, found)
		}
	}
	for _, part := range parts {
		found = m.mapsIn(part, within, found)
	}
	return found
}

// defaultsInReach lists the configurations whose default tags a module that cannot be read may get.
func (m *Module) defaultsInReach() []*model.Provider {
	return slices.Concat(m.ProvidersInReach(cloud.AWSProviderType, cloud.AWSProviderType), m.ProvidersInReach("google", "google"))
}
