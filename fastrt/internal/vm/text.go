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
	marks *marks // made when code_at first needs them
}

// marks say where code points of a buffer start.
type marks struct {
	offsets []int32 // of every stride-th, as far as was needed
	latest  int     // the position that was last asked for
	offset  int32   // and where it starts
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
	t.bytes = append(t.bytes, s...)
	t.length = utf8.RuneCountInString(s)
	return Value{Ref: &t.Object}
}

// textOf returns a Text with a copy of b, which must be valid UTF-8.
func textOf(b []byte) Value { return NewText(view(b)) }

// concat returns t followed by u. It may change t itself only if owned.
func (t *Text) concat(u *Text, owned bool) *Text {
	tail, length := u.bytes, t.length+u.length
	switch total := len(t.bytes) + len(tail); {
	case total > cap(t.bytes):
		grown := newText(min(total+len(t.bytes)/2, MaxText))
		grown.bytes = append(grown.bytes, t.bytes...)
		t = grown
	case !owned:
		newer := &Text{Object{kind: KindText}, t.bytes, t.marks}
		t.bytes = t.bytes[:len(t.bytes):len(t.bytes)]
		t = newer
	}
	t.bytes = append(t.bytes, tail...)
	t.length = length
	return t
}

// codeAt returns the code point at position i, which is in range.
func (t *Text) codeAt(i int) rune {
	if t.length <= stride {
		return t.runeAt(t.advance(0, i))
	}
	if t.marks == nil {
		t.marks = &marks{offsets: []int32{0}}
	}
	m := t.marks
	if i < m.latest || i-m.latest >= stride {
		for len(m.offsets) <= i/stride {
			m.offsets = append(m.offsets, t.advance(m.offsets[len(m.offsets)-1], stride))
		}
		m.latest, m.offset = i/stride*stride, m.offsets[i/stride]
	}
	m.latest, m.offset = i, t.advance(m.offset, i-m.latest)
	return t.runeAt(m.offset)
}

func (t *Text) runeAt(offset int32) rune {
	r, _ := utf8.DecodeRune(t.bytes[offset:])
	return r
}

// advance returns the offset of the code point that is n after the one at offset.
func (t *Text) advance(offset int32, n int) int32 {
	for n > 0 {
		offset++
		if utf8.RuneStart(t.bytes[offset]) {
			n--
		}
	}
	return offset
}
