package neighbors

import (
	"cmp"
	"path"
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// earlier is the blocks of the merge base.
type earlier struct {
	pass   *lint.Pass
	survey *survey
	// blocks has each by the addresses of what it makes and by its place in the code.
	blocks map[string]*block
}

func (b *block) place() string { return path.Dir(b.at.File) + " " + b.name }

func earlierOf(pass *lint.Pass) earlier {
	was := earlier{pass: pass, blocks: map[string]*block{}}
	if pass.Change.Base.Result == nil {
		return was
	}
	was.survey = newSurvey(pass.Change.Base.Result)
	for _, around := range was.survey.neighborhoods {
		around.findMaps(was.survey.Result)
		for _, b := range around.blocks {
			was.blocks[b.place()] = b
			if b.call != nil {
				was.blocks[b.call.Address] = b
			} else {
				was.blocks[b.made[0].Address] = b
			}
		}
	}
	return was
}

// had reports whether a block went without the tags before. A further instance, key or neighbor does not make that new, but
// a change that gives the tags to its neighbors and passes it over does.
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
		// The base may not have called the block's module, or may not parse.
		return !slices.ContainsFunc(e.pass.Change.Base.Diff(), func(hunk model.Hunk) bool { return hunk.Head.Overlaps(o.at) })
	}
	if o.custom.defaults != nil {
		return defaultsOf(e.survey.Result, lint.Providers(e.survey.Result)) != nil
	}
	if !e.lacked(was, o) {
		return false
	}
	retagged := 0
	for _, taker := range o.custom.takers {
		if former := e.blocks[taker.place()]; former != nil && len(former.maps) == 0 && e.lacked(former, o) {
			retagged++
		}
	}
	return !slices.ContainsFunc(o.custom.names, was.takes) && 2*retagged <= len(o.custom.takers)
}

// lacked reports whether a block of the merge base went without the tags of an omission.
func (e earlier) lacked(was *block, o omission) bool {
	o.block, o.input = was, cmp.Or(o.input, o.custom.takers[0].given.Name)
	return len(e.survey.gapsOf(o)) > 0
}
