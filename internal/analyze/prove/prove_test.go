package prove_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Each folder of an archive in testdata is a repository. Lines marked - and + are what its fixes must take out and put
// in, and with none it must have a finding and no fix. Its file "policy" lists the required keys, "dir" and "var-file" are
// what the check is given, and each line of "says" is part of what the first fix says, or after
// "not " is no part of it.
func TestAFixChangesTagsAndNothingElse(t *testing.T) {
	for _, c := range twins.Load(t, "testdata/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			tree, want := c.Faulty, c.Correct[0]
			if tree == nil {
				tree = want
			}
			checkProof(t, tree, want)
		})
	}
}

func checkRewritten(t *testing.T, report analyze.Report, tree, want analyzetest.Tree) {
	t.Helper()
	got := maps.Clone(tree)
	for _, file := range report.Rewritten {
		got[file.Path] = string(file.Data)
	}
	for path := range want {
		if got[path] != want[path] {
			t.Errorf("%s is now\n%s\nand should be\n%s", path, got[path], want[path])
		}
	}
}

func checkProof(t *testing.T, tree, want analyzetest.Tree) {
	t.Helper()
	request := analyze.Request{Scope: analyze.Scope{Dir: strings.TrimSpace(tree["dir"])}, ApplyFixes: true, UnsafeFixes: true}
	if file := strings.TrimSpace(tree["var-file"]); file != "" {
		request.VarFiles = tree.Read([]string{file})
	}
	report := twins.CheckUnder(t, "required:\n"+tree["policy"], request, tree)
	checkRewritten(t, report, tree, want)
	if len(report.Fixed)+len(report.Findings) == 0 || len(report.Fixed) > 0 && len(report.Findings) > 0 {
		t.Fatalf("%d findings were fixed, and %+v left", len(report.Fixed), report.Findings)
	}
	for line := range strings.Lines(tree["says"]) {
		words, isDenied := strings.CutPrefix(strings.TrimSpace(line), "not ")
		if said := wordsOf(report.Fixed[0].Fix); strings.Contains(said, words) == isDenied {
			t.Errorf("the fix says %s\nand should say %s", said, line)
		}
	}
}

func wordsOf(fix *model.Fix) string {
	kind := "safe:"
	if fix.IsUnsafe() {
		kind = "UNSAFE:"
	}
	return kind + " " + model.Sentences(model.Say("%s.", fix.Title), fix.Consequence, fix.Caveats).String()
}

const untaggedNodes = `
resource "aws_eks_node_group" "workers" {
  tags = { Team = "search" }
}
`

func TestWhatAChangeCreatesHasNothingToReplace(t *testing.T) {
	withNodes := analyzetest.Tree{"main.tf": bareProvider + untaggedNodes}
	for name, c := range map[string]struct {
		base, head analyzetest.Tree
		unsafe     bool
	}{
		"created":         {analyzetest.Tree{"main.tf": bareProvider}, withNodes, false},
		"in a new root":   {analyzetest.Tree{}, withNodes, false},
		"given a tag":     {analyzetest.Tree{"main.tf": bareProvider + "resource \"aws_eks_node_group\" \"workers\" {}\n"}, withNodes, true},
		"base is broken":  {analyzetest.Tree{"main.tf": bareProvider + "resource {"}, withNodes, true},
		"imported":        {analyzetest.Tree{"main.tf": bareProvider}, withNodes.With(analyzetest.Tree{"import.tf": "import {\n  to = aws_eks_node_group.workers\n  id = \"a:b\"\n}\n"}), true},
		"moved to a name": {analyzetest.Tree{"main.tf": bareProvider + "resource \"aws_eks_node_group\" \"old\" {}\n"}, withNodes.With(analyzetest.Tree{"moved.tf": "moved {\n  from = aws_eks_node_group.old\n  to   = aws_eks_node_group.workers\n}\n"}), true},
	} {
		report, err := analyze.Check(analyze.Request{Scope: analyze.Scope{Change: twins.Change(c.base, c.head)}}, c.head, c.base, nil)
		i := slices.IndexFunc(report.Findings, func(f model.Finding) bool { return f.Rule == model.TagNotPropagated && f.Fix != nil })
		if err != nil || i < 0 {
			t.Fatalf("%s: no fix in %+v, %v", name, report.Findings, err)
		}
		if fix := report.Findings[i].Fix; fix.IsUnsafe() != c.unsafe {
			t.Errorf("%s: the fix is %s", name, wordsOf(fix))
		}
	}
}

