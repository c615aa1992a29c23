package model

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/source"
)

// Excerpt is some source with its place. Source is empty where only the lines are known.
type Excerpt struct {
	At     Range
	Source string
}

// Excerpts reads those of the ranges that are in a file, each once.
func Excerpts(file source.File, ranges []Range) []Excerpt {
	var excerpts []Excerpt
	seen := map[Range]bool{}
	for _, at := range ranges {
		if at.File != file.Path || seen[at] {
			continue
		}
		excerpt := Excerpt{At: at}
		if at.Start <= at.End && at.End <= len(file.Data) {
			excerpt.Source = string(file.Data[at.Start:at.End])
		}
		seen[at], excerpts = true, append(excerpts, excerpt)
	}
	return excerpts
}

// Literals lists where the scalars of some values were written, those that lost to a later one included. It leaves out
// the parts that were secrets already, which are made of other secrets and plain words.
func Literals(values ...Value) []Range {
	var places []Range
	seen := map[*contents]bool{}
	for pending := slices.Clone(values); len(pending) > 0; pending = pending[1:] {
		value := pending[0]
		if value.Is(Secret) || seen[value.contents] {
			continue
		}
		for _, step := range value.Trail.Steps() {
			if step.Kind == Literal {
				places = append(places, step.At)
			}
		}
		if value.contents == nil {
			continue
		}
		seen[value.contents] = true
		pending = append(append(pending, value.contents.items...), value.stringParts().parts...)
		for _, entry := range value.contents.entries {
			for next := &entry; next != nil; next = next.Overrides {
				pending = append(pending, next.Value)
			}
		}
	}
	return places
}

// minCopiedBytes keeps a literal such as 1 or true from being taken for a copy of a secret.
const minCopiedBytes = 6

func (e Excerpt) isText() bool {
	return len(e.Source) >= minCopiedBytes && strings.ContainsAny(e.Source, "\"'`")
}

// BlockWithout takes any secret out of a block's name, which may quote the start of a call's first argument.
func BlockWithout(block string, secrets []Excerpt) string {
	const startBytes = 16
	for _, secret := range secrets {
		if before, _, quotes := strings.Cut(block, secret.Source[:min(len(secret.Source), startBytes)]); quotes && secret.isText() {
			return before + "..."
		}
	}
	return block
}

// Withholding is f with none of the secrets' source in it. Every finding passes through here, so no output has any to
// leave out but the lines at its anchor.
func (f Finding) Withholding(secrets []Excerpt) Finding {
	var edits []source.Edit
	if f.Fix != nil {
		fix := *f.Fix
		fix.Edits = slices.Clone(fix.Edits)
		f.Fix, edits = &fix, fix.Edits
	}
	for _, secret := range secrets {
		if len(edits) > 0 && secret.At.File == edits[0].File {
			f.SecretLines = append(f.SecretLines, secret.At)
		}
		isText := secret.isText()
		f.Sensitive = f.Sensitive || secret.At.sharesLine(f.At) || slices.ContainsFunc(edits, func(edit source.Edit) bool {
			return secret.At.sharesLine(Range{File: edit.File, Line: edit.Line, EndLine: edit.EndLine}) || isText && strings.Contains(edit.Text, secret.Source)
		})
		if isText {
			for _, text := range f.texts() {
				*text = text.without(secret.Source)
			}
		}
	}
	f.Block, f.Trail = BlockWithout(f.Block, secrets), slices.Clone(f.Trail)
	for i, step := range f.Trail {
		f.Trail[i].Block = BlockWithout(step.Block, secrets)
	}
	if f.Sensitive {
		for i := range edits {
			edits[i].Old, edits[i].Text = "", ""
		}
	}
	return f
}

func (f *Finding) texts() []*Text {
	texts := []*Text{&f.Headline, &f.Detail, &f.Advice}
	for i := range f.Destinations {
		texts = append(texts, &f.Destinations[i].Name)
	}
	if f.Fix == nil {
		return texts
	}
	return append(texts, &f.Fix.Title, &f.Fix.Consequence, &f.Fix.Caveats)
}

// without takes some source out of the code that t quotes.
func (t Text) without(source string) Text {
	for i, span := range t {
		if span.Kind == Quoted && strings.Contains(span.Text, source) {
			t = slices.Clone(t)
			t[i].Text = strings.ReplaceAll(span.Text, source, "(sensitive)")
		}
	}
	return t
}
