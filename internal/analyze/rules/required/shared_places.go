package required

import (
	"path"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
	"github.com/tagtrace/tagtrace/internal/source"
)

// inlet is a way for a key to reach several resources: a map that they take, or their provider's defaults.
type inlet struct {
	model.SharedPlace
	name   string
	anchor model.Anchor
	// reached are the resources, without what they launch.
	reached []*subject
	// places has its place for each key, or nil where it does not suit the key.
	places lint.Memo[string, *lint.Place]
}

// offer is what this family keeps of a place.
type offer struct {
	model.SharedPlace
	// asked is the value that the policy gives the key there, if any.
	asked string
	// lacking counts the resources that it reaches and that lack the key.
	lacking int
	// isUntaggedType is set on the place of all resources of a type, none of which has tags though others do.
	isUntaggedType bool
	// emptyInput is set on the place of a root's variable that the resources take, and that nothing fills.
	emptyInput model.Step
}

// FaultDetail marks the type as a detail.
func (offer) FaultDetail() {}

func offerOf(place *lint.Place) (detail offer) {
	if place != nil {
		detail, _ = place.Detail.(offer)
	}
	return detail
}

// inlets knows those of one deployment.
type inlets struct {
	root       string
	isReusable bool
	known      lint.Memo[inletID, *inlet]
	// of lists each resource's, nearest first.
	of map[*model.Resource][]*inlet
	// taggedTypes are those of which some resource has tags of its own.
	taggedTypes map[string]bool
	// firstOfType is the first block of each type, and repeatedTypes are those that have another.
	firstOfType   map[string]model.Range
	repeatedTypes map[string]bool
	lastResorts   lint.Memo[string, *lint.Place]
}

type inletID struct {
	name, owner string
	provider    *model.Provider
}

func newInlets(of *model.Deployment, all []subject) *inlets {
	in := &inlets{
		root: of.Root, isReusable: of.Reusable, known: lint.Memo[inletID, *inlet]{}, of: map[*model.Resource][]*inlet{}, taggedTypes: map[string]bool{},
		firstOfType: map[string]model.Range{}, repeatedTypes: map[string]bool{}, lastResorts: lint.Memo[string, *lint.Place]{},
	}
	ofProvider := lint.Memo[*model.Provider, []*inlet]{}
	for i, s := range all {
		if s.launchedKind != "" {
			continue
		}
		found := in.maps(s.written, s.Resource, nil)
		if takesDefaults(s.Resource) {
			found = withInlets(found, ofProvider.Get(s.Provider, func() []*inlet { return in.defaults(s.Provider) }))
		}
		for _, each := range found {
			each.reached = append(each.reached, &all[i])
		}
		in.of[s.Resource] = found
		if first, isSeen := in.firstOfType[s.Type]; !isSeen {
			in.firstOfType[s.Type] = s.Header
		} else if first != s.Header {
			in.repeatedTypes[s.Type] = true
		}
		if s.written.Len() > 0 || s.written.IsOpen() {
			in.taggedTypes[s.Type] = true
		}
	}
	return in
}

// takesDefaults is false too for a version of the provider that has none.
func takesDefaults(resource *model.Resource) bool {
	since := cloud.HasDefaultTags
	if cloud.IsGoogle(resource.Type) {
		since = cloud.HasDefaultLabels
	}
	return flow.TakesDefaults(resource) && resource.Provider.Versions.Within(since) != model.No
}

// withInlets adds those that are not there yet.
func withInlets(found, more []*inlet) []*inlet {
	for _, next := range more {
		if !slices.ContainsFunc(found, func(other *inlet) bool { return other.name == next.name }) {
			found = append(slices.Clip(found), next)
		}
	}
	return found
}

