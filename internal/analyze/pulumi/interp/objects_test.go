package interp_test

import (
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/programtest"
)

func TestObjectsAndText(t *testing.T) {
	checkPrograms(t, []sameProgram{
		{
			name: "a Map and a promise have no keys", want: "a {B=2}; b {}; c {B=2}",
			ts: `const table = new Map([["A", "1"]]); new aws.s3.Bucket("a", { tags: { ...table, B: "2" } }); new aws.s3.Bucket("b", { tags: table });
new aws.s3.Bucket("c", { tags: { ...aws.getRegion(), B: "2" } });`,
		},
		{
			name: "a method takes its holder", want: "b {A=other}",
			ts: `class Own { a = "own"; tags() { return { A: this.a }; } } new aws.s3.Bucket("b", { tags: { a: "other", tags: new Own().tags }.tags() });`,
		},
		{
			name: "patterns and padding", want: "b {A=a-b- B=007 C=?}",
			ts: `new aws.s3.Bucket("b", { tags: { A: "a (b)".replace(/[^a-z]+/g, "-"), B: "7".padStart(3, "0"), C: "ab".replace(/b*/g, "-") } });`,
			py: `import re; aws.s3.Bucket("b", tags={"A": re.sub("[^a-z]+", "-", "a (b)"), "B": "7".zfill(3), "C": re.sub("b*", "-", "ab")})`,
		},
		{
			name: "a library may take a key away", want: "b {... A...}",
			ts: `const tags = { A: "1" }; Reflect.deleteProperty(tags, "A"); new aws.s3.Bucket("b", { tags });`,
		},
		{
			name: "frozen on another path", want: "b {A=1 B...}",
			ts: `const tags = { A: "1" }; if (env) { tags.A = "2"; Object.freeze(tags); } else { tags.B = "2"; new aws.s3.Bucket("b", { tags }); }`,
		},
		{
			name: "frozen later", want: "b {A=1 B...}",
			ts: `const tags = { A: "1" }; pulumi.output(1).apply(() => Object.freeze(tags)); tags.B = "2"; new aws.s3.Bucket("b", { tags });`,
		},
		{
			name: "a call that may be left out", want: "b {A... B...}",
			ts: `const tags = {}, add = env ? () => { tags.A = "1"; } : undefined, adder = env ? { add() { tags.B = "2"; } } : undefined;
add?.(); adder?.add(); new aws.s3.Bucket("b", { tags });`,
		},
		{
			name: "a place is worked out once", want: "b {A=ax B=1 N=2}",
			ts: `const rows = [{ a: "a" }], counts = [0, 0]; let n = 0; rows[n++].a += "x"; counts[n++]++;
new aws.s3.Bucket("b", { tags: { A: rows[0].a, B: counts[1], N: n } });`,
		},
		{
			name: "each function has its own prototype", want: "b {A=1 B=?}",
			ts: `function make(a) { function T() {} T.prototype.a = a; return T; } const One = make("1"); make("2");
function Old() {} Old.prototype = { b: "1" }; const old = new Old(); Old.prototype = { b: "2" };
new aws.s3.Bucket("b", { tags: { A: new One().a, B: old.b } });`,
		},
		{
			name: "holes, and a list that shrinks", want: "b {A=? B=ab}",
			ts: `const names = ["a", "b", "c"];
new aws.s3.Bucket("b", { tags: { A: Object.keys(Array(3)).length, B: names.filter(() => { names.length > 2 && names.pop(); return true; }).join("") } });`,
		},
		{
			name: "sorting and the largest", want: "b {A=7 30 B=30}",
			ts: `new aws.s3.Bucket("b", { tags: { A: [30, 7].sort((a, b) => a - b).join(" "), B: Math.max(7, 30, 2) } });`,
		},
	})
}

func TestAnImportOfTypesRunsNothing(t *testing.T) {
	for use, want := range map[string]string{"let x: storage.Args;": "", "export const x = storage.id;": "b none"} {
		files := programtest.Files{
			"index.ts":   `import * as storage from "./storage"; ` + use,
			"storage.ts": `import * as aws from "@pulumi/aws"; export interface Args {} export const id = new aws.s3.Bucket("b").id;`,
		}
		if got := programtest.Run(files, "nodejs", ".").Tags(); got != want {
			t.Errorf("%s gives %q, want %q", use, got, want)
		}
	}
}

func TestANullInAFileTakesNoDefault(t *testing.T) {
	files := programtest.TypeScript.Program(`const { a = "1", b = "2" } = require("./tags.json"); new aws.s3.Bucket("b", { tags: { a, b } });`)
	files["tags.json"] = `{"a": null}`
	if got := programtest.Run(files, "nodejs", ".").Tags(); got != "b {b=2}" {
		t.Errorf("got %q", got)
	}
}
