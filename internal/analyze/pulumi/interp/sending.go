package interp

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
)

// The SDKs for Node and Python list a resource's properties at once, and read the maps in them only after the program
// yields. Go's reads them in a goroutine. So the host is told of a resource when it is made, and again if they change.

// sending is a resource on its way to the engine.
type sending struct {
	resource *program.Registration
	// token is known once a hook has been shown the resource.
	token string
	// properties holds the program's own maps, and sent is what the host has of them.
	properties value
	sent       model.Value
	// made has an entry on the paths that make the resource. Clock is the heap's at that time.
	made  store
	clock int
	// mayBeRead is set once the SDK has had a chance to read, and isStale while a map has changed since sent.
	mayBeRead, isStale bool
	// isDelayed is set if it is made by code that runs later than it is written.
	isDelayed bool
}

func (s *sending) isOnPath() bool { return len(s.made.entries) > 0 }

func (in *interpreter) newSending(resource *program.Registration, args value) *sending {
	s := &sending{resource: resource, properties: args, clock: in.clock, mayBeRead: in.language() == ir.Go}
	if resource.Token == "" && in.language() != ir.Go {
		s.properties = in.deepCopy(args, 1)
	}
	return s
}

// readFor converts properties, and has a later change to any map in them make the resource stale.
func (in *interpreter) readFor(s *sending, properties value) model.Value {
	if s != nil && s.resource.Token == "" {
		in.reader = s
	}
	converted := in.toModel(properties, propertyKeys, 0)
	in.reader = nil
	return converted
}

func (h *heap) watch(s *store) {
	if last := len(s.readers) - 1; h.reader != nil && (last < 0 || s.readers[last] != h.reader) {
		s.readers = append(s.readers, h.reader)
	}
}

// noteChange makes stale the resources that hold a store.
func (h *heap) noteChange(s *store) {
	h.copied += len(s.readers)
	for _, reader := range s.readers {
		if !reader.isStale && reader.isOnPath() {
			reader.isStale, h.stale = true, append(h.stale, reader)
		}
	}
}

// send registers a resource. Its transformations run meanwhile, on the program's own maps.
func (in *interpreter) send(s *sending) model.Value {
	if s.sent = s.resource.Args; s.resource.Token == "" {
		in.touch(&s.made)
		s.made.entries = make([]entry, 1)
		in.sendings, in.unread = append(in.sendings, s), append(in.unread, s)
	}
	in.making = s
	made := in.host.Register(s.resource)
	in.making = nil
	return made
}

// yield lets the SDK read what the code in hand has made. Whether it sees a change after this is a race.
func (in *interpreter) yield() {
	if in.dryRun || in.unreachable {
		return
	}
	first := 0
	if in.delay != nil {
		first = in.delay.firstUnread
	}
	in.resendStale(false)
	for _, s := range in.unread[first:] {
		s.mayBeRead = true
	}
	in.unread = in.unread[:first]
}

// resendStale tells the host of what has changed. Before the end, what was made on another path must wait.
func (in *interpreter) resendStale(isEnd bool) {
	stale := in.stale
	in.stale, in.copied = nil, in.copied+len(stale)
	for _, s := range stale {
		isAhead := in.delay != nil && s.clock < in.delay.before.id && !s.mayBeRead
		if !isEnd && (!s.isOnPath() || isAhead) {
			in.stale = append(in.stale, s)
		} else {
			// On a path that does not yield here, the change may not have been made.
			s.mayBeRead = s.mayBeRead || !isEnd && in.hasBranchedSince(s.clock)
			in.resend(s)
		}
	}
}

func (in *interpreter) resend(s *sending) {
	s.isStale = false
	now := in.readFor(s, s.properties)
	if now.Kind != model.Map {
		return
	}
	var changes []program.Change
	entries := s.sent.Entries()
	for _, e := range now.Entries() {
		if s.sent.Has(e.Key) == model.No {
			entries = append(entries, model.Entry{Key: e.Key, Value: model.NullValue})
		}
	}
	for i, e := range entries {
		latest, has := now.Entry(e.Key)
		if has == model.No {
			latest.Value = model.NullValue
		}
		if isSameData(e.Value, latest.Value) {
			continue
		}
		if entries[i].Value = latest.Value; s.mayBeRead && in.tracer == nil {
			entries[i].Value = model.Either(e.Value, latest.Value)
		} else if s.mayBeRead {
			in.tracer.noteEffect("race", in.fromModel(e.Value))
		}
		changes = append(changes, program.Change{Property: e.Key, From: e.Value, To: entries[i].Value})
	}
	if len(changes) > 0 && in.spend(registrationCost) {
		s.sent = model.MapValue(entries, s.sent.Openness())
		in.host.Resend(s.resource, changes, nil)
	}
}

// isSameData compares values whatever their trails.
func isSameData(a, b model.Value) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == model.Map:
		return slices.Equal(a.Openness(), b.Openness()) && slices.EqualFunc(a.Entries(), b.Entries(), func(a, b model.Entry) bool {
			return a.Key == b.Key && isSameData(a.Value, b.Value)
		})
	case a.Kind == model.List:
		return a.IsOpen() == b.IsOpen() && slices.EqualFunc(a.Items(), b.Items(), isSameData)
	}
	return a.Text == b.Text && a.Symbol == b.Symbol && (a.Ref == b.Ref || a.Ref != nil && b.Ref != nil && *a.Ref == *b.Ref)
}

// reachBack gives a new hook for the stack the resources that were written before it and that it may still meet. Node's
// SDK holds resources back for a transform, Python's sends them first, and in Go it is a race.
func (in *interpreter) reachBack(h *hook) {
	overtakes := h.kind == program.Transform && in.language() != ir.Python
	in.copied += len(in.sendings)
	for _, s := range in.sendings {
		isDelayed := s.isDelayed && s.mayBeRead
		if !s.isOnPath() || !overtakes && !isDelayed || !in.spend(registrationCost) {
			continue
		}
		late, delay := *h, in.startedDelay()
		late.maybe = h.maybe || s.mayBeRead || delay != nil && s.clock < delay.before.id
		in.host.Resend(s.resource, nil, &late)
	}
}

// shownTo is the resource being made, if that is what a transformation is run on, and not a child of it.
func (h *hook) shownTo(token string, name model.Value) *sending {
	s := h.in.making
	if s == nil || h.kind != program.Transformation {
		return nil
	}
	if s.token == "" {
		s.token = token
	}
	if s.token != token || !isSameData(name, s.resource.Name) {
		return nil
	}
	return s
}

// ownProperties puts the program's own maps in place of their copies, so that what a transformation does to them lasts.
// A component's transformation gets the very object that its constructor goes on to read.
func (in *interpreter) ownProperties(s *sending, props model.Value, copied value) value {
	given, isMap := copied.collection()
	if s == nil || !isMap {
		return copied
	}
	if s.resource.Token != "" && props == s.sent && s.properties.isKeyed() {
		return s.properties
	}
	for _, own := range in.entriesOf(pointee(s.properties)).entries {
		i := given.find(own.key)
		if i < 0 || own.value.boxed == nil {
			continue
		}
		shown, _ := props.Entry(program.CamelCase(own.key))
		if sent, _ := s.sent.Entry(program.CamelCase(own.key)); shown.Value == sent.Value {
			given.entries[i].value = own.value
		}
	}
	return copied
}
