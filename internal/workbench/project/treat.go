package project

import (
	"lockstep/gate"
	"lockstep/internal/workbench/settings"
)

// Treat gives each of the cases that an override covers its timeout and its
// reason to be skipped. more, if set, applies the rest of its treatment, to a case
// that is made and has Terms. origin, if set, gives the id of the case from which
// one was derived.
func Treat[R any](s *settings.Settings, o Options, cases []gate.Case[R], origin func(gate.Case[R]) string, more func(*gate.Case[R], *settings.Treatment)) error {
	if len(s.Overrides) == 0 {
		return nil
	}
	matcher, err := s.Matcher()
	if err != nil {
		return err
	}
	for i, c := range cases {
		parent := c.ID
		if origin != nil {
			parent = origin(c)
		}
		t := matcher.Treatment(c.ID, parent)
		if t == nil {
			continue
		}
		cases[i].Skip = t.Skip
		cases[i].Make = func() gate.Case[R] {
			made := c.Made()
			made.Skip = t.Skip
			made.Terms = &gate.Terms{Timeout: t.Timeout}
			if more != nil {
				more(&made, t)
			}
			return made
		}
	}
	if o.whole() {
		o.Tell(matcher.Unused()...)
	}
	return nil
}
