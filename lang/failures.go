package lang

import "fmt"

// NotAnInt is why to_int fails on text, untrimmed, that is no whole number.
func NotAnInt(text string) string {
	return fmt.Sprintf("'%s' is not a whole number", clip(text))
}

// IntTooLarge is why to_int fails on text, untrimmed, that is outside 64 bits.
func IntTooLarge(text string) string {
	return fmt.Sprintf("'%s' does not fit in an Int", clip(text))
}

// Overflows is why add_or_fail, sub_or_fail, mul_or_fail and div_or_fail fail
// on a result outside 64 bits. operator is "+", "-", "*" or "/". It is
// also why divide_or_fail does, with the amount's units for a.
func Overflows(a int64, operator string, b int64) string {
	return fmt.Sprintf("%d %s %d does not fit in an Int", a, operator, b)
}

// ZeroDivisor is why div_or_fail, mod_or_fail and divide_or_fail fail on a
// divisor of zero.
func ZeroDivisor() string { return "division by zero" }

// NoSuchKey is why get fails on a map. key is in its written form.
func NoSuchKey(key string) string {
	return fmt.Sprintf("the map has no key '%s'", clip(key))
}

// NothingToPop is why pop fails.
func NothingToPop() string { return "cannot pop an empty list" }

// BadSlice is why slice fails.
func BadSlice(from, to, length int64) string {
	return fmt.Sprintf("cannot slice from %d to %d in a list of %s", from, to, count(length, "item"))
}

// BadPosition is why set_at fails.
func BadPosition(position, length int64) string {
	return fmt.Sprintf("cannot set position %d in a list of %s", position, count(length, "item"))
}

// NotHex is why hex_decode fails on text that is not pairs of hex digits.
func NotHex() string { return "the text is not hex" }

// NotBase64 is why base64_decode fails on text that is not padded base64.
func NotBase64() string { return "the text is not base64" }

// DecodedNotText is why either decoder fails on bytes that are not UTF-8.
func DecodedNotText() string { return "the decoded bytes are not UTF-8 text" }