// Recasing either value turns the protection off, and recasing both leaves it on.
func TestFixesThatAreHarmlessOnlyTogetherAreNotOffered(t *testing.T) {
	tree := analyzetest.Tree{"main.tf": bareProvider + `
locals {
  a = { Service = "Shop" }
  b = { Service = "Shop" }
}

resource "aws_dynamodb_table" "t" {
  deletion_protection_enabled = local.a.Service == local.b.Service
  tags                        = { Service = "table" }
}
` + queue("a", "local.a") + queue("b", "local.b")}
	report := twins.CheckUnder(t, lowerCaseOnly, analyze.Request{}, tree)
	if len(report.Findings) != 2 {
		t.Fatalf("got %+v", report.Findings)
	}
	for _, finding := range report.Findings {
		if finding.Fix == nil || !strings.Contains(finding.Fix.Edits[0].Old, "tags = local.") {
			t.Errorf("want a fix at the resource, got %+v", finding.Fix)
		}
	}
}

// Recasing either value leaves the protection on, and recasing both turns it off.
func TestFixesThatAreHarmlessOnlyApartAreNotAppliedTogether(t *testing.T) {
	tree := analyzetest.Tree{"main.tf": bareProvider + `
locals {
  a = { Service = "Shop" }
  b = { Service = "Shop" }
}

resource "aws_dynamodb_table" "t" {
  deletion_protection_enabled = local.a.Service == "Shop" || local.b.Service == "Shop"
  tags                        = { Service = "table" }
}
` + queue("a", "local.a") + queue("b", "local.b")}
	report := twins.CheckUnder(t, lowerCaseOnly, analyze.Request{ApplyFixes: true}, tree)
	if len(report.Fixed) != 2 || strings.Count(string(report.Rewritten[0].Data), `{ Service = "Shop" }`) != 1 {
		t.Errorf("want both fixed, with one local as it was:\n%s", report.Rewritten[0].Data)
	}
}

// Copying the defaults brings an ignored key along only beside the other finding's fix, which stops ignoring it.
func TestAFixThatWorksOnlyBesideAnotherIsNotOffered(t *testing.T) {
	const source = `provider "aws" {
  default_tags { tags = { Owner = "ops", Team = "web" } }
  ignore_tags { keys = [%q] }
}

resource "aws_eks_cluster" "main" {}

resource "kubernetes_manifest" "nodes" {
  manifest = { apiVersion = "karpenter.k8s.aws/v1", kind = "EC2NodeClass", spec = { tags = { Pool = "a" } } }
}
`
	for ignored, wantFix := range map[string]bool{"Owner": false, "Other": true} {
		report := twins.CheckUnder(t, "", analyze.Request{}, analyzetest.Tree{"main.tf": fmt.Sprintf(source, ignored)})
		i := slices.IndexFunc(report.Findings, func(finding model.Finding) bool { return finding.Rule == model.TagNotPropagated })
		if i < 0 || (report.Findings[i].Fix != nil) != wantFix {
			t.Errorf("ignoring %s: want a fix: %t, got %+v", ignored, wantFix, report.Findings)
		}
	}
}

// sharingAnOutput has queues that take a map which cannot be edited, since it is an output too.
func sharingAnOutput(tags string, queues int) analyzetest.Tree {
	return analyzetest.Tree{"main.tf": bareProvider + "\nlocals {\n  tags = " + tags + "\n}\n\noutput \"tags\" {\n  value = local.tags\n}\n" +
		times(queues, func(i int) string { return queue(fmt.Sprint("q", i), "local.tags") })}
}

