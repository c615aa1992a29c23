package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/locate"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
)

func (e *editor) rename(remedy model.RenameTag) []attempt {
	key, _, found := e.code.TagExpressions(remedy.Tag)
	if !found || len(key.Variables()) > 0 {
		return nil
	}
	return []attempt{func(draft *rewrite.Draft) model.Title {
		replaceKey(draft, key.Range(), remedy.Key)
		return model.Say("rename %s to %s", model.Quote(remedy.Tag.Key), model.Quote(remedy.Key))
	}}
}

// replaceKey writes another key in place of a map's, in quotes if that was.
func replaceKey(draft *rewrite.Draft, at hcl.Range, key string) {
	text := rewrite.KeyText(key)
	if strings.HasPrefix(draft.Text(at), `"`) {
		text = config.Quote(key)
	}
	draft.Replace(at, text)
}

// renameText changes a key that was written as a string on its own, such as an item of a list.
func (e *editor) renameText(remedy model.RenameTag) []attempt {
	start := remedy.Tag.Origin.Start()
	at := hcl.Range{Filename: start.File, Start: hcl.Pos{Byte: start.Start}, End: hcl.Pos{Byte: start.End}}
	if e.code.SyntaxOf(start.File) == nil {
		return nil
	}
	return []attempt{func(draft *rewrite.Draft) model.Title {
		if draft.Text(at) != config.Quote(remedy.Tag.Key) {
			return nil
		}
		draft.Replace(at, config.Quote(remedy.Key))
		return model.Say("rename %s to %s", model.Quote(remedy.Tag.Key), model.Quote(remedy.Key))
	}}
}

// renameOnTrail spares the readers of the old key. Where the only one may be a module that cannot be read, there is no fix:
// its author would look into the module and rename the one line, and not wrap every use.
func (e *editor) renameOnTrail(remedy model.RenameTag) []attempt {
	if len(e.code.LookupsOf(remedy.Tag.Key)[remedy.Tag.Origin.Start()]) == 0 && e.goesIntoUnreadModule(remedy.Tag) {
		return nil
	}
	title := func(place model.Text) model.Text {
		return model.Say("rename %s to %s in %s only", model.Quote(remedy.Tag.Key), model.Quote(remedy.Key), place)
	}
	return e.wrapOnTrail(remedy.Tag, title, func(string) (string, string) {
		return "{ for key, value in ", " : (key == " + config.Quote(remedy.Tag.Key) + " ? " + config.Quote(remedy.Key) + " : key) => value }"
	})
}

func (e *editor) goesIntoUnreadModule(tag model.Entry) bool {
	return slices.ContainsFunc(e.evaluation.Deployment().Unread, func(call *model.Call) bool {
		return slices.ContainsFunc(call.Args.Entries(), func(input model.Entry) bool {
			given, has := input.Value.Entry(tag.Key)
			return has == model.Yes && given.Origin.Start() == tag.Origin.Start()
		})
	})
}

// addBeside leaves the old key for its readers. Some services refuse two keys that differ only in case.
func (e *editor) addBeside(remedy model.RenameTag) []attempt {
	entry, exists := e.code.SlotAt(remedy.Tag.Origin.Start())
	if !exists || entry.EnclosingMap == nil || strings.EqualFold(remedy.Tag.Key, remedy.Key) {
		return nil
	}
	return []attempt{func(draft *rewrite.Draft) model.Title {
		draft.AddEntry(entry.EnclosingMap, rewrite.KeyText(remedy.Key)+" = "+draft.Text(entry.Value.Range()))
		return model.Say("add %s beside %s, which is still in use", model.Quote(remedy.Key), model.Quote(remedy.Tag.Key))
	}}
}

// renameWithReaders renames a key where it is written, in the types that it passes, and wherever it is looked up.
func (e *editor) renameWithReaders(remedy model.RenameTag) []attempt {
	key, _, found := e.code.TagExpressions(remedy.Tag)
	if !found || len(key.Variables()) > 0 || e.code.IsRootDefault(remedy.Tag) {
		return nil
	}
	return []attempt{func(draft *rewrite.Draft) model.Title {
		readers := renaming{editor: e, draft: draft, tag: remedy.Tag, key: remedy.Key}
		readers.inTypes()
		if !readers.inLookups() || readers.count == 0 {
			return nil
		}
		replaceKey(draft, key.Range(), remedy.Key)
		return model.Say("rename %s to %s, and wherever the code reads it", model.Quote(remedy.Tag.Key), model.Quote(remedy.Key))
	}}
}

// renaming gives a key's readers its new spelling.
type renaming struct {
	editor *editor
	draft  *rewrite.Draft
	tag    model.Entry
	key    string
	count  int
}

// inTypes is for the variables on the tag's way that have it as an attribute, and for their defaults.
func (r *renaming) inTypes() {
	for _, step := range r.tag.Origin.Steps() {
		module, name := r.editor.evaluation.Module(step.Owner), strings.TrimPrefix(step.Name, "var.")
		if module == nil || module.Config() == nil || step.Kind != model.Argument && !step.IsInput() {
			continue
		}
		for _, setting := range []string{"type", "default"} {
			declared := config.AttributeOf(module.Config().Blocks["var."+name], setting)
			if declared == nil || r.editor.code.SyntaxOf(declared.SrcRange.Filename) == nil {
				continue
			}
			_ = hclsyntax.VisitAll(declared, func(node hclsyntax.Node) hcl.Diagnostics {
				if object, isObject := node.(*hclsyntax.ObjectConsExpr); isObject {
					if attribute, exists := locate.SlotNamed(object, r.tag.Key); exists {
						replaceKey(r.draft, attribute.NameAt, r.key)
						r.count++
					}
				}
				return nil
			})
		}
	}
}

// inLookups is for the code that takes the key from a map in which it is this very tag. It fails where that code serves
// other tags too.
func (r *renaming) inLookups() bool {
	for _, found := range r.editor.code.LookupsOf(r.tag.Key)[r.tag.Origin.Start()] {
		switch {
		case len(found.Origins) > 1:
			return false
		case !found.IsAttribute:
			r.draft.Replace(found.At, strings.Replace(r.draft.Text(found.At), config.Quote(r.tag.Key), config.Quote(r.key), 1))
		case hclsyntax.ValidIdentifier(r.key):
			r.draft.Replace(found.At, "."+r.key)
		default:
			r.draft.Replace(found.At, "["+config.Quote(r.key)+"]")
		}
		r.count++
	}
	return true
}
