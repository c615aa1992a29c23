package eval

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
)

// runHooks works out a node's properties. Transformations see it only if it is made inside the program's process.
func (e *Run) runHooks(n *Node, inProcess model.Answer) {
	if n.Args = n.Written; e.Record == nil && n.Role == Unrelated {
		// No rule looks at it, and hooks are costly.
		return
	}
	faults := len(e.deployment.ReaderFaults)
	switch inProcess {
	case model.Yes:
		e.runHooksOf(n, program.Transformation)
	case model.Maybe:
		if e.Record != nil {
			e.runHooksOf(n, program.Transformation)
		} else if len(n.hooksFor(program.Transformation)) > 0 {
			n.Args = withUnknownTags(n.Args, maxPropertyDepth)
		}
	case model.No:
	}
	n.sent = transformed{n.Args, n.Role, len(e.deployment.ReaderFaults) - faults, len(n.Resource.SkippedBy), len(n.ReplaceOn)}
	e.runHooksOf(n, program.Transform)
}

// hooksFor lists a node's own hooks, then its ancestors', then the stack's.
func (n *Node) hooksFor(kind program.HookKind) []program.Hook {
	var hooks []program.Hook
	for holder := n; holder != nil; holder = holder.parent {
		hooks = append(hooks, holder.hooks[kind]...)
	}
	return append(hooks, n.stackHooks[kind]...)
}

func (e *Run) runHooksOf(n *Node, kind program.HookKind) {
	if e.Record != nil {
		defer func(outer string) { e.Record.Owner = outer }(e.Record.Owner)
		e.Record.Owner = n.Address
	}
	hooks := n.hooksFor(kind)
	for i, hook := range hooks {
		result := e.applyHook(n, kind, hook)
		// A hook that the author put on one resource or component is the more specific source.
		if i >= len(hooks)-len(n.stackHooks[kind]) && n.Role == Custom {
			e.noteHookOverrides(n, hook, result)
		}
		if n.Role == Custom && e.Record == nil {
			e.noteHookAdditions(n, kind, hook, result)
		}
		n.Args = result
	}
}

func (e *Run) applyHook(n *Node, kind program.HookKind, hook program.Hook) model.Value {
	// The SDKs for Node and Python show a transformation every property that a type has, and hooks test for that.
	args, unset := n.Args, ""
	if tagging, isTaggable := cloud.TaggingOf(n.Resource.Type); isTaggable && !tagging.Blocks && kind == program.Transformation && len(tagging.Path) == 1 {
		if property := program.CamelCase(tagging.Path[0]); program.HoldsTags(property) && args.Has(property) == model.No {
			args, unset = args.Remade(append(args.Entries(), field(property, model.NullValue)), args.Openness()), property
		}
	}
	result, replaceOn := hook.Apply(n.Token, n.name, args)
	n.ReplaceOn = append(n.ReplaceOn, replaceOn...)
	switch {
	case result == args, result.Kind != model.Map && e.Record != nil:
		// What a hook that cannot be read does can differ only if what it is given does.
		return n.Args
	case result.Kind != model.Map:
		return withUnknownTags(n.Args, maxPropertyDepth)
	case unset != "" && result.Field(unset).Kind == model.Null:
		return with(result, unset, model.NullValue)
	default:
		return result
	}
}

var hookNouns = [2]string{program.Transformation: "transformation", program.Transform: "transform"}

// noteHookAdditions keeps which keys a hook adds to which types, so that a finding can name it where it adds none.
func (e *Run) noteHookAdditions(n *Node, kind program.HookKind, hook program.Hook, result model.Value) {
	seen := e.hooks[hook.At()]
	if seen == nil {
		seen = &model.Hook{Noun: hookNouns[kind], At: hook.At(), Keys: map[string]bool{}, Types: map[string]bool{}}
		e.hooks[hook.At()] = seen
	}
	skips := true
	for _, property := range result.Entries() {
		if !program.HoldsTags(property.Key) {
			continue
		}
		for _, tag := range property.Value.Entries() {
			if n.Args.Field(property.Key).Has(tag.Key) == model.No {
				seen.Keys[tag.Key], seen.Types[n.Resource.Type], skips = true, true, false
			}
		}
	}
	if skips && seen.At.File != "" {
		n.Resource.SkippedBy = append(n.Resource.SkippedBy, seen)
	}
}

// noteHookOverrides finds the tags whose values a hook for the whole stack replaces with its own.
func (e *Run) noteHookOverrides(n *Node, hook program.Hook, result model.Value) {
	for _, property := range n.Args.Entries() {
		if !program.HoldsTags(property.Key) {
			continue
		}
		lost := slices.DeleteFunc(property.Taken().Entries(), func(tag model.Entry) bool {
			winner, has := result.Field(property.Key).Entry(tag.Key)
			written := tag.Value.Trail.Start()
			rewritten := winner.Origin.Start() == tag.Origin.Start() ||
				slices.ContainsFunc(winner.Value.Trail.Steps(), func(step model.Step) bool { return step.At == written })
			return has != model.Yes || model.SameText(tag.Value, winner.Value) != model.No || rewritten || !n.authorWrote(property.Key, tag)
		})
		if len(lost) > 0 {
			e.deployment.ReaderFaults = append(e.deployment.ReaderFaults, model.ReaderFault{
				Rule: model.TagOverridden, Severity: model.Warning, Resource: n.Resource, Tags: lost, Causes: []model.Range{hook.At()},
				Why: model.Say("A hook for the whole stack (%s) lays its own value over the resource's.", model.Position(hook.At())),
				Advice: model.Say("Have the hook put the resource's own tags last, as in %s, or delete %s here.",
					model.Lines(model.WriteMerge(model.WriteEntry(lost[0].Key, model.Blank), model.WriteBare("own"))), model.KeysSlot),
			})
		}
	}
}

// authorWrote tells a tag that the program gave from one that a component or an earlier hook added.
func (n *Node) authorWrote(property string, tag model.Entry) bool {
	written, has := n.Written.Field(property).Entry(tag.Key)
	isInSource := has == model.Yes && written.Origin != nil && !slices.Contains(n.Resource.BuiltIn, tag.Key)
	return isInSource && model.SameText(written.Value, tag.Value) == model.Yes
}

// withUnknownTags is what is left of properties after a hook that cannot be read: no tags, and no sure absence.
func withUnknownTags(properties model.Value, depth int) model.Value {
	switch {
	case properties.Kind != model.Map && properties.Kind != model.List:
		return properties
	case depth == 0:
		return model.Value{}
	case properties.Kind == model.List:
		items := properties.Items()
		for i := range items {
			items[i] = withUnknownTags(items[i], depth-1)
		}
		return model.ListValue(items, true)
	}
	entries := properties.Entries()
	for i, entry := range entries {
		if entries[i].Value = withUnknownTags(entry.Value, depth-1); program.HoldsTags(entry.Key) {
			entries[i].Value = model.Value{}
		}
	}
	return properties.Remade(entries, model.AnyKey)
}
