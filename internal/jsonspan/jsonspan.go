// Package jsonspan finds things in JSON text without re-encoding it, for
// callers to whom every byte matters.
package jsonspan

import (
	"bytes"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// A Span is the bytes text[Start:End].
type Span struct {
	Start, End int
}

// A Match is a value, and the path at which it lies.
type Match struct {
	Span
	Path []string
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// Find returns, in order, the values in text that lie at any of
// paths. A path is the keys that lead to a value, outermost first. Find stops
// at the first byte that is not JSON.
func Find(text []byte, paths ...[]string) []Match {
	dec := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(dec)
	dec.Reset(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	f := finder{dec: dec}
	f.value(paths, 0)
	return f.found
}

type finder struct {
	dec   *jsontext.Decoder
	found []Match
}

// value consumes one value, which the first depth keys of each path lead to.
// It reports whether that was JSON.
func (f *finder) value(paths [][]string, depth int) bool {
	for _, path := range paths {
		if len(path) == depth {
			value, err := f.dec.ReadValue()
			if err == nil {
				end := int(f.dec.InputOffset())
				f.found = append(f.found, Match{Span{end - len(value), end}, path})
			}
			return err == nil
		}
	}
	if len(paths) == 0 || f.dec.PeekKind() != '{' {
		_, err := f.dec.ReadValue()
		return err == nil
	}
	f.dec.ReadToken() // the brace just seen
	for {
		key, err := f.dec.ReadToken()
		if err != nil || key.Kind() == '}' {
			return err == nil
		}
		name := key.String()
		var onward [][]string
		for _, path := range paths {
			if path[depth] == name {
				onward = append(onward, path)
			}
		}
		if !f.value(onward, depth+1) {
			return false
		}
	}
}

// At describes the place of the byte at offset in text. path is like
// "tree[3].line". If the byte belongs to a string, number or literal that is a
// value, or directly follows a number, span is that value. Otherwise span runs
// from the token to the end of text, and path names the enclosing object or
// array. ok is false if text is not JSON that far.
func At(text []byte, offset int) (path string, span Span, ok bool) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	for {
		start, depth := int(dec.InputOffset()), dec.StackDepth()
		token, err := dec.ReadToken()
		if err != nil {
			return "", Span{}, false
		}
		kind, end := token.Kind(), int(dec.InputOffset())
		if end < offset || end == offset && kind != '0' {
			continue
		}
		start = min(offset, end-len(bytes.TrimLeft(text[start:end], ",: \t\r")))
		switch in, n := dec.StackIndex(dec.StackDepth()); {
		case kind == '}' || kind == ']':
			return pathTo(dec, depth-1), Span{start, len(text)}, true
		case kind == '{' || kind == '[':
			return pathTo(dec, depth), Span{start, len(text)}, true
		case in == '{' && n%2 == 1: // a key
			return pathTo(dec, depth-1), Span{start, len(text)}, true
		}
		return pathTo(dec, depth), Span{start, end}, true
	}
}

// pathTo spells the first depth steps of the decoder's position.
func pathTo(dec *jsontext.Decoder, depth int) string {
	var path strings.Builder
	level := 0
	for step := range dec.StackPointer().Tokens() {
		if level++; level > depth {
			break
		}
		if in, _ := dec.StackIndex(level); in == '[' {
			path.WriteString("[" + step + "]")
			continue
		}
		if level > 1 {
			path.WriteByte('.')
		}
		if step == "" || strings.ContainsAny(step, ".[] ") {
			step = strconv.Quote(step)
		}
		path.WriteString(step)
	}
	return path.String()
}

// Value returns the first value at path in text, or nil.
func Value(text []byte, path ...string) []byte {
	for _, span := range Find(text, path) {
		return text[span.Start:span.End]
	}
	return nil
}

// Parts returns the items of an array, or the keys and values of an object, as
// far as text is JSON. Any other value has none.
func Parts(text []byte) (keys []string, values [][]byte) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text))
	open, _ := dec.ReadToken() // on an error it is of no kind
	for kind := open.Kind(); kind == '{' || kind == '['; {
		var key jsontext.Token
		if kind == '{' {
			if key, _ = dec.ReadToken(); key.Kind() != '"' {
				break
			}
			key = key.Clone()
		}
		value, err := dec.ReadValue()
		if err != nil {
			break
		}
		if values = append(values, value.Clone()); kind == '{' {
			keys = append(keys, key.String())
		}
	}
	return keys, values
}
