package value

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// ErrTooLong reports a written form that is longer than its limit.
var ErrTooLong = errors.New("the written form is too long")

// Write returns the written forms of values, one after another. If escape is
// not nil, each Text in them goes through it.
//
// Nothing is built until it is known to fit in limit bytes. The error is
// [ErrTooLong] or [ErrTooDeep], whichever the writing would meet first.
func Write(limit int, escape func(string) string, values ...Value) (string, error) {
	return measureAndBuild(writer{limit: limit, escape: escape}, func(w *writer) error { return w.all(values...) })
}

// measureAndBuild calls write twice, each time with a copy of a new writer.
func measureAndBuild(blank writer, write func(*writer) error) (string, error) {
	measure, build := blank, blank
	if err := write(&measure); err != nil {
		return "", err
	}
	build.out = new(strings.Builder)
	build.out.Grow(measure.length)
	err := write(&build)
	return build.out.String(), err
}

// Scalar returns the written form of an Int, Float, Bool, Text, Money or Numeral.
func Scalar(v Value) string { return v.(fmt.Stringer).String() }

func (i Int) String() string  { return strconv.FormatInt(int64(i), 10) }
func (b Bool) String() string { return strconv.FormatBool(bool(b)) }

// String returns the shortest digits that read back as f: positional from
// 0.0001 up to 1e16, and with an exponent outside that range.
func (f Float) String() string {
	x := float64(f)
	switch magnitude := math.Abs(x); {
	case math.IsNaN(x):
		return "nan"
	case math.IsInf(x, 1):
		return "inf"
	case math.IsInf(x, -1):
		return "-inf"
	case x != 0 && (magnitude < 1e-4 || magnitude >= 1e16):
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	digits := strconv.FormatFloat(x, 'f', -1, 64)
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	return digits
}

func (i Int) writeTo(w *writer) error       { return w.put(i.String()) }
func (f Float) writeTo(w *writer) error     { return w.put(f.String()) }
func (b Bool) writeTo(w *writer) error      { return w.put(b.String()) }
func (m Money) writeTo(w *writer) error     { return w.put(m.String()) }
func (h Handle) writeTo(w *writer) error    { return w.put(fmt.Sprintf("<%s #%d>", h.Type, h.ID)) }
func (f *Function) writeTo(w *writer) error { return w.put("fn " + f.Name) }

func (t Text) writeTo(w *writer) error {
	if w.escape != nil {
		return w.put(w.escape(t.utf8))
	}
	return w.put(t.utf8)
}

func (l *List) writeTo(w *writer) error {
	return w.container(l, "[", "]", l.Len(), func(i int) error {
		return l.Items[i].writeTo(w)
	})
}

func (m *Map) writeTo(w *writer) error {
	return w.container(m, "{", "}", m.Len(), func(i int) error {
		return w.all(m.keys[i], punctuation(": "), m.values[i])
	})
}

func (r *Record) writeTo(w *writer) error {
	return w.container(r, r.Name+"(", ")", len(r.Built), func(i int) error {
		return w.all(punctuation(r.Built[i]), punctuation(": "), r.Fields[r.Built[i]])
	})
}

// punctuation is a piece of a written form that stands for itself.
type punctuation string

func (p punctuation) writeTo(w *writer) error { return w.put(string(p)) }

// A writer builds written forms or, if it has no out, only measures them.
type writer struct {
	nesting
	out     *strings.Builder
	escape  func(string) string
	length  int
	limit   int
	written map[Value]extent // the large containers met so far
}

// An extent is where the written form of a container first stands.
type extent struct {
	start, end, levels int
}

func (w *writer) all(values ...Value) error {
	for _, v := range values {
		if err := v.writeTo(w); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) put(s string) error {
	if w.out != nil {
		w.out.WriteString(s)
	}
	return w.advance(len(s))
}

func (w *writer) advance(n int) error {
	if n > w.limit-w.length {
		return ErrTooLong
	}
	w.length += n
	return nil
}

// container writes v, which has n parts, unless it can repeat what it wrote
// for v before.
func (w *writer) container(v Value, opening, closing string, n int, part func(int) error) error {
	if e, ok := w.written[v]; ok && w.skip(e.levels) {
		if w.out == nil {
			return w.advance(e.end - e.start)
		}
		return w.put(w.out.String()[e.start:e.end])
	}
	start := w.length
	levels, err := w.within(func() error { return w.sequence(opening, closing, n, part) })
	if err == nil && w.length-start > worthRemembering {
		if w.written == nil {
			w.written = map[Value]extent{}
		}
		w.written[v] = extent{start, w.length, levels}
	}
	return err
}

func (w *writer) sequence(opening, closing string, n int, part func(int) error) error {
	if err := w.put(opening); err != nil {
		return err
	}
	for i := range n {
		if i > 0 {
			if err := w.put(", "); err != nil {
				return err
			}
		}
		if err := part(i); err != nil {
			return err
		}
	}
	return w.put(closing)
}
