package interp

import (
	"slices"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
)

func (in *interpreter) options(v value) program.Options {
	content := in.entriesOf(v)
	for i, e := range content.entries {
		content.entries[i].key = program.CamelCase(e.key)
	}
	read := func(name string) value {
		switch i := content.find(name); {
		case i >= 0 && content.entries[i].maybe:
			return either(content.entries[i].taken(), null)
		case i >= 0:
			return content.entries[i].taken()
		case content.mayHold(name):
			return unknown
		}
		return null
	}
	resource := func(v value) model.Value {
		if converted := in.toModel(v, propertyKeys, 0); converted.Kind == model.Object || converted.Kind == model.Null {
			return converted
		}
		return model.Value{}
	}
	options := program.Options{
		Parent: resource(read("parent")), Provider: resource(read("provider")),
		IgnoreChanges: in.toModel(read("ignoreChanges"), dataKeys, 0), Version: in.toModel(read("version"), dataKeys, 0),
		Others: in.otherOptions(content), Unreadable: len(content.open) > 0, ReplaceOnChanges: model.NullValue,
	}
	if i := content.find("replaceOnChanges"); i >= 0 {
		options.ReplaceOnChanges = in.toModel(content.entries[i].taken(), dataKeys, 0)
	}
	providers := in.valuesOf(read("providers"))
	for _, e := range providers.entries {
		if e.maybe {
			e.value = unknown
		}
		options.Providers = append(options.Providers, resource(e.value))
	}
	if len(providers.open) > 0 {
		options.Providers = append(options.Providers, model.Value{})
	}
	for _, e := range content.entries {
		switch e.key {
		case "transformations":
			options.Transformations = in.hooks(program.Transformation, e)
		case "transforms":
			options.Transforms = in.hooks(program.Transform, e)
		}
	}
	return options
}

func (in *interpreter) hooks(kind program.HookKind, option entry) []program.Hook {
	at := in.frame.latest
	if option.at != nil {
		at = *option.at
	}
	items := in.itemsOf(option.value)
	if len(items.open) > 0 {
		return []program.Hook{unreadHook{at}}
	}
	var hooks []program.Hook
	for _, e := range items.entries {
		hooks = append(hooks, &hook{in: in, kind: kind, function: e.value, file: in.frame.file, at: at, maybe: e.maybe || option.maybe})
	}
	return hooks
}

var listOptions = words("providers ignoreChanges replaceOnChanges transforms transformations")

// mergeOptions lays options over each other as the SDKs do: lists are joined, and null gives way except in Node.
func (in *interpreter) mergeOptions(layers state) value {
	merged := in.newCollection(recordKind)
	if in.language() == ir.JavaScript {
		merged.kind = mapKind
	}
	in.visit(layers, func(layer, _ value) {
		content := in.entriesOf(layer)
		if len(content.open) > 0 {
			// Unknown options can add to a list, but what it already holds stays.
			kept := slices.DeleteFunc(slices.Clone(merged.entries), func(e entry) bool { return !listOptions[program.CamelCase(e.key)] })
			in.openUp(merged, content, unknown)
			in.update(merged, state{entries: kept})
		}
		for _, e := range content.entries {
			if earlier, has := in.lookup(of(merged), e.key); has != model.No && listOptions[program.CamelCase(e.key)] && merged.find(e.key) >= 0 {
				both := in.newCollection(listKind)
				in.when(has, func() { in.extend(both, in.valuesOf(earlier)) })
				in.extend(both, in.valuesOf(e.value))
				e.value = of(both)
			}
			if !e.value.isNull() || in.language() == ir.JavaScript && !listOptions[e.key] {
				in.put(merged, e)
			}
		}
	})
	return of(merged)
}

var goOptionNames = map[string]string{
	"Parent": "parent", "Provider": "provider", "ProviderMap": "providers", "Version": "version",
	"IgnoreChanges": "ignoreChanges", "Transforms": "transforms", "Transformations": "transformations",
	"ReplaceOnChanges": "replaceOnChanges",
}

var otherGoOptions = words(`AdditionalSecretOutputs Aliases DeleteBeforeReplace DeletedWith DependsOn DependsOnInputs
	HideDiffs Import PluginDownloadURL Protect ResourceHooks RetainOnDelete Timeouts URN_`)

// goOption makes each of Go's options a record of one field.
func (in *interpreter) goOption(name string, c *call) (value, bool) {
	option, v := goOptionNames[name], c.get(0)
	switch {
	case name == "Composite":
		return in.mergeOptions(c.from(0)), true
	case name == "Providers":
		option, v = "providers", in.collect(listKind, c.from(0))
	case option == "":
		if otherGoOptions[name] {
			in.tracer.noteUnreadCall(c)
		}
		return in.record(), otherGoOptions[name]
	}
	return in.record(entry{key: option, value: v, at: &c.at}), true
}
