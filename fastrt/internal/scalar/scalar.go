// Package scalar reads and writes numbers and texts as Sabline spells them.
package scalar

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// IsSpace reports whether Sabline takes r for white space.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || 0x1C <= r && r <= 0x1F }

// Trim removes white space from both ends of s.
func Trim(s string) string { return strings.TrimFunc(s, IsSpace) }

// IsTrimmed reports whether s is not empty and has no white space at an end.
func IsTrimmed(s string) bool { return s != "" && len(Trim(s)) == len(s) }

// SkipDigits returns the first position from i that holds no ASCII digit.
func SkipDigits(s string, i int) int {
	for i < len(s) && s[i]-'0' <= 9 {
		i++
	}
	return i
}

// IsDigits reports whether s is one or more ASCII digits.
func IsDigits(s string) bool { return s != "" && SkipDigits(s, 0) == len(s) }

// FewDigits reads s if it is only digits, and too few of them to overflow.
func FewDigits(s string) (n int64, ok bool) {
	if s == "" || len(s) > 18 {
		return 0, false
	}
	for i := range len(s) {
		digit := s[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = 10*n + int64(digit)
	}
	return n, true
}

// LooseInt reads an Int that may have white space around it, a sign, and
// underscores between its digits.
func LooseInt(s string) (n int64, ok bool) {
	n, err := strconv.ParseInt(tighten(s), 10, 64)
	return n, err == nil
}

// LooseFloat is [LooseInt] for a Float, which may also be an infinity or a NaN.
func LooseFloat(s string) (x float64, ok bool) {
	s = tighten(s)
	if strings.EqualFold(s, "+nan") || strings.EqualFold(s, "-nan") {
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(s, 64) // too large is an infinity
	return x, (err == nil || math.IsInf(x, 0)) && !strings.ContainsAny(s, "xX")
}

// tighten trims s and drops its underscores. If one is out of place, it returns "".
func tighten(s string) string {
	s = Trim(s)
	for i := range len(s) {
		if s[i] == '_' && (i == 0 || i == len(s)-1 || s[i-1]-'0' > 9 || s[i+1]-'0' > 9) {
			return ""
		}
	}
	return strings.ReplaceAll(s, "_", "")
}

// Whole returns x, which has no fraction, as an Int if it fits in one.
func Whole(x float64) (n int64, ok bool) { return int64(x), -1<<63 <= x && x < 1<<63 }

// AppendFloat appends the written form of x to b.
func AppendFloat(b []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(b, "nan"...)
	case math.IsInf(x, 1):
		return append(b, "inf"...)
	case math.IsInf(x, -1):
		return append(b, "-inf"...)
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.AppendFloat(b, x, 'e', -1, 64)
	}
	start := len(b)
	if b = strconv.AppendFloat(b, x, 'f', -1, 64); !slices.Contains(b[start:], '.') {
		b = append(b, ".0"...)
	}
	return b
}

// FormatFloat returns the written form of x.
func FormatFloat(x float64) string { return string(AppendFloat(nil, x)) }
