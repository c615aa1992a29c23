package analyze_test

import (
	"slices"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
)

func TestModuleThatBecomesARootKeepsOnlyTheFaultsThatItsCallersHad(t *testing.T) {
	head := analyzetest.Tree{"module/main.tf": "provider \"aws\" {}\n" + badByDefault + "resource \"aws_sqs_queue\" \"old\" {\n  tags = { Environment = \"bad\" }\n}\n"}
	base := head.With(analyzetest.Tree{"app/main.tf": rootCalling("../module", setsGood)})
	report, err := analyze.Check(wayRepository{}.request(twins.Change(base, head)), head, base, nil)
	var fresh []string
	for _, finding := range report.Findings {
		for _, fault := range finding.Faults {
			fresh = append(fresh, fault.Resource)
		}
	}
	if err != nil || !slices.Equal(fresh, []string{"aws_sqs_queue.q"}) || report.ExistingCount != 1 {
		t.Errorf("new on %q, %d existing, %v", fresh, report.ExistingCount, err)
	}
}

func TestACallDoesNotHideARootFromThePullRequestThatAddsIt(t *testing.T) {
	type tree = analyzetest.Tree
	const backend = "terraform {\n  backend \"s3\" {\n    key = \"k\"\n  }\n}\n"
	const owned = "provider \"aws\" {\n  default_tags {\n    tags = { Owner = \"a\" }\n  }\n}\n"
	const call = "module \"m\" {\n  source = \"../m\"\n"
	old, added, isNew := namedQueue("old", "old", "{}"), namedQueue("new", "new", "{}"), []string{"aws_sqs_queue.new"}
	plain, given := call+"}\n", call+"  providers = { aws = aws }\n}\n"
	runDebtCases(t, tree{"a/main.tf": backend + owned, "m/main.tf": backend + old}, map[string]debtCase{
		"a call":       {nil, tree{"a/m.tf": given, "m/new.tf": added}, isNew},
		"its provider": {tree{"a/m.tf": plain}, tree{"a/m.tf": given, "m/new.tf": added}, isNew},
		"a unit":       {nil, tree{"u/terragrunt.hcl": "terraform {\n  source = \"../m\"\n}\n", "u/p.tf": owned, "m/new.tf": added}, isNew},
		"and no more":  {nil, tree{"a/m.tf": given}, nil},
	})
}

func TestACallerThatDoesNotParseHidesNoRoot(t *testing.T) {
	type tree = analyzetest.Tree
	const source = " {\n  source = \"../m\"\n}\n\n{{{\n"
	base := tree{"m/main.tf": namedQueue("old", "old", "{}")}
	for file, text := range map[string]string{"t/main.tf": `module "m"` + source, "t/terragrunt.hcl": "terraform" + source} {
		head := base.With(tree{file: text, "m/new.tf": namedQueue("new", "new", `{ Environment = "bad" }`)})
		report, err := analyze.Check(wayRepository{}.request(twins.Change(base, head)), head, base, nil)
		if err != nil || len(report.Findings) != 1 {
			t.Errorf("%s: %v, and found:\n%s", file, err, twins.Print(report.Findings))
		}
	}
}
