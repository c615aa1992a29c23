package project

import (
	"path"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/pipeline"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/terragrunt"
)

// Owns reports whether the file at path serves Terraform, Terragrunt or Atlantis and nothing else.
func Owns(file string) bool {
	return isTerraform(file) || Defines(file) || slices.Contains(pipeline.AtlantisFiles, file)
}

// Defines reports whether the file at path makes its folder a module or a unit.
func Defines(file string) bool {
	return (config.IsSource(file) || path.Base(file) == terragrunt.FileName) && !isInToolFolder(file)
}

// IsCode reports whether a file is Terraform's or Terragrunt's own, and no data that they read.
func IsCode(file string) bool { return isTerraform(file) || path.Ext(file) == ".hcl" }

func isTerraform(file string) bool {
	return !isInToolFolder(file) && (config.IsSource(file) || config.IsVarFile(file) || path.Base(file) == config.LockFile)
}

// isInToolFolder reports whether the file is in a folder that a tool fills.
func isInToolFolder(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if folder == ".terraform" || folder == ".terragrunt-cache" || folder == "node_modules" {
			return true
		}
	}
	return false
}

// OutsideTree reports whether a clean path leaves the repository.
func OutsideTree(file string) bool {
	return path.IsAbs(file) || file == ".." || strings.HasPrefix(file, "../")
}

// isUnder reports whether a file or folder lies below dir, at any depth.
func isUnder(inner, dir string) bool { return dir == "." || strings.HasPrefix(inner, dir+"/") }

// IsDefaultVarFile reports whether a file is terraform.tfvars, or the same in JSON.
func IsDefaultVarFile(file string) bool {
	return convention.VarFileStem(file) == "terraform" && config.IsVarFile(file)
}

// IsAutoVarFile reports whether a file is named like x.auto.tfvars, or the same in JSON.
func IsAutoVarFile(file string) bool {
	return path.Ext(convention.VarFileStem(file)) == ".auto" && config.IsVarFile(file)
}

// isLoadedUnasked reports whether Terraform loads a variable file of its working folder with no -var-file.
func isLoadedUnasked(file string) bool { return IsDefaultVarFile(file) || IsAutoVarFile(file) }
