package project_test

import (
	"slices"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/terraformtest"
)

func TestRootsAndWhatAffectsThem(t *testing.T) {
	call := func(source string) string {
		return terraformtest.Provider + "module \"m\" {\n  source = \"" + source + "\"\n}\n"
	}
	reader := terraformtest.Open(analyzetest.Tree{
		"a/main.tf":                       call("../modules/outer"),
		"b/main.tf":                       terraformtest.Provider + terraformtest.Queue(`yamldecode(file("../config/tags.yaml"))`),
		"modules/outer/main.tf":           "module \"m\" {\n  source = \"../inner\"\n}\n",
		"modules/outer/examples/x/one.tf": call("../.."),
		"modules/inner/main.tf":           terraformtest.Queue("{}"),
		"a/.terraform/modules/m/main.tf":  terraformtest.Queue("{}"),
	}, terraform.Options{})
	if roots := reader.Roots(); !slices.Equal(roots, []string{"a", "b"}) {
		t.Errorf("roots are %v", roots)
	}
	for file, want := range map[string][]string{
		"modules/inner/main.tf": {"a"}, "modules/inner/deleted.tf": {"a"}, "b/.terraform.lock.hcl": {"b"}, "b/terraform.tfvars": {"b"},
		"config/tags.yaml": {"b"}, "charts/values.yaml": nil, "a/README.md": nil,
	} {
		if got := reader.Affected([]string{file}); !slices.Equal(got, want) {
			t.Errorf("%s affects %v, want %v", file, got, want)
		}
	}
}

func TestWhenACalledFolderIsARootToo(t *testing.T) {
	const backend = "terraform {\n  backend \"s3\" {\n    key = \"k\"\n  }\n}\n"
	const given, input = "  providers = { aws = aws }\n", "variable \"name\" {}\n"
	const unit, token = "terraform {\n  source = \"../m\"\n}\n", "inputs = {\n  size = #{size}#\n}\n"
	type tree = analyzetest.Tree
	call := func(arguments string) string { return "module \"m\" {\n  source = \"../m\"\n" + arguments + "}\n" }
	root, queue := backend+terraformtest.Provider, terraformtest.Queue("{}")
	for name, test := range map[string]struct {
		tree   tree
		isRoot bool
	}{
		"it is given its provider":        {tree{"a/main.tf": root + call(given), "m/main.tf": backend + queue}, false},
		"it is given a required input":    {tree{"a/main.tf": root + call("  name = 1\n"), "m/main.tf": backend + input + queue}, false},
		"it needs nothing":                {tree{"a/main.tf": root + call(""), "m/main.tf": backend + queue}, true},
		"it has a provider":               {tree{"a/main.tf": root + call(given), "m/main.tf": root + input + queue}, true},
		"it has a variable file":          {tree{"a/main.tf": root + call(given), "m/main.tf": backend + input + queue, "m/terraform.tfvars": "name = 1\n"}, true},
		"the call may make nothing":       {tree{"a/main.tf": root + call(given+"  count = 0\n"), "m/main.tf": backend + input + queue}, true},
		"the caller is not deployed":      {tree{"a/main.tf": call(given), "m/main.tf": backend + input + queue}, true},
		"its unit breaks further down":    {tree{"a/terragrunt.hcl": unit + token, "m/main.tf": queue}, false},
		"a unit breaks before its source": {tree{"a/terragrunt.hcl": token + unit, "m/main.tf": queue}, true},
	} {
		if roots := terraformtest.Open(test.tree, terraform.Options{}).Roots(); slices.Contains(roots, "m") != test.isRoot || !slices.Contains(roots, "a") {
			t.Errorf("%s: roots are %v", name, roots)
		}
	}
}
