package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"lockstep/gate"
	"lockstep/internal/workbench/casefiles"
)

// Streams say how much of what the sides write has to agree.
type Streams struct {
	Policies  map[gate.Stage]gate.Policy // those that were set
	Tolerance float64
	Normalize string // a command line
}

// An Override is settings for some of the cases. What it leaves unset is nil or zero.
type Override struct {
	Cases []string

	Policies  map[gate.Stage]gate.Policy
	Tolerance *float64
	Normalize *string
	Timeout   time.Duration
	Args      *[]string
	Env       []string // NAME=VALUE
	Skip      *string
}

// Treatment is how a case is run and judged, once its overrides are laid over
// the project's settings.
type Treatment struct {
	Streams
	Timeout time.Duration // 0 for the project's
	Args    []string      // nil for the project's
	Env     []string      // to be added to the project's
	Skip    string
}

// A Matcher finds the overrides of cases, and remembers which it has found.
type Matcher struct {
	s     *Settings
	globs []casefiles.Globs
	used  []bool
}

// Matcher returns a new Matcher of s's overrides.
func (s *Settings) Matcher() (*Matcher, error) {
	m := &Matcher{s: s, used: make([]bool, len(s.Overrides))}
	for i, o := range s.Overrides {
		globs, err := casefiles.NewGlobs(s.Dir, o.Cases)
		if err != nil {
			return nil, fmt.Errorf("override %d: %w", i+1, err)
		}
		m.globs = append(m.globs, globs)
	}
	return m, nil
}

// Treatment returns that of a case, or nil if no override covers it. A case that
// was derived from another has that one's overrides too, but is never skipped for it.
func (m *Matcher) Treatment(id, origin string) *Treatment {
	var t *Treatment
	for i, o := range m.s.Overrides {
		own := m.globs[i].Match(id)
		if !own && !m.globs[i].Match(origin) {
			continue
		}
		m.used[i] = true
		if t == nil {
			t = &Treatment{Streams: m.s.Streams}
		}
		t.apply(o)
		if o.Skip != nil && own {
			t.Skip = *o.Skip
		}
	}
	return t
}

func (t *Treatment) apply(o Override) {
	policies := map[gate.Stage]gate.Policy{}
	maps.Copy(policies, t.Policies)
	maps.Copy(policies, o.Policies)
	t.Policies = policies
	t.Timeout = cmp.Or(o.Timeout, t.Timeout)
	t.Env = slices.Concat(t.Env, o.Env)
	if o.Tolerance != nil {
		t.Tolerance = *o.Tolerance
	}
	if o.Normalize != nil {
		t.Normalize = *o.Normalize
	}
	if o.Args != nil {
		t.Args = append([]string{}, *o.Args...)
	}
}

// Unused returns a note of each override that has covered no case.
func (m *Matcher) Unused() (notes []string) {
	for i, used := range m.used {
		if !used {
			notes = append(notes, fmt.Sprintf("override %d, of %s, covers no case", i+1, List(m.s.Overrides[i].Cases)))
		}
	}
	return notes
}

// An override is an [[override]] as it is written.
type override struct {
	Cases   []string          `toml:"cases"`
	Streams streams           `toml:"streams"`
	Timeout duration          `toml:"timeout"`
	Args    *[]string         `toml:"args"`
	Env     map[string]string `toml:"env"`
	Skip    *string           `toml:"skip"`
}

func (o override) read() (Override, error) {
	if len(o.Cases) == 0 {
		return Override{}, errors.New("it needs cases, which say what it covers")
	}
	env, err := environment(o.Env)
	return Override{
		Cases:     o.Cases,
		Policies:  o.Streams.policies(),
		Tolerance: o.Streams.Tolerance,
		Normalize: o.Streams.Normalize,
		Timeout:   o.Timeout.Duration,
		Args:      o.Args,
		Env:       env,
		Skip:      o.Skip,
	}, cmp.Or(err, o.Streams.check())
}
