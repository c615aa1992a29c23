package terminal_test

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/render/terminal"
	"github.com/tagtrace/tagtrace/internal/source"
)

// files are seen from one folder down.
type files map[string]string

func (files) Shown(path string) string     { return "../" + path }
func (f files) Content(path string) []byte { return []byte(f[path]) }

func printed[Result any](t *testing.T, render func(io.Writer, Result, terminal.Files) error, result Result, source string) string {
	t.Helper()
	var out strings.Builder
	if err := render(&out, result, files{"main.tf": source}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func at(line int) model.Range { return model.Range{File: "main.tf", Line: line, EndLine: line} }

func reportAbout(key string) analyze.Report {
	return analyze.Report{
		Coverage: analyze.Coverage{
			Roots:   []string{"."},
			Skipped: []model.Skip{{At: model.Range{File: "dns.tf"}, Reason: model.Say("is odd")}},
		},
		Findings: []model.Finding{{
			Rule: "perpetual-diff", Severity: model.Warning, At: at(1), Keys: []string{key},
			Headline: model.Say("%s repeats", model.Quote(key)),
			Detail:   model.Say("See %s.", model.Position(at(9))),
			Advice:   model.Say("Drop it."),
			Fix: &model.Fix{Title: model.Say("Remove it"), Caveats: model.Say("This rolls the nodes."), Edits: []source.Edit{
				{File: "main.tf", Line: 1, EndLine: 2, Old: key + " = 1\nb = 2\n", Text: "b = 2\n# was " + key + "\n"},
			}},
		}},
	}
}

func TestReport(t *testing.T) {
	const want = `../main.tf:1: warning: "Équipe" repeats [perpetual-diff]
    1 | Équipe =    1
  See ../main.tf:9.
  Fix: Remove it. This rolls the nodes.
    ../main.tf:1
    - Équipe = 1
      b = 2
    + # was Équipe
  Drop it.

Not checked:
  ../dns.tf: is odd

1 warning in 1 root. Add --fix to fix 1 fault.
`
	for _, source := range []string{"Équipe =    1\nb = 2\n", "\ufeffÉquipe =\t1\r\nb = 2\r\n"} {
		if got := printed(t, terminal.Report, reportAbout("Équipe"), source); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestReportOfFixes(t *testing.T) {
	report := analyze.Report{Coverage: analyze.Coverage{Roots: []string{"."}}, Fixed: reportAbout("a").Findings}
	const want = "../main.tf:1: fixed: Remove it [perpetual-diff]\n  This rolls the nodes.\n\nFixed 1 fault. No faults left in 1 root.\n"
	if got := printed(t, terminal.Report, report, ""); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func expectJSON(t *testing.T, got, want string) {
	t.Helper()
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(got)); err != nil || compact.String() != strings.ReplaceAll(want, "\n", "") {
		t.Errorf("got\n%s\nwant\n%s\n%v", &compact, want, err)
	}
}

func TestReportJSON(t *testing.T) {
	report := reportAbout("<a>")
	report.Findings = append(report.Findings, model.Finding{Rule: "r", At: model.Range{File: "plan.json"}, Headline: model.Say("Hm")})
	expectJSON(t, printed(t, terminal.ReportJSON, report, ""), `{"findings":[
{"rule":"perpetual-diff","severity":"warning","file":"../main.tf","line":1,"end_line":1,"keys":["<a>"],"resources":[],
"message":"\"<a>\" repeats. See ../main.tf:9. Fix: Remove it. This rolls the nodes. Drop it.","fix":{"title":"Remove it","applicability":"safe","caveats":"This rolls the nodes.",
"edits":[{"file":"../main.tf","line":1,"end_line":2,"text":"b = 2\n# was <a>\n"}]},"affected":[]},
{"rule":"r","severity":"notice","file":"../plan.json","line":0,"end_line":0,"keys":[],"resources":[],"message":"Hm.","affected":[]}],
"skipped":[{"file":"../dns.tf","reason":"is odd"}]}`)
}

func explanationOf(key string) analyze.Explanation {
	return analyze.Explanation{
		Coverage: analyze.Coverage{Roots: []string{"prod"}},
		Resources: []analyze.ExplainedResource{{
			Root: "prod", Address: "aws_instance.a", Name: "aws_instance.a", Type: "aws_instance", At: at(5),
			ExplainedTags: analyze.ExplainedTags{Tags: []analyze.ExplainedTag{
				{Key: key, Value: key, Known: true, At: at(2), Overrides: []model.Range{at(9)}, Trail: []model.Step{
					{Kind: model.MapEntry, Name: key, At: at(2)}, {Kind: model.Binding, Name: "local.tags", At: at(1)},
				}},
				{Key: "Token", Sensitive: true, At: at(3)},
			}},
			Launches: []analyze.ExplainedLaunch{{LaunchedKind: "volumes", ExplainedTags: analyze.ExplainedTags{Complete: true}}},
		}},
	}
}

func TestExplanation(t *testing.T) {
	const want = `aws_instance.a (../main.tf:5)
  É = "É"              ../main.tf:2; overrides ../main.tf:9
    through local.tags (../main.tf:1)
  Token = (sensitive)  ../main.tf:3
  (there may be more)
  launches volumes:
    (no tags)

1 taggable resource in 1 root.
`
	if got := printed(t, terminal.Explanation, explanationOf("É"), ""); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	expectJSON(t, printed(t, terminal.ExplanationJSON, explanationOf("A"), ""), `{"resources":[
{"root":"../prod","address":"aws_instance.a","type":"aws_instance","file":"../main.tf","line":5,
"tags":{"A":"A","Token":null},"complete":false,"origins":{
"A":{"file":"../main.tf","line":2,"sensitive":false,"trail":[{"name":"local.tags","file":"../main.tf","line":1}],
"overrides":[{"file":"../main.tf","line":9}]},
"Token":{"file":"../main.tf","line":3,"sensitive":true,"trail":[],"overrides":[]}},
"launches":[{"thing":"volumes","tags":{},"complete":true,"origins":{}}]}],"skipped":[]}`)
}

func TestExplanationInJSONSaysWhyATagIsUnknown(t *testing.T) {
	why := analyze.Reason{Kind: "variable", At: at(1), Message: model.Say("It has no value.")}
	explained := analyze.Explanation{Resources: []analyze.ExplainedResource{{
		Root: "prod", Address: "aws_vpc.a", Type: "aws_vpc", At: at(5),
		ExplainedTags: analyze.ExplainedTags{Tags: []analyze.ExplainedTag{{Key: "A", At: at(2), Why: &why}}, WhyOpen: []analyze.Reason{why}},
	}}}
	const reason = `{"kind":"variable","file":"../main.tf","line":1,"message":"It has no value."}`
	expectJSON(t, printed(t, terminal.ExplanationJSON, explained, ""), `{"resources":[
{"root":"../prod","address":"aws_vpc.a","type":"aws_vpc","file":"../main.tf","line":5,"tags":{"A":null},"complete":false,
"origins":{"A":{"file":"../main.tf","line":2,"sensitive":false,"trail":[],"overrides":[],"why_unknown":`+reason+`}},
"why_incomplete":[`+reason+`],"launches":[]}],"skipped":[]}`)
}

func TestSensitiveSourceIsNotPrinted(t *testing.T) {
	report := reportAbout("hunter2")
	finding := &report.Findings[0]
	finding.Sensitive, finding.Keys, finding.Headline = true, []string{"Token"}, model.Say("A secret repeats")
	for _, got := range []string{printed(t, terminal.Report, report, "hunter2"), printed(t, terminal.ReportJSON, report, "hunter2")} {
		if strings.Contains(got, "hunter2") || !strings.Contains(got, "Remove it") {
			t.Errorf("want the fix's title and none of the source:\n%s", got)
		}
	}
}

func TestControlCharactersAreSpelledOut(t *testing.T) {
	const key = "a\x1b[2J\r\b\x7f\u009b\u202e\nforged%s"
	asJSON := printed(t, terminal.ReportJSON, reportAbout(key), "")
	for _, got := range []string{
		printed(t, terminal.Report, reportAbout(key), "\x9b"+key), asJSON,
		printed(t, terminal.Explanation, explanationOf(key), ""), printed(t, terminal.ExplanationJSON, explanationOf(key), ""),
	} {
		isActive := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }
		if strings.ContainsFunc(got, isActive) || !utf8.ValidString(got) || !strings.Contains(got, `\u009b\u202e\nforged%s`) {
			t.Errorf("got %q", got)
		}
	}
	var decoded struct{ Findings []struct{ Keys []string } }
	if err := json.Unmarshal([]byte(asJSON), &decoded); err != nil || decoded.Findings[0].Keys[0] != key {
		t.Errorf("scripts would read %q, %v", decoded, err)
	}
}

func TestAMessageNamesTheFixBeforeItsAlternative(t *testing.T) {
	report := analyze.Report{Findings: []model.Finding{{
		Rule: model.PerpetualDiff, Severity: model.Warning, At: at(1), Headline: model.Say("It drifts"),
		Advice: model.Say("A newer version also fixes this."), Fix: &model.Fix{Title: model.Say("Delete the tag")},
	}}}
	for _, out := range []string{printed(t, terminal.ReportJSON, report, ""), printed(t, terminal.ReportSARIF, report, "")} {
		if !strings.Contains(out, "It drifts. Fix: Delete the tag. A newer version also fixes this.") {
			t.Errorf("got %s", out)
		}
	}
}
