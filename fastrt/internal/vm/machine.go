package vm

import (
	"fmt"
	"math"

	"lockstep/lang"
	"lockstep/protocol"
)

// maxDepth is the most function bodies, and the most contract clauses, that may
// be active at once.
const maxDepth = 2000

// Unlimited stands for a limit that is off.
const Unlimited = math.MaxInt64

// A Fault is a coded error, which ends the run.
type Fault lang.Message

func (f Fault) Error() string { return f.Code + " " + f.Text }

// A Failure is the reason of a failure, which a program can catch.
type Failure string

func (f Failure) Error() string { return string(f) }

// An Escape is the reason of a failure that nothing caught.
type Escape string

func (e Escape) Error() string { return string(e) }

// A Stop is the error with which a limit stops a run, and names that limit.
type Stop string

// The limits.
const (
	StopSteps Stop = "steps"
	StopSize  Stop = "size"
)

func (s Stop) Error() string { return "stopped by the limit on " + string(s) }

// A Machine runs one program.
type Machine struct {
	ip     *Instr
	frame  frame
	last   frame // at the last register of the banks
	halted bool

	calls     []*Instr // calls[:depth] are the call instructions in progress
	depth     int
	freeDepth int // below this depth, a call needs no check but that of the banks
	clauses   int // how many of the calls are evaluating a clause, not a body

	steps    int64 // how many dispatch may take
	room     int64 // what is left of the size limit
	closures int64 // how many function values have been built

	applied *record // the function value of the latest OpApply
	reason  *Object // of the latest failure
	tags    [kindCount]Object

	spareTexts []shortText                  // what is left of the latest batch
	joined     [2 * len(shortBuffer{})]byte // where dispatch joins two short texts

	Program
	nums    []int64
	refs    []*Object
	args    []Value
	writer  Writer
	size    int64 // the whole size limit
	handles []protocol.Handle

	stepLimit int64
	heldBack  int64       // the steps that are left besides those in steps
	watch     func() bool // nil if there is no stop file
}

// New verifies program and returns a machine for it, with the given limits.
// Steps are counted only where the program has an OpStep.
func New(program *Program, steps, size int64) (*Machine, error) {
	if err := program.verify(); err != nil {
		return nil, fmt.Errorf("verifying the compiled program: %w", err)
	}
	m := &Machine{Program: *program, steps: steps, stepLimit: steps, room: size, size: size}
	for _, o := range m.Consts {
		o.shared = true
	}
	m.Restart(0)
	return m, nil
}

// Restart puts the machine at the start of Funcs[i], which must halt rather than
// return. Of what has run it keeps only how much of the limits is spent. The
// constants are as they were, since a shared object never changes its value.
func (m *Machine) Restart(i int) {
	*m = Machine{
		Program: m.Program, ip: m.Funcs[i].start,
		steps: m.steps, heldBack: m.heldBack, stepLimit: m.stepLimit, watch: m.watch,
		room: m.room, size: m.size,
	}
	for kind := range m.tags {
		if Kind(kind).Scalar() {
			m.tags[kind] = Object{kind: Kind(kind), shared: true}
		}
	}
	m.growBanks(0, int64(m.Funcs[i].Frame))
}

// Run runs the program. The error is a [Fault], an [Escape], a [Stop], [ErrStopAsked],
// or what a native returned; [Machine.Line] then says where it arose.
func (m *Machine) Run() error {
	for m.dispatch(); !m.halted; m.dispatch() {
		err := m.slow()
		if failure, ok := err.(Failure); ok {
			err = m.unwind(m.NewText(string(failure)).Ref)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Returned returns the number in the first register, once the machine has halted.
func (m *Machine) Returned() int64 { return m.nums[0] }

// Left returns what remains of the step and size limits.
func (m *Machine) Left() (steps, size int64) { return m.stepsLeft(), m.room }

// Redacting reports whether the current instruction's operands are secrets,
// which its errors must not show.
func (m *Machine) Redacting() bool { return m.site().Redacts }

// NewHandle returns a Handle, which is a position in the run's list of them.
func (m *Machine) NewHandle(h protocol.Handle) Value {
	m.handles = append(m.handles, h)
	return Value{Num: int64(len(m.handles) - 1)}
}

// Handle returns what the Handle v stands for.
func (m *Machine) Handle(v Value) protocol.Handle { return m.handles[v.Num] }

// Charge counts size against the size limit.
func (m *Machine) Charge(size int) error {
	if m.room == Unlimited {
		return nil
	}
	if int64(size) > m.room {
		return StopSize
	}
	m.room -= int64(size)
	return nil
}

// tooLong returns the error for a Text that would pass the nearer of the size
// limit and [MaxText].
func (m *Machine) tooLong() error {
	if m.room <= MaxText {
		return StopSize
	}
	return Fault(lang.TextTooLong(MaxText))
}

// unwind passes a failure to the nearest handler, or returns it as an [Escape].
func (m *Machine) unwind(reason *Object) error {
	reason.shared = true
	m.reason = reason
	for {
		pc := m.ip.indexIn(m.Code)
		if handler := m.Sites[pc].Handler; handler != 0 {
			m.ip = &m.Code[pc+int(handler)]
			return nil
		}
		if m.depth == 0 {
			return Escape(reason.text().String())
		}
		m.depth--
		m.ip = m.calls[m.depth]
		m.frame = m.frame.shift(-m.ip.B)
	}
}

// prepareCall readies the machine for a call of fn, whose frame ends reach registers
// after the start of the current one.
func (m *Machine) prepareCall(fn *Func, reach int64) error {
	if m.depth-m.clauses >= maxDepth || m.clauses >= maxDepth {
		return Fault(lang.CallTooDeep(fn.Name, maxDepth))
	}
	if m.depth == len(m.calls) {
		m.calls = append(m.calls, make([]*Instr, max(m.depth, 16))...)
	}
	m.setFreeDepth()
	if reach > m.frame.upTo(m.last) {
		m.growBanks(frameAt(m.nums, m.refs, 0).upTo(m.frame), reach)
	}
	return nil
}

func (m *Machine) setFreeDepth() {
	m.freeDepth = min(len(m.calls), maxDepth+m.clauses)
	if m.clauses >= maxDepth {
		m.freeDepth = 0
	}
}

// growBanks moves the registers to banks in which the current frame, at base,
// has at least reach of them.
func (m *Machine) growBanks(base, reach int64) {
	size := max(2*int64(len(m.nums)), base+reach+1, 64)
	nums, refs := make([]int64, size), make([]*Object, size)
	copy(nums, m.nums)
	copy(refs, m.refs)
	m.nums, m.refs = nums, refs
	m.frame, m.last = frameAt(nums, refs, int(base)), frameAt(nums, refs, int(size)-1)
}
