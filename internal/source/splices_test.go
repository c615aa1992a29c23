package source_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tagtrace/tagtrace/internal/source"
)

func TestSplicesBetweenLeavesOutWhatStays(t *testing.T) {
	got := source.SplicesBetween("main.tf", 100, "a = 1\nb = 2\nc = 3\n", "a = 7\nb = 2\nc = 34\n")
	want := []source.Splice{{File: "main.tf", Start: 104, End: 105, Text: "7"}, {File: "main.tf", Start: 117, End: 117, Text: "4"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSplicesTurnOneTextIntoTheOther(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"a\n", "}\n", "}\r\n", "\n", "é", "è"}
	randomText := func() (text string) {
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 2000 {
		before, after := randomText(), randomText()
		if got := source.Spliced([]byte(before), source.SplicesBetween("", 0, before, after)); string(got) != after {
			t.Fatalf("from %q: got %q, want %q", before, got, after)
		}
	}
}

func TestChangedLinesAreCountedAsADiffShowsThem(t *testing.T) {
	read := func(string) []byte { return []byte("a = 1\nb = 2\nc = 3") }
	for name, c := range map[string]struct {
		splices []source.Splice
		want    int
	}{
		"a line put in":    {[]source.Splice{{Start: 5, End: 5, Text: "\nx = 0"}}, 1},
		"a line taken out": {[]source.Splice{{Start: 6, End: 12}}, 1},
		"one line twice":   {[]source.Splice{{Start: 0, End: 1, Text: "x"}, {Start: 4, End: 5, Text: "7"}}, 2},
		"first and last":   {[]source.Splice{{Start: 0, End: 1, Text: "x"}, {Start: 17, End: 17, Text: "4"}}, 4},
		"two files":        {[]source.Splice{{File: "a", End: 1, Text: "x"}, {File: "b", End: 1, Text: "x"}}, 4},
	} {
		if got := source.CountChangedLines(c.splices, read); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
