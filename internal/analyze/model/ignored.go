package model

import (
	"slices"
	"strconv"
)

// IgnoredChanges is what a resource tells its tool to leave alone once it exists: Terraform's ignore_changes, or
// Pulumi's ignoreChanges. The zero value ignores nothing.
type IgnoredChanges struct {
	Paths []IgnoredPath
	// Open is set when there may be further paths that could not be read.
	Open bool
}

// IgnoredPath is one item of the list.
type IgnoredPath struct {
	// Steps are Terraform's argument names, list positions and map keys, as in {"tags", "Owner"} or
	// {"root_block_device", "0", "tags"}. With none, everything is ignored. A step of "*" matches any one.
	Steps []string
	// Written is the item as its source spells it.
	Written string
	At      Range
}

// Covers says whether changes to what lies at a path are ignored, and by which item. A path is an argument, with the
// blocks around it and perhaps a key, as in Covers("tags", "Owner"). It may leave out the position of a sole block.
func (c IgnoredChanges) Covers(path ...string) (IgnoredPath, Answer) {
	if i := slices.IndexFunc(c.Paths, func(ignored IgnoredPath) bool { return ignored.leadsTo(path) }); i >= 0 {
		return c.Paths[i], Yes
	}
	if c.Open {
		return IgnoredPath{}, Maybe
	}
	return IgnoredPath{}, No
}

// CoversKey is Covers for one key of the map at an argument's path.
func (c IgnoredChanges) CoversKey(argument []string, key string) (IgnoredPath, Answer) {
	return c.Covers(append(slices.Clone(argument), key)...)
}

func (p IgnoredPath) leadsTo(path []string) bool {
	for _, step := range p.Steps {
		switch {
		case len(path) == 0:
			return false
		case step == path[0], step == "*":
			path = path[1:]
		case step != "0" || IsPosition(path[0]):
			return false
		}
	}
	return true
}

// IsPosition reports whether a step of a path picks one of several blocks.
func IsPosition(step string) bool {
	_, err := strconv.Atoi(step)
	return err == nil
}
