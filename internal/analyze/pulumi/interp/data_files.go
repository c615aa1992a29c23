package interp

import (
	"encoding/json"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
)

// readFile gives the text of a data file, and notes whose it is.
func (in *interpreter) readFile(path value) (content value, isKnown bool) {
	if path.Kind != model.String || path.Sensitive {
		return unknown, false
	}
	file := in.loader.Open(path.Text)
	if file == nil || !in.spend(len(file.Text)/256) {
		return unknown, false
	}
	in.opened[file.Path], content = file, text(file.Text)
	content.Value = content.Via(model.NewTrail(model.Step{Kind: model.Literal, At: model.Range{File: file.Path, Line: 1, EndLine: 1}}))
	return content, true
}

// openText is the field that holds an open file's text. No program can name it.
const openText = "\x00text"

// openFile is Python's open, for reading.
func (in *interpreter) openFile(c *call) (file value, isKnown bool) {
	content, isKnown := in.readFile(c.get(0, "file"))
	if mode := c.get(1, "mode"); !isKnown || !mode.isNull() && mode.Text != "r" && mode.Text != "rt" && mode.Text != "rb" {
		return unknown, false
	}
	read := function(func(c *call) value {
		if len(c.positional) > 0 {
			return in.tracer.derived(notNull, "read", content)
		}
		return content
	})
	opened := in.newCollection(recordKind)
	in.makeUnknown(opened)
	in.putKey(opened, text(openText), content, nil)
	in.putKey(opened, text("read"), read, nil)
	return of(opened), true
}

// parseOpened gives a fresh copy of what an opened file holds, from the file or its text. Each key keeps its line.
func (in *interpreter) parseOpened(source value) (data value, isKnown bool) {
	if is[*collection](source) {
		source = in.lookupOr(source, text(openText), unknown)
	}
	file := in.opened[source.Trail.Start().File]
	if source.Kind != model.String || source.Sensitive || file == nil || source.Text != file.Text {
		return unknown, false
	}
	switch {
	case file.Problem == nil:
	case json.Valid([]byte(file.Text)):
		// The YAML parser refuses some of JSON's escapes.
		return in.parseJSON(source), true
	default:
		in.skip(*file.Problem)
		return unknown, false
	}
	m := &module{source: &Module{Path: file.Path, Files: []*ir.File{file}}, scope: &scope{isFunction: true}, ready: true}
	in.runModule(m)
	return in.exportsOf(m), true
}
