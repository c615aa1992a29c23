package interp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
)

func nullity(v value) model.Answer {
	return commonAnswer(v, func(v value) model.Answer {
		isWhollyUnknown := v.isUnknown() && !v.NotNull && v.Text == ""
		if isWhollyUnknown || v.wrapped && v.isNull() {
			return model.Maybe
		}
		return model.AnswerOf(v.isNull())
	})
}

func (in *interpreter) truth(v value) model.Answer {
	truth := in.truthOf(v)
	if truth == model.Maybe && in.tracer != nil {
		in.tracer.noteUndecided(shallowTerm(v))
	}
	return truth
}

func (in *interpreter) truthOf(v value) model.Answer {
	return commonAnswer(v, func(v value) model.Answer {
		c, isCollection := v.collection()
		switch {
		case v.wrapped || in.defines(v, "__bool__") || in.defines(v, "__len__"):
			return model.Maybe
		case v.isUnknown():
			if v.Text == "" {
				return model.Maybe
			}
		case isCollection && c.kind != recordKind && in.language() == ir.Python:
			return c.hasItems()
		case v.Kind == model.String:
			return model.AnswerOf(v.Text != "")
		case v.IsScalar(), v.isNull():
			return model.AnswerOf(v.Text != "0" && v.Truth() != model.No)
		}
		return model.Yes
	})
}

func (in *interpreter) equal(a, b value) model.Answer {
	return commonAnswer(a, func(a value) model.Answer {
		return commonAnswer(b, func(b value) model.Answer { return in.equalOptions(a, b) })
	})
}

func (in *interpreter) equalOptions(a, b value) model.Answer {
	if b.isNull() || a.isUnknown() {
		a, b = b, a
	}
	switch {
	case a.wrapped != b.wrapped && a.named == nil && b.named == nil && in.language() == ir.JavaScript && !a.isNull():
		// An output is not what it holds.
		return model.Maybe
	case a.isNull() && b.isNull():
		if a.wrapped || b.wrapped {
			return model.Maybe
		}
		return model.AnswerOf(a.Text == b.Text || in.language() != ir.JavaScript)
	case a.isNull():
		return nullity(b)
	case b.isUnknown():
		if a.Kind == model.String && !strings.HasPrefix(a.Text, b.Text) {
			return model.No
		}
		return model.SameText(a.Value, b.Value)
	case a.IsScalar() && b.IsScalar():
		if in.language() == ir.Python && a.Kind != b.Kind && a.Kind != model.String && b.Kind != model.String {
			// Python's True is 1.
			return model.Maybe
		}
		return model.AnswerOf(a.Kind == b.Kind && a.Text == b.Text)
	case same(a, b):
		return model.Yes
	case a.IsScalar() || b.IsScalar() || is[*class](a):
		return model.No
	}
	return model.Maybe
}

func (in *interpreter) contains(holder, wanted value) model.Answer {
	return commonAnswer(holder, func(holder value) model.Answer {
		switch {
		case in.defines(holder, "__contains__") || in.defines(holder, "__getitem__"):
		case holder.Kind == model.String && wanted.Kind == model.String:
			return model.AnswerOf(strings.Contains(holder.Text, wanted.Text))
		case holder.isKeyed() && wanted.IsScalar():
			_, has := in.lookup(holder, wanted.Text)
			if has == model.No && holder.boxed.(*collection).typeName == shownProperties {
				return model.Maybe
			}
			return has
		case holder.isKeyed() && wanted.Text != "":
			content := in.entriesOf(holder)
			overlaps := func(start string) bool { return strings.HasPrefix(start, wanted.Text) }
			if !content.mayHold(wanted.Text) && !slices.ContainsFunc(content.open, overlaps) &&
				!slices.ContainsFunc(content.entries, func(e entry) bool { return overlaps(e.key) }) {
				return model.No
			}
		case holder.isNull():
			return model.No
		case holder.isList(), is[*class](holder):
			return in.holds(in.itemsOf(holder), wanted)
		}
		return model.Maybe
	})
}

func (in *interpreter) unary(n *ir.Unary) value {
	if n.Operator == ir.AddressOf {
		return in.addressOf(n.Operand)
	}
	if n.Operator == ir.Await {
		in.awaited = n.Operand
	}
	v := in.eval(n.Operand)
	return in.tracer.derivedShallow(in.operateOn(n.Operator, v), strconv.Itoa(int(n.Operator)), v)
}

func (in *interpreter) operateOn(operator ir.Operator, v value) value {
	switch operator {
	case ir.Await:
		in.await()
		return v.awaited()
	case ir.Not:
		return answer(opposite(in.truth(v)))
	case ir.Negate:
		return in.arithmetic(ir.Subtract, number(0), v)
	case ir.Dereference:
		v = pointee(v)
		v.pointer = false
		return v
	case ir.TypeOf:
		return typeOf(v)
	default:
		return notNull.from(v)
	}
}

func typeOf(v value) value {
	switch {
	case v.wrapped, v.isUnknown(), is[*choice](v):
		return notNull
	case v.IsScalar():
		return text(map[model.Kind]string{model.String: "string", model.Number: "number", model.Bool: "boolean"}[v.Kind])
	case v.isNull() && v.Text == "":
		return text("undefined")
	case is[*closure](v), is[*class](v), is[*native](v):
		return text("function")
	}
	return text("object")
}

