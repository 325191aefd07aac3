// Package laws holds what must be true of any Sabline runtime, whatever the other
// side did, and makes the trials that test it.
//
// [Case] holds an input to every law. Its parts, such as [RunTrial] and
// [WithReruns], serve cases that want only some. [OfRun] and [Differ] make new laws.
package laws

import (
	"fmt"

	"lockstep/gate"
	"lockstep/internal/sabline/observed"
)

// OfRun makes a law of a test on decoded runs.
func OfRun(s gate.Stage, name string, test func(*observed.Run, gate.Observation) *gate.Breach) gate.Law {
	return gate.Law{Stage: s, Name: name, Check: func(seen gate.Observation) *gate.Breach {
		r, err := observed.DecodeRun(seen)
		if err != nil {
			return Unreadable(err)
		}
		return test(r, seen)
	}}
}

// Unreadable returns the breach of a reply that could not be decoded.
func Unreadable(err error) *gate.Breach {
	return &gate.Breach{At: "the reply", Want: "the protocol's shape", Got: err.Error()}
}

// Differ returns a breach unless got and want print the same.
func Differ[T any](at string, want, got T) *gate.Breach {
	if text, ok := any(want).(string); ok && any(got) == text {
		return nil
	}
	if w, g := fmt.Sprint(want), fmt.Sprint(got); w != g {
		return &gate.Breach{At: at, Want: w, Got: g}
	}
	return nil
}

// DifferText returns a breach at the first difference of two texts, if any.
func DifferText(what string, want, got []byte) *gate.Breach {
	if at, w, g := gate.FirstDifference(want, got); at != "" {
		return &gate.Breach{At: what + ", " + at, Want: w, Got: g}
	}
	return nil
}

// orNull prints a value that JSON may leave null.
func orNull[T any](p *T) string {
	if p == nil {
		return "null"
	}
	return fmt.Sprint(*p)
}

// CountTrue returns how many of the conditions hold.
func CountTrue(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
