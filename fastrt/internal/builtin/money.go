package builtin

import (
	"math/bits"

	"lockstep/fastrt/internal/currency"
	"lockstep/fastrt/internal/vm"
	"lockstep/lang"
)

var amounts = yielding([]*Builtin{
	{Name: "money", Params: []Role{Int, Currency}, Result: Priced, Cheap: true, Op: vm.OpMoveNum},
	{Name: "units_of", Params: []Role{Amounts}, Result: Int, run: unitsOf},
	{Name: "with_units", Params: []Role{Amount, Int}, Result: Amount, Cheap: true, run: withUnits},
	{Name: "percent_of", Params: []Role{Amount, Int, Int, Rounding}, Result: Amount, Cheap: true, run: percentOf},
	{Name: "divide_or_fail", Params: []Role{Amount, Int, Rounding}, Result: Amount, Fallible: true, Cheap: true, run: divideOrFail},
	{Name: "text_of", Params: []Role{Amount}, Result: Text, run: toText},
	{Name: "parse_money", Params: []Role{Text, Currency}, Result: Priced, Fallible: true, run: parseMoney},
})

// amount returns so many units in the currency of the first argument.
func (c *call) amount(units int64) (vm.Value, error) {
	return vm.Value{Num: units, Ref: c.args[0].Ref}, nil
}

func withUnits(c *call) (vm.Value, error) { return c.amount(c.int(1)) }

func unitsOf(c *call) (sum vm.Value, err error) {
	if c.args[0].Kind() != vm.KindList {
		return vm.Value{Num: c.int(0)}, nil
	}
	for item := range c.args[0].Items {
		var ok bool
		if sum.Num, ok = vm.Add(sum.Num, item.Num); !ok {
			return sum, vm.Fault(lang.Overflow(c.Name))
		}
	}
	return sum, nil
}

func percentOf(c *call) (vm.Value, error) {
	if c.int(2) == 0 {
		return vm.Value{}, vm.Fault(lang.DivisionByZero(c.Name))
	}
	if units, ok := scale(c.int(0), c.int(1), c.int(2), c.text(3)); ok {
		return c.amount(units)
	}
	return vm.Value{}, vm.Fault(lang.Overflow(c.Name))
}

func divideOrFail(c *call) (vm.Value, error) {
	if c.int(1) == 0 {
		return vm.Value{}, vm.Failure(lang.ZeroDivisor())
	}
	if units, ok := scale(c.int(0), 1, c.int(1), c.text(2)); ok {
		return c.amount(units)
	}
	return vm.Value{}, vm.Failure(lang.Overflows(c.int(0), "/", c.int(1)))
}

// roundings say whether a quotient's magnitude goes up, given its distances
// from the whole numbers below and above it.
var roundings = map[string]func(below, above uint64, odd bool) bool{
	"down":      func(below, above uint64, odd bool) bool { return false },
	"half_up":   func(below, above uint64, odd bool) bool { return below >= above },
	"half_even": func(below, above uint64, odd bool) bool { return below > above || below == above && odd },
}

// IsRounding reports whether mode is a rounding mode.
func IsRounding(mode string) bool { return roundings[mode] != nil }

// scale returns x * num / den, rounded once, and whether that fits in an Int.
// den is not 0.
func scale(x, num, den int64, mode string) (int64, bool) {
	high, low := bits.Mul64(magnitude(x), magnitude(num))
	divisor := magnitude(den)
	if high >= divisor {
		return 0, false
	}
	size, rest := bits.Div64(high, low, divisor)
	if size <= 1<<63 && roundings[mode](rest, divisor-rest, size%2 == 1) {
		size++
	}
	if x^num^den < 0 {
		return -int64(size), size <= 1<<63
	}
	return int64(size), size < 1<<63
}

func magnitude(n int64) uint64 { return uint64(max(n, -n)) }

func parseMoney(c *call) (vm.Value, error) {
	wanted, _ := currency.Lookup(c.text(1))
	if units, ok := wanted.Parse(c.text(0)); ok {
		return vm.Value{Num: units}, nil
	}
	return vm.Value{}, vm.Failure(lang.NotAnAmount(c.text(0), c.text(1)))
}
