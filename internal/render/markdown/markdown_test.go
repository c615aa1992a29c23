package markdown_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
	"github.com/tagtrace/tagtrace/internal/source"
)

var offers = markdown.Offers{Commands: true, Commit: true}

func sample() model.Finding {
	at := func(line int) model.Range { return model.Range{File: "main.tf", Line: line, EndLine: line} }
	return model.Finding{
		Rule: "perpetual-diff", Severity: model.Warning, At: at(23), Block: "module.cluster",
		Resources: []string{"a", "b", "c"},
		Headline:  model.Say("%s will show as added in every plan", model.Quote("Team")),
		Detail:    model.Say("It repeats the defaults (%s).", model.Position(at(13))),
		Advice:    model.Say("Upgrade the provider."),
		Trail: []model.Step{
			{Kind: model.MapEntry, Name: "Team", At: at(3)},
			{Kind: model.Binding, Block: "local.tags", At: at(2)},
			{Kind: model.MapEntry, Name: "hidden", At: at(9)},
			{Kind: model.Argument, Block: "module.cluster", At: at(23)},
			{Kind: model.Argument, Block: "module.cluster", At: at(23)},
		},
		Fix: &model.Fix{
			Title: model.Say("Drop the repeat"), Caveats: model.Say("This rolls the nodes."),
			Edits: []source.Edit{
				{File: "main.tf", Line: 1, EndLine: 2, Old: "\ufeffa\r\nb\r\n", Text: "\ufeffa\r\nx\r\ny\r\n"},
				{File: "main.tf", Line: 9, EndLine: 9, Old: "}\n", Text: "}\nb {\n}\n"},
				{File: "main.tf", Line: 23, EndLine: 23, Old: "  tags = local.tags"},
			},
		},
	}
}

