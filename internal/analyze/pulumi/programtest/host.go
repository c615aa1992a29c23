// Package programtest runs small Pulumi programs for tests, against an engine that only takes notes.
package programtest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/load"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
	"github.com/tagtrace/tagtrace/internal/source"
)

// Files is a tree in memory.
type Files map[string]string

// List implements source.Tree.
func (f Files) List(string) []string { return slices.Sorted(maps.Keys(f)) }

// Read implements source.Tree.
func (f Files) Read(paths []string) []source.File {
	files := make([]source.File, len(paths))
	for i, path := range paths {
		files[i] = source.File{Path: path, Data: []byte(f[path])}
	}
	return files
}

// Engine is a program.Host for the stack "dev" of the project "shop". It applies hooks, and keeps what is registered.
// Its settings are team, size, tags, the secure password and aws:region; whether "maybe" is set is not known.
type Engine struct {
	Resources []*program.Registration
	program.Result
	hooks     []program.Hook
	overtaken map[program.DelayedRead]bool
}

// Run evaluates the program in a folder.
func Run(tree source.Tree, runtime, dir string) *Engine {
	overtaken := map[program.DelayedRead]bool{}
	for {
		engine, known := &Engine{overtaken: overtaken}, len(overtaken)
		engine.Result = load.New(tree, load.NewCache()).Run(program.Program{Runtime: runtime, Dir: dir}, engine, nil)
		if len(overtaken) == known {
			return engine
		}
	}
}

// ProjectName implements program.Host.
func (*Engine) ProjectName() model.Value { return model.StringValue("shop") }

// Explains implements program.Host.
func (*Engine) Explains() bool { return false }

// StackName implements program.Host.
func (*Engine) StackName() model.Value { return model.StringValue("dev") }

func mapOf(key string, value model.Value) model.Value {
	return model.MapValue([]model.Entry{{Key: key, Value: value}}, nil)
}

// Config implements program.Host.
func (*Engine) Config(namespace, key string) (model.Value, model.Answer) {
	if key == "maybe" {
		return model.Value{}, model.Maybe
	}
	value, has := map[string]model.Value{
		":team": model.StringValue("search"), ":size": model.IntValue(2), ":password": {Sensitive: true},
		":tags": mapOf("cost_center", model.StringValue("42")), "aws:region": model.StringValue("eu-west-1"),
	}[namespace+":"+key]
	return value, model.AnswerOf(has)
}

// Address implements program.Host.
func (*Engine) Address(resource *program.Registration) string { return Show(resource.Name) }

type outputs string

func (o outputs) Field(name string) model.Value {
	return model.Value{NotNull: true, Ref: &model.Ref{Resource: string(o), Attribute: name}}
}

// Register implements program.Host.
func (e *Engine) Register(resource *program.Registration) model.Value {
	for _, hook := range slices.Concat(resource.Options.Transformations, resource.Options.Transforms, e.hooks) {
		resource.Args, _ = hook.Apply(tokenOf(resource), resource.Name, resource.Args)
	}
	e.Resources = append(e.Resources, resource)
	value := model.ObjectValue(outputs(e.Address(resource)))
	value.Ref = &model.Ref{Resource: e.Address(resource)}
	return value
}

func tokenOf(resource *program.Registration) string {
	of := resource.Type
	return cmp.Or(resource.Token, fmt.Sprintf("%s:%s/%s:%s", of.Package, of.Module, program.CamelCase(of.Name), of.Name))
}

// Resend implements program.Host.
func (*Engine) Resend(resource *program.Registration, changes []program.Change, hook program.Hook) {
	for _, change := range changes {
		resource.Args = model.Merge(resource.Args, mapOf(change.Property, change.To))
	}
	if hook != nil {
		resource.Args, _ = hook.Apply(tokenOf(resource), resource.Name, resource.Args)
	}
}

// Overtake implements program.Host.
func (e *Engine) Overtake(read program.DelayedRead) { e.overtaken[read] = true }

// IsOvertaken implements program.Host.
func (e *Engine) IsOvertaken(read program.DelayedRead) bool { return e.overtaken[read] }

// Invoke implements program.Host.
func (*Engine) Invoke(function program.Type, _ model.Value, _ program.Options) model.Value {
	if function == (program.Type{Package: "aws", Name: "getDefaultTags"}) {
		return mapOf("tags", mapOf("Default", model.StringValue("yes")))
	}
	return model.Value{}
}

// DeclareSecret keeps nothing.
func (*Engine) DeclareSecret(model.Value) {}

// StackHook implements program.Host.
func (e *Engine) StackHook(_ program.HookKind, hook program.Hook) { e.hooks = append(e.hooks, hook) }

// Tags shows each resource's name and tags, other than components'.
func (e *Engine) Tags() string {
	var lines []string
	for _, resource := range e.Resources {
		if resource.Token == "" {
			lines = append(lines, Show(resource.Name)+" "+Show(resource.Args.Field("tags")))
		}
	}
	return strings.Join(lines, "; ")
}

// Show spells a value. An unknown is its known start and ?, or the attribute that it refers to, and ... ends an open
// collection, after the start of the keys that it may have.
func Show(v model.Value) string {
	var parts []string
	switch {
	case v.Sensitive:
		return "secret"
	case v.Kind == model.Null:
		return "none"
	case v.IsScalar():
		return v.Text
	case v.Ref != nil:
		return "<" + strings.TrimSuffix(v.Ref.Resource+"."+v.Ref.Attribute, ".") + ">"
	case v.Kind == model.List:
		for _, item := range v.Items() {
			parts = append(parts, Show(item))
		}
		if v.IsOpen() {
			parts = append(parts, "...")
		}
		return "[" + strings.Join(parts, " ") + "]"
	case v.Kind == model.Map:
		for _, entry := range v.Entries() {
			parts = append(parts, entry.Key+"="+Show(entry.Value))
		}
		for _, start := range v.Openness() {
			parts = append(parts, start+"...")
		}
		return "{" + strings.Join(parts, " ") + "}"
	}
	return v.Text + "?"
}
