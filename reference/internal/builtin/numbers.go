package builtin

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"lockstep/lang"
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

func toInt(_ *World, args Args) (value.Value, error) {
	text := args.text(0)
	number := strings.TrimFunc(text, isWhitespace)
	if digits := strings.TrimPrefix(number, "-"); digits == "" || strings.Trim(digits, "0123456789") != "" {
		return nil, failure(lang.NotAnInt(text))
	}
	n, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return nil, failure(lang.IntTooLarge(text))
	}
	return value.Int(n), nil
}

// isWhitespace adds the separators U+001C to U+001F to Unicode's white space.
func isWhitespace(r rune) bool { return unicode.IsSpace(r) || 0x1C <= r && r <= 0x1F }

func toFloat(_ *World, args Args) (value.Value, error) { return value.Float(args.int(0)), nil }

func round(_ *World, args Args) (value.Value, error) {
	if x := math.RoundToEven(args.float(0)); -(1<<63) <= x && x < 1<<63 {
		return value.Int(x), nil
	}
	return nil, problem.New(lang.Overflow("round"))
}

// fallibleOperator returns a builtin that fails where op would be an error.
func fallibleOperator(name, op string) *Builtin {
	run := func(_ *World, args Args) (value.Value, error) {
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
