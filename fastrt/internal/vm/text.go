package vm

import "unicode/utf8"

// MaxText is the length in bytes of the longest Text.
const MaxText = 1 << 30

// A Text is valid UTF-8. It is ASCII if it has as many bytes as code points.
//
// Texts may be prefixes of one buffer. Only the longest has the buffer's spare
// capacity, so appending to that one is cheap even while it is shared.
type Text struct {
	Object
	bytes []byte
	marks *[]int32 // the offset of every stride-th code point of the buffer, as far as was needed
}

const (
	stride     = 16
	inlineText = 16 // a text this short is allocated in one piece with its bytes
)

// newText returns an empty text with room for capacity bytes.
func newText(capacity int) *Text {
	if capacity > inlineText {
		return &Text{Object: Object{kind: KindText}, bytes: make([]byte, 0, capacity)}
	}
	short := new(struct {
		Text
		buffer [inlineText]byte
	})
	short.kind, short.bytes = KindText, short.buffer[:0]
	return &short.Text
}

// NewText returns a Text of s, which must be valid UTF-8.
func NewText(s string) Value {
	t := newText(len(s))
	t.bytes, t.length = append(t.bytes, s...), utf8.RuneCountInString(s)
	return Value{Ref: &t.Object}
}

// textOf returns a Text with a copy of b, which must be valid UTF-8.
func textOf(b []byte) Value { return NewText((&Text{bytes: b}).String()) }

// concat returns t followed by u. It may change t itself only if owned.
func (t *Text) concat(u *Text, owned bool) *Text {
	tail, length := u.bytes, t.length+u.length
	switch total := len(t.bytes) + len(tail); {
	case total > cap(t.bytes):
		grown := newText(min(total+len(t.bytes)/2, MaxText))
		grown.bytes = append(grown.bytes, t.bytes...)
		t = grown
	case !owned:
		heir := &Text{Object{kind: KindText}, t.bytes, t.marks}
		t.bytes = t.bytes[:len(t.bytes):len(t.bytes)]
		t = heir
	}
	t.bytes, t.length = append(t.bytes, tail...), length
	return t
}

// codeAt returns the code point at position i, which is in range.
func (t *Text) codeAt(i int) rune {
	if t.marks == nil {
		t.marks = &[]int32{0}
	}
	for marks := *t.marks; len(marks) <= i/stride; *t.marks = marks {
		marks = append(marks, t.advance(marks[len(marks)-1], stride))
	}
	r, _ := utf8.DecodeRune(t.bytes[t.advance((*t.marks)[i/stride], i%stride):])
	return r
}

// advance returns the offset of the code point that is n after the one at offset.
func (t *Text) advance(offset int32, n int) int32 {
	for n > 0 {
		if offset++; utf8.RuneStart(t.bytes[offset]) {
			n--
		}
	}
	return offset
}
