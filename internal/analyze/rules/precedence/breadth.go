package precedence

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/flow"
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// writtenTag tells one entry of the source from every other. The entries of a data file all start at one place.
type writtenTag struct {
	key, value string
	at         model.Range
}

func writtenAs(tag model.Entry) writtenTag {
	return writtenTag{tag.Key, tag.Value.Text, tag.Origin.Start()}
}

// addresses holds resources, and calls that could not be read, each with the call that makes it.
type addresses map[string]*model.Call

// audiences says what each entry of a deployment is given to, whether it wins there or not. It counts a key when first asked.
type audiences struct {
	traced  *flow.Result
	counted map[string]bool
	of      map[writtenTag]addresses
	// compared remembers covers, since two entries may meet on every resource.
	compared map[comparison]bool
}

type comparison struct {
	wide, narrow writtenTag
	call         string
}

var audiencesOf = lint.Shared(func(pass *lint.Pass) *audiences {
	return &audiences{pass.Tags, map[string]bool{}, map[writtenTag]addresses{}, map[comparison]bool{}}
})

func (a *audiences) served(tag model.Entry) addresses {
	if a.counted[tag.Key] {
		return a.of[writtenAs(tag)]
	}
	a.counted[tag.Key] = true
	count := func(address string, within *model.Call, tags model.Value) {
		entry, has := tags.Entry(tag.Key)
		for given := &entry; has == model.Yes && given != nil; given = given.Overrides {
			written := writtenAs(*given)
			if a.of[written] == nil {
				a.of[written] = addresses{}
			}
			a.of[written][address] = within
		}
	}
	for _, tags := range a.traced.Maps() {
		if !tags.Combined {
			count(tags.Address, tags.Call, tags.Written)
			count(tags.Address, tags.Call, tags.Tags)
		}
	}
	for _, call := range a.traced.Unread {
		for _, argument := range call.Args.Entries() {
			count(call.Address, call.Parent, argument.Value)
		}
	}
	return a.of[writtenAs(tag)]
}

// servesMore reports whether one entry is given to all that another is, and to more. With a call, only what that makes counts.
func (a *audiences) servesMore(wide, narrow model.Entry, call string) bool {
	return a.covers(wide, narrow, call) && !a.covers(narrow, wide, call)
}

func (a *audiences) covers(wide, narrow model.Entry, call string) bool {
	asked := comparison{writtenAs(wide), writtenAs(narrow), call}
	answer, isKnown := a.compared[asked]
	if !isKnown {
		answer = a.served(narrow).under(call, a.served(wide))
		a.compared[asked] = answer
	}
	return answer
}

// under reports whether those of the addresses that a call makes are all among some others.
func (s addresses) under(call string, others addresses) bool {
	for address, within := range s {
		if _, isAmong := others[address]; !isAmong && isWithin(within, call) {
			return false
		}
	}
	return true
}

// isWithin reports whether a call is the one at an address or below it. The empty address is the root's.
func isWithin(call *model.Call, address string) bool {
	return address == "" || call != nil && (call.Address == address || isWithin(call.Parent, address))
}

// servesOthers reports whether the loser is given to more than a call, as the entry of a map for everything is.
func (c conflict) servesOthers(call model.Step) bool {
	if call.IsUnitInputs() {
		return !call.At.Contains(c.lost[0].At) || path.Dir(call.At.File) != c.audiences.traced.Root
	}
	for _, within := range c.audiences.served(c.loser) {
		if !isWithin(within, call.Owner) {
			return true
		}
	}
	return false
}

// broadInputWins reports whether a module's input for many things beats one for fewer.
func (c conflict) broadInputWins(losing model.Step) bool {
	winning := argumentOf(c.won, losing.Owner)
	switch {
	case winning.Name == losing.Name, c.isForItem(c.won), c.audiences.servesMore(c.loser, c.winner, losing.Owner):
		return false
	case convention.SoundsLikeOverride(winning.Name), convention.SoundsLikeFallback(losing.Name):
		return false
	case c.isForItem(c.lost), c.audiences.servesMore(c.winner, c.loser, losing.Owner), c.audiences.servesMore(c.winner, c.loser, ""):
		return true
	}
	// To the module the two are alike, so its order says which refines the other, unless it names them the other way.
	return convention.SoundsBroad(winning.Name) && !convention.SoundsBroad(losing.Name)
}

// mayBeBroader reports whether the winner serves the same resources as the loser, or a greater number.
func (c conflict) mayBeBroader() bool {
	return len(c.audiences.served(c.winner)) > len(c.audiences.served(c.loser)) || c.audiences.covers(c.winner, c.loser, "")
}

