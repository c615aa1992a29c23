package markdown_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/render/markdown"
	"github.com/tagtrace/tagtrace/internal/source"
)

// Repeated lines, and lines that look like a patch's own, are where a patch with no context could go astray.
func TestGitTurnsAPatchIntoExactlyTheEditedFiles(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	plain := []string{"}\n", "}\n", "\n", "\ta = \"é\"\n", "b \n", "-- a/x\n", "++ b/x\n", "@@ -1 +1 @@\n", "```\n", strings.Repeat("long ", 60) + "\n"}
	odd := append([]string{"}\r\n", "\r\n", "\ufeffa\n", "a\rdiff --git a/x b/x\n", "\xff\n", "\x00\n", "unended"}, plain...)
	names := []string{"%d.tf", "%d.tf", "%d.tf", "é %d.tf", "%d\".tf ", "%d\n\\.tf"}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		dir, want := t.TempDir(), map[string][]byte{}
		var files []markdown.EditedFile
		for i := range 12 {
			lines := [][]string{plain, odd}[i%2]
			line := func() string { return lines[random.IntN(len(lines))] }
			before, after := "first\n", "first\n"
			if random.IntN(2) == 0 {
				before, after = line(), line()
			}
			for range 12 {
				kept := line()
				before += []string{kept, kept, kept, ""}[random.IntN(4)]
				after += []string{kept, kept, kept, kept, "", line()}[random.IntN(6)]
			}
			file := source.File{Path: fmt.Sprintf(names[random.IntN(len(names))], i), Data: []byte(before)}
			if err := os.WriteFile(filepath.Join(dir, file.Path), file.Data, 0o600); err != nil {
				t.Fatal(err)
			}
			if want[file.Path] = []byte(after); before != after {
				files = append(files, markdown.EditedFile{File: file, Edits: source.LineEdits(source.File{Path: file.Path, Data: []byte(after)}, file.Data)})
			}
		}
		answer := markdown.Patch(model.Say("it is a fork"), nil, nil, files, markdown.Links{}).To("c1.0")
		_, patch, _ := strings.Cut(strings.ReplaceAll(answer, "\r", "\n"), "```diff\n")
		git := exec.CommandContext(t.Context(), "git", "apply", "--unidiff-zero")
		git.Dir, git.Stdin, git.Env = dir, strings.NewReader(strings.TrimRight(patch, "`\n")), []string{}
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("seed %d: %v: %s\n%s", seed, err, out, answer)
		}
		for name, data := range want {
			if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !bytes.Equal(got, data) {
				t.Errorf("seed %d: %q is %q, %v; want %q", seed, name, got, err, data)
			}
		}
	}
}
