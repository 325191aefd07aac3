package builtin

import (
	"math"
	"strconv"
	"strings"

	"lockstep/fastrt/internal/scalar"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
)

var numbers = []*Builtin{
	{Name: "to_int", Params: []Role{Text}, Result: Int, Fallible: true, run: toInt},
	{Name: "to_float", Params: []Role{Int}, Result: Float, Cheap: true, Op: vm.OpToFloat},
	{Name: "round", Params: []Role{Float}, Result: Int, Cheap: true, run: round},
	orFail("add_or_fail", "+", vm.Add),
	orFail("sub_or_fail", "-", vm.Sub),
	orFail("mul_or_fail", "*", vm.Mul),
	orFail("div_or_fail", "/", vm.Div),
	orFail("mod_or_fail", "%", vm.Mod),
}

func toInt(c *call) (vm.Value, error) {
	if n, ok := scalar.FewDigits(c.text(0)); ok {
		return vm.Value{Num: n}, nil
	}
	trimmed := scalar.Trim(c.text(0))
	if !scalar.IsDigits(strings.TrimPrefix(trimmed, "-")) {
		return vm.Value{}, vm.Failure(lang.NotAnInt(c.text(0)))
	}
	n, err := strconv.ParseInt(trimmed, 10, 64)
	if err != nil {
		return vm.Value{}, vm.Failure(lang.IntTooLarge(c.text(0)))
	}
	return vm.Value{Num: n}, nil
}

func round(c *call) (vm.Value, error) {
	if n, ok := scalar.Whole(math.RoundToEven(math.Float64frombits(uint64(c.int(0))))); ok {
		return vm.Value{Num: n}, nil
	}
	return vm.Value{}, vm.Fault(lang.Overflow("round"))
}

// orFail returns the builtin that fails where operator would end the run.
func orFail(name, operator string, apply func(x, y int64) (int64, bool)) *Builtin {
	divides := operator == "/" || operator == "%"
	run := func(c *call) (vm.Value, error) {
		x, y := c.int(0), c.int(1)
		if divides && y == 0 {
			return vm.Value{}, vm.Failure(lang.ZeroDivisor())
		}
		if result, ok := apply(x, y); ok {
			return vm.Value{Num: result}, nil
		}
		return vm.Value{}, vm.Failure(lang.Overflows(x, operator, y))
	}
	return &Builtin{Name: name, Params: []Role{Int, Int}, Result: Int, Fallible: true, Cheap: true, run: run}
}
