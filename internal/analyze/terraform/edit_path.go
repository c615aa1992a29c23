package terraform

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/expr"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/rewrite"
)

// reached is how far a remedy's path is written in a resource.
type reached struct {
	// block is the innermost that is there, and args its values. Rest is the path from it.
	block *hclsyntax.Block
	args  model.Value
	rest  []string
}

// reach follows a path through blocks, static or dynamic. It fails at a dynamic one that makes none.
func (e editor) reach(resource *resourceInstance, path []string) (reached, bool) {
	at := reached{resource.block, resource.args, path}
	for len(at.rest) > 1 && at.block.Body.Attributes[at.rest[0]] == nil {
		name, rest := at.rest[0], at.rest[1:]
		position, err := strconv.Atoi(rest[0])
		if err == nil {
			rest = rest[1:]
		}
		written := blocksNamed(at.block, name)
		if len(written) == 0 {
			return at, err != nil
		}
		made, _ := at.args.Blocks(name)
		if position >= len(made) {
			return at, false
		}
		block := e.blockAt(written, position, resource.each.scope)
		if block == nil {
			return at, false
		}
		at = reached{config.Content(block), made[position], rest}
	}
	return at, true
}

// blockAt finds which of the written blocks makes the one at a position.
func (e editor) blockAt(written []*hclsyntax.Block, position int, scope expr.Scope) *hclsyntax.Block {
	if len(written) == 1 {
		return written[0]
	}
	for _, block := range written {
		made, _ := e.instancesOf(block, scope, model.Step{})
		if position -= len(made); position < 0 {
			return block
		}
	}
	return nil
}

// written is the expression at the end of the path, if all of it is there.
func (r reached) written() hclsyntax.Expression {
	if attribute := r.block.Body.Attributes[r.rest[0]]; attribute != nil && len(r.rest) == 1 {
		return attribute.Expr
	}
	return nil
}

// add writes the argument, with the blocks around it that are missing.
func (r reached) add(draft *rewrite.Draft, value string, beside map[string]string) {
	last := len(r.rest) - 1
	text := r.rest[last] + " = " + value
	if last == 0 && !strings.Contains(value, "\n") {
		draft.AddArgument(r.block, text)
		return
	}
	if last > 0 {
		for _, name := range slices.Backward(slices.Sorted(maps.Keys(beside))) {
			text = name + " = " + quoted(beside[name]) + "\n" + text
		}
	}
	draft.Append(r.block, inBlocks(r.rest[:last], text))
}

// merge lays tags beneath the map at the end of the path. The path may go on into a map that is written out.
func (r reached) merge(draft *rewrite.Draft, tags string, beside map[string]string) bool {
	attribute := r.block.Body.Attributes[r.rest[0]]
	if attribute == nil {
		r.add(draft, tags, beside)
		return true
	}
	value := attribute.Expr
	for i, name := range r.rest[1:] {
		if call, isCall := value.(*hclsyntax.FunctionCallExpr); isCall && len(call.Args) == 1 && strings.HasSuffix(call.Name, "encode") {
			value = call.Args[0]
		}
		object, isObject := value.(*hclsyntax.ObjectConsExpr)
		if !isObject {
			return false
		}
		inner, exists := slotNamed(object, name)
		if !exists {
			draft.AddEntry(object, name+" = "+tags)
			return i == len(r.rest)-2
		}
		value = inner.value
	}
	if entry, isWrittenOut := strings.CutPrefix(tags, "{ "); isWrittenOut && !strings.HasPrefix(entry, "for ") {
		addEntry(draft, value, strings.TrimSuffix(entry, " }"))
	} else {
		mergeUnder(draft, value, tags)
	}
	return true
}
