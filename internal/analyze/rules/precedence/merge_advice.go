package precedence

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/source"
)

// reorderAdvice gives the merge in which the loser wins, and where it goes, without a full stop.
func (c conflict) reorderAdvice() model.Text {
	entry := model.Lines(model.WriteTag(c.loser))
	before := c.loser.LostTo.Steps()
	if len(before) == 0 || len(before) >= len(c.won) || before[0] != c.won[0] {
		// It lost to a third value first, so the winner's trail does not show where.
		return model.Say("Where the maps are merged, put the one that has %s last", entry)
	}
	at := c.won[len(before)].At
	if len(before) == 1 {
		at = c.won[0].At
	}
	winner, isWinnerWhole := mergedAs(c.winner, before)
	loser, isLoserWhole := mergedAs(c.loser, c.lost)
	if !isWinnerWhole || !isLoserWhole {
		return model.Say("In the merge at %s, put the map that has %s last", model.Position(at), entry)
	}
	return model.Say("In the merge at %s, put %s last, as in %s", model.Position(at), model.Lines(loser), model.Lines(model.WriteMerge(winner, loser)))
}

// mergedAs is how a tag's map is written in the merge that its steps lead to. One that is picked out of a larger value
// has no name that the steps show.
func mergedAs(tag model.Entry, steps []model.Step) (code model.Code, isWhole bool) {
	last := steps[len(steps)-1]
	switch {
	case len(steps) == 1:
		return model.WriteTag(tag), true
	case slices.ContainsFunc(steps[1:], func(step model.Step) bool { return step.Kind == model.MapEntry }):
		return code, false
	case last.Kind == model.Argument && strings.HasPrefix(last.Block, "module."):
		return model.WriteBare("var." + last.Name), true
	}
	return model.WriteBare(last.Name), last.Kind == model.Binding && !strings.HasPrefix(last.Block, "output.")
}

// moduleAdvice is for a caller's value that loses in a module, which the caller can edit only if it is local. Where the
// module gives its resources several values, no other order would keep them.
func (c conflict) moduleAdvice(hasSeveralValues bool) model.Text {
	call, _ := c.passedBy()
	var input model.Text
	for _, step := range c.winner.Value.Trail.Steps() {
		if (step.Kind == model.Argument || step.Kind == model.Omitted) && step.Owner == call.Owner {
			input = model.Lines(model.WriteArgument(step.Name, model.Blank))
		}
	}
	switch isRemote := source.IsRemote(c.won[0].At.File); {
	case hasSeveralValues:
		return model.Say("The module gives its resources values of their own, so rename or delete %s here.", model.KeysSlot)
	case isRemote && input != nil:
		return model.Say("The module's value comes from an input, so set %s in the module's call, or rename %s.", input, model.KeysSlot)
	case isRemote:
		return model.Say("The module is remote, so rename or delete %s here, or set the input that the module's value comes from.", model.KeysSlot)
	case input != nil:
		return model.Say("%s, or set %s in the module's call.", c.reorderAdvice(), input)
	}
	return model.Say("%s, or delete %s here.", c.reorderAdvice(), model.KeysSlot)
}
