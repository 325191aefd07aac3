package settings

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/internal/sys/cmdline"
)

// A Side is one implementation. It has a Command, a Worker or an Expected
// template; with none of them it is a built-in runtime. Command, Compile, Worker,
// Build and Version are command lines.
type Side struct {
	Name     string   `toml:"name"`
	Command  string   `toml:"command"`
	Compile  string   `toml:"compile"`
	Worker   string   `toml:"worker"`
	Expected string   `toml:"expected"`
	Build    string   `toml:"build"`
	Version  string   `toml:"version"`
	Waive    []string `toml:"waive"`

	// From, if set, is where the relative paths of what runs start, in place of Dir.
	From string `toml:"-"`
	// Label, if set, stands for what runs in reports.
	Label string `toml:"-"`
	// Former says that the side is built from an earlier commit, so that it may
	// lack whatever has been added since.
	Former bool `toml:"-"`
}

// BuiltIn reports whether the side is one of Lockstep's own runtimes.
func (side Side) BuiltIn() bool { return side.Command+side.Compile+side.Worker+side.Expected == "" }

// Shown returns what a report gives as the side's command.
func (side Side) Shown() string {
	switch {
	case side.Label != "":
		return side.Label
	case side.Compile != "":
		return side.Compile + " && " + side.Command
	}
	return cmp.Or(side.Command, side.Worker, side.Expected)
}

// BuiltIn reports whether every side is one of Lockstep's own runtimes.
func (s *Settings) BuiltIn() bool {
	return !slices.ContainsFunc(s.Sides, func(side Side) bool { return !side.BuiltIn() })
}

// Phrase names the side at an index, for a message.
func (s *Settings) Phrase(index int) string {
	switch {
	case !s.Listed:
		return [...]string{"the left side", "the right side"}[index]
	case s.Sides[index].Name != "":
		return "the side " + s.Sides[index].Name
	}
	return fmt.Sprint("side ", index+1)
}

// Names returns what the sides are called: by default, after their programs. Listed
// sides are told apart by their names, so where those would be the same they are
// numbered.
func (s *Settings) Names() []string {
	plain := make([]string, len(s.Sides))
	for i, side := range s.Sides {
		plain[i] = cmp.Or(side.Name, side.program(), [...]string{"reference", "fastrt"}[min(i, 1)])
	}
	names := slices.Clone(plain)
	for i, side := range s.Sides {
		shared := slices.Contains(plain[:i], plain[i]) || slices.Contains(plain[i+1:], plain[i])
		if shared && side.Name == "" && (s.Listed || side.Expected != "") {
			names[i] = fmt.Sprint(plain[i], "-", i+1)
		}
	}
	return names
}

// program returns the name of the first program that the side runs, if it has one.
func (side Side) program() string {
	if side.Expected != "" {
		return "expected"
	}
	words, err := cmdline.Split(cmp.Or(side.Compile, side.Command, side.Worker))
	if err != nil {
		return ""
	}
	return filepath.Base(words[0])
}

// CheckSides returns an error for the first side that is wrong in any kind of pair.
func (s *Settings) CheckSides() error {
	names := s.Names()
	for i, side := range s.Sides {
		if err := side.check(); err != nil {
			return fmt.Errorf("%s%w", s.Phrase(i), err)
		}
		if (s.Listed || side.Expected != "") && slices.Index(names, names[i]) != i {
			return fmt.Errorf("two sides are called %q; give each a name of its own", names[i])
		}
	}
	return nil
}

// check returns an error whose text follows the side's [Settings.Phrase].
func (side Side) check() error {
	switch {
	case side.Expected != "" && side.Command+side.Compile+side.Worker != "":
		return errors.New(" is an expected output, so it takes no command, compile or worker")
	case side.Worker != "" && side.Command+side.Compile != "":
		return errors.New(" is a worker, so it takes no command or compile")
	case strings.Contains(side.Worker, "{}"):
		return errors.New("'s worker is started once for many cases, so it has no {}; each request names its file")
	case side.Compile != "" && side.Command == "":
		return errors.New(` compiles, so it needs a command to run the result, such as "{out}"`)
	case side.Compile == "" && strings.Contains(side.Command, "{out}") && !strings.Contains(side.Command, "{}"):
		return errors.New("'s command has {out}, and there is no compile to make it")
	}
	for _, c := range []struct{ role, line string }{
		{"command", side.Command},
		{"compile command", side.Compile},
		{"worker", side.Worker},
		{"build command", side.Build},
		{"version command", side.Version},
	} {
		if _, err := cmdline.Split(c.line); c.line != "" && err != nil {
			return fmt.Errorf("'s %s: %w", c.role, err)
		}
	}
	return nil
}
