// Package currency is the table of currencies, and how an amount is spelled in each.
package currency

import (
	"slices"
	"strconv"
	"strings"

	"lockstep/fastrt/internal/scalar"
)

// A Currency is a number below [Count].
type Currency uint8

// Count is how many currencies there are.
const Count = 21

type row struct {
	code   string
	digits int
}

// table is sorted by code.
var table = [Count]row{
	{"AED", 2}, {"AUD", 2}, {"BHD", 3}, {"BRL", 2}, {"CAD", 2}, {"CHF", 2}, {"CNY", 2},
	{"EUR", 2}, {"GBP", 2}, {"HKD", 2}, {"INR", 2}, {"JOD", 3}, {"JPY", 0}, {"KRW", 0},
	{"KWD", 3}, {"MXN", 2}, {"OMR", 3}, {"SAR", 2}, {"SGD", 2}, {"USD", 2}, {"ZAR", 2},
}

// Lookup returns the currency with the given code.
func Lookup(code string) (c Currency, ok bool) {
	i, ok := slices.BinarySearchFunc(table[:], code, func(r row, code string) int { return strings.Compare(r.code, code) })
	return Currency(i), ok
}

// Code returns the three capitals that name c.
func (c Currency) Code() string { return table[c].code }

// Digits returns how many digits of an amount in c follow the point.
func (c Currency) Digits() int { return table[c].digits }

// Append appends the written form of so many minor units to b.
func (c Currency) Append(b []byte, units int64) []byte {
	b = append(append(b, c.Code()...), ' ')
	size := uint64(units)
	if units < 0 {
		b = append(b, '-')
		size = -size
	}
	scale := [...]uint64{1, 10, 100, 1000}[c.Digits()]
	b = strconv.AppendUint(b, size/scale, 10)
	if scale > 1 {
		point := len(b) // a leading 1 keeps the fraction's zeros, and gives way to the point
		b = strconv.AppendUint(b, scale+size%scale, 10)
		b[point] = '.'
	}
	return b
}

// Parse returns the minor units of the amount that text spells.
func (c Currency) Parse(text string) (units int64, ok bool) {
	text = strings.Trim(text, " \t\r\n")
	if rest, coded := strings.CutPrefix(text, c.Code()); coded {
		text = strings.TrimLeft(rest, " ")
	}
	whole, fraction, pointed := strings.Cut(text, ".")
	if !scalar.IsDigits(strings.TrimPrefix(whole, "-")) || pointed && !scalar.IsDigits(fraction) || len(fraction) > c.Digits() {
		return 0, false
	}
	units, err := strconv.ParseInt(whole+fraction+"000"[len(fraction):c.Digits()], 10, 64)
	return units, err == nil
}
