// Package jsonspan finds things in JSON text without re-encoding it, for
// callers to whom every byte matters.
package jsonspan

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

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

// Find returns, in order, the values in text that lie at any of
// paths. A path is the keys that lead to a value, outermost first. Find stops
// at the first token that is not JSON.
func Find(text []byte, paths ...[]string) []Match {
	f := finder{scanner: scanner{text: text}}
	f.search(paths, 0)
	return f.found
}

type finder struct {
	scanner
	found []Match
}

// search consumes one value, which the first depth keys of each path lead to.
func (f *finder) search(paths [][]string, depth int) bool {
	kind := f.peek()
	for _, path := range paths {
		if len(path) == depth {
			start := f.pos
			ok := f.value()
			if ok {
				f.found = append(slices.Grow(f.found, len(paths)), Match{Span{start, f.pos}, path})
			}
			return ok
		}
	}
	if len(paths) == 0 || kind != '{' {
		return f.value()
	}
	return f.object(func(key []byte) bool {
		var onward [][]string
		for i, path := range paths {
			if path[depth] == string(key) {
				onward = append(slices.Grow(onward, len(paths)-i), path)
			}
		}
		return f.search(onward, depth+1)
	})
}

// Sole returns the key and the value of an object that has just one. ok is false
// for any other text, and if a key is repeated at any depth.
func Sole(text []byte) (key, value []byte, ok bool) {
	s := scanner{text: text}
	ok = s.peek() == '{' && s.object(func(k []byte) bool {
		s.peek()
		start := s.pos
		if value != nil || !s.value() {
			return false
		}
		key, value = k, text[start:s.pos]
		return true
	})
	if !ok || value == nil || !s.atEnd() {
		return key, value, false
	}
	// Keys that are sorted are distinct.
	return key, value, !s.unsorted || jsontext.Value(value).IsValid()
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
		in, n := dec.StackIndex(dec.StackDepth())
		switch {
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
		level++
		if level > depth {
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
	kind := open.Kind()
	if kind != '{' && kind != '[' {
		return nil, nil
	}
	for {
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
		values = append(values, value.Clone())
		if kind == '{' {
			keys = append(keys, key.String())
		}
	}
	return keys, values
}
