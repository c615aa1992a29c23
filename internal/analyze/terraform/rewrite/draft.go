// Package rewrite edits HCL as text, so that comments, layout and line ends around an edit stay as they are.
package rewrite

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// Draft collects edits, each against the untouched files. Text is given with LF line ends, and indented by two
// spaces a level from no margin; it takes on the margin and the line ends of its place.
type Draft struct {
	source  func(file string) []byte
	splices map[string][]splice
	// astray is set once a range has been used that is not in its file, as those of generated code are not.
	astray bool
}

type splice struct {
	start, end int
	text       string
}

// New starts a draft over the files that source gives.
func New(source func(file string) []byte) *Draft {
	return &Draft{source: source, splices: map[string][]splice{}}
}

func (d *Draft) splice(file string, start, end int, text string) {
	if edit := (splice{start, end, text}); !slices.Contains(d.splices[file], edit) {
		d.splices[file] = append(d.splices[file], edit)
	}
}

func (d *Draft) holds(at hcl.Range) bool {
	d.astray = d.astray || at.End.Byte > len(d.source(at.Filename))
	return !d.astray
}

var byteOrderMark = []byte("\ufeff")

func lineStart(data []byte, offset int) int {
	start := bytes.LastIndexByte(data[:offset], '\n') + 1
	if start == 0 && bytes.HasPrefix(data, byteOrderMark) {
		return min(offset, len(byteOrderMark))
	}
	return start
}

