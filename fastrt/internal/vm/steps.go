package vm

import (
	"errors"

	"lockstep/protocol"
)

// This file counts steps. [Machine.dispatch] only counts m.steps down, and leaves
// the step that finds it at 0 for [Machine.step]. A run with a stop file gives
// dispatch its steps in batches and checks the file between them, so that a run
// without one pays nothing for the check.

// ErrStopAsked ends a run that has found its stop file.
var ErrStopAsked = errors.New("the run was asked to stop")

// Watch has the machine call asked at every [protocol.StopInterval]-th step, and
// end with [ErrStopAsked] if that reports true.
func (m *Machine) Watch(asked func() bool) {
	m.watch = asked
	m.setStepsLeft(m.stepsLeft())
}

func (m *Machine) stopAsked() bool { return m.watch != nil && m.watch() }

func (m *Machine) stepsLeft() int64 { return m.steps + m.heldBack }

// setStepsLeft gives dispatch the steps that come before the next check of the
// stop file, and holds the rest back.
func (m *Machine) setStepsLeft(left int64) {
	m.steps = left
	if m.watch != nil {
		taken := m.stepLimit - left
		m.steps = min(left, protocol.StopInterval-1-taken%protocol.StopInterval)
	}
	m.heldBack = left - m.steps
}

// step takes the step that follows a batch.
func (m *Machine) step() error {
	if m.heldBack == 0 {
		return StopSteps
	}
	m.setStepsLeft(m.heldBack - 1)
	if m.stopAsked() {
		return ErrStopAsked
	}
	return nil
}

// stepsToRepeat returns what a memo is to pay for a value that took this many
// steps. Memos within memos multiply their costs, and could use up even
// [Unlimited]. So with no limit, whole intervals after the first are free.
func (m *Machine) stepsToRepeat(taken int64) int64 {
	if m.stepLimit == Unlimited {
		return min(taken, protocol.StopInterval+taken%protocol.StopInterval)
	}
	return taken
}
