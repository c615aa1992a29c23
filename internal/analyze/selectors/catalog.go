package selectors

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// catalog holds what the selectors ask for, so that a question costs no more for there being many of them.
type catalog struct {
	// sets has one for each kind of resource that is selected.
	sets []*selectorSet
}

type selectorSet struct {
	of *cloud.Selected
	// recased has in lower case the keys whose case is not known.
	keys, recased patterns[firstSelectors]
	// unknown is what is asked of keys that the repository does not spell.
	unknown firstSelectors
	// values are asked for under any key.
	values patterns[model.Range]
}

// firstSelectors is the first selector that asks for a key, for any value of it, and for each value.
type firstSelectors struct {
	key, anyValue, someValue model.Range
	values                   patterns[model.Range]
	// joined is the first that does more than demand the key.
	joined model.Range
}

func (c *catalog) setFor(of *cloud.Selected) *selectorSet {
	at := slices.IndexFunc(c.sets, func(s *selectorSet) bool { return s.of == of })
	if at < 0 {
		at, c.sets = len(c.sets), append(c.sets, &selectorSet{of: of})
	}
	return c.sets[at]
}

func (s *selectorSet) key(key string) string {
	if s.of.IgnoresPunctuation {
		key = strings.Map(func(letter rune) rune {
			if unicode.IsLetter(letter) || unicode.IsDigit(letter) {
				return letter
			}
			return '_'
		}, key)
	}
	if s.of.IgnoresKeyCase {
		return strings.ToLower(key)
	}
	return key
}

func (s *selectorSet) value(value string) string {
	if s.of.IgnoresValueCase {
		return strings.ToLower(value)
	}
	return value
}

func (c *catalog) add(key string, by condition) {
	// Helm's paths escape their dots.
	key = withWildcards(strings.ReplaceAll(key, `\`, ""))
	if patternOf(key).text == "" {
		return
	}
	s := c.setFor(by.of)
	if by.isRecased {
		s.note(s.recased.at(strings.ToLower(s.key(key))), by)
	} else {
		s.note(s.keys.at(s.key(key)), by)
	}
}

// addUnknown notes a selector whose key may be any. It needs a value or a few types to narrow it, or no tag could change.
func (c *catalog) addUnknown(by condition) {
	of, isFew := by.of.Chiefly()
	by.values.isAny = isFew && (by.values.isAny || len(by.values.texts) == 0)
	s := c.setFor(of)
	s.note(&s.unknown, by)
}

func (s *selectorSet) note(known *firstSelectors, by condition) {
	at := by.selector.place()
	keepFirst(&known.key, at)
	if !by.isDemand {
		keepFirst(&known.joined, at)
	}
	if by.values.isAny {
		keepFirst(&known.anyValue, at)
	}
	for _, value := range by.values.texts {
		keepFirst(&known.someValue, at)
		keepFirst(known.values.at(s.value(withWildcards(value))), at)
	}
}

func (c *catalog) addValues(by condition) {
	for _, value := range by.values.texts {
		keepFirst(c.setFor(by.of).values.at(value), by.selector.place())
	}
}

func keepFirst(first *model.Range, at model.Range) {
	if first.File == "" {
		*first = at
	}
}

func (c *catalog) selecting(tag Tag) (model.Range, bool) {
	for _, s := range c.sets {
		if !s.of.Includes(tag.ResourceType) || tag.IsRecased && s.of.SurvivesRecasing {
			continue
		}
		places := s.values.matching(tag.Value.Text)
		key := s.key(tag.Key)
		for _, known := range slices.Concat(s.keys.matching(key), s.recased.matching(strings.ToLower(key)), []*firstSelectors{&s.unknown}) {
			switch {
			case tag.IsGained && known != &s.unknown:
				places = append(places, &known.joined)
			case !tag.KeyStays && known != &s.unknown:
				places = append(places, &known.key)
			case tag.Value.IsScalar():
				places = append(append(places, known.values.matching(s.value(tag.Value.Text))...), &known.anyValue)
			default:
				places = append(places, &known.someValue, &known.anyValue)
			}
		}
		for _, at := range places {
			if at.File != "" {
				return *at, true
			}
		}
	}
	return model.Range{}, false
}

const wildcards = hole + "*?"

// patterns maps texts that may have holes and wildcards. Such a text is taken to match whatever starts as it does, or
// if it starts with one, whatever ends as it does.
type patterns[T any] struct {
	byPattern map[pattern]*T
}

type pattern struct {
	text               string
	isPrefix, isSuffix bool
}

// withWildcards allows for a shell's variable or a format's placeholder, of which only the start is plain to see.
func withWildcards(text string) string {
	if at := strings.IndexAny(text, "$%{"); at >= 0 {
		return text[:at] + "*"
	}
	return text
}

func patternOf(text string) pattern {
	switch first := strings.IndexAny(text, wildcards); {
	case first > 0:
		return pattern{text: text[:first], isPrefix: true}
	case first == 0:
		return pattern{text: text[strings.LastIndexAny(text, wildcards)+1:], isSuffix: true}
	}
	return pattern{text: text}
}

func (p *patterns[T]) at(text string) *T {
	key := patternOf(text)
	if p.byPattern == nil {
		p.byPattern = map[pattern]*T{}
	}
	if p.byPattern[key] == nil {
		p.byPattern[key] = new(T)
	}
	return p.byPattern[key]
}

// maxTagBytes is more than any cloud allows in a key or value.
const maxTagBytes = 2048

func (p *patterns[T]) matching(text string) (found []*T) {
	look := func(key pattern) {
		if match := p.byPattern[key]; match != nil {
			found = append(found, match)
		}
	}
	look(pattern{text: text})
	for length := 0; length <= min(len(text), maxTagBytes) && p.byPattern != nil; length++ {
		look(pattern{text: text[:length], isPrefix: true})
		look(pattern{text: text[len(text)-length:], isSuffix: true})
	}
	return found
}

// place is where a node starts.
func (n *node) place() model.Range {
	f := n.file
	if f.lineStarts == nil {
		at := 0
		for line := range strings.Lines(f.text) {
			f.lineStarts = append(f.lineStarts, at)
			at += len(line)
		}
	}
	line, _ := slices.BinarySearch(f.lineStarts, n.start+1)
	return model.Range{File: f.path, Line: line, EndLine: line, Start: n.start, End: n.end}
}
