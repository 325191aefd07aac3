package builtin

import (
	"math"
	"strconv"
	"strings"

	"lockstep/lang"
	"lockstep/reference/internal/lexical"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/types"
	"lockstep/reference/internal/value"
)

var numbers = []*Builtin{
	{Name: "to_int", CanFail: true, Forms: []Form{takes(types.Text).gives(types.Int)}, Run: toInt},
	{Name: "to_float", Forms: []Form{takes(types.Int).gives(types.Float)}, Run: toFloat},
	{Name: "round", Forms: []Form{takes(types.Float).gives(types.Int)}, Run: round},
	fallibleOperator("add_or_fail", "+"),
	fallibleOperator("sub_or_fail", "-"),
	fallibleOperator("mul_or_fail", "*"),
	fallibleOperator("div_or_fail", "/"),
	fallibleOperator("mod_or_fail", "%"),
}

func toInt(_ Call, args Args) (value.Value, error) {
	text := args.text(0)
	number := lexical.Trim(text)
	if !lexical.IsDigits(strings.TrimPrefix(number, "-")) {
		return nil, failure(lang.NotAnInt(text))
	}
	n, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return nil, failure(lang.IntTooLarge(text))
	}
	return value.Int(n), nil
}

func toFloat(_ Call, args Args) (value.Value, error) { return value.Float(args.int(0)), nil }

func round(_ Call, args Args) (value.Value, error) {
	if n, ok := wholeToInt(math.RoundToEven(args.float(0))); ok {
		return n, nil
	}
	return nil, problem.New(lang.Overflow("round"))
}

// wholeToInt returns a Float with no fraction as an Int, if it is in range.
func wholeToInt(x float64) (n value.Int, ok bool) { return value.Int(x), -(1<<63) <= x && x < 1<<63 }

// fallibleOperator returns a builtin that fails where op would be an error.
func fallibleOperator(name, op string) *Builtin {
	run := func(_ Call, args Args) (value.Value, error) {
		a, b := args.int(0), args.int(1)
		n, err := value.Arithmetic(value.Int(a), op, value.Int(b))
		switch err {
		case value.ErrZeroDivisor:
			return nil, failure(lang.ZeroDivisor())
		case value.ErrOverflow:
			return nil, failure(lang.Overflows(a, op, b))
		}
		return n, nil
	}
	return &Builtin{Name: name, CanFail: true, Forms: []Form{takes(types.Int, types.Int).gives(types.Int)}, Run: run}
}
