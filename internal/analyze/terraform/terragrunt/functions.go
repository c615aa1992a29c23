package terragrunt

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pipeline"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/expr"
)

// repositoryTop stands for the checkout's absolute path, which differs from machine to machine. A value that still
// holds it when it reaches Terraform is unknown.
const repositoryTop = "/" + holePrefix + "checkout"

func absolute(file string) model.Value { return model.StringValue(path.Join(repositoryTop, file)) }

// inTree resolves a path from a folder of the repository.
func inTree(dir, file string) (string, bool) {
	if !path.IsAbs(file) {
		file = path.Join(repositoryTop, dir, file)
	}
	rest, inside := strings.CutPrefix(path.Clean(file)+"/", repositoryTop+"/")
	if !inside {
		return "", false
	}
	return path.Clean("./" + rest), true
}

func relative(from, to string) model.Value {
	way, err := filepath.Rel(from, to)
	if err != nil {
		return model.Value{}
	}
	return model.StringValue(filepath.ToSlash(way))
}

const maxValueDepth = 16

// withoutCheckout makes unknown whatever holds the checkout's path.
func withoutCheckout(value model.Value, depth int) model.Value {
	switch {
	case strings.Contains(strings.ToLower(value.Text), holePrefix), depth == 0 && value.Len() > 0:
		return model.Value{NotNull: true, Trail: value.Trail, Sensitive: value.Sensitive}
	case value.Kind == model.Map:
		entries := value.Entries()
		for i := range entries {
			entries[i].Value = withoutCheckout(entries[i].Value, depth-1)
		}
		return value.Remade(entries, value.Openness())
	case value.Kind == model.List && !value.IsSet():
		items := value.Items()
		for i := range items {
			items[i] = withoutCheckout(items[i], depth-1)
		}
		return model.ListValue(items, value.IsOpen())
	}
	return value
}

// ReadFile serves the file functions, which read from beside the file that calls them.
func (c *configuration) ReadFile(name string) ([]byte, model.Answer) {
	if file, inside := inTree(path.Dir(c.file.Path), name); inside {
		return c.files.ReadFile(file)
	}
	return nil, model.Maybe
}

// PathOf serves the file functions.
func (c *configuration) PathOf(name string) string {
	file, _ := inTree(path.Dir(c.file.Path), name)
	return file
}

// IsPastLimit serves the file functions.
func (c *configuration) IsPastLimit(name string) bool {
	file, inside := inTree(path.Dir(c.file.Path), name)
	return inside && c.files.IsPastLimit(file)
}

// ListFiles serves the fileset function.
func (c *configuration) ListFiles(name, pattern string) ([]string, bool) {
	dir, inside := inTree(path.Dir(c.file.Path), name)
	if !inside {
		return nil, false
	}
	return expr.RelativeTo(dir, c.files.List(dir, pattern)), true
}

// workingDir is what the path functions start from: for an included file, the folder of the one that includes it.
func (c *configuration) workingDir() string {
	if c.child != nil {
		return path.Dir(c.child.file.Path)
	}
	return path.Dir(c.file.Path)
}

// parentDir is the folder of the included file that a call means.
func (c *configuration) parentDir(args []model.Value) (string, bool) {
	if c.child != nil || len(c.blocks("include")) == 0 {
		return path.Dir(c.file.Path), true
	}
	for _, included := range c.includes() {
		if included.configuration != nil && (len(args) == 0 || args[0].Text == included.name) {
			return path.Dir(included.file.Path), true
		}
	}
	return "", false
}

