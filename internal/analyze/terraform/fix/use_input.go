package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/eval"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/locate"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
)

// useInput widens the input's type, or gives it the name that the module reads, or has the module use it.
func (e *editor) useInput(remedy model.UseInput) []attempt {
	module := e.evaluation.RootModule()
	if remedy.Call != nil {
		module = e.evaluation.Module(remedy.Call.Address)
	}
	variable, name := remedy.Path[0], remedy.Path[len(remedy.Path)-1]
	declaration := module.Config().Blocks["var."+variable]
	if declaration == nil {
		return nil
	}
	var declared hclsyntax.Expression
	if attribute := declaration.Body.Attributes["type"]; attribute != nil {
		declared = attribute.Expr
	}
	attempts := widenType(declared, remedy.Path, module.ReadsField(name))
	if entry, exists := e.code.SlotAt(remedy.At); exists && entry.EnclosingMap != nil {
		if other := convention.RenamedGroupKey(name); other != "" && module.ReadsField(other) {
			attempts = append(attempts, renameSetting(entry, other))
		}
		if stem, isForAll := convention.DefaultsFor(variable); isForAll && remedy.Call != nil {
			attempts = append(attempts, giveEachGroup(module, stem, entry))
		}
	}
	switch {
	case remedy.Branch != "":
		attempts = append(attempts, func(draft *rewrite.Draft) model.Title {
			block := module.Config().Blocks[remedy.Branch]
			rewrite.GiveTags(draft, block, argumentFor(name, block.Labels[0]), "var."+name)
			return model.Say("put %s on %s too", model.Quote("var."+name), model.Quote(remedy.Branch))
		})
	case len(remedy.Path) == 1 && !module.UsesVariable(name):
		attempts = append(attempts, useVariable(module, name))
	case len(remedy.Path) == 2 && !module.ReadsField(name):
		attempts = append(attempts, useSetting(module, variable, name, objectTypeAt(declared, nil)))
	}
	return attempts
}

// widenType makes a map of the object type that the tags meet, or gives a type the attribute that its module reads.
func widenType(declared hclsyntax.Expression, path []string, isRead bool) []attempt {
	last := len(path) - 1
	if object := objectTypeAt(declared, path[1:]); object != nil {
		return []attempt{func(draft *rewrite.Draft) model.Title {
			draft.Replace(object.Range(), "map(string)")
			return model.Say("change the type of %s to %s", model.Quote(path[last]), model.Quote("map(string)"))
		}}
	}
	if last == 0 || !isRead {
		return nil
	}
	return []attempt{func(draft *rewrite.Draft) model.Title {
		object := objectTypeAt(declared, path[1:last])
		if object == nil {
			return nil
		}
		declareTags(draft, object, path[last])
		return model.Say("add %s to the type of %s", model.Quote(path[last]), model.Quote(path[0]))
	}}
}

// declareTags gives an object type an attribute for tags, unless it has it.
func declareTags(draft *rewrite.Draft, object *hclsyntax.FunctionCallExpr, name string) {
	attributes := object.Args[0].(*hclsyntax.ObjectConsExpr)
	if _, exists := locate.SlotNamed(attributes, name); !exists {
		draft.AddEntry(attributes, name+" = optional(map(string), {})")
	}
}

// objectTypeAt finds the object type that a path of attributes leads to, through any collections.
func objectTypeAt(declared hclsyntax.Expression, path []string) *hclsyntax.FunctionCallExpr {
	call, isCall := declared.(*hclsyntax.FunctionCallExpr)
	if !isCall || len(call.Args) == 0 {
		return nil
	}
	attributes, isObject := call.Args[0].(*hclsyntax.ObjectConsExpr)
	switch {
	case !isObject:
		return objectTypeAt(call.Args[0], path)
	case len(path) == 0:
		return call
	}
	attribute, _ := locate.SlotNamed(attributes, path[0])
	return objectTypeAt(attribute.Value, path[1:])
}

