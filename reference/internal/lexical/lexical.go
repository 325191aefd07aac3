// Package lexical says what white space, digits and loose numbers are, wherever
// a run reads them from a text.
package lexical

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// IsSpace adds the separators U+001C to U+001F to Unicode's white space.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || 0x1C <= r && r <= 0x1F }

// Trim removes the white space at both ends of s.
func Trim(s string) string { return strings.TrimFunc(s, IsSpace) }

// IsTrimmed reports whether s has no white space at either end.
func IsTrimmed(s string) bool { return Trim(s) == s }

// IsBlank reports whether s is all white space.
func IsBlank(s string) bool { return Trim(s) == "" }

// IsDigits reports whether s is one or more of 0 to 9.
func IsDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// Pattern returns a regular expression that is compiled when it is first used,
// and not each time that a process starts.
func Pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// digits may have single underscores between them.
const digits = `[0-9]+(_[0-9]+)*`

var (
	looseInt   = Pattern(`^[+-]?` + digits + `$`)
	looseFloat = Pattern(strings.ReplaceAll(`^[+-]?(?i:(#(\.(#)?)?|\.#)(e[+-]?#)?|inf|infinity)$`, "#", digits))
	looseNaN   = Pattern(`^[+-]?(?i:nan)$`)
)

// LooseInt reads an integer that fits in 64 bits. It may have white space
// around it, a sign, leading zeros and underscores.
func LooseInt(s string) (n int64, ok bool) {
	s = Trim(s)
	if !looseInt().MatchString(s) {
		return 0, false
	}
	n, err := strconv.ParseInt(strings.ReplaceAll(s, "_", ""), 10, 64)
	return n, err == nil
}

// LooseFloat is as [LooseInt], but also takes a fraction, an exponent, and the
// names of infinity and NaN.
func LooseFloat(s string) (x float64, ok bool) {
	s = Trim(s)
	if !looseFloat().MatchString(s) {
		return math.NaN(), looseNaN().MatchString(s)
	}
	// The only error is one of range, which comes with the infinity that we want.
	x, _ = strconv.ParseFloat(strings.ReplaceAll(s, "_", ""), 64)
	return x, true
}