// lineEnd is the offset just past the line that holds offset.
func lineEnd(data []byte, offset int) int {
	if i := bytes.IndexByte(data[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(data)
}

func blank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func (d *Draft) margin(at hcl.Range) string {
	if !d.holds(at) {
		return ""
	}
	data := d.source(at.Filename)
	line := data[lineStart(data, at.Start.Byte):at.Start.Byte]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// level is one step of indentation in a file.
func (d *Draft) level(file string) string {
	for line := range bytes.Lines(d.source(file)) {
		if text := bytes.TrimLeft(line, " \t"); !blank(text) && len(text) < len(line) && text[0] != '*' {
			return string(line[:len(line)-len(text)])
		}
	}
	return "  "
}

// indent lays out the lines of text after the first.
func (d *Draft) indent(file, margin, text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines[1:] {
		if rest := strings.TrimLeft(line, " "); rest != "" {
			spaces := len(line) - len(rest)
			lines[i+1] = margin + strings.Repeat(d.level(file), spaces/2) + line[:spaces%2] + rest
		}
	}
	return strings.Join(lines, "\n")
}

// Text is the source of a range, in the form that a draft takes.
func (d *Draft) Text(at hcl.Range) string {
	if !d.holds(at) {
		return ""
	}
	lines := strings.Split(strings.ReplaceAll(string(at.SliceBytes(d.source(at.Filename))), "\r\n", "\n"), "\n")
	margin, level := d.margin(at), d.level(at.Filename)
	for i, line := range lines[1:] {
		depth := 0
		for line = strings.TrimPrefix(line, margin); strings.HasPrefix(line, level); depth++ {
			line = line[len(level):]
		}
		lines[i+1] = strings.Repeat("  ", depth) + line
	}
	return strings.Join(lines, "\n")
}

// Nest indents the lines of text after the first by some levels.
func Nest(text string, levels int) string {
	return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat("  ", levels))
}

// Replace puts text in place of a range.
func (d *Draft) Replace(at hcl.Range, text string) {
	d.splice(at.Filename, at.Start.Byte, at.End.Byte, d.indent(at.Filename, d.margin(at), text))
}

// Wrap puts text on both sides of a range.
func (d *Draft) Wrap(at hcl.Range, before, after string) {
	d.splice(at.Filename, at.Start.Byte, at.Start.Byte, d.indent(at.Filename, d.margin(at), before))
	d.splice(at.Filename, at.End.Byte, at.End.Byte, d.indent(at.Filename, d.margin(at), after))
}

// Remove takes out an argument, entry or function argument, with its comma, and with its lines if it is alone there.
func (d *Draft) Remove(at hcl.Range) {
	if !d.holds(at) {
		return
	}
	data := d.source(at.Filename)
	start, end := at.Start.Byte, at.End.Byte
	skipSpace := func(offset int) int { return len(data) - len(bytes.TrimLeft(data[offset:], " \t")) }
	if next := skipSpace(end); next < len(data) && data[next] == ',' {
		end = skipSpace(next + 1)
	} else if before := bytes.TrimRight(data[:start], " \t"); bytes.HasSuffix(before, []byte(",")) {
		start = len(before) - 1
	}
	if first, last := lineStart(data, start), lineEnd(data, end); blank(data[first:start]) && blank(data[end:last]) {
		start, end = first, last
		// A blank line that only set the item apart goes with it.
		next := bytes.TrimSpace(data[last:lineEnd(data, last)])
		if previous := lineStart(data, max(first-1, 0)); blank(data[previous:first]) && (len(next) == 0 || next[0] == '}') {
			start = previous
		}
	}
	d.splice(at.Filename, start, end, "")
}

// Before adds a paragraph above an item that starts its line, and above the comments that lead into it.
func (d *Draft) Before(at hcl.Range, text string) {
	if !d.holds(at) {
		return
	}
	data, margin := d.source(at.Filename), d.margin(at)
	start := lineStart(data, at.Start.Byte)
	for start > len(byteOrderMark) {
		previous := lineStart(data, start-1)
		if line := bytes.TrimSpace(data[previous:start]); !bytes.HasPrefix(line, []byte("#")) && !bytes.HasPrefix(line, []byte("//")) {
			break
		}
		start = previous
	}
	d.splice(at.Filename, start, start, margin+d.indent(at.Filename, margin, text)+"\n\n")
}

// After adds a paragraph below an item that ends its line.
func (d *Draft) After(at hcl.Range, text string) { d.below(at, "\n", text) }

func (d *Draft) below(at hcl.Range, gap, text string) {
	if !d.holds(at) {
		return
	}
	margin := d.margin(at)
	end := lineEnd(d.source(at.Filename), at.End.Byte)
	d.splice(at.Filename, end, end, gap+margin+d.indent(at.Filename, margin, text)+"\n")
}

// Append adds a paragraph at the end of a block.
func (d *Draft) Append(block *hclsyntax.Block, text string) {
	if !d.holds(block.CloseBraceRange) {
		return
	}
	file := block.TypeRange.Filename
	data, margin := d.source(file), d.margin(block.TypeRange)
	inner := margin + d.level(file)
	paragraph := inner + d.indent(file, inner, text) + "\n"
	opening, closing := block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte
	if last := lineStart(data, closing); last > opening {
		if !blank(data[lineStart(data, last-1):last]) && !blank(data[opening:last]) {
			paragraph = "\n" + paragraph
		}
		d.splice(file, last, last, paragraph)
		return
	}
	if only := bytes.TrimSpace(data[opening:closing]); len(only) > 0 {
		paragraph = inner + string(only) + "\n" + paragraph
	}
	d.splice(file, opening, closing, "\n"+paragraph+margin)
}

// ItemRange covers an entry's key and value.
func ItemRange(item hclsyntax.ObjectConsItem) hcl.Range {
	return hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
}

// AddEntry adds "key = value" at the end of a map.
func (d *Draft) AddEntry(object *hclsyntax.ObjectConsExpr, entry string) {
	if len(object.Items) == 0 {
		if comments := strings.TrimSpace(strings.Trim(d.Text(object.SrcRange), "{}")); comments != "" {
			entry = comments + "\n" + entry
		}
		d.Replace(object.SrcRange, "{"+Nest("\n"+entry, 1)+"\n}")
		return
	}
	last := ItemRange(object.Items[len(object.Items)-1])
	switch {
	case last.End.Line == object.SrcRange.End.Line:
		d.Wrap(last, "", ", "+entry)
	case last.Start.Line == last.End.Line:
		d.below(last, "", entry)
	default:
		d.After(last, entry)
	}
}

// Files gives each edited file. One that was in canonical format stays so. There are none if two edits collide.
func (d *Draft) Files() []model.File {
	if d.astray {
		return nil
	}
	var files []model.File
	for _, file := range slices.Sorted(maps.Keys(d.splices)) {
		data, splices := d.source(file), d.splices[file]
		slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
		var edited []byte
		done := 0
		for _, edit := range splices {
			if edit.start < done && edit.text != "" {
				return nil
			}
			edited = append(edited, data[done:max(done, edit.start)]...)
			edited = append(edited, withLineEnds(edit.text, data, edit.start)...)
			done = max(done, edit.end)
		}
		edited = append(edited, data[done:]...)
		if tidied := formatted(edited); !bytes.Equal(tidied, edited) && bytes.Equal(formatted(data), data) {
			edited = tidied
		}
		files = append(files, model.File{Path: file, Data: edited})
	}
	return files
}

func withLineEnds(text string, data []byte, offset int) string {
	if offset == len(data) && !bytes.HasSuffix(data, []byte("\n")) && strings.HasPrefix(text, "\n") {
		text = "\n" + text
	}
	if through := data[:lineEnd(data, offset)]; bytes.HasSuffix(through[:bytes.LastIndexByte(through, '\n')+1], []byte("\r\n")) {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func formatted(data []byte) []byte {
	text := bytes.TrimPrefix(data, byteOrderMark)
	return slices.Concat(data[:len(data)-len(text)], hclwrite.Format(text))
}
