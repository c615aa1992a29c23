package interp

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
)

// A callback of apply, a transform, a generator, and the rest of an async function that nobody waits for all run later
// than they are written. They are evaluated in place. What they change may or may not have changed for the code that
// follows. What they read is checked at the end: if it has changed, the program is run again with that read unknown.

// delay is such code while it is evaluated.
type delay struct {
	outer *delay
	at    model.Range
	// before has what the code changes of all that was there before it.
	before *snapshot
	// hasStarted is not set until an async function first waits.
	hasStarted  bool
	firstUnread int
	reads       []delayedRead
	hooks       []*hook
}

// delayedRead is what such code saw of a store: one entry or none under a key, or all of them.
type delayedRead struct {
	program.DelayedRead
	store *store
	saw   state
	// writes counts the store's, if the code itself makes some. What it saw then says nothing.
	writes int
}

// delayed evaluates code that runs later.
func (in *interpreter) delayed(at model.Range, hasStarted bool, run func() value) value {
	d := &delay{outer: in.delay, at: at, before: in.takeSnapshot(), hasStarted: hasStarted, firstUnread: len(in.unread)}
	d.before.certain, in.delay = true, d
	firstSending, registered, reads := len(in.sendings), in.registered, len(in.delayedReads)
	result := run()
	if d.hasStarted {
		in.yield()
	}
	if in.delay = d.outer; !d.hasStarted || in.unreachable {
		in.release(d.before)
		return result
	}
	for _, s := range in.sendings[firstSending:] {
		s.isDelayed = true
	}
	for _, h := range d.hooks {
		h.maybe = true
	}
	// Code of which nothing is known cannot be wrong.
	if !result.isUnknown() || result.Text != "" || in.registered > registered || len(d.before.saved) > 0 || len(in.delayedReads) > reads {
		for _, read := range d.reads {
			if read.store.stamp >= d.before.id {
				read.writes = read.store.writes
			}
			in.delayedReads = append(in.delayedReads, read)
		}
	}
	in.merge(d.before, false)
	return result
}

func (in *interpreter) startedDelay() *delay {
	d := in.delay
	for d != nil && !d.hasStarted {
		d = d.outer
	}
	return d
}

// await is the point at which an async function lets other code run.
func (in *interpreter) await() {
	if in.yield(); in.delay != nil {
		in.delay.hasStarted = true
	}
}

// isOvertaken notes a read of a store, and reports whether the program changes what is read before the code in hand runs.
func (in *interpreter) isOvertaken(s *store, read program.DelayedRead) bool {
	if s == in.probe {
		in.probe = nil
	}
	d := in.startedDelay()
	if d == nil {
		return false
	}
	in.copied += len(d.before.saved) / 4
	if s.stamp >= d.before.id && !slices.ContainsFunc(d.before.saved, func(saved savedState) bool { return saved.store == s }) {
		// It is the code's own.
		return false
	}
	if read.By = d.at; in.host.IsOvertaken(read) {
		return true
	}
	if !slices.ContainsFunc(d.reads[max(len(d.reads)-maxOptions, 0):], func(r delayedRead) bool { return r.store == s && r.DelayedRead == read }) {
		saw := partRead(s, read).clone()
		in.copied += 4 * len(saw.entries)
		d.reads = append(d.reads, delayedRead{DelayedRead: read, store: s, saw: saw})
	}
	return false
}

func partRead(s *store, read program.DelayedRead) state {
	if read.IsWhole {
		return s.state
	}
	if i := s.find(read.Key); i >= 0 {
		return state{entries: s.entries[i : i+1]}
	}
	return state{open: s.open}
}

// current is a collection as the code in hand may find it.
func (in *interpreter) current(c *collection) *collection {
	read := program.DelayedRead{IsWhole: true}
	if len(c.entries) > 0 {
		read.Key = c.entries[0].key
	}
	if !in.isOvertaken(&c.store, read) {
		return c
	}
	vague := in.newCollection(c.kind)
	vague.state = in.tracer.unlisted(of(c))
	return vague
}

// reportOvertaken tells the host of the delayed reads whose stores have changed since.
func (in *interpreter) reportOvertaken() {
	for _, read := range in.delayedReads {
		if read.hasChanged() {
			in.host.Overtake(read.DelayedRead)
		}
	}
}

func (r delayedRead) hasChanged() bool {
	if r.writes > 0 {
		return r.store.writes > r.writes
	}
	now := partRead(r.store, r.DelayedRead)
	return len(now.open) != len(r.saw.open) || !slices.EqualFunc(now.entries, r.saw.entries, func(a, b entry) bool {
		return a.key == b.key && a.maybe == b.maybe && same(a.value, b.value)
	})
}
