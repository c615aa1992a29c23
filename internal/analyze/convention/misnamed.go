package convention

import (
	"slices"
	"strings"
)

// IsSlipForName reports whether an undeclared reference such as "local.search" was likely meant for a declared one such as
// "local.tags_search". People mix up var and local, hyphens and underscores, and singular and plural, and drop the word "tags".
func IsSlipForName(written, declared string) bool {
	kind, name, _ := strings.Cut(declared, ".")
	if kind != "local" && kind != "var" {
		return false
	}
	_, wrote, _ := strings.Cut(written, ".")
	has, wants := singularWords(wrote), singularWords(name)
	return slices.Equal(has, wants) || slices.Equal(has, slices.DeleteFunc(wants, func(word string) bool { return word == "tag" || word == "label" }))
}

func singularWords(name string) []string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '-' })
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "s")
	}
	return words
}