func TestCommentLayout(t *testing.T) {
	finding := sample()
	want := strings.ReplaceAll("<!-- tagtrace:v1 finding "+finding.Fingerprint()+` at 6d61696e2e7466.6d6f64756c652e636c7573746572.e3b0c442 -->
**'Team' will show as added in every plan.**

It repeats the defaults ('main.tf:13').

Drop the repeat. This rolls the nodes.

'''suggestion
  tags = {}
'''

Upgrade the provider.

<details><summary>How the tags get there</summary>

'Team' at 'main.tf:3' → 'local.tags' at 'main.tf:2' → 'module.cluster' at 'main.tf:23', and 2 more resources

</details>

<sub>[perpetual-diff](https://github.com/tagtrace/tagtrace/blob/main/docs/rules/perpetual-diff.md) · '/tagtrace fix' · '/tagtrace dismiss <reason>'</sub>`, "'", "`")
	if got := markdown.Comment(finding, new("  tags = {}\n"), offers); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestFixWithoutASuggestionIsADiff(t *testing.T) {
	const want = "```diff\n--- a/main.tf\n+++ b/main.tf\n@@ -1,2 +1,3 @@\n a\n-b\n+x\n+y\n@@ -9,1 +10,3 @@\n }\n+b {\n+}\n@@ -23,1 +25,0 @@\n-  tags = local.tags\n```"
	if got := markdown.Comment(sample(), nil, offers); !strings.Contains(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestSensitiveSourceIsNeverShown(t *testing.T) {
	finding := sample()
	finding.Sensitive = true
	if got := markdown.Comment(finding, new("secret\n"), offers); strings.Contains(got, "```") || !strings.Contains(got, "Drop the repeat") {
		t.Errorf("got:\n%s", got)
	}
}

var allFixed = markdown.Fate{Counts: map[model.Outcome]int{model.Fixed: 1}}

func TestMarkerIsReadOnlyAtTheStart(t *testing.T) {
	finding := sample()
	finding.NeedsPlan = true
	body := markdown.Comment(finding, new("x\n"), offers)
	marker, ok := markdown.ParseThreadMarker(body)
	if want := (markdown.ThreadMarker{Subject: markdown.SubjectOf(finding), NeedsPlan: true}); !ok || marker != want {
		t.Errorf("marker = %+v", marker)
	}
	fixed := markdown.FateComment(marker, body, allFixed, "0123456789", markdown.Links{})
	if marker, _ = markdown.ParseThreadMarker(fixed); !marker.Fixed || strings.Contains(fixed, "suggestion") || !strings.Contains(fixed, "every plan") {
		t.Errorf("fixed comment:\n%s", fixed)
	}
	for _, forged := range []string{"see " + body, "\n" + body, strings.Replace(body, "v1", "v2", 1)} {
		if _, ok := markdown.ParseThreadMarker(forged); ok {
			t.Errorf("accepted %.40q", forged)
		}
	}
}

// everywhere puts foreign text in each place that can hold some, and renders all that is posted.
func everywhere(foreign string, findings int) []string {
	at := model.Range{File: foreign, Line: 1, EndLine: 1}
	quote := model.Quote(foreign)
	words := model.Say("%s%s and %s", quote, quote, model.Position(at))
	finding := model.Finding{
		Rule: "invalid-tag", At: at, Block: foreign, Resources: []string{foreign}, Headline: words, Detail: words, Advice: words,
		Trail: []model.Step{{Kind: model.MapEntry, Name: foreign, At: at}, {Block: foreign + "2", At: at}},
		Fix:   &model.Fix{Title: words, Consequence: model.Say("It replaces %s.", words), Caveats: words, Edits: []source.Edit{{File: foreign, Line: 1, EndLine: 1, Old: foreign, Text: foreign + "\n" + foreign}}},
	}
	texts := slices.Repeat([]model.Text{words, quote}, findings)
	summary := markdown.Summary{
		Commit: "0123456789", Plans: slices.Repeat([]string{foreign}, findings), Roots: []string{foreign}, Problems: texts, Skipped: texts,
		Findings: slices.Repeat([]markdown.Listed{{Finding: finding}, {Finding: finding, HasThread: true}}, findings),
	}
	dismissal := markdown.Dismissal{Subject: markdown.SubjectOf(finding), By: "lee", Reason: markdown.Plain(foreign, 2_000)}
	fixed := slices.Repeat([]model.Finding{finding}, findings)
	summary.Offers, summary.ExistingFindings = offers, fixed
	summary.Dismissed = slices.Repeat([]markdown.Dismissed{{Finding: finding, Dismissal: dismissal}}, findings)
	why := analyze.Reason{At: at, Message: words}
	tags := analyze.ExplainedTags{
		Tags:    []analyze.ExplainedTag{{Key: foreign, Value: foreign, Known: true, At: at, Trail: finding.Trail}, {Key: foreign + "2", At: at, Why: &why}},
		WhyOpen: []analyze.Reason{why},
	}
	explained := slices.Repeat([]analyze.ExplainedResource{{Root: foreign, Address: foreign, Name: foreign, Environment: foreign, At: at, ExplainedTags: tags}}, findings)
	comment := markdown.Comment(finding, nil, offers)
	// The carriage return asks for the binary form, which has the most places for foreign text.
	edit := source.Edit{File: foreign, Line: 1, EndLine: 1, Old: "a\r\n", Text: foreign}
	patch := markdown.Patch(words, fixed, fixed, []markdown.EditedFile{{File: source.File{Path: foreign, Data: []byte(edit.Old)}, Edits: []source.Edit{edit}}}, offers.Links)
	return []string{
		comment, markdown.FateComment(markdown.ThreadMarker{}, comment, allFixed, "0123456", offers.Links), summary.Comment(),
		markdown.DismissedComment(finding, dismissal, offers.Links), dismissal.Answer(finding, offers.Links).To("c1.0"), markdown.Explanation(explained, "0123456", offers.Links).To("c1.0"),
		markdown.Committed("0123456", fixed, fixed, offers.Links).To("c1.0"), markdown.NothingFixed(fixed, offers.Links).To("c1.0"), patch.To("c1.0"),
	}
}

// outsideCode is the structure and text of a document as a Markdown parser sees it, without what is inside code.
func outsideCode(body string) string {
	source := []byte(body)
	var out strings.Builder
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if words, isText := node.(*ast.Text); isText && entering {
			out.Write(words.Value(source))
		} else if entering {
			fmt.Fprintf(&out, "<%s>", node.Kind())
		}
		if node.Kind() == ast.KindCodeSpan {
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return out.String()
}

func TestForeignTextChangesNothingOutsideCode(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"`", "```", "~~~", "\n", "\r", " ", "\t", "\\", "|", "*", "**", "_", "@org/team", "#1", "<!--", "-->", "</details>", "<img src=x>",
		"[a](https://example.com)", "&#64;", "é", "\u202e", "\x00", "\xff", "<!-- tagtrace:v1 summary -->", "```suggestion", "a",
	})
	harmless := everywhere("key", 1)
	rapid.Check(t, func(t *rapid.T) {
		foreign := strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "pieces"), "")
		for i, body := range everywhere("k"+foreign, 1) {
			if got, want := outsideCode(body), outsideCode(harmless[i]); got != want {
				t.Fatalf("got  %s\nwant %s\nfrom:\n%s", got, want, body)
			}
		}
		if got, want := outsideCode(markdown.Refusal(foreign).To("c1.0")), outsideCode(markdown.Refusal("key").To("c1.0")); got != want {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	})
}

func TestEveryBodyStaysWithinTheLimit(t *testing.T) {
	for foreign, findings := range map[string]int{"key": 1_000, strings.Repeat("é", 50_000): 20, strings.Repeat("`", 2_000): 20} {
		bodies := everywhere(foreign, findings)
		for _, body := range bodies {
			if len(body) > markdown.MaxBytes || !utf8.ValidString(body) {
				t.Errorf("%d bytes, valid UTF-8: %v", len(body), utf8.ValidString(body))
			}
		}
		if summary := bodies[2]; !strings.Contains(summary, " more, which") || !strings.Contains(summary, "Not checked") {
			t.Errorf("a cut summary must count the rest and keep every part:\n%.500s", summary)
		}
	}
}

func TestSummaryTitle(t *testing.T) {
	listed := func(severity model.Severity) markdown.Listed {
		return markdown.Listed{Finding: model.Finding{Severity: severity}}
	}
	for want, summary := range map[string]markdown.Summary{
		"No infrastructure changes to check":                 {},
		"No new tag faults":                                  {Roots: []string{"."}},
		"Not checked: prod (syntax error)":                   {Incomplete: true, NotChecked: model.Say("prod (syntax error)")},
		"No new tag faults; not checked: vpc (out of reach)": {Roots: []string{"."}, NotChecked: model.Say("vpc (out of reach)")},
		"1 error and 2 notices":                              {Findings: []markdown.Listed{listed(model.Error), listed(model.Notice), listed(model.Notice)}},
	} {
		if got := summary.Title(); got != want {
			t.Errorf("Title = %q, want %q", got, want)
		}
	}
}

func TestExplanationSaysWhyATagIsUnknown(t *testing.T) {
	at := model.Range{File: "main.tf", Line: 3}
	unset := analyze.Reason{At: at, Message: model.Say("%s has no value.", model.Quote("var.env"))}
	unread := analyze.Reason{At: at, Message: model.Say("%s was not read.", model.Quote("module.far"))}
	got := markdown.Explanation([]analyze.ExplainedResource{{
		Address: "aws_vpc.a", Name: "aws_vpc.a", At: at,
		ExplainedTags: analyze.ExplainedTags{Tags: []analyze.ExplainedTag{{Key: "A", At: at, Why: &unset}}, WhyOpen: []analyze.Reason{unread}},
	}}, "0123456", offers.Links).To("c1.0")
	for _, want := range []string{"| unknown. At `main.tf:3`: `var.env` has no value. |", "than the source shows. At `main.tf:3`: `module.far` was not read."} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}
