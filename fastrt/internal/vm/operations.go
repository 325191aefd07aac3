package vm

import (
	"strconv"

	"lockstep/fastrt/internal/optimisation"
	"lockstep/lang"
)

// This file has the slow paths of the operations on texts, lists and maps.

// concat makes the result the text in B followed by tail, which has length code points.
func (m *Machine) concat(tail string, length int) error {
	t := m.text(m.ip.B)
	size := len(t.bytes) + len(tail)
	if int64(size) > min(m.room, MaxText) {
		return m.tooLong()
	}
	if m.Off.Has(optimisation.SpareCapacity) {
		*m.frame.ref(m.ip.A) = NewText(t.String() + tail).Ref
	} else {
		*m.frame.ref(m.ip.A) = &m.withRoom(t, len(tail), !m.ip.Keep && !t.shared).extend(tail, length).Object
	}
	return m.Charge(size)
}

// join is "+" with an operand that may be no text.
func (m *Machine) join() error {
	left, right := m.value(m.ip.B, KindAny), m.value(m.ip.C, KindAny)
	if left.Kind() != KindText {
		joined, err := m.Write(func(w *Writer) {
			w.Value(left)
			w.Value(right)
		})
		if err != nil {
			return err
		}
		m.result(joined)
		return m.Charge(joined.Size())
	}
	if right.Kind() == KindInt {
		var scratch [20]byte
		digits := strconv.AppendInt(scratch[:0], right.Num, 10)
		return m.concat(view(digits), len(digits))
	}
	tail, err := m.writeAfter(left.Size(), func(w *Writer) { w.Value(right) })
	if err != nil {
		return err
	}
	return m.concat(view(tail), runeCount(view(tail)))
}

// shareIfKept marks o as shared unless the current instruction may take it.
func (m *Machine) shareIfKept(o *Object) { o.shared = o.shared || m.ip.Keep }

// listToUpdate returns the list on which the current instruction is to make its update.
func (m *Machine) listToUpdate(l *list) *list {
	m.shareIfKept(&l.Object)
	if l.shared && m.Off.Has(optimisation.Takeovers) {
		return l.copyOf(0, l.length, 1)
	}
	return l
}

// tableToUpdate is listToUpdate for a map.
func (m *Machine) tableToUpdate(t *table) *table {
	m.shareIfKept(&t.Object)
	if t.shared && m.Off.Has(optimisation.Takeovers) {
		return t.clone()
	}
	return t
}

// extracted makes v, a part of another object, the result.
func (m *Machine) extracted(v Value, fromShared bool) {
	v.Ref.sharedIf(fromShared || m.ip.Keep)
	m.result(v)
}

func (m *Machine) outOfRange(builtin string, position, length int64) error {
	if m.Redacting() {
		return Fault(lang.SecretOutOfRange(builtin))
	}
	return Fault(lang.OutOfRange(builtin, position, length))
}

func (m *Machine) onList(l *list) error {
	in := m.ip
	length := int64(l.length)
	i := *m.frame.num(in.C)
	switch in.Op {
	case OpGetNum, OpGet:
		if i < 0 || i >= length {
			return m.outOfRange("get", i, length)
		}
		m.extracted(l.get(int(i)), l.shared)
		return nil
	case OpPushNum, OpPush:
		l = m.listToUpdate(l).push(m.value(in.C, in.Kind))
	case OpSetNum, OpSet:
		if i < 0 || i >= length {
			return Failure(lang.BadPosition(i, length))
		}
		l = m.listToUpdate(l).set(int(i), m.value(int32(in.K), in.Kind))
	case OpSlice:
		to := *m.frame.num(int32(in.K))
		if i < 0 || i > to || to > length {
			return Failure(lang.BadSlice(i, to, length))
		}
		if l.shared && m.Off.Has(optimisation.Takeovers) {
			l = l.copyOf(int(i), int(to), 0)
		} else {
			l = l.slice(int(i), int(to), !in.Keep && !l.shared)
		}
	}
	*m.frame.ref(in.A) = &l.Object
	return nil
}

// onEntry carries out an operation on the entry of t whose key is in C.
func (m *Machine) onEntry(t *table) error {
	in := m.ip
	key := Value{*m.frame.num(in.C), t.index.keys.tag}
	if key.Ref == nil {
		key.Ref = *m.frame.ref(in.C)
	}
	if in.Op == OpPut {
		*m.frame.ref(in.A) = &m.tableToUpdate(t).put(key, m.value(int32(in.K), in.Kind)).Object
		return nil
	}
	switch v, found := t.get(key); {
	case in.Op == OpHas:
		*m.frame.num(in.A) = Bool(found)
	case found:
		m.extracted(v, t.shared || t.values.shared)
	case in.Op == OpGetOr:
		m.result(m.value(int32(in.K), in.Kind).Share())
	case key.Kind() == KindInt:
		return Failure(lang.NoSuchKey(strconv.FormatInt(key.Num, 10)))
	default:
		return Failure(lang.NoSuchKey(key.Text().String()))
	}
	return nil
}
