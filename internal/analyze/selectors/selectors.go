// Package selectors finds what in a repository picks resources by a tag or label: backup selections, data sources, IAM
// conditions and the like, in any root, project or manifest. Nothing is evaluated. Each file is outlined once, the
// tables of package cloud say which parts select, and names are followed to wherever a key is spelled.
package selectors

import (
	"path"
	"sync"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

// Tag is a tag or label that a fix would take off a resource, or give another value.
type Tag struct {
	// ResourceType is empty where it is not known, and then a selector of any cloud counts.
	ResourceType, Key string
	// Value is the one that it has before the fix.
	Value model.Value
	// KeyStays is set when only the value changes.
	KeyStays bool
	// IsRecased is set when only the case of the key changes.
	IsRecased bool
	// IsGained is set when the tag comes, with that value, and none goes.
	IsGained bool
}

// Index answers for one repository. It is safe for concurrent use.
type Index struct {
	// catalog gives nil for a repository that is too large to search.
	catalog func() *catalog
}

// New reads nothing until it is asked. The tree is the whole repository.
func New(tree source.Tree) *Index {
	return &Index{catalog: sync.OnceValue(func() *catalog { return search(tree) })}
}

// Selecting finds something that may select by the tag, and so may miss the resource after the fix. In a repository
// that is too large to search, every tag is found, at no place.
func (x *Index) Selecting(tag Tag) (at model.Range, found bool) {
	if known := x.catalog(); known != nil {
		return known.selecting(tag)
	}
	return model.Range{}, true
}

func search(tree source.Tree) *catalog {
	paths, projects, ok := choose(tree.List("."))
	if !ok {
		return nil
	}
	var files []*file
	for _, read := range tree.Read(paths) {
		project, _ := nearest(read.Path, projects)
		files = append(files, &file{path: read.Path, text: string(read.Data), language: languages[path.Ext(read.Path)], project: project})
	}
	f := &finder{resolver: newResolver(files), found: &catalog{}, followed: map[visit]bool{}, aliases: map[aliasVisit]bool{}}
	for _, searched := range f.files {
		if mayHoldSelector(searched.text) {
			searched.outline = searched.parse()
			f.walk(searched.outline)
			if searched.names == nil {
				searched.outline = nil
			}
		}
	}
	if f.steps > maxSteps {
		return nil
	}
	return f.found
}
