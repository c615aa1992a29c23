package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Variable is a module's input.
type Variable struct {
	// Default is nil when the input is required.
	Default  *hclsyntax.Attribute
	Type     cty.Type
	Defaults *typeexpr.Defaults
	// Description is empty unless it is plain text.
	Description string
	// Typed is set when the declaration gives a type, even if that is any.
	Typed     bool
	Sensitive bool
	Nullable  bool
	// Unreadable is set when the type is not understood, so that what becomes of a value is unknown.
	Unreadable bool
}

// bareTypes are the spellings that older code uses for a collection of anything.
var bareTypes = map[string]cty.Type{"list": cty.List(cty.DynamicPseudoType), "map": cty.Map(cty.DynamicPseudoType)}

func newVariable(block *hclsyntax.Block) *Variable {
	variable := &Variable{
		Default:   block.Body.Attributes["default"],
		Type:      cty.DynamicPseudoType,
		Sensitive: Setting(block, "sensitive") == "true" || Setting(block, "ephemeral") == "true",
		Nullable:  Setting(block, "nullable") != "false",
	}
	variable.Description = Setting(block, "description")
	declared, exists := block.Body.Attributes["type"]
	if !exists {
		return variable
	}
	expression := declared.Expr
	variable.Typed = true
	var diagnostics hcl.Diagnostics
	if quoted, isQuoted := Literal(expression); isQuoted {
		if expression, diagnostics = hclsyntax.ParseExpression([]byte(quoted), "", hcl.InitialPos); diagnostics.HasErrors() {
			variable.Unreadable = true
			return variable
		}
	}
	if bare, isBare := bareTypes[hcl.ExprAsKeyword(expression)]; isBare {
		variable.Type = bare
		return variable
	}
	variable.Type, variable.Defaults, diagnostics = typeexpr.TypeConstraintWithDefaults(expression)
	variable.Unreadable = diagnostics.HasErrors()
	return variable
}