func renameSetting(entry locate.Slot, name string) attempt {
	return func(draft *rewrite.Draft) model.Title {
		if sibling, exists := locate.SlotNamed(entry.EnclosingMap, name); exists {
			rewrite.MergeUnder(draft, sibling.Value, draft.Text(entry.Value.Range()))
			draft.Remove(entry.At)
			return model.Say("merge %s into %s", model.Quote(entry.Name), model.Quote(name))
		}
		draft.Replace(entry.NameAt, name)
		return model.Say("rename %s to %s", model.Quote(entry.Name), model.Quote(name))
	}
}

// giveEachGroup puts the tags of the groups' defaults beneath those of each group, which would take their place.
func giveEachGroup(m *eval.Module, stem string, defaults locate.Slot) attempt {
	return func(draft *rewrite.Draft) model.Title {
		given := cmp.Or(m.CallBlock().Body.Attributes[stem+"s"], m.CallBlock().Body.Attributes[stem])
		if given == nil {
			return nil
		}
		groups := rewrite.LastObjectOf(locate.ThroughLocal(m.Parent(), given.Expr))
		if groups == nil {
			return nil
		}
		tags := referenceOrLocal(m.Parent(), draft, defaults.Value, m.CallBlock(), stem+"_"+defaults.Name)
		for _, group := range locate.SlotsOfMap(groups) {
			if settings, isObject := group.Value.(*hclsyntax.ObjectConsExpr); isObject {
				if own, exists := locate.SlotNamed(settings, defaults.Name); exists {
					rewrite.MergeUnder(draft, own.Value, tags)
				}
			}
		}
		return model.Say("merge these into the %s of each group", model.Quote(defaults.Name))
	}
}

// useVariable puts a variable beneath the tags of the resources that it is meant for, and hands it to the modules that
// take one of its name.
func useVariable(m *eval.Module, name string) attempt {
	return func(draft *rewrite.Draft) model.Title {
		for _, key := range m.Config().Resources {
			rewrite.GiveTags(draft, m.Config().Blocks[key], argumentFor(name, m.Config().Blocks[key].Labels[0]), "var."+name)
		}
		for _, key := range m.Config().Calls {
			if called := m.Children(key); len(called) > 0 && called[0].Config() != nil && called[0].Config().Variables[name] != nil {
				rewrite.GiveTags(draft, m.Config().Blocks[key], name, "var."+name)
			}
		}
		return model.Say("put %s on the module's resources", model.Quote("var."+name))
	}
}

// useSetting has the resources that a variable describes take the tags in one of its settings. Object is the type of
// those settings, or nil when the variable has none.
func useSetting(m *eval.Module, variable, name string, object *hclsyntax.FunctionCallExpr) attempt {
	return func(draft *rewrite.Draft) model.Title {
		for _, key := range m.Config().Resources {
			block, tags := m.Config().Blocks[key], "var."+variable+"."+name
			if forEach := block.Body.Attributes["for_each"]; forEach != nil && draft.Text(forEach.Expr.Range()) == "var."+variable {
				tags = "each.value." + name
			} else if !m.Config().Variables[variable].Type.IsObjectType() {
				continue
			}
			if object == nil {
				tags = "try(" + tags + ", {})"
			}
			rewrite.GiveTags(draft, block, argumentFor(name, block.Labels[0]), tags)
		}
		if object != nil {
			declareTags(draft, object, name)
		}
		return model.Say("have the module put the %s of %s on its resources", model.Quote(name), model.Quote(variable))
	}
}

// argumentFor is the argument of a resource type that an input is meant for, going by the input's name, or empty.
func argumentFor(input, resourceType string) string {
	for _, place := range cloud.PlacesOf(resourceType) {
		if slices.Equal(place.Path, []string{input}) && place.Kind != cloud.NetworkTagList {
			return input
		}
	}
	tagging, _ := cloud.TaggingOf(resourceType)
	if len(tagging.Path) != 1 || !tagging.IsMap() {
		return ""
	}
	own := tagging.Path[0]
	prefix, isOfKind := strings.CutSuffix(input, own[strings.LastIndex(own, "_")+1:])
	prefix = strings.TrimSuffix(prefix, "_")
	if isOfKind && (convention.IsGeneralPrefix(prefix) || strings.HasSuffix(resourceType, "_"+prefix)) {
		return own
	}
	return ""
}
