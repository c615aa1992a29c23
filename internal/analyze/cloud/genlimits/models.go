package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type reference struct{ Shape string }

type shape struct {
	Type, Pattern      string
	Min, Max           float64
	Key, Value, Member reference
	Members            map[string]reference
}

type apiModel struct {
	Metadata   struct{ ServiceID, ServiceFullName, SigningName, EndpointPrefix string }
	Operations map[string]struct{ Input reference }
	Shapes     map[string]shape
}

// text is what a model asks of a key or a value.
type text struct {
	plain, filled bool
	length        float64
}

type limits struct {
	service    string
	count      float64
	key, value text
}

// either is what both ask, for where it is not known which of them applies.
func (l limits) either(other limits) limits {
	both := func(a, b text) text { return text{a.plain && b.plain, a.filled && b.filled, max(a.length, b.length)} }
	if len(other.service) < len(l.service) {
		l.service = other.service
	}
	return limits{l.service, max(l.count, other.count), both(l.key, other.key), both(l.value, other.value)}
}

// cells leaves out what holds for all AWS: 50 tags, keys of 1 to 128 characters, and values of up to 256.
func (l limits) cells() string {
	cell := func(of text, usual float64) string {
		var words []string
		if of.plain {
			words = append(words, "plain")
		}
		if of.filled {
			words = append(words, "filled")
		}
		if of.length < usual {
			words = append(words, strconv.Itoa(int(of.length)))
		}
		return cmp.Or(strings.Join(words, " "), "-")
	}
	l.key.filled = false
	return cell(text{length: l.count}, 50) + "\t" + cell(l.key, 128) + "\t" + cell(l.value, 256)
}

var taggingCall = regexp.MustCompile(`^(Tag[A-Z]|AddTags|CreateTags$|CreateOrUpdateTags$)`)

// readModels gives the limits of the calls that add tags, by the name that they are signed with.
func readModels(botocore fs.FS) (map[string]limits, error) {
	files, _ := fs.Glob(botocore, "data/*/*/service-2.json")
	byNamespace := map[string]limits{}
	for i, file := range files {
		// Only the newest version of an API counts.
		if i+1 < len(files) && path.Dir(path.Dir(files[i+1])) == path.Dir(path.Dir(file)) {
			continue
		}
		model, err := readModel(botocore, file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		namespace := cmp.Or(model.Metadata.SigningName, model.Metadata.EndpointPrefix)
		for name, operation := range model.Operations {
			if found, hasTags := model.tagsIn(model.Shapes[operation.Input.Shape]); hasTags && taggingCall.MatchString(name) {
				if other, isSeen := byNamespace[namespace]; isSeen {
					found = other.either(found)
				}
				byNamespace[namespace] = found
			}
		}
	}
	if len(byNamespace) == 0 {
		return nil, fmt.Errorf("none of its %d models adds tags", len(files))
	}
	return byNamespace, nil
}

func readModel(botocore fs.FS, name string) (model apiModel, err error) {
	data, err := fs.ReadFile(botocore, name)
	if err == nil {
		err = json.Unmarshal(data, &model)
	}
	return model, err
}

// member is the shape of the first of some names that a structure has, in any case.
func (m apiModel) member(of shape, names ...string) shape {
	for _, wanted := range names {
		for name, member := range of.Members {
			if strings.EqualFold(name, wanted) {
				return m.Shapes[member.Shape]
			}
		}
	}
	return shape{}
}

func (m apiModel) tagsIn(input shape) (limits, bool) {
	tags := m.member(input, "Tags", "TagList", "TagsList", "ResourceTags", "TagsToAdd")
	if tags.Type == "structure" {
		tags = m.member(tags, "Items")
	}
	key, value := m.Shapes[tags.Key.Shape], m.Shapes[tags.Value.Shape]
	if tags.Type == "list" {
		key, value = m.member(m.Shapes[tags.Member.Shape], "Key", "TagKey"), m.member(m.Shapes[tags.Member.Shape], "Value", "TagValue")
	}
	service := m.Metadata.ServiceID
	if service == strings.ToLower(service) {
		service = m.Metadata.ServiceFullName
	}
	return limits{service, cmp.Or(tags.Max, math.Inf(1)), textOf(key), textOf(value)}, key.Type == "string"
}

func textOf(of shape) text {
	return text{plain: takesOnlyPlain(of.Pattern), filled: of.Min > 0, length: cmp.Or(of.Max, math.Inf(1))}
}

var lookahead = regexp.MustCompile(`\(\?[!=][^)]*\)`)

// takesOnlyPlain reports whether a pattern refuses all punctuation but the plain. Whatever else it refuses is left out:
// services take spaces and accents that their patterns do not.
func takesOnlyPlain(pattern string) bool {
	whole, err := regexp.Compile("^(?:" + lookahead.ReplaceAllString(pattern, "") + ")$")
	return err == nil && whole.MatchString("aaa") &&
		!slices.ContainsFunc(strings.Split("!\"#$%&'()*,;<>?[\\]^`{|}~", ""), func(mark string) bool { return whole.MatchString("a" + mark + "a") })
}
