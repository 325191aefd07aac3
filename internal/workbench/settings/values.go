package settings

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"lockstep/gate"
	"lockstep/plain"
)

// These are the values of a gate.toml that can be wrong. Each checks itself, so
// that the error has its key and its line.

type duration struct{ time.Duration }

func (d *duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil || d.Duration <= 0 {
		return fmt.Errorf(`%q is not a length of time, such as "10s"`, text)
	}
	return nil
}

type percentage struct{ value float64 }

func (p *percentage) UnmarshalText(text []byte) (err error) {
	number, marked := strings.CutSuffix(string(text), "%")
	p.value, err = strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !marked || !(0 <= p.value && p.value <= 100) {
		return fmt.Errorf(`%q is not a percentage from "0%%" to "100%%"`, text)
	}
	return nil
}

// In a pattern, ^ and $ match at each line.
type pattern struct{ *regexp.Regexp }

func (p *pattern) UnmarshalText(text []byte) (err error) {
	if _, err = regexp.Compile(string(text)); err == nil { // so that the error quotes what was written
		p.Regexp, err = regexp.Compile("(?m)" + string(text))
	}
	return err
}

type textPolicy struct{ gate.Policy }

func (p *textPolicy) UnmarshalText(text []byte) error {
	return choose(&p.Policy, text, gate.Exact, gate.SortedLines, gate.Presence, gate.Ignored, gate.JSONValues)
}

type statusPolicy struct{ gate.Policy }

func (p *statusPolicy) UnmarshalText(text []byte) error {
	if err := choose(&p.Policy, text, gate.Exact, gate.Success, gate.Ignored); err != nil {
		return fmt.Errorf("the status is a number, and %w", err)
	}
	return nil
}

type filesPolicy struct{ gate.Policy }

func (p *filesPolicy) UnmarshalText(text []byte) error {
	return choose(&p.Policy, text, gate.Exact, gate.SortedLines, gate.Presence, gate.Ignored)
}

type stream struct{ gate.Stage }

func (s *stream) UnmarshalText(text []byte) error {
	return choose(&s.Stage, text, plain.Stdout, plain.Stderr, plain.Files)
}

func choose[S ~string](chosen *S, text []byte, choices ...S) error {
	*chosen = S(text)
	if !slices.Contains(choices, *chosen) {
		return fmt.Errorf("%q is not one of %s", text, List(choices))
	}
	return nil
}
