package terraform

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
)

// leavesDangling reports whether edits add a reference to something that is not declared. The proof cannot see that,
// since such a reference is merely unknown to the evaluator.
func (e editor) leavesDangling(files []model.File) bool {
	edited := e.reader.edited(files)
	return slices.ContainsFunc(files, func(file model.File) bool {
		dir := path.Dir(file.Path)
		return edited.folder(dir) != nil && danglingReferences(edited.module(dir)) > danglingReferences(e.reader.module(dir))
	})
}

func danglingReferences(module *config.Module) int {
	count := 0
	for _, file := range module.Files {
		if file.Body == nil {
			continue
		}
		for _, block := range file.Body.Blocks {
			_ = hclsyntax.VisitAll(block.Body, func(node hclsyntax.Node) hcl.Diagnostics {
				if attribute, isAttribute := node.(*hclsyntax.Attribute); isAttribute {
					count += len(slices.DeleteFunc(attribute.Expr.Variables(), func(reference hcl.Traversal) bool {
						return declares(module, block, reference)
					}))
				}
				return nil
			})
		}
	}
	return count
}

// declares reports whether a reference in a block leads somewhere. Names that are not Terraform's own may be iterators.
func declares(module *config.Module, block *hclsyntax.Block, reference hcl.Traversal) bool {
	name := func(position int) string {
		if position < len(reference) {
			if step, isAttribute := reference[position].(hcl.TraverseAttr); isAttribute {
				return step.Name
			}
		}
		return ""
	}
	switch root := reference.RootName(); root {
	case "each":
		return block.Body.Attributes["for_each"] != nil
	case "count":
		return block.Body.Attributes["count"] != nil
	case "local":
		return module.Locals[name(1)] != nil
	case "var", "module":
		return module.Blocks[root+"."+name(1)] != nil
	case "data":
		return module.Blocks["data."+name(1)+"."+name(2)] != nil
	}
	return true
}
