package model

import (
	"strconv"
	"strings"
)

// SpanKind tells a renderer how far to trust a span.
type SpanKind uint8

// The kinds of span.
const (
	// Prose is our own wording.
	Prose SpanKind = iota
	// Quoted is somebody else's text, such as a key or a parser's complaint. Renderers must keep it inert.
	Quoted
	// Location is a path in the tree, with a line when Line is not zero. It is somebody else's text too.
	Location
	// Slot stands for words that are known only once faults are grouped. No finding has one.
	Slot
)

// Span is a run of a Text.
type Span struct {
	Kind SpanKind
	Text string
	Line int
	// Before is set on a location whose line is that of the merge base.
	Before bool
	// Code is set on a quoted span that is something to write.
	Code *Code
}

// Text is a message that keeps our words apart from the user's, so each output can escape the latter in its own way.
type Text []Span

// Say fills each %s of our own wording with the next part.
func Say(wording string, parts ...Text) Text {
	var text Text
	for i, prose := range strings.Split(wording, "%s") {
		if i > 0 && i <= len(parts) {
			text = append(text, parts[i-1]...)
		}
		if prose != "" {
			text = append(text, Span{Kind: Prose, Text: prose})
		}
	}
	return text
}

// Quote wraps somebody else's text.
func Quote(foreign string) Text { return Text{{Kind: Quoted, Text: foreign}} }

// Position names where a range starts.
func Position(at Range) Text { return Text{{Kind: Location, Text: at.File, Line: at.Line}} }

// PositionBefore names where a range of the merge base starts.
func PositionBefore(at Range) Text {
	return Text{{Kind: Location, Text: at.File, Line: at.Line, Before: true}}
}

// Count is a number with its noun, as in "1 resource" and "8 resources".
func Count(n int, noun string) Text {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return Say(strconv.Itoa(n) + " " + noun)
}

const maxListed = 8

// QuoteAll lists names as "a, b and c" (or with another conjunction), and counts those past the first few.
func QuoteAll(names []string, conjunction string) Text {
	items := make([]Text, 0, maxListed+1)
	for _, name := range names[:min(len(names), maxListed)] {
		items = append(items, Quote(name))
	}
	if len(names) > maxListed {
		items = append(items, Say(strconv.Itoa(len(names)-maxListed)+" more"))
	}
	return Enumerate(items, conjunction)
}

// Enumerate joins items as "a, b and c".
func Enumerate(items []Text, conjunction string) Text {
	var text Text
	for i, item := range items {
		switch {
		case i == 0:
			text = item
		case i == len(items)-1:
			text = Say("%s "+conjunction+" %s", text, item)
		default:
			text = Say("%s, %s", text, item)
		}
	}
	return text
}

// Sentences joins the parts that are not empty with spaces.
func Sentences(parts ...Text) Text {
	var text Text
	for _, part := range parts {
		if len(text) > 0 && len(part) > 0 {
			text = append(text, Span{Kind: Prose, Text: " "})
		}
		text = append(text, part...)
	}
	return text
}

// String gives the text without markup, with foreign words in double quotes, or in backticks if they hold those.
func (t Text) String() string {
	var out strings.Builder
	for _, span := range t {
		switch span.Kind {
		case Prose, Slot:
			out.WriteString(span.Text)
		case Quoted:
			mark := `"`
			if strings.Contains(span.Text, mark) {
				mark = "`"
			}
			out.WriteString(mark + span.Text + mark)
		case Location:
			out.WriteString(span.Text)
			if span.Line > 0 {
				out.WriteString(":" + strconv.Itoa(span.Line))
			}
		}
	}
	return out.String()
}
