package terraform

import (
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/expr"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
)

// editor writes remedies in HCL. It may guess freely, because only a proposal that is proven gets offered.
type editor struct{ *evaluation }

// attempt is one way to carry out a remedy. It makes its edits and returns a title, or nil if it does not apply.
type attempt func(draft *rewrite.Draft) model.Text

// Propose yields the attempts that apply.
func (e editor) Propose(remedy model.Remedy) iter.Seq[model.Proposal] {
	var attempts []attempt
	switch remedy := remedy.(type) {
	case model.CarryTags:
		attempts = slices.Concat(e.carryByInputs(remedy), e.carryByResources(remedy))
	case model.SetArgument:
		attempts = e.setArgument(remedy)
	case model.CopyTags:
		attempts = e.copyTags(remedy)
	case model.DropSpecification:
		attempts = e.dropSpecification(remedy)
	case model.PlaceTag:
		attempts = e.placeTag(remedy)
	case model.WithdrawTag:
		attempts = e.withdrawTag(remedy)
	case model.DropTags:
		attempts = e.drop(remedy)
	case model.SetTagValue:
		attempts = e.setValue(remedy)
	case model.StopIgnoring:
		attempts = e.stopIgnoring(remedy)
	case model.IgnoreChanges:
		attempts = e.ignoreChanges(remedy)
	case model.IgnoreInProvider:
		attempts = e.ignoreInProvider(remedy)
	case model.LowerCaseTags:
		attempts = e.lowerCase(remedy)
	case model.DeleteTag:
		attempts = e.deleteTag(remedy)
	case model.AddLabel:
		attempts = e.addLabel(remedy)
	case model.FollowTemplate:
		attempts = e.followTemplate(remedy)
	case model.TagDevices:
		attempts = e.tagDevices(remedy)
	case model.KeepTag:
		attempts = e.keep(remedy)
	case model.QuoteKey:
		attempts = e.quoteKey(remedy)
	case model.HonourInput:
		attempts = e.honour(remedy)
	case model.RenameTag:
		attempts = slices.Concat(e.rename(remedy), e.renameText(remedy))
	case model.AddTag:
		attempts = slices.Concat(e.addDefaults(remedy), e.add(remedy))
	case model.CopyDefaults:
		attempts = e.copyDefaults(remedy)
	}
	return func(yield func(model.Proposal) bool) {
		for _, attempt := range attempts {
			draft := rewrite.New(e.reader.Source)
			title := attempt(draft)
			if title == nil {
				continue
			}
			files := draft.Files()
			editable := len(files) > 0 && !slices.ContainsFunc(files, func(file model.File) bool { return e.syntaxOf(file.Path) == nil })
			if editable && !e.leavesDangling(files) && !yield(model.Proposal{Title: title, Files: files}) {
				return
			}
		}
	}
}

// syntaxOf is the syntax tree of a file that can be edited: one in the tree, in native syntax.
func (e editor) syntaxOf(file string) *hclsyntax.Body {
	if parsed := e.reader.loaded(file); parsed != nil && !parsed.IsJSON() {
		return parsed.Body
	}
	return nil
}

// slot is an argument of a block or an entry of a map.
type slot struct {
	name         string
	at, nameAt   hcl.Range
	value        hclsyntax.Expression
	enclosingMap *hclsyntax.ObjectConsExpr
}

func slotOfAttribute(attribute *hclsyntax.Attribute) slot {
	return slot{name: attribute.Name, at: attribute.SrcRange, nameAt: attribute.NameRange, value: attribute.Expr}
}

func slotOfItem(object *hclsyntax.ObjectConsExpr, item hclsyntax.ObjectConsItem) slot {
	name := new(expr.Evaluator).Evaluate(item.KeyExpr, expr.Scope{})
	if !name.IsScalar() {
		name.Text = ""
	}
	return slot{name: name.Text, at: rewrite.ItemRange(item), nameAt: item.KeyExpr.Range(), value: item.ValueExpr, enclosingMap: object}
}

// slotAt finds the argument or entry that a step of a trail names.
func (e editor) slotAt(at model.Range) (found slot, exists bool) {
	body := e.syntaxOf(at.File)
	if body == nil {
		return slot{}, false
	}
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.Attribute:
			if expr.Range(node.SrcRange) == at {
				found, exists = slotOfAttribute(node), true
			}
		case *hclsyntax.ObjectConsExpr:
			for _, item := range node.Items {
				if expr.Range(rewrite.ItemRange(item)) == at {
					found, exists = slotOfItem(node, item), true
				}
			}
		}
		return nil
	})
	return found, exists
}

// scopeOf is the scope of the expression at a step, or an empty one.
func (e editor) scopeOf(step model.Step) expr.Scope {
	module, resource := e.modules[step.Owner], e.resources[step.Owner]
	switch {
	case step.Kind == model.Setting && resource != nil:
		return resource.each.scope
	case step.Kind == model.Argument && module != nil:
		return module.callScope
	case step.Kind == model.Binding && module != nil:
		return module.scope()
	}
	return expr.Scope{}
}

func asMerge(expression hclsyntax.Expression) (*hclsyntax.FunctionCallExpr, bool) {
	call, isCall := expression.(*hclsyntax.FunctionCallExpr)
	return call, isCall && call.Name == "merge" && !call.ExpandFinal && len(call.Args) > 0
}

// mergeUnder adds a map beneath an expression, so that the author's values still win.
func mergeUnder(draft *rewrite.Draft, expression hclsyntax.Expression, tags string) {
	call, isMerge := asMerge(expression)
	object, isObject := expression.(*hclsyntax.ObjectConsExpr)
	switch {
	case isObject && len(object.Items) == 0:
		draft.Replace(expression.Range(), tags)
	case isMerge && call.Args[0].Range().Start.Line > call.OpenParenRange.Start.Line:
		draft.Wrap(call.Args[0].Range(), tags+",\n", "")
	case isMerge:
		draft.Wrap(call.Args[0].Range(), tags+", ", "")
	default:
		draft.Wrap(expression.Range(), "merge("+tags+", ", ")")
	}
}

// keyText writes a map key, bare where it can be.
func keyText(key string) string {
	if hclsyntax.ValidIdentifier(key) && !slices.Contains([]string{"for", "null", "true", "false"}, key) {
		return key
	}
	return quoted(key)
}

// refersTo reports whether an expression uses any of the first names, such as "each".
func refersTo(expression hclsyntax.Expression, names ...string) bool {
	return slices.ContainsFunc(expression.Variables(), func(reference hcl.Traversal) bool { return slices.Contains(names, reference.RootName()) })
}
