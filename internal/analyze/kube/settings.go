package kube

import (
	"strconv"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// TypedSetting is an item of a release's set whose text Helm turns into a boolean or a number.
type TypedSetting struct {
	Release *model.Resource
	// Position is among the release's settings.
	Position    int
	Name, Value model.Value
	// Holder and Key are the last two parts of the name.
	Holder, Key string
	// Becomes is "boolean" or "number".
	Becomes string
}

// TypedSettings lists them, whether set is a block or a list. Source: getValue in the Helm provider, and Helm's strvals.
func TypedSettings(index model.Index) []TypedSetting {
	var typed []TypedSetting
	for _, release := range index.OfType(releaseType) {
		for position, item := range release.Args.Field("set").Items() {
			name, value, asked := item.Field("name"), item.Field("value"), item.Field("type")
			// Whoever writes "auto" has chosen the guess.
			isGuessed := asked.Kind == model.Null || asked.Kind == model.String && asked.Text == ""
			if !isGuessed || !name.IsScalar() || name.Sensitive || !value.IsScalar() || value.Sensitive {
				continue
			}
			if parts, becomes := splitName(name.Text), guessedType(value.Text); len(parts) > 1 && becomes != "" {
				typed = append(typed, TypedSetting{release, position, name, value, parts[len(parts)-2], parts[len(parts)-1], becomes})
			}
		}
	}
	return typed
}

// guessedType is empty for what stays text, as a number with a leading zero or a point does.
func guessedType(text string) string {
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return "boolean"
	}
	if _, err := strconv.ParseInt(text, 10, 64); err == nil && (text == "0" || text[0] != '0') {
		return "number"
	}
	return ""
}

// splitName parts a name at the dots that have no backslash.
func splitName(name string) []string {
	const escapedDot = "\x00"
	parts := strings.Split(strings.ReplaceAll(name, `\.`, escapedDot), ".")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, escapedDot, ".")
	}
	return parts
}
