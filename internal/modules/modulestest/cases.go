package modulestest

import (
	"regexp"
	"strings"

	"github.com/tagtrace/tagtrace/internal/github/githubtest"
)

var localSource = regexp.MustCompile(`source\s*= "(?:\./modules|\.\.)/([\w-]+)"`)

// PublishLocal releases each modules/NAME of a repository as acme/NAME/aws, and returns the rest. Every call to one of
// them, at any depth, is turned into a call to that release.
func (r *Registry) PublishLocal(repository githubtest.Files, version string) githubtest.Files {
	rest, modules := githubtest.Files{}, map[string]githubtest.Files{}
	for path, text := range repository {
		text = localSource.ReplaceAllString(text, "source  = \"acme/${1}/aws\"\n  version = \""+version+"\"")
		parts := strings.SplitN(path, "/", 3)
		if len(parts) < 3 || parts[0] != "modules" {
			rest[path] = text
			continue
		}
		modules[parts[1]] = modules[parts[1]].With(githubtest.Files{parts[2]: text})
	}
	for name, files := range modules {
		r.Publish("acme/"+name+"/aws", version, files)
	}
	return rest
}

// Fault is what one of the cases must be found to have.
type Fault struct {
	// Case is the folder under testdata/cases.
	Case, Rule string
	Keys       []string
	// FirstLine and LastLine hold the caller's argument in main.tf, after PublishLocal.
	FirstLine, LastLine int
}

// NestedFaults are those of the cases that pass tags two modules deep.
var NestedFaults = []Fault{
	{"terraform-seed-node-group-tags", "tag-not-propagated", []string{"Name", "environment", "project", "service"}, 18, 23},
	{"terraform-seed-default-tags-overlap-tags-the-nodes", "perpetual-diff", []string{"ManagedBy", "Stage", "Team"}, 24, 26},
}
