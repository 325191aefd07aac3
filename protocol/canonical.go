package protocol

import (
	"fmt"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/sys/jsonspan"
)

// Marshal returns v as canonical JSON: keys sorted, no white space, ASCII only.
//
// It follows the rules of encoding/json/v2, so a nil slice is [] and a nil map
// is {}. Numbers in a json.RawMessage keep their spelling, which is the way to
// write 1.0. Invalid UTF-8 becomes U+FFFD.
func Marshal(v any) ([]byte, error) {
	// Repeated names are left for Sort, which meets them anyway, to refuse.
	b, err := json.Marshal(v, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err == nil {
		b, err = jsonspan.Sort(b)
	}
	if err != nil {
		return nil, err
	}
	return EscapeToASCII(b), nil
}

// EscapeToASCII replaces every character past '~' in valid JSON, where such a
// character can only be inside a string, with its \u escapes.
func EscapeToASCII(b []byte) []byte {
	first := slices.IndexFunc(b, func(c byte) bool { return c > '~' })
	if first < 0 {
		return b
	}
	out := append(make([]byte, 0, len(b)+len(b)/2), b[:first]...)
	for rest := b[first:]; len(rest) > 0; {
		r, n := utf8.DecodeRune(rest)
		rest = rest[n:]
		switch {
		case r <= '~':
			out = append(out, byte(r))
		case r <= 0xFFFF:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			high, low := utf16.EncodeRune(r)
			out = fmt.Appendf(out, `\u%04x\u%04x`, high, low)
		}
	}
	return out
}
