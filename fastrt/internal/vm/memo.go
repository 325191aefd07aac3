package vm

// A memo is MemoSize registers that hold the value of an expression and what
// it cost. The language may evaluate the source of a "for" again at each test,
// and if it is steady the memo pays for that without doing it. Once the limits
// cannot bear the cost, it is evaluated in earnest and stops where it should.
const (
	MemoValue = iota
	MemoValid // to be set to 0 before the first evaluation
	memoSteps
	memoRoom
	memoClosures
	MemoSize
)

func (m *Machine) memo(offset int32) *int64 { return m.frame.num(m.ip.A + offset) }

// recall pays for the memo's value and reports true, or else notes the counters
// before an evaluation. A cost that takes in a look for the stop file is paid
// only if the run is not to stop.
func (m *Machine) recall() bool {
	steps, size := *m.memo(memoSteps), *m.memo(memoRoom)
	if *m.memo(MemoValid) != 0 && steps <= m.stepsLeft() && size <= m.room && !m.stopAsked() {
		m.setStepsLeft(m.stepsLeft() - steps)
		m.room -= size
		return true
	}
	*m.memo(memoSteps), *m.memo(memoRoom), *m.memo(memoClosures) = m.stepsLeft(), m.room, m.closures
	return false
}

// remember notes what an evaluation took from the counters. If the OpRemember
// has Sense, the value may hold function values, and it is not reused if any
// were built, since each has an identity.
func (m *Machine) remember() {
	*m.memo(memoSteps) = m.stepsToRepeat(*m.memo(memoSteps) - m.stepsLeft())
	*m.memo(memoRoom) -= m.room
	*m.memo(MemoValid) = Bool(!m.ip.Sense || *m.memo(memoClosures) == m.closures)
}
