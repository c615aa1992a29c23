package analyze

import (
	"fmt"
	"path"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/source"
)

// tool is a kind of infrastructure code that tagtrace reads.
type tool struct {
	// owns is true of a file that serves nothing else, and defines of one that makes its folder a module or a project.
	owns, defines func(file string) bool
	// prepare is called once for an analysis. The readers that its result opens share their parsing.
	prepare func(Scope, policy.Policy, readOptions) (opener, error)
}

// tools lists every tool. A target's Tool is a position in it.
var tools = []tool{
	{owns: terraform.Owns, defines: terraform.Defines, prepare: prepareTerraform},
	{owns: pulumi.Owns, defines: pulumi.Defines, prepare: preparePulumi},
}

// readOptions say how to read, beyond the Scope.
type readOptions struct {
	// modules is nil when remote ones cannot be had.
	modules source.Modules
	// explaining reads a root as a plan with no arguments would, unless environment names another way.
	explaining  bool
	environment string
	// onlyAffectedBy is set when all that will be asked is which roots these files affect.
	onlyAffectedBy []string
}

// opener makes a tool's reader for a tree.
type opener func(source.Tree, view) model.Reader

// view is the part of a tree that a reader sees, and how.
type view struct {
	dir string
	// ownVariables leaves out the Scope's variable files and workspace, and localOnly remote modules.
	ownVariables, localOnly bool
}

func prepareTerraform(scope Scope, stated policy.Policy, how readOptions) (opener, error) {
	parser := config.NewParser()
	varFiles := make([]source.File, len(scope.VarFiles))
	for i, file := range scope.VarFiles {
		varFiles[i] = file.Unmarked()
	}
	asked := terraform.Options{
		VarFiles: parser.ParseAll(varFiles), Workspace: scope.Workspace, TopName: scope.TopName,
		BarePlan: how.explaining, Explains: how.explaining, Environment: how.environment, Modules: how.modules,
		Environments: stated.Environments, HasPolicy: len(stated.Required)+len(stated.Optional) > 0, OnlyAffectedBy: how.onlyAffectedBy,
	}
	for _, file := range asked.VarFiles {
		if file.Failure != nil {
			return nil, fmt.Errorf("%s %s", model.Position(file.Failure.At), file.Failure.Reason)
		}
	}
	return func(tree source.Tree, v view) model.Reader {
		options := asked
		if v.ownVariables {
			options.VarFiles, options.Workspace = nil, ""
		}
		if v.localOnly {
			options.Modules = nil
		}
		return terraform.NewReader(tree, v.dir, parser, flow.ProviderTags{}, options)
	}, nil
}

func preparePulumi(_ Scope, _ policy.Policy, how readOptions) (opener, error) {
	programs := pulumi.NewCache()
	return func(tree source.Tree, v view) model.Reader {
		reader := pulumi.NewReader(tree, v.dir, programs)
		if how.explaining {
			reader.Explain()
		}
		return reader
	}, nil
}

// FetchModules asks for every remote module that the tree uses, directly or through another, and checks nothing.
func FetchModules(tree source.Tree, modules source.Modules) {
	terraform.NewReader(source.Cached(tree), ".", config.NewParser(), flow.ProviderTags{}, terraform.Options{Modules: modules}).FetchAll()
}

// defining lists the files that make a folder a module or a project.
func (t tool) defining(tree source.Tree, dir string) []string {
	return slices.DeleteFunc(slices.Clone(tree.List(dir)), func(file string) bool { return path.Dir(file) != dir || !t.defines(file) })
}

func isOwned(file string) bool {
	return slices.ContainsFunc(tools, func(t tool) bool { return t.owns(file) })
}
