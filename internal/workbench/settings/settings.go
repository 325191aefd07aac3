// Package settings is a pair as its user describes it: in gate.toml, with flags,
// or not at all for the built-in one. It does not know which kind of pair that is.
//
// Start with [Find] or [Load].
package settings

import (
	"fmt"
	"strings"
	"time"

	"lockstep/gate"
	"lockstep/internal/sys/cmdline"
)

// Settings are the sides, their cases, and what has to agree.
// docs/gate/your-own-pair.md says what each means.
type Settings struct {
	// Dir is absolute. Relative paths in the settings start from it.
	Dir string
	// Path is that of the gate.toml, or "" if there is none.
	Path string

	Sides     []Side // left, then right
	Cases     []string
	Timeout   time.Duration
	Generator string

	// The rest is for plain commands only.
	Args      []string
	Env       []string // NAME=VALUE
	MaxOutput int
	MaxMemory int
	Policies  map[gate.Stage]gate.Policy // those that were set
	Masks     []gate.Mask
}

// Default returns the settings of the built-in pair, in an absolute directory.
func Default(dir string) *Settings {
	return &Settings{Dir: dir, Sides: make([]Side, 2), Timeout: gate.DefaultTimeout}
}

// A Side is one implementation. Command, Build and Version are command lines.
// With no Command, it is a built-in runtime.
type Side struct {
	Name    string   `toml:"name"`
	Command string   `toml:"command"`
	Build   string   `toml:"build"`
	Version string   `toml:"version"`
	Waive   []string `toml:"waive"`

	// From, if set, is where Command's relative paths start, in place of Dir.
	From string `toml:"-"`
	// Label, if set, stands for Command in reports.
	Label string `toml:"-"`
	// Former says that the side is built from an earlier commit, so that it may
	// lack whatever has been added since.
	Former bool `toml:"-"`
}

// BuiltIn reports whether every side is one of Lockstep's own runtimes.
func (s *Settings) BuiltIn() bool {
	for _, side := range s.Sides {
		if side.Command != "" {
			return false
		}
	}
	return true
}

// Position names the side at an index, for a message.
func (s *Settings) Position(index int) string { return [...]string{"left", "right"}[index] }

// CheckCommands returns an error for the first command line that cannot be split.
func (s *Settings) CheckCommands() error {
	for i, side := range s.Sides {
		for _, c := range []struct{ role, line string }{
			{"command", side.Command},
			{"build command", side.Build},
			{"version command", side.Version},
		} {
			if _, err := cmdline.Split(c.line); c.line != "" && err != nil {
				return fmt.Errorf("the %s side's %s: %w", s.Position(i), c.role, err)
			}
		}
	}
	return nil
}

// List joins names for a message.
func List[S ~string](names []S) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, ", ")
}
