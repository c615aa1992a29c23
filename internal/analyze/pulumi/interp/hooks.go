package interp

import (
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
)

// unreadHook stands for a hook whose code cannot be seen.
type unreadHook struct{ at model.Range }

func (unreadHook) Apply(string, model.Value, model.Value) model.Value { return model.Value{} }
func (h unreadHook) At() model.Range                                  { return h.at }

type hook struct {
	in       *interpreter
	kind     program.HookKind
	function value
	file     *ir.File
	at       model.Range
	// maybe is set on a hook that only some paths register.
	maybe bool
}

func (h *hook) At() model.Range { return h.at }

func (h *hook) Apply(token string, name, props model.Value) model.Value {
	in := h.in
	dead, catchers, rehearsing := in.dead, in.catchers, in.rehearsing
	// A resource that a hook made would come back to the hook.
	in.dead, in.catchers, in.rehearsing = false, nil, true
	var result model.Value
	in.enter(&frame{file: h.file, scope: &scope{isFunction: true}}, func() {
		if h.leavesAlone(token, name) {
			result = props
			return
		}
		before := in.take()
		before.certain = true
		if result = h.run(token, name, props); in.dead {
			result = model.Value{}
			in.restore(before)
		} else {
			in.release(before)
		}
	})
	in.dead, in.catchers, in.rehearsing = dead || in.halted, catchers, rehearsing
	if h.maybe {
		return model.Either(result, props)
	}
	return result
}

func (h *hook) run(token string, name, props model.Value) model.Value {
	in := h.in
	// The engine's hooks get properties as it spells them, and the older kind as the program wrote them.
	var respell func(string) string
	if h.kind == program.Transformation {
		respell = in.spelling()
	}
	given := in.fromModelAs(props, respell, properties, 0)
	given.pointer = true
	if written, ok := given.collection(); ok && h.kind == program.Transformation && in.language() != ir.Go {
		// These SDKs list every property that the type has, set or not, and hooks test for that.
		for _, name := range []string{"tags", "labels"} {
			if written.find(name) < 0 {
				in.put(written, entry{key: name, value: null, maybe: true})
			}
		}
	}
	var outcomes []value
	for _, outcome := range h.call(token, name, given).options() {
		switch {
		case !outcome.isNull():
			if h.changesProvider(in.member(outcome, h.spell("opts"))) {
				return model.Value{}
			}
			outcomes = append(outcomes, in.member(outcome, h.spell("props")))
		case h.kind == program.Transformation:
			// It shares the program's objects, so what it changed stays changed.
			outcomes = append(outcomes, given)
		default:
			outcomes = append(outcomes, in.fromModel(props, 0))
		}
	}
	if result := in.toModel(eitherOf(outcomes), properties, 0); result.Kind == model.Map {
		return result
	}
	return model.Value{}
}

func (h *hook) call(token string, name model.Value, given value) value {
	in := h.in
	options := in.newCollection(recordKind)
	options.open = model.AnyKey
	field := func(name string, v value) entry { return entry{key: h.spell(name), value: v} }
	arguments := []value{in.record(
		field("type", text(token)), field("name", plain(name)), field("props", given), field("opts", of(options)),
		field("resource", something), field("custom", something),
	)}
	if arguments[0].pointer = true; in.language() == ir.Go && h.kind == program.Transform {
		arguments = []value{something, arguments[0]}
	}
	return in.apply(h.function, arguments...)
}

// leavesAlone tries the hook on unknown properties. Most hooks pass most types by, and converting real ones is costly.
func (h *hook) leavesAlone(token string, name model.Value) bool {
	in := h.in
	props := in.newCollection(mapKind)
	props.open = model.AnyKey
	before := in.take()
	outcomes := h.call(token, name, of(props)).options()
	unchanged := !in.dead && len(before.saved) == 0 && !slices.ContainsFunc(outcomes, func(outcome value) bool {
		return !outcome.isNull() && (in.member(outcome, h.spell("props")).thing != props || h.changesProvider(in.member(outcome, h.spell("opts"))))
	})
	in.restore(before)
	in.dead = in.halted
	return unchanged
}

func (h *hook) spell(field string) string {
	switch {
	case h.file.Language == ir.Go:
		return program.PascalCase(field)
	case h.file.Language == ir.Python && field == "type":
		return "type_"
	}
	return field
}

// changesProvider reports whether a hook chose a provider, whose default tags the host would not know of.
func (h *hook) changesProvider(options value) bool {
	if options.isList() {
		options = h.in.mergeOptions(state{entries: h.in.itemsOf(options).entries})
	}
	return slices.ContainsFunc(h.in.entriesOf(options).entries, func(e entry) bool {
		return strings.EqualFold(e.key, "provider") && !e.value.isUnknown()
	})
}

func (in *interpreter) stackHook(kind program.HookKind, c *call) value {
	if !in.rehearsing {
		in.host.StackHook(kind, &hook{in: in, kind: kind, function: c.get(0, "t"), file: in.frame.file, at: c.at, maybe: in.doubt() > 0})
	}
	return null
}
