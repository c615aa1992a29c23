package model

import "slices"

// SetArgument gives an argument a value.
type SetArgument struct {
	Resource *Resource
	// Path names the argument and the blocks around it, as in {"replica", "1", "propagate_tags"}. A block that is
	// not followed by its position is a sole one, and is made if it is not there.
	Path  []string
	Value Value
	// Beside are the arguments that the innermost block needs if it has to be made.
	Beside map[string]string
}

// Effect allows the argument to change.
func (r SetArgument) Effect() Effect { return settingEffect(r.Resource, r.Path, r.Beside) }

func settingEffect(resource *Resource, path []string, beside map[string]string) Effect {
	effect := Effect{Arguments: []TypeArgument{{resource.Type, path}}}
	for name := range beside {
		effect.Arguments = append(effect.Arguments, TypeArgument{resource.Type, append(slices.Clone(path[:len(path)-1]), name)})
	}
	return effect
}

// CopyTagsToArgument adds a tag to the map at a path, best by reusing the whole map that it was written in.
type CopyTagsToArgument struct {
	Resource *Resource
	// Path and Beside are as in SetArgument.
	Path   []string
	Beside map[string]string
	// Clashes are the arguments that must not be written beside Path, even as null.
	Clashes [][]string

	Tag Entry
	// Declarer holds Tag in the map at From. With no From, Tag is a default of the declarer's provider.
	Declarer *Resource
	From     []string
	// Alone is set when the rest of that map does not belong at Path.
	Alone bool
}

// Effect allows the argument to change.
func (r CopyTagsToArgument) Effect() Effect { return settingEffect(r.Resource, r.Path, r.Beside) }

// AddEntryToArgument adds an entry to a map that a resource already has in one of its top-level arguments.
type AddEntryToArgument struct {
	Resource             *Resource
	Argument, Key, Value string
}

// Effect is none.
func (AddEntryToArgument) Effect() Effect { return Effect{} }

// RemoveArgument deletes an argument that a resource's type does not have. At is where the resource sets it.
type RemoveArgument struct {
	Resource *Resource
	Name     string
	At       Range
}

// Effect lets the argument go.
func (r RemoveArgument) Effect() Effect {
	return Effect{Arguments: []TypeArgument{{Type: r.Resource.Type, Path: []string{r.Name}}}}
}