func TestAKeyIsRenamedOnItsWayOnlyIfOnePlaceDoesItAll(t *testing.T) {
	for queues, wantFix := range map[int]bool{1: true, 2: false} {
		findings := twins.CheckUnder(t, lowerCaseOnly, analyze.Request{}, sharingAnOutput(`{ service = "shop" }`, queues)).Findings
		if len(findings) != 1 || (findings[0].Fix != nil) != wantFix {
			t.Errorf("%d queues: got\n%s", queues, twins.Print(findings))
		}
	}
}

func TestAFindingWithManyBlocksIsFixedInEach(t *testing.T) {
	const asked = "required: [{key: Service, values: [shop]}]\n"
	report := twins.CheckUnder(t, asked, analyze.Request{ApplyFixes: true}, sharingAnOutput(`{ Service = "Shop" }`, 400))
	if len(report.Fixed) != 1 || len(report.Findings) > 0 || strings.Count(string(report.Rewritten[0].Data), "lower(") != 400 {
		t.Errorf("%d findings were fixed, and %d left", len(report.Fixed), len(report.Findings))
	}
}

func TestKeysThatCanBeAddedDoNotWaitForOneThatCannotBeRenamed(t *testing.T) {
	tree := analyzetest.Tree{"main.tf": bareProvider + queue("q", `{ service = "shop" }`) + "\ndata \"aws_resourcegroupstaggingapi_resources\" \"shop\" {\n  tag_filter {\n    key = \"service\"\n  }\n}\n"}
	report := twins.CheckUnder(t, lowerCaseOnly+"  - {key: Owner, default: platform}\n", analyze.Request{}, tree)
	const want = "safe: Add `Owner = \"platform\"`. It does not fix \"Service\" on \"aws_sqs_queue.q\"."
	if len(report.Findings) != 1 || report.Findings[0].Fix == nil || wordsOf(report.Findings[0].Fix) != want {
		t.Errorf("want a fix that says %s, got %+v", want, report.Findings)
	}
}

func TestKeysWithOneValueDoNotWaitForOneThatFollowsTheEnvironment(t *testing.T) {
	tree := analyzetest.Tree{"main.tf": bareProvider + "variable \"size\" {}\n" + queue("q", `{ Team = "pay" }`), "staging.tfvars": "size = 1\n", "prod.tfvars": "size = 2\n"}
	report := twins.CheckUnder(t, "required:\n  - {key: Owner, default: platform}\n  - {key: Environment, default: prod}\n", analyze.Request{}, tree)
	const want = "safe: Add `Owner = \"platform\"`. It does not fix \"Environment\" on \"aws_sqs_queue.q\"."
	if len(report.Findings) != 1 || report.Findings[0].Fix == nil || wordsOf(report.Findings[0].Fix) != want {
		t.Errorf("want a fix that says %s, got %+v", want, report.Findings)
	}
}

func TestASearchThatRunsOutCostsFixesAndSaysSo(t *testing.T) {
	// The tag passes through many locals, and each of them is an output too.
	source := bareProvider + queue("q", "local.tags_200") + "\nlocals {\n  tags_0 = { service = \"shop\" }\n}\n" + times(200, func(i int) string {
		return fmt.Sprintf("\nlocals {\n  tags_%[2]d = local.tags_%[1]d\n}\n\noutput \"tags_%[2]d\" {\n  value = local.tags_%[2]d\n}\n", i, i+1)
	})
	report := twins.CheckUnder(t, lowerCaseOnly, analyze.Request{}, analyzetest.Tree{"main.tf": source})
	if len(report.Findings) != 1 || report.Findings[0].Fix != nil {
		t.Fatalf("want one finding with no fix, got %+v", report.Findings)
	}
	if len(report.Skipped) != 1 || report.Incomplete() || !strings.Contains(report.Skipped[0].Reason.String(), "the search reached its limit") {
		t.Errorf("it says %v", report.Skipped)
	}
}
