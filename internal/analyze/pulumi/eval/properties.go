package eval

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/names"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
)

// Properties can share their parts many times over, so a walk through them is bounded.
const (
	maxPropertyDepth = 5
	maxWalkedValues  = 2000
)

// tagMaps lists the maps of tags and labels at any depth of a resource's properties.
func tagMaps(properties model.Value) []model.Value {
	var found []model.Value
	pending := []model.Value{properties}
	for i := 0; i < len(pending) && len(pending) < maxWalkedValues; i++ {
		pending = append(pending, pending[i].Items()...)
		for _, entry := range pending[i].Entries() {
			switch {
			case entry.Value.Kind == model.Map && program.HoldsTags(entry.Key):
				found = append(found, entry.Taken())
			case entry.Value.Len() > 0:
				pending = append(pending, entry.Taken())
			}
		}
	}
	return found
}

// field is one property of an object that a component makes.
func field(name string, value model.Value) model.Entry { return model.Entry{Key: name, Value: value} }

// object leaves out the fields that are Null.
func object(fields ...model.Entry) model.Value {
	return model.MapValue(slices.DeleteFunc(fields, func(entry model.Entry) bool { return entry.Value.Kind == model.Null }), nil)
}

// with is properties with one of them changed.
func with(properties model.Value, name string, value model.Value) model.Value {
	entries := slices.DeleteFunc(properties.Entries(), func(entry model.Entry) bool { return entry.Key == name })
	if value.Kind != model.Null {
		entries = append(entries, field(name, value))
	}
	return properties.Remade(entries, properties.Openness())
}

// suffixed is text, known or not, with more after it.
func suffixed(text model.Value, suffix string) model.Value {
	if text.IsScalar() {
		return model.Value{Kind: model.String, Text: text.Text + suffix, Sensitive: text.Sensitive}
	}
	return unknownAfter(text, "")
}

// unknownAfter is text that goes on with the infix and then with something unknown.
func unknownAfter(text model.Value, infix string) model.Value {
	if !text.IsScalar() {
		infix = ""
	}
	return model.Value{Text: text.Text + infix, NotNull: true, Sensitive: text.Sensitive}
}

// IsSet says whether any of the properties is set.
func IsSet(properties model.Value, names ...string) model.Answer {
	answer := model.No
	for _, name := range names {
		switch value := properties.Field(name); {
		case value.Kind == model.Unknown && !value.NotNull:
			answer = max(answer, model.Maybe)
		case value.Kind != model.Null && value.Truth() != model.No:
			return model.Yes
		}
	}
	return answer
}

// vocabulary is how the program's findings are worded. It holds nothing else of the run, which they outlive.
func (e *Run) vocabulary() names.Vocabulary {
	vocabulary := names.Vocabulary{
		Runtime: e.runtime, Tokens: map[string]bool{}, Types: map[string]string{}, Blocks: map[string]string{}, Unnamed: map[string]model.Range{},
	}
	for _, n := range e.Nodes {
		if n.Role == Custom {
			vocabulary.Types[n.Resource.Type] = n.Token
		}
		// A block of one word, as in YAML, reads well, and could be mistaken for a tag.
		if n.Owner == nil && strings.Contains(n.Resource.Block, ".") {
			vocabulary.Blocks[n.Resource.Block] = n.Address
		}
		if vocabulary.Tokens[n.Token] = true; strings.Contains(n.Address, model.StandInKey) {
			vocabulary.Unnamed[n.Address] = n.Resource.Header
		}
	}
	return vocabulary
}

// WhereWritten is where a key was written with its value.
func WhereWritten(entry model.Entry) model.Range {
	for _, step := range entry.Origin.Steps() {
		if step.Kind != model.Literal && step.Kind != model.Binding {
			return step.At
		}
	}
	return model.Range{}
}

// Spell writes a camelCase property as the program's language does.
func (e *Run) Spell(property string) string { return names.Spell(e.runtime, property) }
