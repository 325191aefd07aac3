package commands

import (
	"fmt"

	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
	"lockstep/plain"
)

func (Kind) Cases(s *settings.Settings, o project.Options) ([]plain.Case, error) {
	patterns, err := o.PathsFrom(s.Dir)
	if err != nil {
		return nil, err
	}
	if len(patterns)+len(s.Cases) == 0 {
		return nil, fmt.Errorf("plain commands need cases: name files or directories, or set cases in %s", settings.FileName)
	}
	cases, notes, err := s.Suite().Load(patterns...)
	if err != nil {
		return nil, err
	}
	if cases, err = project.Only(cases, o.Only); err != nil {
		return nil, err
	}
	o.Tell(notes...)
	return cases, overridden(s, o, cases)
}

// overridden gives cases the settings that overrides have for them.
func overridden(s *settings.Settings, o project.Options, cases []plain.Case) error {
	return project.Treat(s, o, cases, plain.Origin, func(c *plain.Case, t *settings.Treatment) {
		c.Terms.Policies = withDefaults(t.Policies)
		c.Terms.Tolerance = t.Tolerance
		c.Terms.Filters = filters(s, t.Normalize)
		request := &c.Trials[0].Request
		request.Args = t.Args
		request.Env = t.Env
	})
}
