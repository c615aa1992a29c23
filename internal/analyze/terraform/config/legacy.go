package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// legacyTerraform are the versions before 0.12, in which a map may be written as a block and every expression is in a string.
var legacyTerraform = model.Versions{Until: model.Version{0, 12}}

// noteTerraformVersion notes what a required_version settles.
func (m *Module) noteTerraformVersion(settings *hclsyntax.Block, overriding bool) {
	if overriding && settings.Body.Attributes["required_version"] != nil {
		m.LegacyAt = model.Range{}
	}
	constraint := Setting(settings, "required_version")
	if overriding && constraint != "" || m.TerraformVersion == "" {
		m.TerraformVersion = constraint
	} else if constraint != "" {
		m.TerraformVersion += ", " + constraint
	}
	switch Admitted(constraint).Within(legacyTerraform) {
	case model.Yes:
		m.LegacyAt = Header(settings)
	case model.No:
		m.RefusesLegacy = true
	default:
	}
}

// NeedsLaterTerraform reports whether the module's syntax or versions rule out Terraform 0.11.
func (m *Module) NeedsLaterTerraform() bool {
	return m.RefusesLegacy || slices.ContainsFunc(m.Requirements, func(r Requirement) bool {
		limit, exists := cloud.LegacyProviders[r.Provider]
		return exists && Admitted(r.Constraint).Within(Admitted(limit)) == model.No
	})
}

// noteBareExpressions notes a reference or a call outside a string, which Terraform 0.11 cannot parse.
func (m *Module) noteBareExpressions(block *hclsyntax.Block) {
	for _, attribute := range block.Body.Attributes {
		switch node := attribute.Expr.(type) {
		case *hclsyntax.FunctionCallExpr:
			m.RefusesLegacy = true
		case *hclsyntax.ScopeTraversalExpr:
			m.RefusesLegacy = m.RefusesLegacy || len(node.Traversal) > 1
		}
	}
}

// noteWrappedSplats notes an argument such as ["${aws_subnet.all.*.id}"]. Terraform 0.11 flattens that, and later ones refuse
// the list in a list.
func (m *Module) noteWrappedSplats(block *hclsyntax.Block) {
	if block.Type != "resource" || !isOfCloud(block.Labels[0]) || m.LegacyAt.File != "" {
		return
	}
	for _, attribute := range block.Body.Attributes {
		list, isList := attribute.Expr.(*hclsyntax.TupleConsExpr)
		if isList && slices.ContainsFunc(list.Exprs, isQuotedSplat) {
			m.LegacyAt = Header(block)
		}
	}
}

// isOfCloud leaves out types such as terraform_data, whose arguments take any value.
func isOfCloud(resourceType string) bool {
	provider, _, _ := strings.Cut(resourceType, "_")
	_, exists := cloud.LegacyProviders[provider]
	return exists
}

func isQuotedSplat(expression hclsyntax.Expression) bool {
	quoted, isQuoted := expression.(*hclsyntax.TemplateWrapExpr)
	if !isQuoted {
		return false
	}
	_, isSplat := quoted.Wrapped.(*hclsyntax.SplatExpr)
	return isSplat
}

// IsLegacyVersion reports whether the text of a .terraform-version names a version before 0.12.
func IsLegacyVersion(text string) bool {
	text = strings.TrimPrefix(strings.TrimSpace(text), "v")
	return strings.HasPrefix(text, "0.") && Admitted(text).Within(legacyTerraform) == model.Yes
}

// The map of each type, other than its tags, that old code commonly writes as a block.
var (
	legacyDataMaps     = map[string]string{"terraform_remote_state": "config", "template_file": "vars"}
	legacyResourceMaps = map[string]string{"aws_instance": "volume_tags", "null_resource": "triggers"}
)

// isMapIn reports whether a name can only be a map in a top-level block.
func isMapIn(outer *hclsyntax.Block, name string) bool {
	switch outer.Type {
	case "resource":
		tagging, _ := cloud.TaggingOf(outer.Labels[0])
		return tagging.IsMap() && slices.Equal(tagging.Path, []string{name}) || legacyResourceMaps[outer.Labels[0]] == name
	case "data":
		return legacyDataMaps[outer.Labels[0]] == name
	case "variable":
		return name == "default"
	}
	// OpenTofu has lifecycle in a module call, and the others escape names that are keywords.
	return outer.Type == "module" && name != "lifecycle" && name != "_" && name != "dynamic"
}

// withMapsAsArguments gives a block in which each map that is written as a block is an argument. Files are shared, so it is a copy.
func (m *Module) withMapsAsArguments(outer *hclsyntax.Block) *hclsyntax.Block {
	counts := map[string]int{}
	for _, block := range outer.Body.Blocks {
		counts[block.Type]++
	}
	isMap := func(block *hclsyntax.Block) bool {
		return len(block.Labels)+len(block.Body.Blocks) == 0 && isMapIn(outer, block.Type) &&
			outer.Body.Attributes[block.Type] == nil && counts[block.Type] == 1
	}
	if !slices.ContainsFunc(outer.Body.Blocks, isMap) {
		return outer
	}
	copied, body := *outer, *outer.Body
	copied.Body, body.Attributes, body.Blocks = &body, hclsyntax.Attributes{}, nil
	maps.Copy(body.Attributes, outer.Body.Attributes)
	for _, block := range outer.Body.Blocks {
		if !isMap(block) {
			body.Blocks = append(body.Blocks, block)
			continue
		}
		if body.Attributes[block.Type] = asArgument(block); m.LegacyAt.File == "" {
			m.LegacyAt = Header(block)
		}
	}
	return &copied
}

// IsWrittenAsBlock reports whether an argument stands for a map that has no equals sign.
func IsWrittenAsBlock(attribute *hclsyntax.Attribute) bool {
	object, isObject := attribute.Expr.(*hclsyntax.ObjectConsExpr)
	return isObject && object.OpenRange == attribute.EqualsRange && !strings.HasSuffix(attribute.SrcRange.Filename, ".json")
}

func asArgument(block *hclsyntax.Block) *hclsyntax.Attribute {
	object := &hclsyntax.ObjectConsExpr{SrcRange: hcl.RangeBetween(block.OpenBraceRange, block.CloseBraceRange), OpenRange: block.OpenBraceRange}
	inOrder := func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte }
	for _, entry := range slices.SortedFunc(maps.Values(block.Body.Attributes), inOrder) {
		name := &hclsyntax.ScopeTraversalExpr{
			Traversal: hcl.Traversal{hcl.TraverseRoot{Name: entry.Name, SrcRange: entry.NameRange}}, SrcRange: entry.NameRange,
		}
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: &hclsyntax.ObjectConsKeyExpr{Wrapped: name}, ValueExpr: entry.Expr})
	}
	return &hclsyntax.Attribute{Name: block.Type, Expr: object, SrcRange: block.Range(), NameRange: block.TypeRange, EqualsRange: block.OpenBraceRange}
}
