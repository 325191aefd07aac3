package value

import (
	"maps"
	"math/big"
	"strconv"
	"strings"

	"lockstep/reference/internal/lexical"
)

// Money is an amount, in the minor units of a currency.
type Money struct {
	Units    Int
	Currency string
}

// minorDigits gives the digits after the point for each currency.
var minorDigits = map[string]int{
	"JPY": 0, "KRW": 0,
	"AED": 2, "AUD": 2, "BRL": 2, "CAD": 2, "CHF": 2, "CNY": 2, "EUR": 2, "GBP": 2,
	"HKD": 2, "INR": 2, "MXN": 2, "SAR": 2, "SGD": 2, "USD": 2, "ZAR": 2,
	"BHD": 3, "JOD": 3, "KWD": 3, "OMR": 3,
}

// Currencies returns each currency with its number of minor digits.
func Currencies() map[string]int { return maps.Clone(minorDigits) }

// IsCurrency reports whether code is a currency.
func IsCurrency(code string) bool {
	_, ok := minorDigits[code]
	return ok
}

// String returns the code, a space, and the amount with all its minor digits.
func (m Money) String() string {
	sign := ""
	digits, negative := strings.CutPrefix(m.Units.String(), "-")
	if negative {
		sign = "-"
	}
	if minor := minorDigits[m.Currency]; minor > 0 {
		digits = strings.Repeat("0", max(0, minor+1-len(digits))) + digits
		digits = digits[:len(digits)-minor] + "." + digits[len(digits)-minor:]
	}
	return m.Currency + " " + sign + digits
}

var amount = lexical.Pattern(`^(?:([A-Z]{3}) *)?(-?[0-9]+)(?:\.([0-9]+))?$`)

// ParseMoney reads an amount of currency, with or without its code.
func ParseMoney(text, currency string) (m Money, ok bool) {
	parts := amount().FindStringSubmatch(strings.Trim(text, " \t\r\n"))
	if parts == nil {
		return Money{}, false
	}
	code, whole, fraction := parts[1], parts[2], parts[3]
	padding := minorDigits[currency] - len(fraction)
	if code != "" && code != currency || padding < 0 {
		return Money{}, false
	}
	units, err := strconv.ParseInt(whole+fraction+strings.Repeat("0", padding), 10, 64)
	return Money{Int(units), currency}, err == nil
}

// roundings says, for each mode, whether an inexact quotient moves away from
// zero. half compares what was cut off with one half, and odd is of what is left.
var roundings = map[string]func(half int, odd bool) bool{
	"half_up":   func(half int, _ bool) bool { return half >= 0 },
	"half_even": func(half int, odd bool) bool { return half > 0 || half == 0 && odd },
	"down":      func(int, bool) bool { return false },
}

// IsRounding reports whether mode is a way to round.
func IsRounding(mode string) bool { return roundings[mode] != nil }

// Scale returns m × numerator / denominator, rounded once in the given mode.
// The errors are those of [Arithmetic].
func (m Money) Scale(numerator, denominator Int, mode string) (Money, error) {
	if denominator == 0 {
		return Money{}, ErrZeroDivisor
	}
	product, divisor := new(big.Int).Mul(m.Units.big(), numerator.big()), denominator.big()
	quotient, remainder := new(big.Int).QuoRem(product, divisor, new(big.Int))
	if half := remainder.Lsh(remainder, 1).CmpAbs(divisor); roundings[mode](half, quotient.Bit(0) == 1) {
		quotient.Add(quotient, big.NewInt(int64(product.Sign()*divisor.Sign())))
	}
	units, err := narrow(quotient)
	return Money{units, m.Currency}, err
}
