package neighbors

import (
	"path"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/lint"
)

// earlier is the blocks of the merge base.
type earlier struct {
	pass   *lint.Pass
	survey *survey
	// blocks has each with its neighbors, by the addresses of what it makes and by its place in the code.
	blocks map[string]placed
}

type placed struct {
	*block
	around *neighborhood
}

func (b *block) place() string { return path.Dir(b.at.File) + " " + b.name }

func earlierOf(pass *lint.Pass) earlier {
	was := earlier{pass: pass, blocks: map[string]placed{}}
	if pass.Change.Base.Result == nil {
		return was
	}
	was.survey = newSurvey(pass.Change.Base.Result)
	for _, around := range was.survey.neighborhoods {
		for _, b := range around.blocks {
			was.blocks[b.place()] = placed{b, around}
			if b.call != nil {
				was.blocks[b.call.Address] = placed{b, around}
			} else {
				was.blocks[b.made[0].Address] = placed{b, around}
			}
		}
	}
	return was
}

// had reports whether a block went without the tags before, beside neighbors that had them. A further instance, key or
// neighbor does not make that new.
func (e earlier) had(o omission) bool {
	was, existed := e.blocks[o.place()]
	if !existed && e.survey != nil {
		address := o.gaps[0].resource.Address
		if o.call != nil {
			address = o.call.Address
		}
		for _, former := range append(e.pass.Change.Base.PreviousAddresses(address), address) {
			if !existed {
				was, existed = e.blocks[former]
			}
		}
	}
	if !existed {
		return false
	}
	then := o
	if then.block = was.block; len(e.survey.gapsOf(then)) == 0 && o.custom.defaults == nil {
		return false
	}
	if o.custom.defaults != nil {
		return defaultsOf(e.survey.Result, lint.Providers(e.survey.Result)) != nil
	}
	return !slices.ContainsFunc(o.custom.names, was.takes) && slices.ContainsFunc(was.around.blocks, func(b *block) bool {
		return b != was.block && (len(b.maps) > 0 || len(o.custom.names) == 0 && !b.isUnread() && b.made[0].Own.Len() > 0)
	})
}
