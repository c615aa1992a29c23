package github

import (
	"context"
	"path"
	"slices"
	"strings"
)

const (
	maxLinkHops  = 16
	maxLinkBytes = 4096
)

// Links gives the file that each wanted symlink leads to, or "" when it leads to no file of the tree.
func (t *Tree) Links(ctx context.Context, wanted func(path string) bool) (map[string]string, error) {
	var names []string
	for name, blob := range t.entries {
		if blob.symlink && wanted(name) {
			names = append(names, name)
		}
	}
	if err := t.loadLinks(ctx, names); err != nil {
		return nil, err
	}
	targets := make(map[string]string, len(names))
	for _, name := range names {
		targets[name], _ = t.resolve(name)
	}
	return targets, nil
}

// loadLinks fetches all symlinks at once if any of paths needs one, since links can lead through each other.
func (t *Tree) loadLinks(ctx context.Context, paths []string) (err error) {
	if t.linkTexts != nil || !slices.ContainsFunc(paths, t.throughLink) {
		return nil
	}
	var links []entry
	for _, name := range t.paths {
		if blob := t.entries[name]; blob.symlink && blob.size <= maxLinkBytes {
			if err := t.allowance.Spend(blob.id, int64(blob.size)); err != nil {
				return err
			}
			links = append(links, blob)
		}
	}
	t.linkTexts, err = t.repository.blobs(ctx, links)
	return err
}

// resolve follows name a part at a time, as a file system would, to a regular file or to the reason why there is none.
// A symlink to a folder has both a target and a problem.
func (t *Tree) resolve(name string) (target, problem string) {
	const leaves = "is a symlink that leaves the repository"
	at, hops := ".", 0
	for pending := strings.Split(name, "/"); len(pending) > 0; {
		next := path.Join(at, pending[0])
		pending = pending[1:]
		if next == ".." {
			return "", leaves
		}
		blob := t.entries[next]
		if !blob.symlink {
			at = next
			continue
		}
		text := string(t.linkTexts[blob.id])
		if path.IsAbs(text) {
			return "", leaves
		}
		if hops++; hops > maxLinkHops {
			return "", "is a symlink that leads through too many others"
		}
		pending = append(strings.Split(text, "/"), pending...)
	}
	switch {
	case t.Has(at):
		return at, ""
	case hops > 0 && t.hasFolder(at):
		return at, "is a symlink to a folder"
	case hops > 0:
		return "", "is a symlink that leads to no file"
	}
	return "", "does not exist"
}

func (t *Tree) hasFolder(dir string) bool {
	first, _ := slices.BinarySearch(t.paths, dir+"/")
	return first < len(t.paths) && strings.HasPrefix(t.paths[first], dir+"/")
}

func (t *Tree) throughLink(name string) bool {
	for {
		if t.entries[name].symlink {
			return true
		}
		slash := strings.LastIndexByte(name, '/')
		if slash < 0 {
			return false
		}
		name = name[:slash]
	}
}
