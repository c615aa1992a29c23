package markdown

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

const (
	// MaxBytes is the size that every body stays under. GitHub's lowest limit is 65,535.
	MaxBytes = 60_000

	maxCodeBytes = 600
	maxTextBytes = 6_000
	ellipsis     = "…"
)

var proseEscaper = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "<", `\<`, "[", `\[`)

// inline renders text on one line, with no links.
func inline(text model.Text) string { return Links{}.inline(text) }

// inline renders text on one line, with its places as links.
func (l Links) inline(text model.Text) string {
	var out strings.Builder
	for _, span := range text {
		if out.Len() > maxTextBytes {
			return out.String() + ellipsis
		}
		if span.Kind == model.Prose {
			out.WriteString(proseEscaper.Replace(span.Text))
			continue
		}
		// Delimiters that touch would merge into one run, which closes neither span.
		if strings.HasSuffix(out.String(), "`") {
			out.WriteByte(' ')
		}
		foreign := span.Text
		if span.Kind == model.Location {
			foreign = strings.TrimPrefix(foreign, source.RemotePrefix)
		}
		if span.Line > 0 {
			foreign += ":" + strconv.Itoa(span.Line)
		}
		if address := l.address(span); address != "" {
			out.WriteString("[" + code(foreign) + "](" + address + ")")
		} else {
			out.WriteString(code(foreign))
		}
	}
	return out.String()
}

// bold is for whole sentences, and is empty when there are none.
func (l Links) bold(text model.Text) string {
	if len(text) == 0 {
		return ""
	}
	return "**" + l.inline(text) + "**"
}

// code puts somebody else's text in a code span.
func code(foreign string) string {
	if foreign == "" {
		return "`\"\"`"
	}
	shown := Plain(foreign, maxCodeBytes)
	delimiter := strings.Repeat("`", longestBacktickRun(shown)+1)
	if len(delimiter) > 1 || strings.HasPrefix(shown, " ") || strings.HasSuffix(shown, " ") {
		shown = " " + shown + " "
	}
	return delimiter + shown + delimiter
}

// Plain makes text one line of at most limit bytes, with invisible characters spelled out. It is for fields that GitHub
// does not read as Markdown.
func Plain(text string, limit int) string {
	var out strings.Builder
	for _, r := range text {
		shown := string(r)
		if !unicode.IsGraphic(r) {
			shown = strings.Trim(strconv.QuoteRune(r), "'")
		}
		if out.Len()+len(shown)+len(ellipsis) > limit {
			return out.String() + ellipsis
		}
		out.WriteString(shown)
	}
	return out.String()
}

// fenced puts whole lines in a block that they cannot close.
func fenced(info, lines string) string {
	fence := strings.Repeat("`", max(3, longestBacktickRun(lines)+1))
	return fence + info + "\n" + lines + fence
}

func longestBacktickRun(text string) int {
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}

// paragraphs joins the blocks that are not empty.
func paragraphs(blocks ...string) string {
	var kept []string
	for _, block := range blocks {
		if block != "" {
			kept = append(kept, block)
		}
	}
	return strings.Join(kept, "\n\n")
}

func shortCommit(sha string) string { return code(sha[:min(len(sha), 7)]) }

func (l Links) tableRow(cells []model.Text) string {
	row := "|"
	for _, cell := range cells {
		// GitHub splits a row at every bar, even inside a code span.
		row += " " + strings.ReplaceAll(l.inline(cell), "|", "¦") + " |"
	}
	return row
}

func (l Links) section(title string, items []model.Text, room int) string {
	if len(items) == 0 {
		return ""
	}
	distinct := slices.CompactFunc(slices.Clone(items), func(a, b model.Text) bool { return inline(a) == inline(b) })
	return paragraphs("#### "+title, linkedBullets(distinct, Links.inline, l, room))
}

// linkedBullets gives links to the first lines, as far as there is room to spare, so that no link pushes a line out.
func linkedBullets[T any](items []T, line func(Links, T) string, links Links, room int) string {
	lines, spare := make([]string, len(items)), room
	for i, item := range items {
		lines[i] = line(Links{}, item)
		spare -= len(lines[i]) + len("- \n")
	}
	for i, item := range items {
		linked := line(links, item)
		if spare -= len(linked) - len(lines[i]); spare < 0 {
			break
		}
		lines[i] = linked
	}
	return bullets(lines, room)
}

// bullets lists the lines that fit, and counts the rest.
func bullets(lines []string, room int) string {
	var items []string
	for i, line := range lines {
		if room -= len(line) + len("- \n"); room < 0 {
			items = append(items, "- and "+strconv.Itoa(len(lines)-i)+" more, which `bot check` lists")
			break
		}
		items = append(items, "- "+line)
	}
	return strings.Join(items, "\n")
}

func details(title, body string) string {
	return paragraphs("<details><summary>"+title+"</summary>", body, "</details>")
}

func small(parts []string) string { return "<sub>" + strings.Join(parts, " · ") + "</sub>" }