// Call serves Terragrunt's own functions.
func (c *configuration) Call(name string, args []model.Value) (result model.Value, fails model.Answer) {
	if len(args) > 0 && args[0].Kind != model.String {
		c.readsUnknown = c.readsUnknown || readsConfiguration(name)
		return model.Value{}, model.Maybe
	}
	switch name {
	case "get_terragrunt_dir":
		return absolute(c.workingDir()), model.No
	case "get_original_terragrunt_dir":
		return absolute(c.dir), model.No
	case "get_repo_root":
		return absolute("."), model.No
	case "get_path_from_repo_root":
		return model.StringValue(c.workingDir()), model.No
	case "get_path_to_repo_root":
		return relative(c.workingDir(), "."), model.No
	case "get_parent_terragrunt_dir", "path_relative_to_include", "path_relative_from_include":
		return c.includePath(name, args)
	case "find_in_parent_folders":
		return c.findAbove(args)
	}
	if len(args) == 0 {
		return model.Value{}, model.Maybe
	}
	switch name {
	case "get_env":
		return c.variable(args)
	case "read_terragrunt_config":
		return c.readConfiguration(args)
	case "read_tfvars_file":
		return c.readVariables(args[0])
	}
	return model.Value{}, model.Maybe
}

func (c *configuration) includePath(function string, args []model.Value) (model.Value, model.Answer) {
	parent, found := c.parentDir(args)
	switch {
	case !found:
		return model.Value{}, model.Maybe
	case function == "path_relative_to_include":
		return relative(parent, c.workingDir()), model.No
	case function == "path_relative_from_include":
		return relative(c.workingDir(), parent), model.No
	}
	return absolute(parent), model.No
}

func (c *configuration) findAbove(args []model.Value) (model.Value, model.Answer) {
	name := FileName
	if len(args) > 0 {
		name = args[0].Text
	}
	for dir := c.workingDir(); dir != "."; {
		dir = path.Dir(dir)
		if file, inside := inTree(dir, name); inside {
			if _, exists := c.files.ReadFile(file); exists == model.Yes || file == "." || c.files.HasFolder(file) {
				return absolute(file), model.No
			}
		}
	}
	if len(args) > 1 {
		return args[1], model.No
	}
	// The pipeline may make the file, as it often does for secrets.
	return model.Value{}, model.Maybe
}

func (c *configuration) variable(args []model.Value) (model.Value, model.Answer) {
	value, isSet := c.env[args[0].Text]
	if isSet && pipeline.IsKnown(value) {
		return model.StringValue(value), model.No
	}
	if !isSet && len(args) > 1 && args[1].Text != "" {
		return args[1], model.No
	}
	// With no default, or an empty one, the pipeline is meant to set it.
	return model.Value{NotNull: true, Symbol: "env." + args[0].Text}, model.No
}

func readsConfiguration(function string) bool {
	return function == "read_terragrunt_config" || function == "read_tfvars_file"
}

// other opens a file that a function names, once for the unit. It is nil when there is none.
func (c *configuration) other(name model.Value) *configuration {
	file, inside := inTree(c.workingDir(), name.Text)
	if !inside || name.Kind != model.String {
		return nil
	}
	if c.read[file] == nil && c.files.Parsed(file) != nil {
		c.read[file] = c.configuration(file, nil)
	}
	return c.read[file]
}

func (c *configuration) readConfiguration(args []model.Value) (model.Value, model.Answer) {
	if read := c.other(args[0]); read != nil {
		return read.exposed(), model.No
	}
	if _, inside := inTree(c.workingDir(), args[0].Text); inside && len(args) > 1 {
		return args[1], model.No
	}
	return model.Value{}, model.Maybe
}

func (c *configuration) readVariables(name model.Value) (model.Value, model.Answer) {
	variables := c.other(name)
	if variables == nil {
		return model.Value{}, model.Maybe
	}
	var entries []model.Entry
	for _, attribute := range variables.file.Body.Attributes {
		entries = append(entries, variables.entry("var.", attribute))
	}
	if slices.ContainsFunc(c.Failures, func(failure model.Skip) bool { return failure.At.File == variables.file.Path }) {
		return model.Value{}, model.Maybe
	}
	// The real function gives JSON text, which is always decoded at once; jsondecode lets a map through, with its origins.
	return model.MapValue(entries, nil), model.No
}
