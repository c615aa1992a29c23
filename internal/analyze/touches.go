package analyze

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
)

// tool is what paths alone say of Terraform or Pulumi.
type tool struct {
	// owns is true of a file that serves nothing else, and reads of any that a root might take values from.
	owns, reads func(file string) bool
	open        func(model.Tree) model.Reader
}

var tools = []tool{{
	owns:  terraform.Owns,
	reads: terraform.Reads,
	open: func(tree model.Tree) model.Reader {
		return terraform.NewReader(tree, ".", config.NewParser(), terraform.Options{})
	},
}, {
	owns:  pulumi.Owns,
	reads: func(file string) bool { return pulumi.Reads(file) && !strings.HasPrefix(file, ".github/workflows/") },
	open:  func(tree model.Tree) model.Reader { return pulumi.NewReader(tree, ".", pulumi.NewCache()) },
}}

func (t tool) mayRead(changed, listed []string) bool {
	return slices.ContainsFunc(changed, t.reads) && slices.ContainsFunc(listed, t.owns)
}

// Touches says whether changed files are infrastructure code, from their paths and those of the whole tree. It is Maybe
// for program code or data that a root might read, which Affects settles.
func Touches(changed, listed []string) model.Answer {
	switch {
	case slices.ContainsFunc(tools, func(t tool) bool { return slices.ContainsFunc(changed, t.owns) }):
		return model.Yes
	case slices.ContainsFunc(tools, func(t tool) bool { return t.mayRead(changed, listed) }):
		return model.Maybe
	}
	return model.No
}

// Affects reports whether any root depends on the changed files. It reads only the code of the tools that might, and
// judges nothing.
func Affects(changed []string, tree model.Tree) bool {
	shared := share(tree)
	return slices.ContainsFunc(tools, func(t tool) bool {
		return t.mayRead(changed, shared.List(".")) && len(t.open(shared).Affected(changed)) > 0
	})
}
