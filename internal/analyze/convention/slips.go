package convention

import (
	"slices"
	"strings"
	"unicode"
)

// The fewest letters of a word in which each kind of typo is likelier than another word.
const (
	shortestSwapped  = 5
	shortestDropped  = 6
	shortestReplaced = 8
)

// IsRespelling reports whether two texts differ in nothing but case and separators. Those in a number matter: 1.10 is not 11.0.
func IsRespelling(a, b string) bool {
	numbers := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	bare := func(text string) string { return strings.ToLower(unseparated.Replace(text)) }
	return Essence(a) != "" && bare(a) == bare(b) && slices.Equal(numbers(a), numbers(b))
}

var unseparated = strings.NewReplacer("-", "", "_", "", " ", "")

// IsTypoOf reports whether a text is another but for one slip of the finger inside a word. A first or last letter does not
// count, since that is how people tell things apart: zone-a and zone-b, worker and workers.
func IsTypoOf(written, meant string) bool {
	if len(written) > len(meant)+1 || len(meant) > len(written)+1 || written == meant {
		return false
	}
	start, end := 0, 0
	for start < min(len(written), len(meant)) && written[start] == meant[start] {
		start++
	}
	for start+end < min(len(written), len(meant)) && written[len(written)-1-end] == meant[len(meant)-1-end] {
		end++
	}
	got, want := written[start:len(written)-end], meant[start:len(meant)-end]
	isLetter := func(r rune) bool { return r >= 'a' && r <= 'z' }
	if strings.TrimFunc(got+want, isLetter) != "" {
		return false
	}
	inWord := func(r rune) bool { return isLetter(unicode.ToLower(r)) }
	before, after := start-len(strings.TrimRightFunc(meant[:start], inWord)), end-len(strings.TrimLeftFunc(meant[len(meant)-end:], inWord))
	switch length := before + len(want) + after; {
	case before == 0:
		return false
	case len(got) == 2 && len(want) == 2:
		return got[0] == want[1] && got[1] == want[0] && length >= shortestSwapped
	// People's addresses differ by a letter all the time.
	case after == 0 || strings.Contains(meant[start:], "@") && !IsBetterSpelled(meant, written):
		return false
	case len(got)+len(want) == 1:
		return length >= shortestDropped
	default:
		return len(got) == 1 && len(want) == 1 && length >= shortestReplaced
	}
}

var taggingWords = []string{
	"application", "automation", "business", "compliance", "component", "contact", "contract", "created", "customer", "department",
	"description", "development", "environment", "infrastructure", "kubernetes", "managed", "management", "monitoring", "owner",
	"platform", "private", "product", "production", "project", "public", "purpose", "repository", "service", "staging", "terraform",
}

// IsBetterSpelled reports whether a text has a usual word of tags that another lacks. It is then no typo of that one, however
// often the other was copied.
func IsBetterSpelled(text, than string) bool {
	return slices.ContainsFunc(taggingWords, func(word string) bool {
		return strings.Contains(Essence(text), word) && !strings.Contains(Essence(than), word)
	})
}
