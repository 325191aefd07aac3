package lang

import "fmt"

// What [Mismatch] wants of a Money builtin's first argument.
const (
	AnyMoney    = "Money"
	MoneyOrList = "Money or a list of Money" // units_of
)

const noConversion = "nothing converts between currencies; work out the units and use money(...)"

// WrongCurrency stands for [Mismatch], [ReturnMismatch] or [DoesNotUnify] where
// only a currency differs. For a "return", place is the function's [Result].
func WrongCurrency(place Place, wanted, found string) Message {
	return say("E550", "%s must be %s, not %s", place, clip(wanted), clip(found)).fix(noConversion)
}

// MixedCurrencies reports a sum, difference or comparison of two currencies.
func MixedCurrencies(operator, left, right string) Message {
	return say("E550", "'%s' does not apply to %s and %s", operator, clip(left), clip(right)).fix(noConversion)
}

// UnknownCurrency reports a literal that is no currency, or the first such name
// in a written type.
func UnknownCurrency(code string) Message {
	return say("E551", "unknown currency '%s'", clip(code)).
		fix("the currencies are AED AUD BHD BRL CAD CHF CNY EUR GBP HKD INR JOD JPY KRW KWD MXN OMR SAR SGD USD ZAR")
}

// CurrencyNotLiteral reports a currency that is not a text literal.
func CurrencyNotLiteral(builtin string) Message {
	return say("E551", "the currency of %s must be a text in quotes", builtin).
		fix(`it decides the type, so write it in the call: "USD"`)
}

// BadRoundingMode reports a mode that is unknown or no literal.
func BadRoundingMode(builtin string) Message {
	return say("E552", `the rounding mode of %s must be "half_up", "half_even" or "down"`, builtin).
		fix("write it in the call, in quotes")
}

// MoneyDivided reports Money on the left of "/" or "%".
func MoneyDivided(operator string) Message {
	return say("E553", "'%s' does not apply to Money, since it would not say how to round", operator).
		fix("use divide_or_fail or percent_of, or split in money.vel")
}

// NotAnAmount is why parse_money fails on text, untrimmed.
func NotAnAmount(text, currency string) string {
	return fmt.Sprintf("'%s' is not an amount of %s", clip(text), currency)
}
