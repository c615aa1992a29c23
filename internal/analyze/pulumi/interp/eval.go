package interp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/program"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/trace"
)

func (in *interpreter) eval(node ir.Node) value {
	if in.explains {
		return in.evalExplaining(node)
	}
	return in.evalNode(node)
}

func (in *interpreter) evalNode(node ir.Node) value {
	if !in.spend(1) {
		return unknown
	}
	in.tracer.noteReached(node)
	switch n := node.(type) {
	case nil:
		return null
	case *ir.Const:
		return plain(n.Value)
	case *ir.Name:
		return in.name(n.Name)
	case *ir.Template:
		return in.template(n)
	case *ir.List:
		return in.listLiteral(n)
	case *ir.Map:
		return in.checkType(in.mapLiteral(n.Entries), n.Declared, in.frame.file)
	case *ir.Composite:
		return in.composite(n)
	case *ir.Shape:
		return of(&shape{kind: n.Kind, item: n.Item})
	case *ir.Zero:
		return in.zero(in.eval(n.Type), 0)
	case *ir.Member:
		holder, key := in.eval(n.Of), text(n.Name)
		in.tracer.noteLookup(holder, key, trace.Place{File: in.frame.file.Path, Span: n.NameAt})
		part := in.access(holder, n.Optional, func(holder value) value { return in.tracer.partOf(in.member(holder, n.Name), holder, key) })
		return in.tracer.noteKeyText(key.Text, in.asDeclared(part, holder, key))
	case *ir.Index:
		holder, key := in.eval(n.Of), in.eval(n.Key)
		in.tracer.noteLookup(holder, key, trace.SiteOf(n.Key))
		part := in.access(holder, n.Optional, func(holder value) value { return in.tracer.partOf(in.index(holder, key), holder, key) })
		return in.tracer.noteKeyText(key.Text, in.asDeclared(part, holder, key))
	case *ir.TraceOnly:
		return in.traceOnly(n)
	case *ir.Opaque:
		return in.opaque(n)
	case *ir.Call:
		return in.evalCall(n)
	case *ir.Function:
		return of(in.newClosure(n))
	case *ir.Class:
		return in.defineClass(n)
	case *ir.Super:
		return in.currentSuper()
	case *ir.Unary:
		return in.unary(n)
	case *ir.Binary:
		return in.binary(n)
	case *ir.Import:
		return in.importModule(n)
	case *ir.Assign:
		if holder, isPart := holderOf(n.Target); isPart && in.language() == ir.JavaScript {
			return in.assignInOrder(n, in.eval(holder))
		}
		v := in.tracer.noteValue(n.At, in.checkType(in.eval(n.Value), n.Declared, in.frame.file))
		in.assign(n.Target, v, n.Declares, &n.At)
		return v
	case *ir.If:
		return in.branch(in.truth(in.eval(n.Condition)), func() value { return in.eval(n.Then) }, func() value { return in.eval(n.Else) })
	case *ir.Block:
		if !n.Scoped {
			return in.sequence(n.Body)
		}
		var last value
		in.inScope(func() { last = in.sequence(n.Body) })
		return last
	}
	in.execute(node)
	return unknown
}

func (in *interpreter) execute(node ir.Node) {
	switch n := node.(type) {
	case *ir.Delete:
		in.delete(n.Target)
	case *ir.Each:
		in.each(n)
	case *ir.While:
		in.while(n)
	case *ir.Breakable:
		in.inLoop(&loop{label: n.Label, isSwitch: true}, func() { in.eval(n.Body) })
	case *ir.Break:
		in.suspendPath(&in.exitTo(n.Label, true).breaks)
	case *ir.Continue:
		in.suspendPath(&in.exitTo(n.Label, false).continues)
	case *ir.Return:
		in.finish(in.eval(n.Value), n.Failure)
	case *ir.Throw:
		in.throw(n.At)
	case *ir.Try:
		in.try(n)
	case *ir.Lazy:
		if len(n.Names) == 0 {
			in.eval(n.Assign)
		} else {
			in.variable(in.scope.outermost(), n.Names[0])
		}
	case *ir.Method:
		in.attach(n)
	case *ir.ImportAll:
		in.importAll(n)
	}
}

func (in *interpreter) opaque(n *ir.Opaque) value {
	used := &call{}
	for _, use := range n.Uses {
		v := in.eval(use)
		in.escape(v)
		used.positional = append(used.positional, entry{value: v})
	}
	in.tracer.noteUnreadCall(used)
	return in.tracer.returned(unknown, used, nil)
}

func (in *interpreter) sequence(body []ir.Node) value {
	last := null
	for _, node := range body {
		if in.unreachable {
			break
		}
		last = in.eval(node)
	}
	return last
}

func (in *interpreter) finish(result value, failure bool) {
	switch {
	case in.unreachable:
	case failure && in.openBranches() > in.frame.openBranches:
		// The caller is told that there may be an error, and the other results are those of success.
		in.frame.mayFail, in.thrownAt, in.unreachable = true, in.frame.latest, true
	default:
		if in.cleanUp(0); !in.unreachable {
			in.frame.results = append(in.frame.results, result)
			in.suspendPath(&in.frame.returns)
		}
	}
}

