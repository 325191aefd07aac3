package vm

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"lockstep/fastrt/internal/jsondoc"
	"lockstep/fastrt/internal/scalar"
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
	Form Form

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

// A Form is a way to write values.
type Form uint8

// The forms.
const (
	Plain   Form = iota
	OneLine      // with texts escaped as log does
	JSON         // as json_of does
)

// errPastBound stands for the error of [Machine.tooLong], until the writing ends.
var errPastBound = errors.New("past the bound")

type extent struct{ size, levels int }

// Write returns the Text that write produces, unless it is past a limit. It
// does not charge for it, and may call write twice.
func (m *Machine) Write(write func(*Writer)) (Value, error) {
	written, err := m.writeAfter(0, write)
	switch {
	case err != nil:
		return Value{}, err
	case len(written) <= eagerBytes:
		return m.NewText(view(written)), nil
	}
	t := &Text{Object: Object{kind: KindText, length: runeCount(view(written))}, bytes: written}
	return Value{Ref: &t.Object}, nil
}

// WriteLine is Write for a line of output, which it charges for. The line is
// lent to send, with its line feed.
func (m *Machine) WriteLine(write func(*Writer), send func(line string) error) error {
	line, err := m.writeAfter(0, write)
	if err == nil {
		err = m.Charge(len(line))
	}
	if err != nil {
		return err
	}
	return send(view(append(line, '\n')))
}

// WriteAside is Write for a text that is never charged for, and so has the
// whole of the size limit to itself.
func (m *Machine) WriteAside(write func(*Writer)) (Value, error) {
	defer func(room int64) { m.room = room }(m.room)
	m.room = m.size
	return m.Write(write)
}

// RoomFor returns the error that a Text of this many bytes would meet, if any.
func (m *Machine) RoomFor(size int) error {
	if int64(size) > min(m.room, MaxText) {
		return m.tooLong()
	}
	return nil
}

// writeAfter returns the bytes of a text that will follow used bytes of another.
// If they are at most eagerBytes, they are good only until the next writing.
func (m *Machine) writeAfter(used int, write func(*Writer)) ([]byte, error) {
	w := &m.writer
	w.reset(m, int(min(m.room, MaxText))-used)
	w.grow(0)
	write(w)
	if w.err == errPastBound {
		return nil, m.tooLong()
	}
	if w.err != nil || w.size <= w.eager {
		return w.out, w.err
	}
	large := &Writer{m: m, out: make([]byte, 0, w.size+len("\n")), eager: w.size, bound: w.size}
	write(large)
	return large.out, nil
}

// reset readies w for a new text. It keeps its buffer.
func (w *Writer) reset(m *Machine, bound int) {
	if w.m == nil || w.measured != nil || w.err != nil {
		*w = Writer{m: m, out: w.out, eager: eagerBytes}
	}
	w.Form = Plain
	w.out = w.out[:0]
	w.size, w.bound = 0, bound
	w.deepest = 0
}

// grow counts n more bytes, and reports whether they are to be kept.
func (w *Writer) grow(n int) bool {
	w.size += n
	if w.size > w.bound && w.err == nil {
		w.err = errPastBound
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

// int writes n where it is to go, and takes it back if it is not to be kept.
func (w *Writer) int(n int64) {
	start := len(w.out)
	w.out = strconv.AppendInt(w.out, n, 10)
	if !w.grow(len(w.out) - start) {
		w.out = w.out[:start]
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
		w.int(v.Num)
	case kind == KindText && w.Form == Plain:
		w.bytes(v.Text().bytes)
	case kind == KindBool:
		w.String(strconv.FormatBool(v.Num != 0))
	case w.Form == JSON && (kind.Scalar() || kind == KindFunc):
		w.leafAsJSON(v)
	case kind == KindFloat:
		w.bytes(scalar.AppendFloat(scratch[:0], math.Float64frombits(uint64(v.Num))))
	case kind >= kindMoney:
		w.bytes(kind.currency().Append(scratch[:0], v.Num))
	case kind == KindHandle:
		h := w.m.Handle(v)
		w.String(fmt.Sprintf("<%s #%d>", h.Type, h.ID))
	case kind == KindFunc:
		w.String("fn ")
		w.String(w.m.funcOf(v.Ref).Name)
	case w.size > w.eager:
		w.measure(v.Ref)
	default:
		w.object(v.Ref)
	}
}

// leafAsJSON is for a Float, an amount, a Handle or a function.
func (w *Writer) leafAsJSON(v Value) {
	var scratch [64]byte
	switch kind := v.Kind(); {
	case kind == KindFloat:
		w.bytes(jsondoc.AppendFloat(scratch[:0], math.Float64frombits(uint64(v.Num))))
	case kind >= kindMoney:
		w.bytes(fmt.Appendf(scratch[:0], `{"currency": "%s", "units": %d}`, kind.currency().Code(), v.Num))
	default:
		w.err = Fault(lang.NoJSONForm())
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
	switch {
	case o.kind == KindText && w.Form == JSON:
		jsondoc.Quote(o.text().String(), w.String)
		return
	case o.kind == KindText:
		w.escaped(o.text().String())
		return
	}
	w.level++
	if w.level > maxLevels {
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
			key := t.index.keys.at(i)
			w.label(key.Kind() == KindInt, func() { w.Value(key) })
			w.Value(t.values.get(i))
		})
	default:
		shape := w.m.Shapes[o.shape]
		opener, closer := "{", "}"
		if w.Form != JSON {
			w.String(shape.Name)
			opener, closer = "(", ")"
		}
		w.parts(opener, closer, len(shape.Order), func(i int) {
			field := shape.Fields[shape.Order[i]]
			w.label(true, func() { w.String(field.Name) })
			w.Value(w.m.field(o, field))
		})
	}
	w.level--
}

// label writes a key or a field's name. In JSON a bare one needs quotes.
func (w *Writer) label(bare bool, write func()) {
	before, after := "", ": "
	if bare && w.Form == JSON {
		before, after = `"`, `": `
	}
	w.String(before)
	write()
	w.String(after)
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
