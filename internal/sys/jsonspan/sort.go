package jsonspan

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Sort puts the members of every object in text in the order of their keys, as
// [jsontext.ReorderRawObjects] does. text has no white space between its tokens,
// and may be changed. It is an error if it is not JSON, or repeats a key.
func Sort(text []byte) ([]byte, error) {
	s := sorters.Get().(*sorter)
	defer sorters.Put(s)
	s.scanner = scanner{text: text}
	if s.value() && s.pos == len(text) {
		return text, nil
	}
	value := jsontext.Value(text)
	err := value.Format(jsontext.ReorderRawObjects(true))
	return value, err
}

// A sorter sorts in place. It gives up, with the text's meaning unchanged, at
// anything but distinct keys of ASCII.
type sorter struct {
	scanner
	members []member // of each object that is open
	sorted  []byte
}

var sorters = sync.Pool{New: func() any { return new(sorter) }}

type member struct{ key, text []byte }

func (s *sorter) value() bool {
	switch s.peek() {
	case '[':
		return s.list(']', s.value)
	case '{':
		return s.sortObject()
	}
	return s.scanner.value()
}

func (s *sorter) sortObject() bool {
	outer, first := len(s.members), s.pos+1
	next := first
	ok := s.object(func(key []byte) bool {
		if slices.ContainsFunc(key, func(c byte) bool { return c >= utf8.RuneSelf }) || !s.value() {
			return false
		}
		s.members = append(s.members, member{key, s.text[next:s.pos]})
		next = s.pos + 1
		return true
	})
	members := s.members[outer:]
	s.members = s.members[:outer]
	if !ok {
		return false
	}
	if inOrder(members) {
		return true
	}
	slices.SortFunc(members, func(a, b member) int { return bytes.Compare(a.key, b.key) })
	if !inOrder(members) {
		return false
	}
	s.sorted = slices.Grow(s.sorted[:0], s.pos-first)
	for _, m := range members {
		s.sorted = append(append(s.sorted, m.text...), ',')
	}
	copy(s.text[first:s.pos-1], s.sorted)
	return true
}

// inOrder reports whether each key comes after the one before it.
func inOrder(members []member) bool {
	for i := 1; i < len(members); i++ {
		if bytes.Compare(members[i-1].key, members[i].key) >= 0 {
			return false
		}
	}
	return true
}
