package fix

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/convention"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/expr"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/locate"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
)

// setArgument changes the line that decides the argument: the resource's own if that is a literal, or else whoever's
// input it is.
func (e *editor) setArgument(remedy model.SetArgument) []attempt {
	resource := e.evaluation.Resource(remedy.Resource.Address)
	if resource == nil {
		return nil
	}
	name, text := remedy.Path[len(remedy.Path)-1], remedy.Value.Text
	if remedy.Value.Kind == model.String {
		text = config.Quote(text)
	}
	switch at, reachable := e.code.Follow(resource, remedy.Path); {
	case reachable && len(at.Rest) == 3 && listedObject(at) != nil:
		return []attempt{func(draft *rewrite.Draft) model.Title {
			if written, exists := locate.SlotNamed(listedObject(at), name); exists {
				return replacing(written.Value, name, text)(draft)
			}
			draft.AddEntry(listedObject(at), name+" = "+text)
			return settingTitle(name, text)
		}}
	case !reachable, len(at.Rest) > 1 && at.Block.Body.Attributes[at.Rest[0]] != nil:
		return e.byInputs(resource, locate.Slot{}, settings([]string{name}, text), true)
	case at.Written() == nil:
		return []attempt{func(draft *rewrite.Draft) model.Title {
			addAtPath(at, draft, text, remedy.Beside)
			return settingTitle(name, text)
		}}
	case len(at.Written().Variables()) == 0:
		return []attempt{replacing(at.Written(), name, text)}
	default:
		value := at.Args.Field(name)
		return append(e.byInputs(resource, locate.Slot{}, settings(locate.InputsBehind(value, remedy.Resource, name), text), true), e.setLiteral(value, text)...)
	}
}

// listedObject is the object that a path's position picks out of a list that is written out, or nil.
func listedObject(at locate.Path) *hclsyntax.ObjectConsExpr {
	attribute := at.Block.Body.Attributes[at.Rest[0]]
	position, err := strconv.Atoi(at.Rest[1])
	if attribute == nil || err != nil {
		return nil
	}
	list, isList := attribute.Expr.(*hclsyntax.TupleConsExpr)
	if !isList || position >= len(list.Exprs) {
		return nil
	}
	object, _ := list.Exprs[position].(*hclsyntax.ObjectConsExpr)
	return object
}

// settings are the choices of giving one of some inputs a value.
func settings(names []string, text string) [][]input {
	var choices [][]input
	for _, name := range names {
		choices = append(choices, []input{setting(name, text)})
	}
	return choices
}

func setting(name, text string) input {
	return input{name: name, value: func(*rewrite.Draft) string { return text }, title: settingTitle(name, text)}
}

func settingTitle(name, text string) model.Text {
	return model.Say("set %s", model.Quote(name+" = "+text))
}

func replacing(written hclsyntax.Expression, name, text string) attempt {
	return func(draft *rewrite.Draft) model.Title {
		draft.Replace(written.Range(), text)
		return settingTitle(name, text)
	}
}

var fallbackFunctions = []string{"try", "lookup", "coalesce"}

// setLiteral changes a switch where its value was written: in an entry, a local, a variable file or a default, or as
// the fallback of a lookup.
func (e *editor) setLiteral(value model.Value, text string) []attempt {
	steps := value.Trail.Steps()
	if len(steps) < 2 || !convention.ServesOnlyTags(steps[1].Name) {
		return nil
	}
	written, exists := e.code.SlotAt(steps[1].At)
	if call, isCall := written.Value.(*hclsyntax.FunctionCallExpr); isCall && len(call.Args) > 1 && slices.Contains(fallbackFunctions, call.Name) {
		written.Value = call.Args[len(call.Args)-1]
	}
	if !exists || expr.Range(written.Value.Range()) != steps[0].At {
		return nil
	}
	if steps[1].Kind == model.Binding {
		written.Name = steps[1].Name
	}
	return []attempt{replacing(written.Value, written.Name, text)}
}
