package jsondoc

import (
	"fmt"
	"math"

	"lockstep/fastrt/internal/scalar"
)

// JSON returns v as json_of would write it.
func (v Value) JSON() string { return string(v.appendTo(make([]byte, 0, 128))) }

func (v Value) appendTo(b []byte) []byte {
	switch v.kind {
	case Double:
		x, _ := v.Float()
		return AppendFloat(b, x)
	case String:
		Quote(v.Text(), func(piece string) { b = append(b, piece...) })
		return b
	case Array:
		return append(v.appendChildren(append(b, '['), ", "), ']')
	case Object:
		return append(v.appendChildren(append(b, '{'), ": "), '}')
	}
	if text := v.doc.text(v.node); text != "-0" {
		return append(b, text...)
	}
	return append(b, '0')
}

// appendChildren puts afterEven after every other child, and commas after the rest.
func (v Value) appendChildren(b []byte, afterEven string) []byte {
	separators := [...]string{", ", afterEven}
	for i := range int(v.to - v.from) {
		if i > 0 {
			b = append(b, separators[i%2]...)
		}
		b = v.child(i).appendTo(b)
	}
	return b
}

// AppendFloat appends x to b as json_of writes it.
func AppendFloat(b []byte, x float64) []byte {
	switch {
	case math.IsNaN(x):
		return append(b, "NaN"...)
	case math.IsInf(x, 1):
		return append(b, "Infinity"...)
	case math.IsInf(x, -1):
		return append(b, "-Infinity"...)
	}
	return scalar.AppendFloat(b, x)
}

// escapes has the escape of each byte that needs one.
var escapes = func() (escapes [256]string) {
	for c := range ' ' {
		escapes[c] = fmt.Sprintf(`\u%04x`, c)
	}
	for i, c := range escapable {
		if c != '/' {
			escapes[c] = `\` + escapeNames[i:i+1]
		}
	}
	return escapes
}()

// The characters that have an escape by name, and those names.
const (
	escapable   = "\"\\/\b\f\n\r\t"
	escapeNames = `"\/bfnrt`
)

// Quote gives write the pieces of s as a JSON string.
func Quote(s string, write func(piece string)) {
	write(`"`)
	start := 0
	for i := range len(s) {
		if escape := escapes[s[i]]; escape != "" {
			write(s[start:i])
			write(escape)
			start = i + 1
		}
	}
	write(s[start:])
	write(`"`)
}
