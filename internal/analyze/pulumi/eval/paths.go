package eval

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/bugs"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/preview"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/settings"
)

// findSplitSettings finds the keys that a stack's settings hold as nested maps, where a resource needs text.
func (e *Run) findSplitSettings(n *Node) {
	maps := tagMaps(n.Written)
	if n.Role == Custom && flow.TakesDefaults(n.Resource) {
		maps = append(maps, n.Resource.Provider.DefaultTags)
	}
	for _, tags := range maps {
		for _, outer := range tags.Entries() {
			if outer.Value.Kind != model.Map || program.HoldsTags(outer.Key) || !settings.IsFile(outer.Origin.Start().File) {
				continue
			}
			fault := e.describeBug(bugs.ConfigPathSplitsKey, n, n, JoinKeys(outer))
			if len(fault.Tags) > 0 {
				fault.Causes, fault.Remedy = nil, model.RenameTag{Resource: n.Resource, Tag: outer, Key: fault.Tags[0].Key}
			}
			e.report(fault)
		}
	}
}

// JoinKeys gives the tags that an entry would be if its nested keys were joined by dots.
func JoinKeys(outer model.Entry) []model.Entry { return joined(outer, maxPropertyDepth) }

func joined(outer model.Entry, depth int) []model.Entry {
	if outer.Value.Kind != model.Map || depth == 0 {
		return []model.Entry{outer}
	}
	var tags []model.Entry
	for _, inner := range outer.Value.Entries() {
		if len(tags) < maxWalkedValues {
			tags = append(tags, joined(model.Entry{Key: outer.Key + "." + inner.Key, Value: inner.Value, Origin: outer.Origin}, depth-1)...)
		}
	}
	return tags
}

// readIgnoreChanges puts the option into the model, and finds the dotted keys in it that match nothing.
func (e *Run) readIgnoreChanges(n *Node, option model.Value) {
	ignored := &n.Resource.Ignored
	ignored.Open, ignored.Paths = option.IsOpen(), nil
	for _, item := range option.Items() {
		steps, isPath := preview.SplitPath(item.Text)
		if item.Kind != model.String || !isPath || item.Sensitive {
			ignored.Open = true
			continue
		}
		holder := slices.IndexFunc(steps, program.HoldsTags)
		key := strings.Join(steps[holder+1:], ".")
		if holder >= 0 && len(steps) > holder+2 && n.Token != ScalingGroupToken && strings.HasSuffix(item.Text, "."+key) {
			e.noteSplitPath(n, item, key)
			continue
		}
		// Paths are in camelCase in every language, so one in snake_case matches nothing.
		if strings.Contains(steps[0], "_") {
			continue
		}
		for i := range steps {
			if holder < 0 || i <= holder {
				steps[i] = program.SnakeCase(steps[i])
			}
		}
		if n.Token == ScalingGroupToken && steps[0] == "tags" {
			steps[0] = "tag"
		}
		ignored.Paths = append(ignored.Paths, model.IgnoredPath{Steps: steps, Written: item.Text, At: item.Trail.Start()})
	}
}

func (e *Run) noteSplitPath(n *Node, item model.Value, key string) {
	if n.Role != Custom {
		return
	}
	quoted := strings.TrimSuffix(item.Text, "."+key) + `["` + key + `"]`
	fault := e.describeBug(bugs.IgnoredPathSplitsKey, n, n, []model.Entry{{Key: key, Origin: item.Trail}})
	fault.Causes, fault.Advice = nil, model.Say("Write the path as %s.", model.Quote(quoted))
	fault.Remedy = model.RewriteLiteral{Resource: fault.Resource, Old: item, New: quoted}
	e.report(fault)
}
