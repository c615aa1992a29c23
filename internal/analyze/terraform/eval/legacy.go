package eval

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
)

// IsLegacy reports whether only Terraform 0.11 or older can run the root.
func (e *Evaluation) IsLegacy() bool { return e.legacyAt().File != "" }

// RefusesLegacy reports whether the root needs Terraform 0.12 or later.
func (e *Evaluation) RefusesLegacy() bool {
	if slices.ContainsFunc(e.closure, (*config.Module).NeedsLaterTerraform) {
		return true
	}
	// Lock files came with Terraform 0.14.
	lock := e.lockFile()
	return lock != nil && lock.Body != nil
}

// legacyAt is the code that shows it. Where a version or newer syntax says otherwise, a map that is written as a block is only a slip.
func (e *Evaluation) legacyAt() model.Range {
	if e.RefusesLegacy() {
		return model.Range{}
	}
	if i := slices.IndexFunc(e.closure, func(m *config.Module) bool { return m.LegacyAt.File != "" }); i >= 0 {
		return e.closure[i].LegacyAt
	}
	return e.legacyVersionFile()
}

// legacyVersionFile is the nearest .terraform-version in or above the root, as tfenv finds it, if it is for Terraform 0.11 or older.
func (e *Evaluation) legacyVersionFile() model.Range {
	for dir := e.deployment.Root; ; dir = path.Dir(dir) {
		file := path.Join(dir, ".terraform-version")
		data, exists := e.project.ReadFile(file)
		if config.IsLegacyVersion(string(data)) {
			return model.Range{File: file, Line: 1, EndLine: 1}
		}
		if exists != model.No || dir == path.Dir(dir) {
			return model.Range{}
		}
	}
}

// withoutLegacyBrackets reads ["${list}"] as Terraform 0.11 does: as the list itself.
func (e *Evaluation) withoutLegacyBrackets(written hclsyntax.Expression, value model.Value) model.Value {
	brackets, isList := written.(*hclsyntax.TupleConsExpr)
	if !isList || len(brackets.Exprs) != 1 || value.Kind != model.List || value.Len() != 1 {
		return value
	}
	if _, isInterpolated := brackets.Exprs[0].(*hclsyntax.TemplateWrapExpr); isInterpolated && value.Item(0).Kind == model.List && e.IsLegacy() {
		return value.Item(0)
	}
	return value
}

// legacyRequirements limits a provider to the versions that the root's Terraform can install.
func (e *Evaluation) legacyRequirements(providerType string) []config.Requirement {
	limit, exists := cloud.LegacyProviders[providerType]
	if at := e.legacyAt(); exists && at.File != "" {
		return []config.Requirement{{Provider: providerType, Constraint: limit, At: at}}
	}
	return nil
}