func (in *interpreter) binary(n *ir.Binary) value {
	left := in.eval(n.Left)
	right := func() value { return in.eval(n.Right) }
	keeping := func(wanted model.Answer) func() value {
		return func() value { return narrowed(left, func(v value) bool { return in.truthOf(v) == opposite(wanted) }) }
	}
	switch n.Operator {
	case ir.And:
		return in.branch(in.truth(left), right, func() value { return falsy(keeping(model.No)()) })
	case ir.Or:
		return in.branch(in.truth(left), func() value { return asNotNull(keeping(model.Yes)()) }, right).asInputIf(left.isInput)
	case ir.Coalesce:
		if in.tracer != nil && nullity(left) == model.Maybe {
			in.tracer.noteUndecided(shallowTerm(left))
		}
		return in.branch(nullity(left), right, func() value { return asNotNull(narrowed(left, value.isNull)) }).asInputIf(left.isInput)
	default:
		other := right()
		return in.tracer.operated(n, in.madeOf(in.madeOf(in.operate(n.Operator, left, other), left), other), left, other)
	}
}

// falsy is a value that was tested and found false. An unknown one is at least no map with keys, and no true.
func falsy(v value) value {
	if v.isUnknown() {
		return of(&choice{options: []value{null, boolean(false), text("")}})
	}
	return v
}

func asNotNull(v value) value {
	if v.isUnknown() {
		v.NotNull = true
	}
	return v
}

func (in *interpreter) operate(operator ir.Operator, a, b value) value {
	switch operator {
	case ir.Equal:
		return answer(in.equal(a, b))
	case ir.LooselyEqual:
		if b.isNull() {
			return answer(nullity(a))
		} else if a.Kind != b.Kind {
			return notNull
		}
		return answer(in.equal(a, b))
	case ir.In:
		return answer(in.contains(b, a))
	case ir.InstanceOf:
		return answer(in.isInstance(a, b))
	case ir.AddInPlace, ir.UnionInPlace:
		if c, ok := a.collection(); ok && c.kind == tupleKind {
			return in.joined(tupleKind, a, b)
		}
		if is[*collection](a) || is[*choice](a) && slices.ContainsFunc(a.options(), is[*collection]) {
			in.callMethod(a, "update", &call{positional: []entry{{value: b}}})
			return a
		}
		if operator == ir.AddInPlace {
			return in.add(a, b)
		}
		return in.union(a, b)
	case ir.Add:
		return in.add(a, b)
	case ir.Union:
		return in.union(a, b)
	case ir.Remainder:
		if format, ok := a.asText(); ok && in.language() == ir.Python {
			arguments := &call{positional: []entry{{value: b}}}
			if items := in.itemsOf(b); b.isList() && items.isExact() {
				arguments.positional = items.entries
			}
			return in.printf(format, arguments)
		}
	default:
	}
	return in.arithmetic(operator, a, b)
}

func (in *interpreter) add(a, b value) value {
	isText := func(v value) bool { return v.Kind == model.String || v.Kind == model.Unknown && v.Text != "" }
	switch {
	case isText(a) || isText(b):
		return in.concatenate(a, b)
	case (a.isList() || b.isList()) && in.language() == ir.Python:
		return in.joined(listKind, a, b)
	}
	return in.arithmetic(ir.Add, a, b)
}

func (in *interpreter) joined(k kind, lists ...value) value {
	made := in.newCollection(k)
	for _, list := range lists {
		in.extend(made, in.itemsOf(list))
	}
	return of(made)
}

func (in *interpreter) union(a, b value) value {
	if method, defined := in.specialMethod(a, "__or__"); defined {
		return in.apply(method, b)
	}
	if method, defined := in.specialMethod(b, "__ror__"); defined {
		return in.apply(method, a)
	}
	switch options := append(a.options(), b.options()...); {
	case slices.ContainsFunc(options, value.isList):
		return in.joined(setKind, a, b)
	case slices.ContainsFunc(options, value.isKeyed):
		return in.merged(a, b)
	}
	return notNull.from(a, b)
}

// arithmetic is for whole numbers of modest size, on which the languages agree.
func (in *interpreter) arithmetic(operator ir.Operator, a, b value) value {
	x, knownX := a.asInt()
	y, knownY := b.asInt()
	result := notNull
	if !knownX || !knownY {
		return result.from(a, b)
	}
	divisible := x >= 0 && y > 0
	switch operator {
	case ir.Less:
		result = boolean(x < y)
	case ir.LessOrEqual:
		result = boolean(x <= y)
	case ir.Greater:
		result = boolean(x > y)
	case ir.GreaterOrEqual:
		result = boolean(x >= y)
	case ir.Add:
		result = number(x + y)
	case ir.Subtract:
		result = number(x - y)
	case ir.Multiply:
		result = number(x * y)
	case ir.Divide, ir.FloorDivide:
		if divisible && (operator == ir.FloorDivide || x%y == 0 && in.language() != ir.Python) {
			result = number(x / y)
		}
	case ir.Remainder:
		if divisible {
			result = number(x % y)
		}
	default:
	}
	return result.from(a, b)
}