// maps lists where the maps are written that some tags are made from, nearest first. A module that takes tags from its
// caller leaves its own out, since each caller has its own values.
func (in *inlets) maps(tags model.Value, resource *model.Resource, provider *model.Provider) (found []*inlet) {
	supply, isSupplied := model.SupplyOfMap(tags, resource)
	isModulesOwn := func(step model.Step) bool {
		depth, outermost := len(step.Owner), len(supply.Argument.Owner)
		return isSupplied && resource.IsUnder(step.Owner) && (depth > outermost || depth == outermost && step.Kind != model.Argument)
	}
	for _, trail := range slices.Backward(tags.Sources()) {
		steps := trail.Steps()
		i := slices.IndexFunc(steps, func(step model.Step) bool { return step.Block != "" && !source.IsRemote(step.At.File) })
		if i < 0 || steps[i].Kind != model.Binding && steps[i].Kind != model.Argument || steps[i].At.Line == 0 || isModulesOwn(steps[i]) {
			continue
		}
		step := steps[i]
		// An input that is left empty is there to be set from outside, which would take the key away again.
		if step.IsInput() && !slices.ContainsFunc(tags.Entries(), func(tag model.Entry) bool { return step.At.Contains(tag.Origin.Start()) }) {
			continue
		}
		if steps[0].Kind == model.MapEntry && step.At.Contains(steps[0].At) {
			step = steps[0]
		}
		anchor := model.Anchor{At: step.At, Block: model.NameWithin(steps[i], steps[:i], func(holder model.Range) bool { return holder.Contains(step.At) })}
		found = withInlets(found, []*inlet{in.inlet(lint.PlaceAt(anchor).Name, anchor, step, provider)})
	}
	return found
}

// defaults lists the maps that a provider's default tags are made from, the provider itself, and then all of the root's
// configurations of it as one.
func (in *inlets) defaults(provider *model.Provider) []*inlet {
	if source.IsRemote(provider.At.File) {
		return nil
	}
	found := in.maps(provider.DefaultTags, &model.Resource{}, provider)
	var anchor model.Anchor
	switch {
	case provider.Block != "":
		anchor = lint.AnchorOfDefaults(provider)
		found = withInlets(found, []*inlet{in.inlet(lint.PlaceAt(anchor).Name, anchor, model.Step{}, provider)})
	case len(found) > 0:
		anchor = found[0].anchor
	}
	return append(found, in.inlet("providers\x00"+in.root+"\x00"+provider.Name, anchor, model.Step{}, provider))
}

func (in *inlets) inlet(name string, anchor model.Anchor, step model.Step, provider *model.Provider) *inlet {
	return in.known.Get(inletID{name, step.Owner, provider}, func() *inlet {
		shared := model.SharedPlace{Map: step, InDefaults: provider != nil}
		return &inlet{SharedPlace: shared, name: name, anchor: anchor, places: lint.Memo[string, *lint.Place]{}}
	})
}

// placesFor lists where a subject could be given a key along with others, nearest first.
func (in *inlets) placesFor(s subject, requirement *policy.Requirement) (places []*lint.Place) {
	found := in.of[s.Resource]
	if s.launchedKind != "" {
		found = withInlets(found, in.maps(s.written, s.writer, nil))
		// A launcher that takes no tags itself can still pass on those of a resource that takes the defaults.
		if way := s.launch.WayFor(requirement.Key); way.TakesDefaults && way.Holder != nil {
			found = withInlets(found, in.of[way.Holder])
		}
	}
	asked, _ := requirement.Value()
	for _, each := range found {
		if place := each.places.Get(requirement.Key, func() *lint.Place { return each.placeFor(requirement.Key, asked) }); place != nil && offerOf(place).asked == asked {
			places = append(places, place)
		}
	}
	if input, takes := emptyInput(s); takes && !convention.NamesResource(requirement.Key) {
		places = append(places, in.lastResorts.Get(input.Name, func() *lint.Place {
			return &lint.Place{Name: input.At.File + "\x00" + input.Name + "\x00empty", IsLastResort: true, Detail: offer{emptyInput: input}}
		}))
	}
	if !in.taggedTypes[s.Type] {
		places = append(places, in.lastResorts.Get(s.Type, func() *lint.Place { return in.untagged(s.Type) }))
	}
	// One change to a module tags all that it keeps from its callers. Several blocks of a type that is never tagged are a matter of that type.
	if in.isLeftToModule(s) && (in.taggedTypes[s.Type] || !in.repeatedTypes[s.Type]) {
		name := "module\x00" + path.Dir(s.Header.File)
		places = append(places, in.lastResorts.Get(name, func() *lint.Place { return &lint.Place{Name: name, IsLastResort: true} }))
	}
	return places
}

// isLeftToModule reports whether a resource is in one of the repository's modules, and takes no tags from a caller.
func (in *inlets) isLeftToModule(s subject) bool {
	if _, isSupplied := model.SupplyOfMap(s.written, s.Resource); isSupplied || s.launchedKind != "" || s.Header.Line == 0 || source.IsRemote(s.Header.File) {
		return false
	}
	return s.Call != nil || in.isReusable || path.Dir(s.Header.File) != in.root && !s.Provider.Bridged
}

