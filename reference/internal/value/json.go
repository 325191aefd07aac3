package value

import (
	"errors"
	"fmt"
	"strings"
)

// The values that only a JSON document has. No program holds one.
type (
	// Null is null.
	Null struct{}
	// A Numeral is an integer of any size, in decimal.
	Numeral string
)

func (n Numeral) String() string { return string(n) }

func (Null) writeTo(w *writer) error      { return w.put("null") }
func (n Numeral) writeTo(w *writer) error { return w.put(string(n)) }

// ErrNoJSON reports a function or a handle, which JSON cannot hold.
var ErrNoJSON = errors.New("the value has no JSON form")

// WriteJSON is as [Write], for the JSON form of v. Its error may also be [ErrNoJSON].
func WriteJSON(limit int, v Value) (string, error) {
	return measureAndBuild(writer{limit: limit}, func(w *writer) error { return w.json(v) })
}

// floatsInJSON respells the Floats that are no numbers.
var floatsInJSON = strings.NewReplacer("nan", "NaN", "inf", "Infinity")

func (w *writer) json(v Value) error {
	switch v := v.(type) {
	case *Function, Handle:
		return ErrNoJSON
	case Float:
		return w.put(floatsInJSON.Replace(v.String()))
	case Text:
		return w.quoted(v.utf8)
	case Money:
		return w.put(fmt.Sprintf(`{"currency": "%s", "units": %d}`, v.Currency, v.Units))
	case *List:
		return w.container(v, "[", "]", v.Len(), func(i int) error { return w.json(v.Items[i]) })
	case *Map:
		return w.container(v, "{", "}", v.Len(), func(i int) error { return w.member(Scalar(v.keys[i]), v.values[i]) })
	case *Record:
		return w.container(v, "{", "}", len(v.Built), func(i int) error { return w.member(v.Built[i], v.Fields[v.Built[i]]) })
	}
	return v.writeTo(w)
}

func (w *writer) member(key string, v Value) error {
	if err := w.quoted(key); err != nil {
		return err
	}
	if err := w.put(": "); err != nil {
		return err
	}
	return w.json(v)
}

// jsonEscapes escapes what a JSON string cannot hold raw, and nothing else.
var jsonEscapes = func() *strings.Replacer {
	pairs := []string{`"`, `\"`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\b", `\b`, "\f", `\f`}
	for control := range rune(0x20) { // of two pairs for one character, the first counts
		pairs = append(pairs, string(control), fmt.Sprintf(`\u%04x`, control))
	}
	return strings.NewReplacer(pairs...)
}()

// quoted writes a JSON string. It escapes a piece at a time, so as not to build
// six times a long text only to find that it does not fit.
func (w *writer) quoted(s string) error {
	const piece = 1 << 16
	for err := w.put(`"`); ; {
		switch {
		case err != nil:
			return err
		case s == "":
			return w.put(`"`)
		}
		n := min(len(s), piece)
		err = w.put(jsonEscapes.Replace(s[:n]))
		s = s[n:]
	}
}
