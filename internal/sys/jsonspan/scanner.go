package jsonspan

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// maxDepth is how deeply values may nest, as in jsontext.
const maxDepth = 10_000

// A scanner walks JSON text. Every frame passes through one several times, so it
// reads by itself the tokens that frames are made of, integers and strings of
// ASCII, and asks jsontext, which is three times slower, about any other.
//
// Each method that consumes something reports whether that was JSON.
type scanner struct {
	text  []byte
	pos   int
	depth int
	// unsorted is set by a key that does not plainly come after the one before it.
	unsorted bool
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.pos < len(s.text); s.pos++ {
		if c := s.text[s.pos]; c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

// atEnd skips white space and reports whether nothing follows it.
func (s *scanner) atEnd() bool {
	s.peek()
	return s.pos == len(s.text)
}

// take consumes c, if that is next.
func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) value() bool {
	switch s.peek() {
	case '"':
		_, ok := s.string()
		return ok
	case '{':
		return s.object(func([]byte) bool { return s.value() })
	case '[':
		return s.list(']', s.value)
	}
	return s.word()
}

// list consumes the bracket that is next, and items up to the closing one.
func (s *scanner) list(closing byte, item func() bool) bool {
	s.pos++
	s.depth++
	if s.depth > maxDepth {
		return false
	}
	for first := true; !s.take(closing); first = false {
		if !first && !s.take(',') || !item() {
			return false
		}
	}
	s.depth--
	return true
}

// object consumes the object that is next. member consumes the value of each
// key, which it is given unquoted.
func (s *scanner) object(member func(key []byte) bool) bool {
	var last []byte
	return s.list('}', func() bool {
		if s.peek() != '"' {
			return false
		}
		start := s.pos
		plain, ok := s.string()
		if !ok {
			return false
		}
		key := s.text[start+1 : s.pos-1]
		if !plain {
			key, _ = jsontext.AppendUnquote(nil, s.text[start:s.pos]) // it is valid
		}
		s.unsorted = s.unsorted || !plain || last != nil && bytes.Compare(last, key) >= 0
		last = key
		return s.take(':') && member(key)
	})
}

// string consumes the string that is next. A plain one is ASCII with no escapes.
func (s *scanner) string() (plain, ok bool) {
	text, start := s.text, s.pos
	plain = true
	valid := true // known to be, without asking jsontext
	for i := start + 1; i < len(text); i++ {
		switch c := text[i]; {
		case c-' ' < 0x80-' ' && c != '"' && c != '\\': // printable ASCII
		case c == '"':
			s.pos = i + 1
			return plain, valid || jsontext.Value(text[start:s.pos]).IsValid()
		case c == '\\':
			i++
			plain = false
			valid = valid && i < len(text) && (text[i] == 'n' || text[i] == '"' || text[i] == '\\')
		default:
			plain, valid = false, false
		}
	}
	return false, false
}

// word consumes a number, true, false or null.
func (s *scanner) word() bool {
	rest := s.text[s.pos:]
	n, digits := 0, 0
	for ; n < len(rest); n++ {
		if c := rest[n]; '0' <= c && c <= '9' {
			digits++
		} else if (c < 'a' || c > 'z') && c != '-' && c != '+' && c != '.' && c != 'E' {
			break
		}
	}
	s.pos += n
	switch word := rest[:n]; string(word) {
	case "0", "true", "false", "null":
		return true
	default:
		return n > 0 && digits == n && word[0] != '0' || jsontext.Value(word).IsValid()
	}
}
