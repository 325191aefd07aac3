package vm

import (
	"strconv"

	"lockstep/fastrt/internal/optimisation"
	"lockstep/lang"
)

// slow deals with the instruction at which [Machine.dispatch] stopped. It
// carries it out, or clears the way for another try, or returns its error and
// leaves the machine at it.
func (m *Machine) slow() error {
	in, f := m.ip, m.frame
	var err error
	switch in.Op {
	case OpAdd, OpAddK, OpNext, OpNextK, OpNextLength:
		return Fault(lang.Overflow("+"))
	case OpSub, OpSubK, OpNeg:
		return Fault(lang.Overflow("-"))
	case OpMul, OpMulK:
		return Fault(lang.Overflow("*"))
	case OpDiv:
		err = m.divide("/", Div)
	case OpMod:
		err = m.divide("%", Mod)
	case OpDivF:
		return Fault(lang.DivisionByZero("/"))

	case OpIfEqText:
		m.ip = in.branch(m.text(in.A).String() == m.text(in.B).String() == in.JumpIf)
		return nil
	case OpIfLtText:
		m.ip = in.branch(m.text(in.A).String() < m.text(in.B).String() == in.JumpIf)
		return nil
	case OpIfEqual:
		equal, err := m.equal(m.value(in.A, KindAny), m.value(in.B, KindAny))
		if err == nil {
			m.ip = in.branch(equal == in.JumpIf)
		}
		return err

	case OpCall:
		return m.prepareCall(m.funcAt(in.target().indexIn(m.Code)), in.K)
	case OpApply:
		fn := m.funcOf(*f.ref(in.C))
		return m.prepareCall(fn, int64(in.B)+int64(fn.Frame))
	case OpNative:
		err = m.native()
	case OpFail:
		return m.unwind(*f.ref(in.A))

	case OpConcat:
		err = m.concat(m.text(in.C).String(), m.text(in.C).length)
	case OpJoin:
		err = m.join()
	case OpCodeAt:
		t := m.text(in.B)
		i := *f.num(in.C)
		if uint64(i) >= uint64(t.length) {
			return m.outOfRange("code_at", i, int64(t.length))
		}
		if m.Off.Has(optimisation.TextOffsets) {
			*f.num(in.A) = int64(t.runeAt(t.advance(0, int(i))))
		} else {
			*f.num(in.A) = int64(t.codeAt(int(i)))
		}
	case OpList:
		if in.Kind == KindAny {
			*f.ref(in.A) = &newUntypedList().Object
		} else {
			*f.ref(in.A) = &newList(m.tag(in.Kind), int(in.K)).Object
		}
	case OpGetNum, OpGet, OpPushNum, OpPush, OpSetNum, OpSet, OpSlice:
		err = m.onList((*f.ref(in.B)).list())
	case OpPop:
		l := (*f.ref(in.B)).list()
		if l.length == 0 {
			return Failure(lang.NothingToPop())
		}
		*f.ref(in.A) = &m.listToUpdate(l).pop().Object
	case OpMap:
		t := newTable(m.tag(in.Kind))
		t.index.neverHashed = m.Off.Has(optimisation.Hashing)
		*f.ref(in.A) = &t.Object
	case OpLookup, OpGetOr, OpHas, OpPut:
		err = m.onEntry((*f.ref(in.B)).table())
	case OpKeys:
		*f.ref(in.A) = &(*f.ref(in.B)).table().keys().Object
	case OpRecord, OpRebuild:
		m.build()
	case OpClosure:
		m.closures++
		m.build()

	case OpStep:
		err = m.step()
	case OpCharge:
		err = m.Charge(m.value(in.A, KindAny).Size())
	case OpRecall:
		m.ip = in.branch(m.recall())
		return nil
	case OpRemember:
		m.remember()
	case OpNeedSet:
		return Fault(lang.VariableUnset(m.Consts[in.K].text().String()))
	case OpNoResult:
		if m.depth > 1 || !m.ResultOptional {
			return Fault(lang.NoResult(m.funcAt(in.indexIn(m.Code)).Name))
		}
	case OpBroken:
		return m.broken(m.Clauses[in.K])
	default:
		panic("vm: no slow path for operation " + strconv.Itoa(int(in.Op)))
	}
	if err == nil {
		m.ip = in.next()
	}
	return err
}

// tag returns the tag of a kind, or nil if it is no scalar.
func (m *Machine) tag(kind Kind) *Object {
	if kind.Scalar() {
		return &m.tags[kind]
	}
	return nil
}

// value returns what register r holds, given its static kind.
func (m *Machine) value(r int32, kind Kind) Value {
	if kind.Scalar() {
		return Value{*m.frame.num(r), &m.tags[kind]}
	}
	return Value{*m.frame.num(r), *m.frame.ref(r)}
}

func (m *Machine) text(r int32) *Text { return (*m.frame.ref(r)).text() }

// result makes v the result of the current instruction.
func (m *Machine) result(v Value) { *m.frame.num(m.ip.A), *m.frame.ref(m.ip.A) = v.Num, v.Ref }

func (m *Machine) divide(operator string, divide func(x, y int64) (int64, bool)) error {
	x, y := *m.frame.num(m.ip.B), *m.frame.num(m.ip.C)
	if y == 0 {
		return Fault(lang.DivisionByZero(operator))
	}
	result, ok := divide(x, y)
	if !ok {
		return Fault(lang.Overflow(operator))
	}
	*m.frame.num(m.ip.A) = result
	return nil
}

func (m *Machine) native() error {
	in := m.ip
	m.args = m.args[:0]
	for i := range in.C {
		m.args = append(m.args, m.value(in.B+i, KindAny))
	}
	v, err := m.Natives[in.K](m, m.args)
	if err == nil {
		m.result(v)
	}
	return err
}

// broken returns the error for a clause that is false.
func (m *Machine) broken(clause Clause) error {
	var values []lang.Binding
	used := 0
	for _, shown := range clause.Shown {
		if shown.Flag >= 0 && *m.frame.num(shown.Flag) == 0 {
			continue
		}
		v := m.value(shown.Reg, shown.Kind)
		if shown.Secret {
			v = NewText(lang.Redacted)
		}
		written, err := m.writeAfter(used, func(w *Writer) { w.Value(v) })
		if err != nil {
			return err
		}
		used += len(written)
		values = append(values, lang.Binding{Name: shown.Name, Value: string(written)})
	}
	return Fault(clause.Report(values))
}
