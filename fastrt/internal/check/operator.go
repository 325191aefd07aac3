package check

import (
	"lockstep/fastrt/internal/ir"
	"lockstep/fastrt/internal/syntax"
	"lockstep/fastrt/internal/types"
	"lockstep/lang"
)

// Operators look through secrets, and give a Secret if an operand carries one.

func (s *scope) unary(n *syntax.Node) ir.Expr {
	x := s.expr(n.Last())
	switch t := x.Type().Plain(); {
	case n.Text == "not" && t != types.Bool:
		panic(mismatch(n, lang.Operand(n.Text), types.Bool.Name, x))
	case n.Text == "-" && t != types.Int && t != types.Float && t.Kind != types.KindMoney:
		panic(mismatch(n, lang.Operand(n.Text), lang.AnyNumber, x))
	}
	return &ir.Unary{Head: ir.At(n.Line, x.Type()), Op: n.Text, X: x}
}

func (s *scope) binary(n *syntax.Node) ir.Expr {
	x := s.expr(n.Kids[0])
	effectful := s.effectful
	result := s.operate(n.Line, n.Text, x, s.expr(n.Kids[1]))
	if (n.Text == "and" || n.Text == "or") && x.Type().Carries() && s.effectful > effectful {
		panic(faultAt(n.Line, lang.SecretGuardsEffect(n.Text)))
	}
	return result
}

// operate applies a binary operator.
func (s *scope) operate(line int32, op string, x, y ir.Expr) ir.Expr {
	left, right := x.Type().Plain(), y.Type().Plain()
	if left == types.Unit || right == types.Unit {
		panic(faultAt(line, lang.NoValue(lang.Operand(op))))
	}
	if result := resultOf(op, left, right); result != nil {
		result = s.types.SecretIf(x.Type().Carries() || y.Type().Carries(), result)
		return &ir.Binary{Head: ir.At(line, result), Op: op, X: x, Y: y}
	}
	report := lang.BadOperands
	switch {
	case left.Kind != types.KindMoney:
	case right.Kind != types.KindMoney && (op == "/" || op == "%"):
		panic(faultAt(line, lang.MoneyDivided(op)))
	case right.Kind == types.KindMoney && resultOf(op, left, left) != nil:
		report = lang.MixedCurrencies
	}
	panic(faultAt(line, report(op, x.Type().String(), y.Type().String())))
}

// resultOf returns the type of x op y, or nil if op does not apply.
func resultOf(op string, x, y *types.Type) *types.Type {
	money := x.Kind == types.KindMoney
	switch {
	case op == "+" && (x == types.Text || y == types.Text):
		return types.Text
	case op == "*" && money && y == types.Int:
		return x
	case op == "*" && x == types.Int && y.Kind == types.KindMoney:
		return y
	}
	result, applies := types.Bool, true
	numeric := x == types.Int || x == types.Float
	switch op {
	case "and", "or":
		applies = x == types.Bool
	case "+", "-":
		result, applies = x, numeric || money
	case "*", "/":
		result, applies = x, numeric
	case "%":
		result, applies = x, x == types.Int
	case "<", "<=", ">", ">=":
		applies = numeric || money || x == types.Text
	}
	if x != y || !applies {
		return nil
	}
	return result
}
