// Package settings is a pair as its user describes it: in gate.toml, with flags,
// or not at all for the built-in one. It does not know which kind of pair that is.
//
// Start with [Find] or [Load].
package settings

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lockstep/gate"
	"lockstep/plain"
)

// Settings are the sides, their cases, and what has to agree.
// docs/gate/settings.md says what each means.
type Settings struct {
	// Dir is absolute. Relative paths in the settings start from it.
	Dir string
	// Path is that of the gate.toml, or "" if there is none.
	Path string

	Sides []Side // left, right, and any others
	// Listed says that the sides were given as a list, and not as left and right.
	// They are then known by their names.
	Listed bool
	// writtenExpected are the templates of the file's expected sides. Their files are
	// no cases, even when other sides have been put in their place.
	writtenExpected []string

	Cases         []string
	Exclude       []string
	Timeout       time.Duration
	LeastFinished float64 // per cent
	Overrides     []Override
	Mutate        Mutate
	Generator     string

	// The rest is for plain commands only.

	Support []string
	Stdin   string // a template
	Split   string // a regular expression

	Args      []string
	Env       []string // NAME=VALUE
	MaxOutput int
	MaxMemory int
	Sandbox   bool
	Writable  []string // as written; see WritablePaths

	Streams
	Masks []gate.Mask
	Fuzz  Fuzz
}

// Default returns the settings of the built-in pair, in an absolute directory.
func Default(dir string) *Settings {
	return &Settings{Dir: dir, Sides: make([]Side, 2), Timeout: gate.DefaultTimeout}
}

// ComparesFiles reports whether the files that any case leaves have to agree.
func (s *Settings) ComparesFiles() bool {
	compares := func(policies map[gate.Stage]gate.Policy) bool {
		return cmp.Or(policies[plain.Files], gate.Ignored) != gate.Ignored
	}
	return compares(s.Policies) || slices.ContainsFunc(s.Overrides, func(o Override) bool { return compares(o.Policies) })
}

// Suite returns the settings that say how files make plain cases.
func (s *Settings) Suite() plain.Suite {
	suite := plain.Suite{Dir: s.Dir, Cases: s.Cases, Exclude: s.Exclude, Support: s.Support, Stdin: s.Stdin, Split: s.Split}
	suite.Expected = map[string]string{}
	for i, name := range s.Names() {
		if template := s.Sides[i].Expected; template != "" {
			suite.Expected[name] = template
		}
	}
	for _, template := range s.writtenExpected {
		if !slices.ContainsFunc(s.Sides, func(side Side) bool { return side.Expected == template }) {
			suite.Expected[template] = template
		}
	}
	return suite
}

// List joins names for a message.
func List[S ~string](names []S) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, ", ")
}
