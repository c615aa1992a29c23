package fix

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/edit"
)

// Version is a model.Editor of this tool, whose files another version's fix may copy from.
type Version interface{ Sources() *edit.Sources }

// restore puts the keys that the change deleted back into the maps that had them. Other keys go to the resource.
func (e editor) restore(remedy model.AddMissingTags) []attempt {
	deleted, rest := split(remedy.Tags, func(tag model.NewTag) bool { return tag.Deleted != nil })
	if len(deleted) == 0 {
		return nil
	}
	return e.withRest(remedy.Resource, rest, func(draft *edit.Draft, others edit.Map) model.Text {
		for _, tag := range deleted {
			base, isPulumi := tag.Deleted.Editor.(Version)
			steps := tag.Deleted.Tag.Origin.Steps()
			if !isPulumi || len(steps) < 2 || steps[0].Kind != model.MapEntry {
				return nil
			}
			field := edit.Field{Name: tag.Deleted.Tag.Key, Value: edit.Earlier{In: base.Sources(), Of: steps[0].At}}
			holder, isThere := counterpart(steps[1], remedy.Resource)
			switch {
			case !steps[1].At.Contains(steps[0].At):
				return nil
			case isThere:
				draft.AddKeys(holder, edit.Map{field})
			case steps[1].Kind == model.Setting:
				others = append(slices.Clip(others), field)
			default:
				return nil
			}
		}
		return titled(len(others) == 0 || e.giveTags(draft, remedy.Resource, others) != nil, "put %s back", model.QuoteAll(model.KeysOf(deleted), "and"))
	})
}

// counterpart finds where a resource now takes the map that a step of the merge base held.
func counterpart(was model.Step, resource *model.Resource) (model.Range, bool) {
	for _, source := range slices.Concat(flow.OwnTags(resource).Sources(), resource.Provider.DefaultTags.Sources()) {
		for _, step := range source.Steps() {
			if step.Kind == was.Kind && step.Name == was.Name && step.Block == was.Block && step.At.File == was.At.File {
				return step.At, true
			}
		}
	}
	return model.Range{}, false
}

// maxNeighbors bounds those whose way to name the map is tried.
const maxNeighbors = 3

// giveNeighborsMap gives a resource the map that others in its file take, and entries for the keys that the map lacks.
func (e editor) giveNeighborsMap(remedy model.AddMissingTags) []attempt {
	taken, rest := split(remedy.Tags, func(tag model.NewTag) bool { return tag.Neighbor != nil })
	own, isTaggable := e.tagSlot(remedy.Resource)
	if len(taken) == 0 || !isTaggable || !isForAll(taken[0].Neighbor) {
		return nil
	}
	var attempts []attempt
	tried := 0
	for _, neighbor := range taken[0].Neighbor.Resources {
		theirs, found := e.tagSlot(neighbor)
		if !found || neighbor.At.File != remedy.Resource.At.File || takesParticularKey(neighbor) {
			continue
		}
		at, _ := theirs.written()
		for _, shared := range e.run.Projects.Sources.SharedMaps(at) {
			attempts = append(attempts, e.withRest(remedy.Resource, rest, func(draft *edit.Draft, others edit.Map) model.Text {
				return giveMap(draft, own, shared, others)
			})...)
		}
		if tried++; tried == maxNeighbors {
			break
		}
	}
	return attempts
}

// giveShared gives a resource or a component a map as others in its file name it.
func (e editor) giveShared(remedy model.GiveSharedTags) (attempts []attempt) {
	own, exists := e.tagSlot(remedy.Resource)
	if remedy.Call != nil {
		if component := e.run.ByAddress[remedy.Call.Address]; component != nil {
			own, exists = topSlot(component, remedy.Input), true
		} else {
			exists = false
		}
	}
	if !exists {
		return nil
	}
	for _, theirs := range remedy.Neighbors[:min(len(remedy.Neighbors), maxNeighbors)] {
		for _, shared := range e.run.Projects.Sources.SharedMaps(theirs) {
			attempts = append(attempts, func(draft *edit.Draft) model.Title { return giveMap(draft, own, shared, nil) })
		}
	}
	return attempts
}

// giveMap puts a map that is written elsewhere, and some further entries, among a resource's tags.
func giveMap(draft *edit.Draft, own slot, shared model.Range, others edit.Map) model.Text {
	var tags edit.Expr = append(edit.Map{{Value: edit.Spread{Of: shared}}}, others...)
	if _, hasOwn := own.written(); !hasOwn && len(others) == 0 {
		tags = edit.Copy{Of: shared}
	}
	return titled(own.addKeys(draft, tags), "give it the tags that its neighbors take")
}

// isForAll reports whether a tag's map is meant for any resource: several take it, or its name says so.
func isForAll(neighbor *model.NeighborTag) bool {
	steps := slices.DeleteFunc(slices.Clone(neighbor.Tag.Origin.Steps()), func(step model.Step) bool { return step.Kind != model.Binding })
	isCommon := func(name string) bool {
		return convention.HoldsCommonTags(name) || convention.HoldsCommonTags(name+"Tags")
	}
	return len(neighbor.Resources) > 1 || len(steps) > 0 && isCommon(steps[len(steps)-1].Name)
}

// takesParticularKey reports whether a resource has such a key from outside its own declaration.
func takesParticularKey(resource *model.Resource) bool {
	return slices.ContainsFunc(flow.OwnTags(resource).Entries(), func(tag model.Entry) bool {
		return cloud.IsParticularKey(tag.Key) && !resource.At.Contains(tag.Origin.Start())
	})
}

// withRest makes an attempt for each way to write the tags that it does not bring itself.
func (e editor) withRest(resource *model.Resource, rest []model.NewTag, try func(*edit.Draft, edit.Map) model.Text) []attempt {
	ways := e.waysToWrite(rest, resource)
	if len(ways) == 0 {
		ways = []edit.Map{nil}
	}
	attempts := make([]attempt, len(ways))
	for i, others := range ways {
		attempts[i] = func(draft *edit.Draft) model.Title { return try(draft, others) }
	}
	return attempts
}

func split(tags []model.NewTag, matches func(model.NewTag) bool) (matching, rest []model.NewTag) {
	for _, tag := range tags {
		if matches(tag) {
			matching = append(matching, tag)
		} else {
			rest = append(rest, tag)
		}
	}
	return matching, rest
}
