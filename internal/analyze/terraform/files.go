package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/terragrunt"
)

// dataExtensions are those of the files that configurations read with file, templatefile or Terragrunt.
var dataExtensions = []string{".yaml", ".yml", ".json", ".csv", ".tpl", ".tftpl", ".hcl"}

// Reads reports whether a Terraform configuration might depend on the file at path.
func Reads(file string) bool { return isTerraform(file) || isData(file) }

// Owns reports whether the file at path serves Terraform or Terragrunt and nothing else.
func Owns(file string) bool {
	return isTerraform(file) || path.Base(file) == terragrunt.FileName && isData(file)
}

func isTerraform(file string) bool {
	return !generated(file) && (config.IsSource(file) || config.IsVarFile(file) || path.Base(file) == config.LockFile)
}

func isData(file string) bool {
	name := path.Base(file)
	isManifest := strings.HasPrefix(name, "package") || strings.HasPrefix(name, "tsconfig") || strings.Contains(name, "lock")
	isHidden := strings.HasPrefix(file, ".") || strings.Contains(file, "/.")
	return slices.Contains(dataExtensions, path.Ext(file)) && !isTerraform(file) && !generated(file) && !isManifest && !isHidden
}

// generated reports whether the file is in a folder that a tool fills.
func generated(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if folder == ".terraform" || folder == ".terragrunt-cache" || folder == "node_modules" {
			return true
		}
	}
	return false
}

func outsideTree(file string) bool {
	return path.IsAbs(file) || file == ".." || strings.HasPrefix(file, "../")
}

// isUnder reports whether a file or folder lies below dir, at any depth.
func isUnder(inner, dir string) bool { return dir == "." || strings.HasPrefix(inner, dir+"/") }