// isForItem reports whether a tag is written in the item of a collection that the resource is made for.
func (c conflict) isForItem(steps []model.Step) bool {
	return slices.ContainsFunc(steps[1:], func(step model.Step) bool {
		return step.Kind == model.MapEntry && step.At.Contains(steps[0].At) && strings.Contains(c.Address, "["+strconv.Quote(step.Name)+"]")
	})
}

// layersApart counts the folders by which the winner is written above the loser, where both are on the way down to the
// root. A file there serves every root below it.
func (c conflict) layersApart() int {
	depth := func(first model.Step) (int, bool) {
		dir := path.Dir(first.File())
		if dir == "." {
			return 0, true
		}
		return strings.Count(dir, "/") + 1, strings.HasPrefix(c.audiences.traced.Root+"/", dir+"/")
	}
	winner, isWinnerLayer := depth(c.won[0])
	loser, isLoserLayer := depth(c.lost[0])
	if !isWinnerLayer || !isLoserLayer {
		return 0
	}
	return loser - winner
}

// losesToOuterLayer reports whether a file above the loser's beats it. A variable is meant to beat the root's own code,
// wherever it is given.
func (c conflict) losesToOuterLayer() bool {
	isSetFromOutside := slices.ContainsFunc(c.won, model.Step.IsRootInput) && strings.HasSuffix(c.lost[0].File(), ".tf")
	return c.layersApart() > 0 && !c.isHandedIn() && !isSetFromOutside
}

// isHandedIn reports whether the winner is the word of whoever calls the code that has the loser.
func (c conflict) isHandedIn() bool {
	return slices.ContainsFunc(c.won[:c.meeting()], func(step model.Step) bool {
		isCall := step.Kind == model.Argument || step.Kind == model.Omitted || step.IsUnitInputs()
		return isCall && !slices.Contains(c.lost, step)
	})
}

// meeting is the position in the winner's steps of the declaration that merges the two.
func (c conflict) meeting() int {
	last := c.lost[len(c.lost)-1].At
	if i := slices.IndexFunc(c.won, func(step model.Step) bool { return step.Block != "" && step.At.Contains(last) }); i >= 0 && len(c.lost) == 1 {
		return i
	}
	if before := c.loser.LostTo.Steps(); len(before) > 0 && before[0] == c.won[0] {
		return min(len(before), len(c.won))
	}
	return len(c.won)
}

// sharedMap finds the name of the map that a tag is a direct entry of. One picked out of a larger map has none.
func sharedMap(steps []model.Step) (model.Step, bool) {
	if len(steps) < 2 || steps[1].Kind != model.Binding {
		return model.Step{}, false
	}
	return steps[1], true
}

// losesToShared reports whether the winner's map is a shared one, and the loser was written for less than that is for.
func (c conflict) losesToShared() (shared model.Step, loses bool) {
	shared, isShared := sharedMap(c.won)
	if c.won[0].File() != c.won[0].At.File {
		// A data file is named by whatever reads it.
		if i := slices.IndexFunc(c.won, func(step model.Step) bool { return step.Kind == model.Binding }); i >= 0 {
			shared, isShared = c.won[i], true
		}
	}
	setsKeyItself := shared.At.Contains(c.won[0].At) || shared.IsInput()
	if !isShared || !setsKeyItself || slices.ContainsFunc(c.lost, func(step model.Step) bool { return step.At == shared.At }) {
		return shared, false
	}
	if c.isHandedIn() || c.layersApart() < 0 || c.audiences.servesMore(c.loser, c.winner, "") || convention.SoundsLikeOverride(shared.Name) {
		return shared, false
	}
	own, isNamed := sharedMap(c.lost)
	if isNamed && shared.IsInput() && convention.SoundsLikeFallback(own.Name) {
		return shared, false
	}
	if c.isForItem(c.lost) || c.audiences.servesMore(c.winner, c.loser, "") {
		return shared, true
	}
	if !isNamed {
		meeting := c.meeting()
		if len(c.lost) > 1 || meeting < 2 || meeting == len(c.won) {
			return shared, false
		}
		// An entry in the merge itself is for that one resource or call, unless the result has a name.
		if own = c.won[meeting]; own.Kind != model.Binding || own.IsUnitInputs() {
			return shared, !convention.SoundsSpecific(shared.Name)
		}
	}
	// The trails leave it open. A map that yields to a plain variable holds defaults.
	isForAll := convention.SoundsShared(shared.Name) || !shared.IsInput() && convention.SoundsBroad(shared.Name)
	return shared, isForAll && !convention.SoundsBroad(own.Name) && c.mayBeBroader()
}
