package syntax

import (
	"strconv"
	"strings"

	"lockstep/lang"
	"lockstep/reference/internal/value"
)

// maxDigits is the length of the longest INT, leading zeros included.
const maxDigits = 4300

// integer takes an INT and returns its value with the given sign.
func (p *parser) integer(sign string) value.Int {
	line := p.line()
	digits := p.take()
	n, err := strconv.ParseInt(sign+digits, 10, 64)
	if err != nil || len(digits) > maxDigits {
		panic(p.problem(line, lang.IntLiteralTooLarge()))
	}
	return value.Int(n)
}

// seesLeastInt reports whether the next operand is just the digits of the least Int.
func (p *parser) seesLeastInt() bool {
	return strings.TrimLeft(p.spelling(0), "0") == "9223372036854775808" && p.spelling(1) != "."
}

// float takes a FLOAT and returns the nearest Float.
func (p *parser) float() value.Float {
	// The only error is one of range, which comes with the infinity that we want.
	x, _ := strconv.ParseFloat(p.take(), 64)
	return value.Float(x)
}

// text takes a TEXT and returns what it stands for.
func (p *parser) text() string {
	line := p.line()
	quoted := p.take()
	var b strings.Builder
	escaped := false
	for _, r := range quoted[1 : len(quoted)-1] {
		switch {
		case !escaped && r == '\\':
			escaped = true
			continue
		case !escaped || r == '"' || r == '\\':
			b.WriteRune(r)
		case r == 'n':
			b.WriteByte('\n')
		case r == 't':
			b.WriteByte('\t')
		default:
			panic(p.problem(line, lang.UnknownEscape(r)))
		}
		escaped = false
	}
	return b.String()
}
