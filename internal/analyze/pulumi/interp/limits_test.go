package interp_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/programtest"
)

func TestBadInputIsSkippedWithItsCause(t *testing.T) {
	ts, py, golang, yaml := programtest.TypeScript, programtest.Python, programtest.Go, programtest.YAML
	const tsBucket, pyBucket, goBucket = "\nnew aws.s3.Bucket('b');", "\naws.s3.Bucket('b')", "\ns3.NewBucket(ctx, \"b\", nil)"
	deep := strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000)
	for _, test := range []struct {
		language     programtest.Language
		body, reason string
		line         int
		failed       bool
		tags         string
	}{
		{ts, "let a;\nconst b = { c: ;", "syntax error", 3, true, ""},
		{py, "a = 1\ndef (:", "syntax error", 3, true, ""},
		{golang, "a := 1\nb := := 2", "syntax error", 3, true, ""},
		{yaml, "resources:\n  a: b: c", "syntax error", 3, true, ""},
		{ts, deep, "nested too deeply", 2, true, ""},
		{py, deep, "nested too deeply", 2, true, ""},
		{golang, "_ = " + deep, "nested too deeply", 2, true, ""},
		{ts, "function f() { return f() + f(); } f();" + tsBucket, "nest too deeply", 2, true, "b none"},
		{py, "def f(): return [f(), f()]\nf()" + pyBucket, "nest too deeply", 2, true, "b none"},
		{ts, "while (true) {}" + tsBucket, "too many iterations", 2, true, "b none"},
		{py, "for i in range(1000000000): pass" + pyBucket, "too many iterations", 2, true, "b none"},
		{golang, "for {}" + goBucket, "too many iterations", 2, true, "b none"},
		{py, pyBucket[1:] + "\n[[[0 for a in range(999)] for b in range(999)] for c in range(999)]", "too many steps", 3, true, "b none"},
		{py, "if not config.get('absent'):\n    raise ValueError()" + pyBucket, "raises an error", 3, true, ""},
		{ts, "import { setUp } from '@corp/policy'; setUp();" + tsBucket, "may tag every later resource", 2, false, "b ?"},
		{ts, "require(`./${pulumi.getStack()}`);" + tsBucket, "may tag every later resource", 2, false, "b ?"},
		{py, "aws.s3.Bucket.__init__ = tagging" + pyBucket, "may tag every later resource", 2, false, "b ?"},
		{ts, "import '@corp/policy';" + tsBucket, "may tag every later resource", 2, false, "b ?"},
		{py, "from pulumi_aws_tags import register_auto_tags as r" + pyBucket, "may tag every later resource", 2, false, "b ?"},
		{golang, "if err := lib.Apply(ctx); err != nil { return err }" + goBucket, "may tag every later resource", 2, false, "b ?"},
	} {
		run := test.language.Run(test.body)
		if !slices.ContainsFunc(run.Skipped, func(skip model.Skip) bool {
			return strings.Contains(skip.Reason.String(), test.reason) && skip.Failed() == test.failed &&
				skip.At.File == test.language.File && skip.At.Line == test.line
		}) || run.Tags() != test.tags {
			t.Errorf("%.60s: got %q, skipped %v", test.body, run.Tags(), run.Skipped)
		}
	}
}

func TestABrokenImportLeavesTheRest(t *testing.T) {
	files := programtest.Python.Program("aws.s3.Bucket('a')\nfrom lib import tags\naws.s3.Bucket('b', tags=tags)")
	files["lib.py"] = "tags = {"
	if run := programtest.Run(files, "python", "."); run.Tags() != "a none; b ?" || len(run.Skipped) != 1 || run.Skipped[0].At.File != "lib.py" {
		t.Errorf("got %s, skipped %v", run.Tags(), run.Skipped)
	}
}

func TestProgramsThatCannotBeRead(t *testing.T) {
	for runtime, want := range map[string]string{"dotnet": "a preview uploaded as an artifact is still checked", "python": `no "python" program was found`} {
		if skipped := programtest.Run(programtest.Files{}, runtime, "app").Skipped; len(skipped) != 1 || !strings.Contains(skipped[0].Reason.String(), want) {
			t.Errorf("%s: skipped %v", runtime, skipped)
		}
	}
}

// Each of these doubles its data again and again, and must end without running out of memory.
func TestGrowthIsBounded(t *testing.T) {
	bomb := "variables:\n  a0: &a0 [x, x]\n"
	for i := 'a'; i < 'z'; i++ {
		bomb += strings.NewReplacer("NEXT", string(i+1), "LAST", string(i)).Replace("  NEXT0: &NEXT0 [*LAST0, *LAST0, *LAST0]\n")
	}
	for _, test := range []struct {
		language programtest.Language
		body     string
	}{
		{programtest.TypeScript, "let s = 'x'; for (let i = 0; i < 99; i++) s += s; new aws.s3.Bucket('b', { tags: { s } });"},
		{programtest.TypeScript, "let m = {}; for (let i = 0; i < 99; i++) m = { a: m, b: m }; new aws.s3.Bucket('b', { tags: m });"},
		{programtest.TypeScript, "const m = {}; m.a = m; m.b = m; m.c = m; JSON.parse(JSON.stringify(m));"},
		{programtest.Python, "m = {}; m['a'] = m; m['b'] = m; aws.s3.Bucket('b', tags=m)"},
		{programtest.Python, "l = [1]\nfor i in range(99): l += l\nfor i in l: aws.s3.Bucket('b')"},
		{programtest.YAML, bomb},
	} {
		if run := test.language.Run(test.body); len(run.Skipped) == 0 && run.Tags() != "b {s=?}" {
			t.Errorf("%.60s: got %.60s", test.body, run.Tags())
		}
	}
}

func TestValuesThatHoldThemselves(t *testing.T) {
	for language, body := range map[programtest.Language]string{
		programtest.Python: "l = []; l.append(l); isinstance(1, l); 'a'.startswith(l); aws.s3.Bucket('b')",
		programtest.Go:     `var p any; p = &p; for range p {}; _ = p.X; lib.Use(p).X = 1; s3.NewBucket(ctx, "b", nil)`,
		programtest.YAML:   "variables: {a: '${c}', c: '${a}', d: &d [*d]}\nresources: {b: {type: 'aws:s3:Bucket'}}",
	} {
		if run := language.Run(body); run.Tags() != "b none" || len(run.Skipped) > 0 {
			t.Errorf("%s: got %s, skipped %v", body, run.Tags(), run.Skipped)
		}
	}
}

var fuzzedLanguages = []programtest.Language{programtest.TypeScript, programtest.Python, programtest.Go, programtest.YAML}

func FuzzRun(f *testing.F) {
	for _, p := range slices.Concat(followed, undecided) {
		for i, language := range fuzzedLanguages {
			f.Add(uint8(i), p.bodies()[language])
		}
	}
	f.Fuzz(func(t *testing.T, choice uint8, body string) {
		language := fuzzedLanguages[int(choice)%len(fuzzedLanguages)]
		first, size := language.Run(body), len(language.Program(body)[language.File])
		if second := language.Run(body); first.Tags() != second.Tags() {
			t.Errorf("got %s, and then %s", first.Tags(), second.Tags())
		}
		for _, resource := range first.Resources {
			if at := resource.At; at.Start < 0 || at.Start > at.End || at.End > size {
				t.Errorf("a resource is at %v in %d bytes", at, size)
			}
		}
	})
}
