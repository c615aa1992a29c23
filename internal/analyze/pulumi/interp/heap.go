package interp

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

// entry is a key with its value, an item of a list, a variable's content or an argument.
type entry struct {
	key   string
	value value
	// origin is the way the key came, and at where the entry was written.
	origin    *model.Trail
	at        *model.Range
	overrides *entry
	// lostTo is as in model.Entry.
	lostTo *model.Trail
	// maybe is set on an entry that only some paths made.
	maybe bool
	// numeric is set when the key is a number.
	numeric bool
}

// state is the content of a store.
type state struct {
	entries []entry
	// open holds the possible starts of further keys, as in the model.
	open    []string
	sources []*model.Trail
	// layers are what the further keys or items come from, in a traced run.
	layers []*trace.Term
}

// store is anything that can change. Changes go through heap.touch.
type store struct {
	state
	stamp  int
	isList bool
	// readers are the resources that were given it.
	readers []*sending
	writes  int
}

// snapshot is the heap as it was on a path that has been set aside. It holds only the stores that changed since.
type snapshot struct {
	id    int
	saved []savedState
	// certain marks one that is kept only to go back to, and is no other branch.
	certain bool
}

type savedState struct {
	store *store
	state state
}

type heap struct {
	clock int
	live  []*snapshot
	// copied counts the entries moved or searched, which cost time that steps do not show.
	copied int
	tracer *tracer
	// reader is the resource whose properties are being converted, and stale has those whose maps have changed since.
	reader *sending
	stale  []*sending
}

func (h *heap) takeSnapshot() *snapshot {
	h.clock++
	taken := &snapshot{id: h.clock}
	h.live = append(h.live, taken)
	return taken
}

func (h *heap) release(released *snapshot) {
	h.copied += len(h.live)
	h.live = slices.DeleteFunc(h.live, func(s *snapshot) bool { return s == released })
}

// openBranches counts the other paths that the program may have taken instead of this one.
func (h *heap) openBranches() int {
	count := 0
	for _, s := range h.live {
		if !s.certain {
			count++
		}
	}
	return count
}

// hasBranchedSince reports whether the program may have taken another path since a time on the clock.
func (h *heap) hasBranchedSince(clock int) bool {
	return slices.ContainsFunc(h.live, func(s *snapshot) bool { return !s.certain && s.id > clock })
}

func (s state) clone() state {
	return state{entries: slices.Clone(s.entries), open: slices.Clip(s.open), sources: slices.Clip(s.sources), layers: s.layers}
}

// touch readies a store for a change.
func (h *heap) touch(s *store) {
	s.writes++
	h.noteChange(s)
	h.save(s)
}

// save keeps a store's state for the snapshots that lack it.
func (h *heap) save(s *store) {
	shared := false
	for i := len(h.live) - 1; i >= 0 && h.live[i].id > s.stamp; i-- {
		h.live[i].saved = append(h.live[i].saved, savedState{s, s.state})
		h.copied += 4
		shared = true
	}
	if shared {
		h.copied += 4 * len(s.entries)
		s.state = s.clone()
	}
	s.stamp = h.clock
}

// restore goes back to a snapshot, and uses it up.
func (h *heap) restore(s *snapshot) {
	h.release(s)
	for _, saved := range s.saved {
		h.save(saved.store)
		h.copied += 4 * len(saved.state.entries)
		saved.store.state = saved.state.clone()
	}
}

// merge keeps what the heap and a snapshot agree on, and uses the snapshot up. With repeated, what happened since may
// have happened any number of times.
func (h *heap) merge(s *snapshot, repeated bool) {
	h.release(s)
	for _, saved := range s.saved {
		h.save(saved.store)
		if saved.store.isList {
			h.copied += 4 * len(saved.store.entries)
			saved.store.state = h.eitherList(saved.state, saved.store.state, repeated)
		} else {
			h.copied += 4*len(saved.store.entries) + len(saved.state.entries)*len(saved.store.entries)/4
			saved.store.state = eitherMap(saved.state, saved.store.state)
		}
	}
}

func (s state) find(key string) int {
	for i := range s.entries {
		if s.entries[i].key == key {
			return i
		}
	}
	return -1
}

func (s state) mayHold(key string) bool {
	return slices.ContainsFunc(s.open, func(start string) bool { return strings.HasPrefix(key, start) })
}

// isExact reports whether the entries are all that there is, and all there.
func (s state) isExact() bool {
	return len(s.open) == 0 && !slices.ContainsFunc(s.entries, func(e entry) bool { return e.maybe })
}

func union[T comparable](a, b []T) []T {
	a = slices.Clip(a)
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

const maxSources = 32

func eitherMap(a, b state) state {
	joined := state{open: union(a.open, b.open), sources: union(a.sources, b.sources), layers: layered(a.layers, b.layers...)}
	joined.sources = joined.sources[:min(len(joined.sources), maxSources)]
	oneSided := func(e entry, other state) entry {
		if e.maybe = true; other.mayHold(e.key) {
			e.value = overridable(e.value, unknown, other.layers)
		}
		return e
	}
	for _, e := range a.entries {
		if i := b.find(e.key); i >= 0 {
			joined.entries = append(joined.entries, eitherEntry(e, b.entries[i]))
		} else {
			joined.entries = append(joined.entries, oneSided(e, b))
		}
	}
	for _, e := range b.entries {
		if a.find(e.key) < 0 {
			joined.entries = append(joined.entries, oneSided(e, a))
		}
	}
	return joined
}

func eitherEntry(a, b entry) entry {
	a.value, a.maybe = either(a.value, b.value), a.maybe || b.maybe
	if a.overrides != b.overrides {
		a.overrides = nil
	}
	return a
}

func (h *heap) eitherList(a, b state, repeated bool) state {
	joined := state{open: union(a.open, b.open), layers: layered(a.layers, b.layers...)}
	shared := 0
	for shared < min(len(a.entries), len(b.entries)) &&
		(len(a.entries) == len(b.entries) || same(a.entries[shared].value, b.entries[shared].value)) {
		joined.entries = append(joined.entries, eitherEntry(a.entries[shared], b.entries[shared]))
		shared++
	}
	rest := slices.Concat(a.entries[shared:], b.entries[shared:])
	if len(rest) > 0 && repeated || len(rest) > maxItems {
		joined.open, joined.layers = model.AnyKey, layered(joined.layers, h.tracer.stateTerm(state{entries: rest}, true))
		return joined
	}
	for _, e := range rest {
		e.maybe = true
		joined.entries = append(joined.entries, e)
	}
	return joined
}
