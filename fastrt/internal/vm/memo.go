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

// memo notes the counters before an evaluation, or what it took from them. If
// the OpRemember has Sense, the value may hold function values, and it is not
// reused if any were built, since each has an identity.
func (m *Machine) memo() {
	slot := func(offset int32) *int64 { return m.frame.num(m.ip.A + offset) }
	if m.ip.Op == OpRecall {
		*slot(memoSteps), *slot(memoRoom), *slot(memoClosures) = m.steps, m.room, m.closures
		return
	}
	*slot(memoSteps) -= m.steps
	*slot(memoRoom) -= m.room
	*slot(MemoValid) = Bool(!m.ip.Sense || *slot(memoClosures) == m.closures)
}
