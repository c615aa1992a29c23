package model

// RemoveOwnTags takes tags out of a resource's own.
type RemoveOwnTags struct {
	Resource *Resource
	Tags     []Entry
}

// Effect lets the tags arrive another way.
func (r RemoveOwnTags) Effect() Effect {
	var effect Effect
	for _, tag := range r.Tags {
		effect.Moved = append(effect.Moved, tag.Key)
	}
	return effect
}

// SetTagValue gives a tag another value.
type SetTagValue struct {
	Resource *Resource
	Tag      Entry
	Value    string
}

// Effect allows the tag to change.
func (r SetTagValue) Effect() Effect { return Effect{Keys: []string{r.Tag.Key}} }

// RenameTag gives a tag another key.
type RenameTag struct {
	Resource *Resource
	Tag      Entry
	Key      string
}

// Effect allows the old key to go.
func (r RenameTag) Effect() Effect {
	return Effect{Keys: []string{r.Tag.Key}, Renamed: []string{r.Tag.Key}}
}

// LowerCaseTags puts keys and values in lower case where they are given to a resource or its provider, and leaves
// the map that they come from as it is.
type LowerCaseTags struct {
	Resource *Resource
	// Tag is one that needs it, and Keys are all that will change.
	Tag  Entry
	Keys []string
}

// Effect allows the tags to change.
func (r LowerCaseTags) Effect() Effect { return Effect{Keys: r.Keys, Renamed: r.Keys} }

// RemoveTagWhereWritten removes a tag at the place where it was written, or failing that, from one resource.
type RemoveTagWhereWritten struct {
	Resource *Resource
	Tag      Entry
}

// Effect allows the tag to go in the finding's roots.
func (r RemoveTagWhereWritten) Effect() Effect {
	return Effect{Keys: []string{r.Tag.Key}, Local: []string{r.Tag.Key}}
}

// RemoveTagFromResource takes a tag off a resource, and off nothing that has it rightly.
type RemoveTagFromResource struct {
	Resource *Resource
	Tag      Entry
}

// Effect allows the tag to go where the finding is.
func (r RemoveTagFromResource) Effect() Effect {
	return Effect{Keys: []string{r.Tag.Key}, Confined: []string{r.Tag.Key}}
}

// AddTagToResource puts a tag on a resource, and on nothing that lacks it rightly. For a node group it goes on the scaling
// group that EKS makes.
type AddTagToResource struct {
	Resource   *Resource
	Key, Value string
	// Like is a tag written elsewhere with the same key, or a key that ends in the same name, whose source can be reused.
	Like Entry
	// Propagated is set when a scaling group must pass the tag on.
	Propagated bool
}

// Effect keeps the key from spreading.
func (r AddTagToResource) Effect() Effect { return Effect{Confined: []string{r.Key}} }

// QuoteKey quotes a key that the language would otherwise read as a number or an expression.
type QuoteKey struct {
	// At is the entry, and Key is what its author wrote. Became is what the language made of that, if anything.
	At          Range
	Key, Became string
}

// Effect allows the mangled key to go.
func (r QuoteKey) Effect() Effect { return Effect{Keys: []string{r.Became}} }

// KeyByItem has a loop over a list take each tag's key from the item, and not from its position.
type KeyByItem struct {
	// Positions are the keys that the loop gives now, and Origin is the way that the first came.
	Positions []string
	Origin    *Trail
}

// Effect allows the numbered keys to go.
func (r KeyByItem) Effect() Effect { return Effect{Keys: r.Positions} }

// UseInput has a module or component use an input that it drops.
type UseInput struct {
	// Call is nil for an input of the root.
	Call *Call
	// Path is the input's name, then those of the attributes that lead to the tags. At is where the last is written.
	Path []string
	At   Range
	// Branch is the one resource block that lacks an input which its counterpart takes, or empty.
	Branch string
}

// Effect asks that the tags arrive, since an input can be accepted and still go nowhere.
func (r UseInput) Effect() Effect {
	if r.Call == nil {
		return Effect{MustArrive: true}
	}
	return Effect{MustArrive: true, Within: r.Call.Address + "."}
}

// KeepTag makes the author's value of a tag the one that lands.
type KeepTag struct {
	Resource *Resource
	Tag      Entry
	// Winner is the tag that lands instead, where that is known.
	Winner Entry
}

// Effect allows the tag to change.
func (r KeepTag) Effect() Effect { return Effect{Keys: []string{r.Tag.Key}} }

// NestTags moves a map of tags one level down, under a name.
type NestTags struct {
	// At is the setting whose value the map is, and Key one of the map's keys.
	At         Range
	Key, Under string
}

// Effect is none.
func (NestTags) Effect() Effect { return Effect{} }
