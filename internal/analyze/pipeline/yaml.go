package pipeline

import (
	"iter"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
)

// node is a part of a YAML file. One that is missing, or of another shape than is asked for, is empty.
type node struct {
	*reader
	file string
	yaml *yaml.Node
}

func (r *reader) document(file string) node {
	parsed, isParsed := r.documents[file]
	if !isParsed {
		var whole yaml.Node
		if text, exists := r.text(file); exists && yaml.Unmarshal([]byte(text), &whole) != nil {
			r.unparsed(lineAt(file, 0))
		} else if len(whole.Content) > 0 {
			parsed = whole.Content[0]
		}
		r.documents[file] = parsed
	}
	return node{r, file, parsed}
}

func (n node) child(inner *yaml.Node) node {
	if inner.Kind == yaml.AliasNode {
		inner = inner.Alias
	}
	return node{n.reader, n.file, inner}
}

func (n node) is(kind yaml.Kind) bool { return n.yaml != nil && n.yaml.Kind == kind }

func (n node) exists() bool { return n.yaml != nil }

func (n node) String() string {
	if !n.is(yaml.ScalarNode) || n.yaml.Tag == "!!null" {
		return ""
	}
	return n.yaml.Value
}

// line is where the node's text starts.
func (n node) line() int {
	switch {
	case n.yaml == nil:
		return 0
	case n.yaml.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return n.yaml.Line + 1
	}
	return n.yaml.Line
}

type entry struct {
	key   string
	value node
}

// entries lists those of a mapping, with the ones that it merges in first.
func (n node) entries() (entries []entry) {
	if !n.is(yaml.MappingNode) || !n.spend(len(n.yaml.Content)/8) || !n.enter() {
		return nil
	}
	defer n.leave()
	var own []entry
	for i := 0; i+1 < len(n.yaml.Content); i += 2 {
		key, value := n.yaml.Content[i].Value, n.child(n.yaml.Content[i+1])
		if key != "<<" {
			own = append(own, entry{key, value})
			continue
		}
		for _, merged := range value.items() {
			if inner := merged.entries(); n.spend(len(inner)) {
				entries = append(entries, inner...)
			}
		}
	}
	return append(entries, own...)
}

func (n node) all() iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		for _, found := range n.entries() {
			if !yield(found.key, found.value) {
				return
			}
		}
	}
}

// get goes down through some keys.
func (n node) get(keys ...string) node {
	for _, key := range keys {
		entries := n.entries()
		n.yaml = nil
		for _, found := range entries {
			if found.key == key {
				n = found.value
			}
		}
	}
	return n
}

// items lists those of a sequence. Anything else is its own only item.
func (n node) items() (items []node) {
	switch {
	case !n.exists():
		return nil
	case !n.is(yaml.SequenceNode):
		return []node{n}
	case !n.spend(len(n.yaml.Content)):
		return nil
	}
	for _, item := range n.yaml.Content {
		items = append(items, n.child(item))
	}
	return items
}

// or is the node, or another if it is missing.
func (n node) or(other node) node {
	if n.exists() {
		return n
	}
	return other
}

// values are the named texts of one instance of a matrix.
type values map[string]string

func (v values) with(other values) values {
	joined := values{}
	maps.Copy(joined, v)
	maps.Copy(joined, other)
	return joined
}

func (v values) names() []string { return slices.Sorted(maps.Keys(v)) }

// cross gives each instance with each of the choices. Where that is too many, it leaves the choice unmade.
func (r *reader) cross(instances, choices []values) []values {
	if len(choices) == 0 {
		return instances
	}
	if len(instances)*len(choices) > maxInstances {
		r.overLimit(r.entry)
		choices = []values{choices[0].with(nil)}
		for name := range choices[0] {
			choices[0][name] = Unknown
		}
	}
	var crossed []values
	for _, instance := range instances {
		for _, choice := range choices {
			if r.spend(len(instance) + len(choice)) {
				crossed = append(crossed, instance.with(choice))
			}
		}
	}
	return crossed
}

// choices gives a name each of the node's items in turn.
func (n node) choices(name string, fill func(string) string) (choices []values) {
	for _, item := range n.items() {
		choice := values{}
		item.flatten(name, fill, choice)
		choices = append(choices, choice)
	}
	return choices
}

// flatten names each text in a node by the keys that lead to it, with dots between.
func (n node) flatten(name string, fill func(string) string, into values) {
	switch {
	case n.is(yaml.ScalarNode):
		into[name] = fill(n.String())
	case n.is(yaml.MappingNode) && n.enter():
		defer n.leave()
		for key, inner := range n.all() {
			inner.flatten(name+"."+key, fill, into)
		}
	default:
		into[name] = n.blank()
	}
}

func asWritten(text string) string { return text }