func (in *interpreter) listLiteral(n *ir.List) value {
	list := in.newCollection(listKind)
	if list.entries = make([]entry, 0, len(n.Items)); n.Set {
		list.kind = setKind
	} else if n.Tuple {
		list.kind = tupleKind
	}
	for _, item := range n.Items {
		if v := in.eval(item.Value); item.Spread == ir.Single {
			in.push(list, entry{value: v})
		} else {
			in.extend(list, in.itemsOf(v))
		}
	}
	return of(list)
}

func (in *interpreter) mapLiteral(entries []ir.Entry) value {
	made := in.newCollection(mapKind)
	made.entries = make([]entry, 0, len(entries))
	for i := range entries {
		if e := &entries[i]; e.Key == nil {
			layer := in.eval(e.Value)
			in.checkOverwritten(entries[:i], layer)
			in.update(made, in.spread(layer, e.At))
		} else {
			key, held := in.eval(e.Key), len(made.entries)
			if in.putKey(made, key, in.copyStruct(in.tracer.noteValue(e.At, in.eval(e.Value))), &e.At); len(made.entries) == held {
				in.markRepeat(made, key, e, entries[:i])
			}
		}
	}
	return of(made)
}

// markRepeat notes a key that a literal spells twice. One that only works out the same may be meant to override.
func (in *interpreter) markRepeat(made *collection, key value, written *ir.Entry, earlier []ir.Entry) {
	in.copied += len(earlier)
	i := made.find(key.Text)
	if i >= 0 && made.entries[i].at == &written.At && slices.ContainsFunc(earlier, func(e ir.Entry) bool { return spelledAlike(e.Key, written.Key) }) {
		made.entries[i].origin = model.NewTrail(model.Step{Kind: model.MapEntry, Name: key.Text, At: written.At, Repeats: true})
		in.tracer.noteBreak("repeated "+key.Text, written.At, cmp.Or(made.entries[i].overrides, &entry{}).origin.Start())
	}
}

func spelledAlike(a, b ir.Node) bool {
	switch a := a.(type) {
	case *ir.Const:
		b, ok := b.(*ir.Const)
		return ok && model.SameText(a.Value, b.Value) == model.Yes
	case *ir.Name:
		b, ok := b.(*ir.Name)
		return ok && a.Name == b.Name
	case *ir.Member:
		b, ok := b.(*ir.Member)
		return ok && a.Name == b.Name && spelledAlike(a.Of, b.Of)
	}
	return false
}

func (in *interpreter) template(n *ir.Template) value {
	parts := make([]value, len(n.Parts))
	for i, part := range n.Parts {
		if parts[i] = in.eval(part); n.Lifts {
			parts[i].wrapped = false
		}
	}
	joined := in.tracer.derived(in.concatenate(parts...), "template", parts...)
	joined.Trail = model.NewTrail(model.Step{Kind: model.Literal, At: n.At})
	return joined
}

// toText is a value as the language prints it.
func (in *interpreter) toText(v value) value {
	if method, defined := in.specialMethod(v, "toString"); defined && !v.wrapped && in.language() == ir.JavaScript {
		v = in.apply(method)
	}
	if v.named != nil {
		if method, defined := in.attribute(v, "__str__"); defined {
			v = in.apply(method)
		}
	}
	switch {
	case v.wrapped || v.boxed != nil || v.isNull() || v.Kind == model.Object:
		return notNull.from(v)
	case v.Kind == model.Unknown:
		v.NotNull = true
		return v
	case v.Kind == model.Bool && in.language() == ir.Python:
		v.Text = program.PascalCase(v.Text)
	}
	v.Kind = model.String
	return v
}

// concatenate joins text. Past an unknown part it keeps the text so far, which tells what the whole cannot be.
func (in *interpreter) concatenate(parts ...value) value {
	var joined, symbol strings.Builder
	var pieces []value
	known, named := true, true
	result := notNull
	for _, part := range parts {
		if part = in.toText(part); part.Kind == model.String && part.Text == "" {
			continue
		}
		pieces = append(pieces, part)
		result.Marks |= part.Marks
		if known {
			joined.WriteString(part.Text)
		}
		known = known && part.Kind == model.String
		named = named && (part.Kind == model.String || part.Symbol != "")
		if joined.Len()+symbol.Len() > maxStringBytes {
			in.valuePastLimit(longText)
			return notNull.from(parts...)
		}
		if !in.spend(1 + (len(part.Text)+len(part.Symbol))/64) {
			return notNull.from(parts...)
		}
		if named {
			symbol.WriteString(part.Text + "\x00" + part.Symbol + "\x00")
		}
	}
	switch result.Text = joined.String(); {
	case len(pieces) == 1:
		return pieces[0].from(parts...)
	case known:
		result.Kind, result.NotNull = model.String, false
	case named:
		result.Symbol = symbol.String()
	}
	return result.from(parts...)
}
