package vm

// A memo is MemoSize registers that cache the value of an expression, with the
// steps and size that it cost. The language evaluates the source of a "for" again
// at each test. If that cannot change its value, the machine reuses the value and
// only charges the cost. When the cost would pass a limit, the source is really
// evaluated, so that the run stops at the same place as without the memo.
const (
	MemoValue = iota
	MemoValid // to be set to 0 before the first evaluation
	memoSteps
	memoRoom
	memoClosures
	MemoSize
)

func (m *Machine) memo(offset int32) *int64 { return m.frame.num(m.ip.A + offset) }

// recall charges for the memo's value and reports true, if the value is valid,
// its cost is within the limits and the run has not been asked to stop. Otherwise
// it saves the counters, for remember to work out the cost of the evaluation.
func (m *Machine) recall() bool {
	steps, size := *m.memo(memoSteps), *m.memo(memoRoom)
	if *m.memo(MemoValid) != 0 && steps <= m.stepsLeft() && size <= m.room && !m.stopAsked() {
		m.setStepsLeft(m.stepsLeft() - steps)
		m.room -= size
		return true
	}
	*m.memo(memoSteps) = m.stepsLeft()
	*m.memo(memoRoom) = m.room
	*m.memo(memoClosures) = m.closures
	return false
}

// remember notes what an evaluation took from the counters. If K is 1,
// the value may hold function values, and it is not reused if any
// were built, since each has an identity.
func (m *Machine) remember() {
	*m.memo(memoSteps) = m.stepsToRepeat(*m.memo(memoSteps) - m.stepsLeft())
	*m.memo(memoRoom) -= m.room
	*m.memo(MemoValid) = Bool(m.ip.K == 0 || *m.memo(memoClosures) == m.closures)
}
