package analyze

import (
	"fmt"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
)

// Reads reports whether a change to the file at path can change the result of an analysis.
func Reads(path string) bool { return terraform.Reads(path) || pulumi.Reads(path) }

// FetchModules asks for every remote module that the tree uses, directly or through another, and judges nothing.
func FetchModules(tree model.Tree, modules model.Modules) {
	terraform.NewReader(share(tree), ".", config.NewParser(), terraform.Options{Modules: modules}).FetchAll()
}

// opener returns the function that makes every tool's reader for a tree. Its calls share their parsing.
func (a *analysis) opener(modules model.Modules, explaining bool) (func(model.Tree) readers, error) {
	parser := config.NewParser()
	options := terraform.Options{VarFiles: parser.ParseAll(a.VarFiles), Workspace: a.Workspace, BarePlan: explaining, Modules: modules}
	options.Environments, options.Environment, options.TopName = a.policy.Environments, a.Environment, a.TopName
	for _, file := range options.VarFiles {
		if file.Failure != nil {
			return nil, fmt.Errorf("%s %s", model.Place(file.Failure.At), file.Failure.Reason)
		}
	}
	programs := pulumi.NewCache()
	return func(tree model.Tree) readers {
		shared := share(tree)
		return readers{
			terraform.NewReader(shared, a.Dir, parser, options),
			pulumi.NewReader(shared, a.Dir, programs),
		}
	}, nil
}
