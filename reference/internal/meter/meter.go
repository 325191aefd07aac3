// Package meter holds a run to its step and size limits, and stops one that is
// asked to stop.
package meter

import (
	"fmt"
	"math"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/problem"
	"lockstep/reference/internal/value"
)

// MaxText is the length in bytes of the longest Text, whatever the limits.
const MaxText = 1 << 30

// A Limit is one of the two limits, by its name in the run document.
type Limit string

// The limits.
const (
	Steps Limit = "steps"
	Size  Limit = "size"
)

// A Stop is the end of a run that reached a limit.
type Stop struct {
	Limit Limit
	Line  int // 0 until the stop is placed
}

// Place puts s on a line, unless it already has one. A stop names no file.
func (s *Stop) Place(_ string, line int) {
	if s.Line == 0 {
		s.Line = line
	}
}

func (s *Stop) Error() string { return fmt.Sprintf("line %d: out of %s", s.Line, s.Limit) }

// A Meter counts what a run spends. The errors of its methods have no place.
type Meter struct {
	StepsUsed, SizeUsed int64
	maxSteps, maxSize   int64
	stopAsked           func() bool
}

// New returns a meter with the given limits, where nil means none. It
// calls stopAsked at every [protocol.StopInterval]th step.
func New(steps, size *int64, stopAsked func() bool) *Meter {
	m := &Meter{maxSteps: math.MaxInt64, maxSize: math.MaxInt64, stopAsked: stopAsked}
	if steps != nil {
		m.maxSteps = *steps
	}
	if size != nil {
		m.maxSize = *size
	}
	return m
}

// Step counts a call or a turn of a loop.
func (m *Meter) Step() error {
	if m.StepsUsed == m.maxSteps {
		return &Stop{Limit: Steps}
	}
	m.StepsUsed++
	if m.StepsUsed%protocol.StopInterval == 0 && m.stopAsked() {
		return problem.New(lang.Stopped())
	}
	return nil
}

// Spend adds n to the run's size.
func (m *Meter) Spend(n int) error {
	if int64(n) > m.room() {
		return &Stop{Limit: Size}
	}
	m.SizeUsed += int64(n)
	return nil
}

// Keep adds the size of v, which has just been made, and returns v.
func (m *Meter) Keep(v value.Value) (value.Value, error) { return v, m.Spend(value.Size(v)) }

func (m *Meter) room() int64 { return m.maxSize - m.SizeUsed }

// Write returns the written forms of values, one after another, if they fit in
// one Text and in the room that is left. It spends nothing.
func (m *Meter) Write(values ...value.Value) (string, error) { return m.WriteEscaped(nil, values...) }

// WriteEscaped is as [Meter.Write], with each Text put through escape.
func (m *Meter) WriteEscaped(escape func(string) string, values ...value.Value) (string, error) {
	return m.written(value.Write(m.longest(), escape, values...))
}

// WriteJSON is as [Meter.Write], for the JSON form of v.
func (m *Meter) WriteJSON(v value.Value) (string, error) {
	return m.written(value.WriteJSON(m.longest(), v))
}

// WriteApart is as [Meter.Write], but gives v the whole size limit to itself.
func (m *Meter) WriteApart(v value.Value) (string, error) {
	return (&Meter{maxSize: m.maxSize}).Write(v)
}

// written turns the error of a writer into the run's.
func (m *Meter) written(text string, err error) (string, error) {
	switch err {
	case value.ErrTooDeep:
		return "", problem.New(lang.ValueTooDeep(value.MaxDepth))
	case value.ErrNoJSON:
		return "", problem.New(lang.NoJSONForm())
	case value.ErrTooLong:
		return "", m.tooLong()
	}
	return text, nil
}

// Fits tests that a Text of so many bytes is no longer than [Meter.Write]
// allows. It spends nothing.
func (m *Meter) Fits(length int) error {
	if length > m.longest() {
		return m.tooLong()
	}
	return nil
}

// longest returns the length of the longest Text that can still be made.
func (m *Meter) longest() int { return int(min(m.room(), MaxText)) }

// tooLong names the bound that set m.longest. The size limit wins a tie.
func (m *Meter) tooLong() error {
	if m.room() <= MaxText {
		return &Stop{Limit: Size}
	}
	return problem.New(lang.TextTooLong(MaxText))
}
