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

func (unreadHook) Apply(string, model.Value, model.Value) (model.Value, []model.Value) {
	return model.Value{}, nil
}

func (h unreadHook) At() model.Range { return h.at }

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

func (h *hook) Apply(token string, name, props model.Value) (result model.Value, replaceOn []model.Value) {
	in := h.in
	unreachable, catchers, dryRun := in.unreachable, in.catchers, in.dryRun
	// A resource that a hook made would come back to the hook.
	in.unreachable, in.catchers, in.dryRun = false, nil, true
	shown := h.shownTo(token, name)
	run := func() value {
		var unchanged bool
		if unchanged, replaceOn = h.isNoOp(token, name); unchanged {
			result = props
			return null
		}
		before := in.takeSnapshot()
		before.certain = true
		if result, replaceOn = h.run(token, name, props, shown); in.unreachable {
			result = model.Value{}
			in.restore(before)
		} else if h.maybe {
			in.merge(before, false)
		} else {
			in.release(before)
		}
		return null
	}
	in.enter(&frame{file: h.file, scope: &scope{isFunction: true}}, func() {
		if h.kind == program.Transform {
			in.delayed(h.at, true, run)
		} else {
			run()
		}
	})
	in.unreachable, in.catchers, in.dryRun = unreachable || in.outOfSteps, catchers, dryRun
	if h.maybe && in.tracer == nil {
		result = model.Either(result, props)
	}
	if shown != nil && result != props {
		shown.sent = result
	}
	return result, replaceOn
}

func (h *hook) run(token string, name, props model.Value, shown *sending) (model.Value, []model.Value) {
	in := h.in
	// The engine's hooks get properties as it spells them, and the older kind as the program wrote them.
	var respell func(string) string
	if h.kind == program.Transformation {
		respell = in.spelling()
	}
	given := in.fromModelAs(props, respell, propertyKeys, 0)
	given.pointer = true
	if written, ok := given.collection(); ok && h.kind == program.Transformation && in.language() != ir.Go {
		// The host lists the property that holds a type's tags, where it knows of one.
		written.typeName = shownProperties
		for _, name := range []string{"tags", "labels"} {
			if written.find(name) < 0 {
				in.put(written, entry{key: name, value: null, maybe: true})
			}
		}
	}
	given = in.ownProperties(shown, props, given)
	results, chosen := h.call(token, name, given)
	if chosen.provider && in.tracer == nil {
		return model.Value{}, chosen.replaceOn
	}
	var outcomes []value
	for _, outcome := range results {
		switch {
		case !outcome.isNull():
			outcomes = append(outcomes, in.member(outcome, h.spell("props")))
		case h.kind == program.Transformation:
			// It shares the program's objects, so what it changed stays changed.
			outcomes = append(outcomes, given)
		default:
			outcomes = append(outcomes, in.fromModel(props))
		}
	}
	outcome := eitherOf(outcomes)
	if shown != nil && h.maybe {
		shown.properties = either(outcome, shown.properties)
	} else if shown != nil {
		shown.properties = outcome
	}
	if result := in.readFor(shown, outcome); result.Kind == model.Map {
		return result, chosen.replaceOn
	}
	in.tracer.noteEffect("hook", outcomes...)
	return model.Value{}, chosen.replaceOn
}

// chosenOptions are what a hook may do to a resource's options.
type chosenOptions struct {
	// provider is set if it chooses one, whose default tags the host would not know of.
	provider  bool
	replaceOn []model.Value
}

// call lists what the hook may return.
func (h *hook) call(token string, name model.Value, given value) ([]value, chosenOptions) {
	in := h.in
	options := in.newCollection(recordKind)
	options.open = model.AnyKey
	field := func(name string, v value) entry { return entry{key: h.spell(name), value: v} }
	arguments := []value{in.record(
		field("type", text(token)), field("name", plain(name)), field("props", given), field("opts", of(options)),
		field("resource", resourceOf(token)), field("custom", answer(in.isCustom(token))),
	)}
	if arguments[0].pointer = true; in.language() == ir.Go && h.kind == program.Transform {
		arguments = []value{notNull, arguments[0]}
	}
	results := in.apply(h.function, arguments...).options()
	if in.tracer != nil {
		for _, result := range append(slices.Clip(results), arguments[len(arguments)-1]) {
			if chosen := in.member(result, h.spell("opts")); len(in.entriesOf(chosen).entries) > 0 {
				in.tracer.noteEffect("options", chosen)
			}
		}
	}
	var chosen chosenOptions
	h.noteOptions(&chosen, token, of(options))
	for _, result := range results {
		if !result.isNull() {
			h.noteOptions(&chosen, token, in.member(result, h.spell("opts")))
		}
	}
	return results, chosen
}

// isNoOp tries the hook on unknown properties. Most hooks pass most types by, and converting real ones is costly.
func (h *hook) isNoOp(token string, name model.Value) (unchanged bool, replaceOn []model.Value) {
	in := h.in
	props := in.newCollection(mapKind)
	props.open = model.AnyKey
	before, events := in.takeSnapshot(), in.tracer.eventCount()
	in.probe = &props.store
	results, chosen := h.call(token, name, of(props))
	// A hook may change in place whatever it has read, though a transform must also return it.
	returns := slices.ContainsFunc(results, func(result value) bool { return !result.isNull() })
	mayChange := in.probe == nil && (h.kind == program.Transformation || returns)
	unchanged = !mayChange && !in.unreachable && !chosen.provider && len(before.saved) == 0 && !slices.ContainsFunc(results, func(result value) bool {
		return !result.isNull() && in.member(result, h.spell("props")).boxed != props
	})
	in.restore(before)
	in.unreachable = in.outOfSteps
	return in.tracer.forgetSince(events) && unchanged, chosen.replaceOn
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

func (h *hook) noteOptions(chosen *chosenOptions, token string, options value) {
	if options.isList() {
		options = h.in.mergeOptions(state{entries: h.in.itemsOf(options).entries})
	}
	pkg, _, _ := strings.Cut(token, ":")
	for _, e := range h.in.entriesOf(options).entries {
		switch program.CamelCase(e.key) {
		case "provider":
			// The one that the hook was given may be null.
			hasDefaultTags, isChosen := program.DefaultsSetting[pkg] != "", !e.value.isUnknown() || e.value.NotNull
			chosen.provider = chosen.provider || hasDefaultTags && isChosen
		case "replaceOnChanges":
			chosen.replaceOn = append(chosen.replaceOn, h.in.toModel(e.taken(), dataKeys, 0))
		}
	}
}

func (in *interpreter) stackHook(kind program.HookKind, c *call) value {
	if in.dryRun {
		return null
	}
	if kind == program.Transform && in.language() == ir.Python {
		in.yield()
	}
	h := &hook{in: in, kind: kind, function: c.get(0, "t"), file: in.frame.file, at: c.at, maybe: in.openBranches() > 0}
	if delay := in.startedDelay(); delay != nil {
		delay.hooks = append(delay.hooks, h)
	}
	in.reachBack(h)
	in.host.StackHook(kind, h)
	return null
}