// holderPlaces has the tags of another resource, if a launcher passes those on as it is.
func holderPlaces(s subject, key string) []*lint.Place {
	if s.launch == nil {
		return nil
	}
	way := s.launch.WayFor(key)
	if way.Holder == nil || way.Holder == s.Resource || way.Switch != "" {
		return nil
	}
	return []*lint.Place{lint.PlaceAt(model.AnchorOfMap(flow.OwnTags(way.Holder), way.Holder))}
}

// emptyInput finds the root's variable that is all there is to a resource's tags, and has none.
func emptyInput(s subject) (model.Step, bool) {
	if s.launchedKind != "" || s.written.Len() > 0 {
		return model.Step{}, false
	}
	for _, trail := range s.written.Sources() {
		steps := trail.Steps()
		if i := slices.IndexFunc(steps, func(step model.Step) bool { return step.Block != "" }); i >= 0 && steps[i].IsRootInput() && !source.IsRemote(steps[i].At.File) {
			return steps[i], steps[i].At.Line > 0
		}
	}
	return model.Step{}, false
}

// emptyInputOf is the place of the variable that a fault's key should be given in, or nil.
func emptyInputOf(f lint.Fault) *lint.Place {
	if i := slices.IndexFunc(f.Places, func(place *lint.Place) bool { return offerOf(place).emptyInput.Name != "" }); i >= 0 && !f.IsShared {
		return f.Places[i]
	}
	return nil
}

// clearing lists the places where a new key would get to a subject with no other edit.
func (in *inlets) clearing(s subject, requirement *policy.Requirement) []*lint.Place {
	var way flow.Way
	if s.launch != nil {
		way = s.launch.WayFor(requirement.Key)
	}
	return slices.DeleteFunc(in.placesFor(s, requirement), func(place *lint.Place) bool {
		return place.IsLastResort || s.launch != nil && (way.Switch != "" || !arrivesBy(way, place, s.Resource))
	})
}

// untagged is the place of a type that is never tagged, or of the whole root if nothing is.
func (in *inlets) untagged(resourceType string) *lint.Place {
	if len(in.taggedTypes) == 0 {
		return &lint.Place{Name: "root\x00" + in.root, IsLastResort: true}
	}
	return &lint.Place{Name: "type\x00" + resourceType, IsLastResort: true, Detail: offer{isUntaggedType: true}}
}

// whereDeleted narrows some places to the map that a change took the key from, if that is among them.
func whereDeleted(places []*lint.Place, deleted *model.DeletedTag) []*lint.Place {
	if deleted == nil {
		return places
	}
	was, _ := model.AnchorOfEntry(deleted.Tag)
	if i := slices.IndexFunc(places, func(place *lint.Place) bool { return place.Anchor.ID() == was.ID() }); i >= 0 && was.Block != "" {
		return places[i : i+1]
	}
	return places
}

// placeFor is nil if the policy asks another value of something that the inlet reaches, or does not ask for the key on most.
func (i *inlet) placeFor(key, asked string) *lint.Place {
	lacking, unasked := 0, 0
	for _, s := range i.reached {
		at := slices.IndexFunc(s.requirements, func(r policy.Requirement) bool { return r.Key == key })
		if at < 0 {
			unasked++
			continue
		}
		if value, _ := s.requirements[at].Value(); value != asked {
			return nil
		}
		if status, _ := s.status(s.requirements[at]); status == missing {
			lacking++
		}
	}
	if unasked > 0 && (i.InDefaults || unasked >= lacking) {
		return nil
	}
	return &lint.Place{
		Name: i.name, Anchor: i.anchor, Reach: len(i.reached), Detail: offer{asked: asked, SharedPlace: i.SharedPlace, lacking: lacking},
		// Resources do not share their names.
		IsLastResort: asked == "" && convention.NamesResource(key),
	}
}

// defaultsPlace is the place of a fault's provider, or nil if its defaults cannot take the key.
func defaultsPlace(f lint.Fault) *lint.Place {
	for _, place := range f.Places {
		if detail := offerOf(place); detail.InDefaults && !detail.IsMap() {
			return place
		}
	}
	return nil
}

// renamePlaces are the line that wrote a misspelled key, and the argument that passes it on.
func renamePlaces(remedy model.RenameTag) (places []*lint.Place) {
	category := model.Category(remedy.Key)
	if written := lint.EntryPlace(model.Entry{Origin: remedy.Tag.Origin}, category); written != nil && written.Anchor.At.File != "" {
		places = append(places, written)
	}
	if anchor := model.AnchorOfTag(remedy.Tag, remedy.Resource); !source.IsRemote(anchor.At.File) {
		places = append(places, lint.PlaceAt(anchor.In(category)))
	}
	return places
}
