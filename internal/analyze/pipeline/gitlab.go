package pipeline

import (
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// gitLabConfig holds the top keys of .gitlab-ci.yml and the local files that it includes.
type gitLabConfig struct {
	*reader
	keys      map[string]node
	order     []string
	variables []node
}

func (r *reader) startGitLab(file string) {
	g := &gitLabConfig{reader: r, keys: map[string]node{}}
	g.include(file, map[string]bool{})
	for _, name := range g.order {
		if strings.HasPrefix(name, ".") || name == "default" || name == "variables" {
			continue
		}
		layers := g.layers(g.keys[name])
		instances := []values{{}}
		if matrix := g.setting(layers, "parallel").get("matrix").items(); len(matrix) > 0 {
			instances = nil
			for _, axes := range matrix {
				crossed := []values{{}}
				for variable, axis := range axes.all() {
					crossed = r.cross(crossed, axis.choices(variable, asWritten))
				}
				instances = append(instances, crossed...)
			}
		}
		for _, instance := range r.cross([]values{{}}, instances) {
			g.job(name, layers, instance)
		}
	}
}

func (g *gitLabConfig) include(file string, seen map[string]bool) {
	if seen[file] {
		return
	}
	seen[file] = true
	document := g.document(file)
	for _, included := range document.get("include").items() {
		g.include(strings.TrimPrefix(included.get("local").or(included).String(), "/"), seen)
	}
	for key, value := range document.all() {
		if !g.keys[key].exists() {
			g.order = append(g.order, key)
		}
		g.keys[key] = value
	}
	g.variables = append(g.variables, document.get("variables"))
}

// layers lists a job after those that it extends.
func (g *gitLabConfig) layers(job node) (layers []node) {
	if !job.exists() || !g.enter() {
		return nil
	}
	defer g.leave()
	for _, name := range job.get("extends").items() {
		layers = append(layers, g.layers(g.keys[name.String()])...)
	}
	return append(layers, job)
}

func (g *gitLabConfig) setting(layers []node, key string) node {
	found := g.keys["default"].get(key).or(g.keys[key])
	for _, layer := range layers {
		found = layer.get(key).or(found)
	}
	return found
}

func (g *gitLabConfig) job(id string, layers []node, instance values) {
	s := g.newShell(true)
	s.name = id
	s.export("CI_PROJECT_DIR", top)
	written := values{"CI_ENVIRONMENT_NAME": g.blankFor("CI_ENVIRONMENT_NAME")}
	if environment := g.setting(layers, "environment"); environment.exists() {
		written["CI_ENVIRONMENT_NAME"] = environment.get("name").or(environment).String()
	}
	lists := slices.Clone(g.variables)
	for _, layer := range layers {
		lists = append(lists, layer.get("variables"))
	}
	for _, variables := range lists {
		for name, value := range variables.all() {
			if written[name] = value.get("value").or(value).String(); value.is(yaml.MappingNode) && value.get("description").exists() {
				// Whoever starts the pipeline is asked for it.
				written[name] = g.blankFor("$" + name)
			}
			s.noteLine(name, written[name], lineAt(value.file, value.line()))
		}
	}
	s.exportExpanded(written.with(instance))
	g.commands(s, g.setting(layers, "before_script"))
	g.commands(s, g.setting(layers, "script"))
}

// exportExpanded exports variables whose values may refer to each other.
func (s *shell) exportExpanded(written values) {
	var expand func(name string) string
	expand = func(name string) string {
		if text, isWaiting := written[name]; isWaiting && s.enter() {
			defer s.leave()
			delete(written, name)
			s.export(name, os.Expand(text, func(inner string) string { return s.bounded(expand(inner)) }))
		}
		return s.variable(name)
	}
	for _, name := range written.names() {
		expand(name)
	}
}

func (g *gitLabConfig) commands(s *shell, script node) {
	if !script.exists() || !g.enter() {
		return
	}
	defer g.leave()
	switch items := script.items(); {
	case script.yaml.Tag == "!reference" && len(items) == 2:
		g.commands(s, g.keys[items[0].String()].get(items[1].String()))
	case script.is(yaml.SequenceNode):
		for _, item := range items {
			g.commands(s, item)
		}
	default:
		s.run(script.String(), script.file, script.line())
	}
}
