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
