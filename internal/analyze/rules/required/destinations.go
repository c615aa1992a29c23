package required

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

// maxDestinations is how many places a sentence names.
const maxDestinations = 4

// destinationsOf lists where the faults' edits go. If a sentence cannot name them all, those that clear most come first.
func destinationsOf(group lint.Group) (found []model.Destination) {
	type resource struct {
		position      int
		root, address string
	}
	positions, counted := map[model.AnchorID]int{}, map[resource]bool{}
	for _, fault := range group {
		id := destinationID(fault)
		position, isSeen := positions[id]
		if !isSeen {
			position = len(found)
			positions[id], found = position, append(found, destinationOf(fault))
		}
		to := &found[position]
		if i, isListed := slices.BinarySearch(to.Keys, fault.Key); !isListed {
			to.Keys = slices.Insert(to.Keys, i, fault.Key)
		}
		if one := (resource{position, fault.Root, fault.Address}); !counted[one] {
			counted[one] = true
			to.Resources++
		}
	}
	if len(found) > maxDestinations {
		slices.SortStableFunc(found, func(a, b model.Destination) int { return cmp.Compare(b.Resources, a.Resources) })
	}
	return found
}

func destinationID(f lint.Fault) model.AnchorID {
	switch input := emptyInputOf(f); {
	case input != nil:
		return model.Anchor{Block: input.Name}.ID()
	case !f.IsShared || f.Met.Anchor.Block != "":
		return f.Anchor.ID()
	case f.Resource.Provider.Bridged:
		return model.Anchor{Block: f.Met.Name}.ID()
	}
	return model.Anchor{At: model.Range{File: codeFolder(f)}, Block: f.Resource.Provider.StableName()}.ID()
}

// nameDestinations names the first few places where the faults' edits go, and counts the rest.
func nameDestinations(group lint.Group) model.Text {
	found := destinationsOf(group)
	if len(found) > 1 && all(group, isAtOwnBlock) {
		if arguments := group.Distinct(tagsArgument); len(arguments) == 1 && arguments[0] != "tags" {
			return model.Say("the %s of each", model.Term(arguments[0]))
		}
		return model.Say("the tags of each")
	}
	return enumerate(found)
}

func enumerate(found []model.Destination) model.Text {
	var named []model.Text
	for _, to := range found[:min(len(found), maxDestinations)] {
		named = append(named, to.Name)
	}
	if len(found) > len(named) {
		named = append(named, model.Count(len(found)-len(named), "more place"))
	}
	return model.Enumerate(named, "and")
}

// isAtOwnBlock reports whether a fault's edit goes in its resource's block.
func isAtOwnBlock(f lint.Fault) bool {
	return !f.IsShared && f.Anchor.Block == f.Resource.Block && emptyInputOf(f) == nil && !suitsDefaults(f) && soleMapOf(f) == nil
}

// soleMapOf is the place of a named map that a fault's resource alone takes, if its block lists no tags itself.
func soleMapOf(f lint.Fault) *lint.Place {
	if detail := breachOf(f); f.Part != "" || f.IsShared || f.Anchor.Block != f.Resource.Block || detail.listsTags || detail.usual != nil {
		return nil
	}
	for _, place := range f.Places {
		if at := offerOf(place); place.Reach == 1 && !at.InDefaults && at.Map.Kind == model.Binding && at.Map.Name != "" && !at.Map.IsInput() {
			return place
		}
	}
	return nil
}

// suitsDefaults reports whether a resource with no tags is all that its provider's default tags are there for.
func suitsDefaults(f lint.Fault) bool {
	if f.Part != "" || breachOf(f).hasOwnTags || f.Resource.Provider.DefaultTags.Len() == 0 || path.Dir(f.Anchor.At.File) != f.Root {
		return false
	}
	place := defaultsPlace(f)
	return place != nil && place.Reach == 1 && !place.IsLastResort
}

// codeFolder is where the top of a fault's code is, which for a Terragrunt unit may be elsewhere.
func codeFolder(f lint.Fault) string {
	file := f.Resource.Header.File
	for call := f.Resource.Call; call != nil; call = call.Parent {
		file = call.Header.File
	}
	if file == "" || source.IsRemote(file) {
		return f.Root
	}
	return path.Dir(file)
}

