// Package twins tests rules through analyze.Check, on a faulty repository and on correct ones that barely differ from it.
//
// A correct twin must have no finding. All the findings of the faulty one are pinned in a .golden file, with their
// fingerprints and fixes. The fixes are then made and the result is checked again, and what is left is pinned too.
// Run a test with -update to write its .golden file, and read the change.
//
// Cases come from archives (see Run), or from a table where many differ in a word (see RunTable).
package twins

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest"
	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/golden"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Case is a faulty repository and its correct twins.
type Case struct {
	Name string
	// Faulty is nil for a trap, which only looks faulty.
	Faulty  analyzetest.Tree
	Correct []analyzetest.Tree
	// Base, if set, makes each twin the head of a pull request with this merge base.
	Base    analyzetest.Tree
	Modules analyzetest.Modules
	// Also are the rules that rightly speak of something else in the twins. Their findings are pinned.
	Also []string
	// Expect, if set, asks more of the faulty twin's findings.
	Expect func([]model.Finding) error

	// fixed, if set, is what the safe fixes must make of Faulty, and advice is part of what the finding that they leave says.
	fixed  analyzetest.Tree
	advice string
}

// Golden is the .golden file in testdata that is named for a test.
func Golden(t testing.TB) string { return "testdata/" + t.Name() + ".golden" }

// RunCases runs each case as a subtest, and compares its output with its part of a .golden file.
func RunCases(t *testing.T, goldenPath string, cases []Case) {
	t.Helper()
	pinned := map[string]string{}
	for _, part := range txtar.Parse([]byte(golden.Read(t, goldenPath))).Files {
		pinned[part.Name] = string(part.Data)
	}
	cases = slices.SortedFunc(slices.Values(cases), func(a, b Case) int { return cmp.Compare(a.Name, b.Name) })
	var all txtar.Archive
	for i, c := range cases {
		if i > 0 && c.Name == cases[i-1].Name {
			t.Fatalf("two cases are named %q", c.Name)
		}
		// A case that -run leaves out keeps its part.
		name := strings.TrimSpace(c.Name)
		output := pinned[name]
		t.Run(c.Name, func(t *testing.T) {
			var err error
			if output, err = c.verify(); err != nil {
				t.Error(err)
			}
			if !golden.Updating() {
				golden.Compare(t, goldenPath, pinned[name], output)
			}
		})
		if output != "" {
			all.Files = append(all.Files, txtar.File{Name: name, Data: []byte(output)})
		}
	}
	if !t.Failed() {
		golden.Expect(t, goldenPath, string(txtar.Format(&all)))
	}
}

// verify returns the output to pin, and whatever is wrong no matter what is pinned.
func (c Case) verify() (string, error) {
	var output strings.Builder
	var problems []error
	var all []model.Finding
	if c.Faulty != nil {
		report, err := c.check(analyze.Request{}, c.Faulty)
		if err != nil {
			return "", err
		}
		all = report.Findings
		if len(report.Findings) == 0 {
			problems = append(problems, errors.New("the faulty twin has no finding"))
		} else if c.Expect != nil {
			problems = append(problems, c.Expect(report.Findings))
		}
		left, err := c.verifyFixes(report.Findings)
		problems = append(problems, err, c.VerifyRoutes(c.Faulty, report.Findings))
		output.WriteString(Print(report.Findings) + printSkips("", report.Skipped) + printHeadlines("after the fixes: ", left))
	}
	for i, tree := range c.Correct {
		report, err := c.check(analyze.Request{}, tree)
		all, problems = append(all, report.Findings...), append(problems, err)
		twin := fmt.Sprintf("correct twin %d", i+1)
		if surplus := c.withoutAlso(report.Findings); len(surplus) > 0 {
			problems = append(problems, fmt.Errorf("%s has:\n%s", twin, Print(surplus)))
		}
		output.WriteString(printHeadlines(twin+": ", report.Findings) + printSkips(twin+": ", report.Skipped))
	}
	for _, rule := range c.Also {
		if !slices.ContainsFunc(all, func(finding model.Finding) bool { return finding.Rule == rule }) {
			problems = append(problems, fmt.Errorf("no twin has a finding of %s, which the case allows", rule))
		}
	}
	return output.String(), errors.Join(problems...)
}

// verifyFixes makes the fixes and returns what a new check of the result finds.
func (c Case) verifyFixes(findings []model.Finding) ([]model.Finding, error) {
	if c.fixed == nil && !slices.ContainsFunc(findings, hasFix) {
		return nil, nil
	}
	applied, err := c.check(analyze.Request{ApplyFixes: true, UnsafeFixes: c.fixed == nil}, c.Faulty)
	if err != nil {
		return nil, err
	}
	tree := maps.Clone(c.Faulty)
	for _, file := range applied.Rewritten {
		tree[file.Path] = string(file.Data)
	}
	again, err := c.check(analyze.Request{}, tree)
	switch {
	case err != nil:
		return nil, fmt.Errorf("after the fixes: %w", err)
	case c.fixed != nil:
		return again.Findings, c.verifyFixed(tree, again.Findings)
	case slices.ContainsFunc(again.Findings, hasFix):
		return again.Findings, fmt.Errorf("the fixes left a finding that has a fix:\n%s", Print(again.Findings))
	}
	return again.Findings, nil
}

func (c Case) verifyFixed(tree analyzetest.Tree, left []model.Finding) error {
	var problems []error
	for _, path := range c.fixed.With(tree).List(".") {
		if tree[path] != c.fixed[path] {
			problems = append(problems, fmt.Errorf("the fixes wrote something else:\n%s", udiff.Unified(path, "fixed", c.fixed[path], tree[path])))
		}
	}
	switch left = c.withoutAlso(left); {
	case c.advice == "" && len(left) > 0:
		problems = append(problems, fmt.Errorf("the fixes left:\n%s", Print(left)))
	case c.advice != "" && (len(left) == 0 || !strings.Contains(left[0].Advice.String(), c.advice)):
		problems = append(problems, fmt.Errorf("want the advice %s, got:\n%s", c.advice, Print(left)))
	}
	return errors.Join(problems...)
}

func (c Case) withoutAlso(findings []model.Finding) []model.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(finding model.Finding) bool { return slices.Contains(c.Also, finding.Rule) })
}

func hasFix(finding model.Finding) bool { return finding.Fix != nil }
