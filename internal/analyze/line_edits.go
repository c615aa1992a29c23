package analyze

import (
	"bytes"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// LineEdits gives the edits that turn original into the edited file.
func LineEdits(edited model.File, original []byte) []model.Edit {
	return lineEdits(edited, original, false)
}

// lineEdits gives each change as whole lines. One that only inserts takes a neighbour with it: the line below, or with
// joinAbove the line above.
func lineEdits(edited model.File, original []byte, joinAbove bool) []model.Edit {
	lines := model.Lines(original)
	var edits []model.Edit
	changes := udiff.Lines(string(original), string(edited.Data))
	for i, change := range changes {
		first, past := len(model.Lines(original[:change.Start])), len(model.Lines(original[:change.End]))
		text := change.New
		hasRoom := i+1 == len(changes) || changes[i+1].Start > change.End+len(text)
		if first == past && !joinAbove && hasRoom {
			text, first = slideDown(text, lines, first)
			past = first
		}
		aboveIsFree := first > 0 && (len(edits) == 0 || edits[len(edits)-1].EndLine < first)
		switch {
		case first < past:
		case past < len(lines) && (!joinAbove || !aboveIsFree):
			text, past = text+string(lines[past]), past+1
		case aboveIsFree:
			first--
			text = string(lines[first]) + text
		default:
			edits[len(edits)-1].Text += text
			continue
		}
		edits = append(edits, model.Edit{
			File: edited.Path, Line: first + 1, EndLine: past, Old: string(bytes.Join(lines[first:past], nil)), Text: text,
		})
	}
	return edits
}

// slideDown moves an insertion past the lines below it that it starts with, where it reads better.
func slideDown(inserted string, lines [][]byte, position int) (string, int) {
	for range min(strings.Count(inserted, "\n"), len(lines)-position) {
		below := string(lines[position])
		rest, starts := strings.CutPrefix(inserted, below)
		if !starts || !strings.HasSuffix(below, "\n") {
			break
		}
		inserted, position = rest+below, position+1
	}
	return inserted, position
}
