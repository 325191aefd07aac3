package gate

import (
	"cmp"
	"errors"
	"slices"
)

// An attempt is what came of putting a trial to one side.
type attempt struct {
	raw      Observation // as the side wrote it
	whole    Observation // masked, and with RootMark for the directory
	filtered Observation // whole, after the filters
	seen     Observation // filtered, after the policies: what laws and findings see
	exact    Observation // seen, with the directory as it was spelt: what is compared

	// breakdown is set if the side gave no answer. The observations then hold
	// whatever it wrote before it crashed.
	breakdown error
	// uncompiled says that the side answered that it could not compile the case.
	uncompiled bool
}

func (a *attempt) answered() bool { return a.breakdown == nil }
func (a *attempt) waived() bool   { return errors.Is(a.breakdown, ErrWaived) }
func (a *attempt) timedOut() bool { return errors.Is(a.breakdown, ErrTimedOut) }
func (a *attempt) brokeDown() bool {
	return !a.answered() && !a.waived()
}

// ranAway reports whether the side had to be stopped.
func (a *attempt) ranAway() bool { return a.brokeDown() && a.failure() != Crashed }

// failure says how the side broke down. It is "" if it did not.
func (a *attempt) failure() Failure {
	switch {
	case !a.brokeDown():
		return ""
	case a.timedOut():
		return Hung
	case errors.Is(a.breakdown, ErrGarbled):
		return Garbled
	case errors.Is(a.breakdown, ErrGreedy):
		return Greedy
	}
	return Crashed
}

// conduct says in a word or two what the side did. It leaves out details, such
// as a crash report's addresses, that change from run to run.
func (a *attempt) conduct() string { return cmp.Or(string(a.failure()), "answered") }

// account is conduct with the details.
func (a *attempt) account() string {
	if a.breakdown != nil {
		return a.breakdown.Error()
	}
	return a.conduct()
}

// wrote returns all that is compared in some stages, or else the side's conduct.
func (a *attempt) wrote(stages []Stage) (text []byte) {
	if a.breakdown != nil {
		return []byte("(" + a.conduct() + ")")
	}
	for _, stage := range stages {
		text = append(text, a.seen[stage]...)
	}
	return text
}

// context returns what a finding shows of a stage that is not its own.
func (a *attempt) context(stage Stage) []byte {
	if !a.answered() {
		return nil // its last words are in its account
	}
	return a.whole[stage]
}

// beforeCrash returns what the side wrote in a stage before it crashed, fit to
// store. It is "" unless the side crashed and its session told that much.
func (a *attempt) beforeCrash(stage Stage) string {
	text, told := a.seen[stage]
	switch {
	case !told || a.failure() != Crashed:
		return ""
	case len(text) == 0:
		return "(nothing)"
	}
	o := newOutput(stage, text, nil)
	if o.Digest != "" {
		return o.Left + "\n(SHA-256 " + o.Digest + ")"
	}
	return o.Left
}

// A round is one attempt by each side, in the order of the sides.
type round []attempt

// where returns the sides of whose attempts something is true.
func (r round) where(is func(*attempt) bool) []int {
	sides := make([]int, 0, len(r))
	for side := range r {
		if is(&r[side]) {
			sides = append(sides, side)
		}
	}
	return sides
}

func (r round) any(is func(*attempt) bool) bool {
	return slices.ContainsFunc(r, func(a attempt) bool { return is(&a) })
}

// present returns the sides that were not excused from the trial.
func (r round) present() []int {
	return r.where(func(a *attempt) bool { return !a.waived() })
}
