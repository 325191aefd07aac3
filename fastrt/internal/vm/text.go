package vm

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"

	"lockstep/fastrt/internal/optimisation"
)

// MaxText is the length in bytes of the longest Text.
const MaxText = 1 << 30

// A Text is valid UTF-8. It is ASCII if it has as many bytes as code points.
//
// Texts may be prefixes of one buffer. Only the longest has the buffer's spare
// capacity, so appending to that one is cheap even while it is shared. A short
// text is different: see [shortText].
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

const stride = 16

// A shortText is how every Text of up to maxShort bytes is allocated. The buffer is
// its own, and is zero after the text, so it can be hashed, compared and copied whole.
type shortText struct {
	Text
	own shortBuffer
}

type shortBuffer [maxShort + 1]byte

const (
	maxShort = 15
	// textsPerBatch bounds the dead texts that one live one can keep in memory.
	textsPerBatch = 8
)

// Length returns the number of code points in t.
func (t *Text) Length() int { return t.length }

func (t *Text) isShort() bool { return len(t.bytes) <= maxShort }

// buffer returns the buffer of a short text.
func (t *Text) buffer() *shortBuffer { return (*shortBuffer)(t.bytes[:len(shortBuffer{})]) }

// empty makes t, which is blank, the empty text.
func (t *shortText) empty() *Text {
	t.kind = KindText
	t.bytes = t.own[:0]
	return &t.Text
}

// A textWith is a text and its first buffer, in one allocation.
type textWith[Buffer any] struct {
	Text
	buffer Buffer
}

// newText returns an empty text with room for capacity bytes. If that is more than
// maxShort, the caller must give it more than that many.
func newText(capacity int) (t *Text) {
	switch {
	case capacity <= maxShort:
		return new(shortText).empty()
	case capacity <= 32:
		both := new(textWith[[32]byte])
		t, both.bytes = &both.Text, both.buffer[:0]
	case capacity <= 64:
		both := new(textWith[[64]byte])
		t, both.bytes = &both.Text, both.buffer[:0]
	default:
		t = &Text{bytes: make([]byte, 0, capacity)}
	}
	t.kind = KindText
	return t
}

// newText is the function of that name, but takes a short text from a batch.
func (m *Machine) newText(capacity int) *Text {
	if capacity > maxShort || m.Off.Has(optimisation.Batches) {
		return newText(capacity)
	}
	if len(m.spareTexts) == 0 {
		m.spareTexts = newTextBatch()
		for i := range m.spareTexts {
			m.spareTexts[i].empty()
		}
	}
	return m.spareText()
}

// spareText returns an empty text from the current batch, which is not used up.
func (m *Machine) spareText() *Text {
	last := len(m.spareTexts) - 1
	t := &m.spareTexts[last].Text
	m.spareTexts = m.spareTexts[:last]
	return t
}

// NewText returns a Text of s, which must be valid UTF-8.
func NewText(s string) Value { return newText(len(s)).extend(s, runeCount(s)).value() }

// NewText is the function of that name, and is faster for a short text.
func (m *Machine) NewText(s string) Value { return m.newText(len(s)).extend(s, runeCount(s)).value() }

// runeCount returns the number of code points in s, which is valid UTF-8.
func runeCount(s string) int {
	n := len(s)
	for ; len(s) >= 8; s = s[8:] {
		word := binary.LittleEndian.Uint64([]byte(s[:8]))
		n -= bits.OnesCount64(word &^ (word << 1) & 0x8080808080808080) // the bytes that are 10xxxxxx
	}
	for i := range len(s) {
		if !utf8.RuneStart(s[i]) {
			n--
		}
	}
	return n
}

func (t *Text) value() Value { return Value{Ref: &t.Object} }

// extend appends tail, which has length code points, to t, which has room for it.
func (t *Text) extend(tail string, length int) *Text {
	end := len(t.bytes)
	t.bytes = t.bytes[:end+len(tail)]
	copy(t.bytes[end:], tail)
	t.length += length
	return t
}

// withRoom returns a text like t that the caller must extend by more bytes. That
// is t itself only if it is owned.
func (m *Machine) withRoom(t *Text, more int, owned bool) *Text {
	switch total := len(t.bytes) + more; {
	case total <= maxShort && owned:
		return t
	case total <= maxShort:
		return m.newText(total).extend(t.String(), t.length)
	case total > cap(t.bytes) || t.isShort():
		return newText(min(total+len(t.bytes)/2, MaxText)).extend(t.String(), t.length)
	case owned:
		return t
	}
	newer := &Text{Object{kind: KindText, length: t.length}, t.bytes, t.marks}
	t.bytes = slices.Clip(t.bytes)
	return newer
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