func tagsArgument(f lint.Fault) string { return tagsArgumentOf(f.Resource) }

func tagsArgumentOf(resource *model.Resource) string {
	tagging, _ := cloud.TaggingOf(resource.Type)
	return cmp.Or(strings.Join(tagging.Path, "."), "tags")
}

func destinationOf(f lint.Fault) model.Destination {
	at := f.Anchor.At
	var name model.Text
	switch input := emptyInputOf(f); {
	case f.IsShared && offerOf(f.Met).IsMap():
		name = mapName(f)
	case f.IsShared, suitsDefaults(f):
		return defaultsDestination(f)
	case input != nil:
		at, name = offerOf(input).emptyInput.At, model.Say("the value of %s", model.Quote(offerOf(input).emptyInput.Name))
	case soleMapOf(f) != nil:
		at, name = soleMapOf(f).Anchor.At, model.Quote(offerOf(soleMapOf(f)).Map.Name)
	case !isAtOwnBlock(f) && breachOf(f).input != "":
		name = model.Say("the %s of %s", model.Quote(breachOf(f).input), model.Quote(f.Anchor.Block))
	case !isAtOwnBlock(f):
		name = model.Quote(f.Anchor.Block)
	case shapeOf(f) == asBlocks:
		name = blockName(f.Resource)
	default:
		name = model.Say("the %s of %s", model.Term(tagsArgument(f)), blockName(f.Resource))
	}
	return model.Destination{At: at, Name: model.Say("%s%s", name, lint.PlaceNote(at))}
}

// blockName is a resource's declaration. A program's has no name that its author would know, so the resource stands for it, or
// its type if the resource's name is unknown.
func blockName(resource *model.Resource) model.Text {
	switch {
	case !resource.Provider.Bridged:
		return model.Quote(resource.Block)
	case strings.Contains(resource.Address, model.StandInKey):
		return model.Term(resource.Type)
	}
	return model.Quote(resource.Address)
}

// mapName is the shared map that a fault stands at, as its author would say it.
func mapName(f lint.Fault) model.Text {
	if step := offerOf(f.Met).Map; step.Kind == model.Binding {
		return model.Quote(step.Name)
	}
	return model.Quote(strings.TrimPrefix(f.Anchor.Block, "config."))
}

// defaultsDestination says where the default tags of a fault's provider go.
func defaultsDestination(f lint.Fault) model.Destination {
	provider, cloudName := f.Resource.Provider, "aws"
	setting := "aws:defaultTags"
	switch {
	case cloud.IsGoogle(f.Resource.Type):
		cloudName, setting = "google", "gcp:defaultLabels"
	case cloud.IsAzure(f.Resource.Type):
		cloudName = "azapi"
	}
	steps, _ := cloud.DefaultTagsArgument(cloudName)
	argument := model.Term(steps[0])
	switch {
	case provider.Bridged && provider.Displaced == nil:
		return model.Destination{At: provider.At, Name: model.Say("%s in the stack's settings%s", model.Quote(setting), lint.PlaceNote(provider.At))}
	case provider.Block != "":
		at := lint.AnchorOfDefaults(provider).At
		return model.Destination{At: at, Name: model.Say("the %s of %s%s", argument, model.Quote(provider.Block), lint.PlaceNote(at))}
	case provider.Bridged, provider.DefaultTags.Kind != model.Null:
		return model.Destination{At: model.Range{File: f.Root}, Name: model.Say("the %s of the provider of %s", argument, folderName(f.Root))}
	}
	block, folder := model.Quote("provider "+model.WriteString(path.Base(provider.Name)).String()), codeFolder(f)
	name := model.Say("the %s of a new %s block in %s", argument, block, folderName(folder))
	if folder != f.Root {
		// Two default configurations would be an error.
		name = model.Say("%s (or beside each unit, if other units generate one)", name)
	}
	return model.Destination{At: model.Range{File: folder}, Name: name}
}

func folderName(dir string) model.Text {
	if dir == "." {
		return model.Say("the top folder")
	}
	return model.Quote(dir)
}
