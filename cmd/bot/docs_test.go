package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// manual has the text of each page, by its path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range []string{"../../README.md", "../../docs/*.md", "../../docs/rules/*.md"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages[path] = string(text)
		}
	}
	return pages
}

func TestTheManualNamesEveryCommandAndFlag(t *testing.T) {
	var all string
	for _, text := range manual(t) {
		all += text
	}
	for _, command := range newParser(new(commands)).Model.Children {
		names := []string{"bot " + command.Name}
		for _, flag := range command.Flags {
			if len(flag.Envs) > 0 {
				names = append(names, flag.Envs...)
			} else {
				names = append(names, "--"+flag.Name)
			}
		}
		for _, name := range names {
			if !regexp.MustCompile(name + `\b`).MatchString(all) {
				t.Errorf("no page has %s", name)
			}
		}
	}
}

var (
	localLink  = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlugs = regexp.MustCompile(`[^\w -]`)
)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for path, text := range pages {
		for _, link := range localLink.FindAllStringSubmatch(fencedBlock.ReplaceAllString(text, ""), -1) {
			target, anchor := path, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			isTheAnchor := func(title []string) bool {
				return strings.ReplaceAll(notInSlugs.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(pages[target], -1), isTheAnchor) {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
}
