package check

import (
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/syntax"
	"lockstep/reference/internal/types"
)

func (f *function) unary(e *syntax.Unary) types.Type {
	t := f.expr(e.Operand)
	switch plain := t.Plain(); {
	case e.Op == "not" && plain != types.Bool:
		panic(f.problem(e, mismatch(lang.Operand(e.Op), types.Bool, t)))
	case e.Op == "-" && !isNumber(plain) && !isMoney(plain):
		panic(f.problem(e, lang.Mismatch(lang.Operand(e.Op), lang.AnyNumber, t.String())))
	}
	return t
}

func (f *function) chain(e *syntax.Chain) types.Type {
	left := f.expr(e.First)
	for _, next := range e.Rest {
		before := f.effectful
		right := f.expr(next.Right)
		result, ok := binaryType(left.Plain(), next.Op, right.Plain())
		switch skippable := next.Op == "and" || next.Op == "or"; {
		case !ok:
			panic(problem.At(f.decl.File.Path, next.Line, badOperands(left, next.Op, right)))
		case skippable && f.carriesSecret(left) && f.effectful > before:
			panic(problem.At(f.decl.File.Path, next.Line, lang.SecretGuardsEffect(next.Op)))
		}
		left = f.derived(result, left, right)
	}
	return left
}

// binaryType returns the type of left op right, where neither has a Secret, and
// whether op takes those operands.
func binaryType(left types.Type, op string, right types.Type) (result types.Type, ok bool) {
	switch {
	case left == types.Unit || right == types.Unit:
		return result, false
	case op == "+" && (left == types.Text || right == types.Text):
		return types.Text, true
	case op == "*" && isMoney(left) && right == types.Int:
		return left, true
	case op == "*" && left == types.Int && isMoney(right):
		return right, true
	}
	switch op {
	case "and", "or":
		result, ok = types.Bool, left == types.Bool
	case "+", "-":
		result, ok = left, isNumber(left) || isMoney(left)
	case "*", "/":
		result, ok = left, isNumber(left)
	case "%":
		result, ok = types.Int, left == types.Int
	case "<", "<=", ">", ">=":
		result, ok = types.Bool, isNumber(left) || isMoney(left) || left == types.Text
	case "==", "!=":
		result, ok = types.Bool, true
	}
	return result, ok && left == right
}

// badOperands words operands that op does not take.
func badOperands(left types.Type, op string, right types.Type) lang.Message {
	l, r := left.Plain(), right.Plain()
	_, takesOneCurrency := binaryType(l, op, l)
	switch {
	case l == types.Unit || r == types.Unit:
		return lang.NoValue(lang.Operand(op))
	case isMoney(l) && isMoney(r) && takesOneCurrency:
		return lang.MixedCurrencies(op, left.String(), right.String())
	case isMoney(l) && !isMoney(r) && slices.Contains([]string{"/", "%"}, op):
		return lang.MoneyDivided(op)
	}
	return lang.BadOperands(op, left.String(), right.String())
}

func isNumber(t types.Type) bool { return t == types.Int || t == types.Float }

func isMoney(t types.Type) bool { return t.Kind() == types.MoneyKind }
