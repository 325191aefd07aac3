package gate

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// The patterns of a number, and of what may hold digits without being one: a
// word such as v1.10, and a JSON string. A version such as 1.10.2 is matched
// whole, and then fails to parse.
const (
	numberPattern = `-?(?:\d+(?:\.\d+)*|\.\d+)(?:[eE][-+]?\d+)?`
	wordPattern   = `[A-Za-z_]\w*(?:\.\d+)*`
	stringPattern = `"(?:[^"\\]|\\.)*"`
)

var (
	textTokens = regexp.MustCompile(wordPattern + "|" + numberPattern)
	jsonTokens = regexp.MustCompile(stringPattern + "|" + numberPattern)
)

// align returns b, with each number that agrees with its counterpart in a spelt
// as a spells it. The two texts agree if they are then equal, and otherwise all
// that differs is a real difference. Both have been through the stage's policy.
//
// A number's counterpart is the token at the same place on the same line.
func (t Terms) align(stage Stage, a, b []byte) []byte {
	inJSON := t.Policies[stage] == JSONValues
	if t.Tolerance == 0 && !inJSON || bytes.Equal(a, b) {
		return b
	}
	if inJSON && !(isJSON(a) && isJSON(b)) {
		return b
	}
	tokens := textTokens
	if inJSON {
		tokens = jsonTokens
	}
	agree := func(x, y string) bool { return inJSON && sameNumber(x, y) || near(x, y, t.Tolerance) }
	aligned := make([]byte, 0, len(b))
	for line := range bytes.Lines(b) {
		var counterpart []byte
		counterpart, a, _ = bytes.Cut(a, []byte("\n"))
		aligned = appendAligned(aligned, counterpart, line, tokens, agree)
	}
	return aligned
}

func isJSON(text []byte) bool {
	_, ok := tidyJSON(text)
	return ok
}

// appendAligned appends the line b, with a's spelling of each token that agrees.
func appendAligned(dst, a, b []byte, tokens *regexp.Regexp, agree func(x, y string) bool) []byte {
	if bytes.Equal(a, bytes.TrimSuffix(b, []byte("\n"))) {
		return append(dst, b...)
	}
	for {
		inA, inB := tokens.FindIndex(a), tokens.FindIndex(b)
		if inA == nil || inB == nil {
			return append(dst, b...)
		}
		token := b[inB[0]:inB[1]]
		if other := a[inA[0]:inA[1]]; !bytes.Equal(other, token) && agree(string(other), string(token)) {
			token = other
		}
		dst = append(append(dst, b[:inB[0]]...), token...)
		a = a[inA[1]:]
		b = b[inB[1]:]
	}
}

// near reports whether two tokens are numbers within a relative tolerance. Two
// integers never are: only a point or an exponent makes a number inexact.
func near(x, y string, tolerance float64) bool {
	if tolerance == 0 || !strings.ContainsAny(x+y, ".eE") {
		return false
	}
	a, okA := parseFloat(x)
	b, okB := parseFloat(y)
	return okA && okB && math.Abs(a-b) <= tolerance*max(math.Abs(a), math.Abs(b))
}

// parseFloat fails for a token that is no number, or that a float64 is too narrow for.
func parseFloat(token string) (float64, bool) {
	d, ok := parseDecimal(token)
	f, err := strconv.ParseFloat(token, 64)
	return f, ok && err == nil && (f != 0 || d.digits == "")
}

// sameNumber reports whether two tokens spell one number, exactly.
func sameNumber(x, y string) bool {
	a, okA := parseDecimal(x)
	b, okB := parseDecimal(y)
	return okA && okB && a == b
}

// A decimal is the number ±digits × 10^exponent. Its digits neither begin nor
// end with 0, so each number has one form. Zero is the zero decimal.
type decimal struct {
	negative bool
	digits   string
	exponent int64
}

func parseDecimal(token string) (d decimal, ok bool) {
	token, d.negative = strings.CutPrefix(token, "-")
	mantissa, power, scaled := strings.Cut(strings.ToLower(token), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := whole + fraction
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return decimal{}, false
	}
	if scaled {
		var err error
		if d.exponent, err = strconv.ParseInt(power, 10, 48); err != nil {
			return decimal{}, false
		}
	}
	significant := strings.TrimRight(digits, "0")
	d.exponent += int64(len(digits) - len(significant) - len(fraction))
	d.digits = strings.TrimLeft(significant, "0")
	if d.digits == "" {
		return decimal{}, true
	}
	return d, true
}
