package vm

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"lockstep/lang"
)

// maxLevels is how deep a value may be when it is written or compared.
const maxLevels = 10_000

// eagerBytes is how much is written on the chance that the rest will fit.
const eagerBytes = 1 << 20

// A Writer puts values in their written form. Get one from [Machine.Write].
//
// A value whose parts are shared can have a form far larger than memory. So
// past eagerBytes a writer only measures, and measures each object once.
type Writer struct {
	// OneLine escapes texts as log does.
	OneLine bool

	m        *Machine
	out      []byte
	size     int // of all that has been given, whether kept or only measured
	eager    int // the size past which nothing is kept
	bound    int // the size that may not be passed
	level    int
	deepest  int // the highest level reached within the current object
	measured map[*Object]extent
	err      error
}

type extent struct{ size, levels int }

// Write returns the Text that write produces, unless it is past a limit. It
// does not charge for it, and may call write twice.
func (m *Machine) Write(write func(*Writer)) (Value, error) { return m.writeAfter(0, write) }

// writeAfter is Write for a text that will follow used bytes of another.
func (m *Machine) writeAfter(used int, write func(*Writer)) (Value, error) {
	w := &m.writer
	*w = Writer{m: m, out: w.out[:0], eager: eagerBytes, bound: int(min(m.room, MaxText)) - used}
	w.grow(0)
	write(w)
	switch {
	case w.err != nil:
		return Value{}, w.err
	case w.size <= w.eager:
		return textOf(w.out), nil
	}
	large := &Writer{m: m, out: make([]byte, 0, w.size), eager: w.size, bound: w.size}
	write(large)
	t := &Text{Object: Object{kind: KindText, length: utf8.RuneCount(large.out)}, bytes: large.out}
	return Value{Ref: &t.Object}, nil
}

// grow counts n more bytes, and reports whether they are to be kept.
func (w *Writer) grow(n int) bool {
	if w.size += n; w.size > w.bound && w.err == nil {
		w.err = w.m.tooLong()
	}
	return w.size <= w.eager && w.err == nil
}

// String writes s as it is.
func (w *Writer) String(s string) {
	if w.grow(len(s)) {
		w.out = append(w.out, s...)
	}
}

func (w *Writer) bytes(b []byte) {
	if w.grow(len(b)) {
		w.out = append(w.out, b...)
	}
}

// Value writes v in its written form.
func (w *Writer) Value(v Value) {
	if w.err != nil {
		return
	}
	var scratch [32]byte
	switch kind := v.Kind(); {
	case kind == KindInt:
		w.bytes(strconv.AppendInt(scratch[:0], v.Num, 10))
	case kind == KindFloat:
		w.bytes(AppendFloat(scratch[:0], math.Float64frombits(uint64(v.Num))))
	case kind == KindBool:
		w.String(strconv.FormatBool(v.Num != 0))
	case kind == KindFunc:
		w.String("fn ")
		w.String(w.m.funcOf(v.Ref).Name)
	case kind == KindText && !w.OneLine:
		w.bytes(v.Text().bytes)
	case w.size > w.eager:
		w.measure(v.Ref)
	default:
		w.object(v.Ref)
	}
}

// worthRemembering is the size below which an object is simply measured again.
const worthRemembering = 64

func (w *Writer) measure(o *Object) {
	// If the object is too deep, writing it shows which bound comes first.
	if e, ok := w.measured[o]; ok && w.level+e.levels <= maxLevels {
		w.grow(e.size)
		w.deepest = max(w.deepest, w.level+e.levels)
		return
	}
	start, deepest := w.size, w.deepest
	w.deepest = w.level
	w.object(o)
	if w.size-start >= worthRemembering {
		if w.measured == nil {
			w.measured = map[*Object]extent{}
		}
		w.measured[o] = extent{w.size - start, w.deepest - w.level}
	}
	w.deepest = max(w.deepest, deepest)
}

func (w *Writer) object(o *Object) {
	if o.kind == KindText {
		w.escaped(o.text().String())
		return
	}
	if w.level++; w.level > maxLevels {
		w.err = Fault(lang.ValueTooDeep(maxLevels))
		return
	}
	w.deepest = max(w.deepest, w.level)
	switch o.kind {
	case KindList:
		l := o.list().restored()
		w.parts("[", "]", l.length, func(i int) { w.Value(l.at(i)) })
	case KindMap:
		t := o.table()
		w.parts("{", "}", t.length, func(i int) {
			w.Value(t.index.keys.at(i))
			w.String(": ")
			w.Value(t.values.get(i))
		})
	default:
		shape := w.m.Shapes[o.shape]
		w.String(shape.Name)
		w.parts("(", ")", len(shape.Order), func(i int) {
			field := shape.Fields[shape.Order[i]]
			w.String(field.Name)
			w.String(": ")
			w.Value(w.m.field(o, field))
		})
	}
	w.level--
}

func (w *Writer) parts(opener, closer string, n int, part func(i int)) {
	w.String(opener)
	for i := 0; i < n && w.err == nil; i++ {
		if i > 0 {
			w.String(", ")
		}
		part(i)
	}
	w.String(closer)
}

// escaped writes s so that it stays on one line and controls no terminal.
func (w *Writer) escaped(s string) {
	var scratch [8]byte
	start := 0
	for i, r := range s {
		var escape []byte
		switch {
		case r == '\n':
			escape = append(scratch[:0], `\n`...)
		case r == '\r':
			escape = append(scratch[:0], `\r`...)
		case r < 0x20 && r != '\t', 0x7F <= r && r <= 0x9F:
			escape = fmt.Appendf(scratch[:0], `\x%02x`, r)
		case r == 0x2028, r == 0x2029:
			escape = fmt.Appendf(scratch[:0], `\u%04x`, r)
		default:
			continue
		}
		w.String(s[start:i])
		w.bytes(escape)
		start = i + utf8.RuneLen(r)
	}
	w.String(s[start:])
}

// AppendFloat appends the written form of x to b.
func AppendFloat(b []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(b, "nan"...)
	case math.IsInf(x, 1):
		return append(b, "inf"...)
	case math.IsInf(x, -1):
		return append(b, "-inf"...)
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.AppendFloat(b, x, 'e', -1, 64)
	}
	start := len(b)
	if b = strconv.AppendFloat(b, x, 'f', -1, 64); !slices.Contains(b[start:], '.') {
		b = append(b, ".0"...)
	}
	return b
}
