package interp

import (
	"cmp"

	"lockstep/lang"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/value"
)

// negate returns "not v" for a Bool, and "-v" for a number or an amount.
func negate(v value.Value) (value.Value, error) {
	switch v := v.(type) {
	case value.Bool:
		return !v, nil
	case value.Float:
		return -v, nil
	}
	return exactArithmetic(value.Int(0), "-", v)
}

// shortCircuits reports whether left is the value of "left op ...", whatever follows.
func shortCircuits(left value.Value, op string) bool {
	return op == "and" && left == value.Bool(false) || op == "or" && left == value.Bool(true)
}

// binary returns left op right, where left alone has not decided it.
func (m *machine) binary(left value.Value, op string, right value.Value) (value.Value, error) {
	switch op {
	case "and", "or":
		return right, nil
	case "==", "!=":
		equal, err := value.Equal(left, right)
		if err != nil {
			return nil, problem.New(lang.ValueTooDeep(value.MaxDepth))
		}
		return value.Bool(equal == (op == "==")), nil
	case "<", "<=", ">", ">=":
		return order(left, op, right), nil
	}
	if isText(left) || isText(right) {
		return m.join(left, right)
	}
	if a, ok := left.(value.Float); ok {
		return floatArithmetic(a, op, right.(value.Float))
	}
	return exactArithmetic(left, op, right)
}

func isText(v value.Value) bool {
	_, ok := v.(value.Text)
	return ok
}

func (m *machine) join(left, right value.Value) (value.Value, error) {
	joined, err := m.Meter.Write(left, right)
	if err != nil {
		return nil, err
	}
	return m.Meter.Keep(value.NewText(joined))
}

// exactArithmetic works on Ints and on the units of amounts. The result is an
// amount if an operand is.
func exactArithmetic(left value.Value, op string, right value.Value) (value.Value, error) {
	n, err := value.Arithmetic(units(left), op, units(right))
	switch err {
	case value.ErrZeroDivisor:
		return nil, problem.New(lang.DivisionByZero(op))
	case value.ErrOverflow:
		return nil, problem.New(lang.Overflow(op))
	}
	for _, operand := range [...]value.Value{left, right} {
		if amount, ok := operand.(value.Money); ok {
			return value.Money{Units: n, Currency: amount.Currency}, nil
		}
	}
	return n, nil
}

// units returns an Int, or the minor units of an amount.
func units(v value.Value) value.Int {
	if amount, ok := v.(value.Money); ok {
		return amount.Units
	}
	return v.(value.Int)
}

func floatArithmetic(a value.Float, op string, b value.Float) (value.Value, error) {
	switch op {
	case "+":
		return a + b, nil
	case "-":
		return a - b, nil
	case "*":
		return a * b, nil
	}
	if b == 0 {
		return nil, problem.New(lang.DivisionByZero(op))
	}
	return a / b, nil
}

// order compares two Ints, amounts, Floats or Texts. UTF-8 sorts as its code points do.
func order(left value.Value, op string, right value.Value) value.Bool {
	switch left := left.(type) {
	case value.Int, value.Money:
		return ordered(units(left), op, units(right))
	case value.Float:
		return ordered(left, op, right.(value.Float))
	}
	return ordered(left.(value.Text).String(), op, right.(value.Text).String())
}

func ordered[T cmp.Ordered](a T, op string, b T) value.Bool {
	switch op {
	case "<":
		return a < b
	case "<=":
		return a <= b
	case ">":
		return a > b
	}
	return a >= b
}
