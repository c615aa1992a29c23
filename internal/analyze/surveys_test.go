package analyze_test

import (
	"fmt"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

func rootIn(environment string) string {
	return "provider \"aws\" {}\n\nresource \"aws_sqs_queue\" \"jobs\" {\n  tags = { Environment = \"" + environment + "\" }\n}\n"
}

func TestACopiedRootIsFollowedOverTime(t *testing.T) {
	const file = "prod/main.tf"
	base := analyzetest.Tree{"dev/main.tf": rootIn("dev")}
	copied := base.With(analyzetest.Tree{file: rootIn("dev")})
	request := changeTo(analyzetest.Tree{file: ""}, "")
	report, err := analyze.Check(request, copied, base, nil)
	if err != nil || len(report.Findings) != 1 || report.Findings[0].Severity != model.Warning {
		t.Fatalf("%v, with %v", err, report.Findings)
	}
	for name, later := range map[string]struct {
		text string
		base analyzetest.Tree
		want model.Outcome
	}{
		"kept":              {rootIn("dev"), base, model.Remains},
		"mended":            {rootIn("prod"), base, model.Fixed},
		"merged by another": {rootIn("dev") + "\n", copied, model.Inherited},
		"hidden":            {strings.Replace(rootIn("dev"), `"dev"`, "data.aws_region.here.id", 1), base, model.Unchecked},
		"ignored":           {strings.Replace(rootIn("dev"), "  tags", "  # tagtrace:ignore tag-value-copied it serves dev\n  tags", 1), base, model.Ignored},
	} {
		asked := analyze.FatesRequest{Scope: request.Scope, Faults: []model.RecordedFault{report.Findings[0].Faults[0].RecordedFault}}
		got, err := analyze.Fates(asked, base.With(analyzetest.Tree{file: later.text}), later.base, nil)
		if err != nil || got.Fates[0].Outcome != later.want {
			t.Errorf("%s: %v, with %v, want %v", name, err, got.Fates, later.want)
		}
	}
}

// dataRead notes the folders whose data files are read, which only evaluating a root does.
type dataRead struct {
	analyzetest.Tree
	dirs *sync.Map
}

func (v dataRead) Read(paths []string) []source.File {
	for _, file := range paths {
		if strings.HasSuffix(file, ".txt") {
			v.dirs.Store(path.Dir(file), true)
		}
	}
	return v.Tree.Read(paths)
}

func TestAChangeReadsFewSiblingsAndOnlyForANewTag(t *testing.T) {
	base := analyzetest.Tree{}
	for i := range 40 {
		base[fmt.Sprintf("app%d/main.tf", i)], base[fmt.Sprintf("app%d/owner.txt", i)] = rootIn("prod"), "pay"
		base[fmt.Sprintf("app%d/topic.tf", i)] = `resource "aws_sns_topic" "events" { tags = { Owner = file("${path.module}/owner.txt") } }`
	}
	for text, want := range map[string]int{rootIn("prod") + "\n": 1, rootIn("Prod"): 1 + 12} {
		changed := analyzetest.Tree{"app7/main.tf": text}
		head, request := dataRead{base.With(changed), &sync.Map{}}, changeTo(changed, "")
		request.WithoutFixes = true
		if _, err := analyze.Check(request, head, base, nil); err != nil {
			t.Fatal(err)
		}
		read := 0
		for range head.dirs.Range {
			read++
		}
		if read != want {
			t.Errorf("%d roots were read, want %d, for:\n%s", read, want, text)
		}
	}
}
