// Package project is a pair as its user describes it: in gate.toml, with flags,
// or not at all for the built-in one. It turns that into the gate's terms.
//
// Start with [Find] or [Load]; then [Project.Build] and [Project.Check].
package project

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/plain"
	"lockstep/protocol"
)

// A Project is two sides, their cases, and what has to agree.
// docs/gate/your-own-pair.md says what each setting means.
type Project struct {
	// Dir is absolute. Relative paths in the settings start from it.
	Dir string
	// Path is that of the gate.toml, or "" if there is none.
	Path string

	Left, Right Side
	Cases       []string
	Timeout     time.Duration
	Generator   string

	// The rest is for plain commands only.
	Args      []string
	Env       []string // NAME=VALUE
	MaxOutput int
	MaxMemory int
	Policies  map[gate.Stage]gate.Policy // those that were set
	Masks     []gate.Mask
}

// A Side is one of the pair. Command, Build and Version are command lines. With
// no Command, it is the built-in runtime.
type Side struct {
	Name    string   `toml:"name"`
	Command string   `toml:"command"`
	Build   string   `toml:"build"`
	Version string   `toml:"version"`
	Waive   []string `toml:"waive"`
	// From, if set, is where Command's relative paths start, in place of Dir.
	From string `toml:"-"`
}

func (s Side) plain() bool { return strings.Contains(s.Command, "{}") }

// Plain reports whether the sides are plain commands, as opposed to ones that
// speak the exec protocol.
func (p *Project) Plain() bool { return p.Left.plain() || p.Right.plain() }

// Stages returns the stages that the pair has.
func (p *Project) Stages() []gate.Stage {
	if p.Plain() {
		return plain.Stages()
	}
	return corpus.Stages()
}

// Validate returns the first setting that cannot be honoured. Call it once any
// flags have been laid over the file.
func (p *Project) Validate() error {
	if p.Left.plain() != p.Right.plain() {
		return errors.New("only one side's command has {}: plain commands both need it, where the case's file goes, and commands that speak the exec protocol have none")
	}
	if key := p.misplacedKey(); key != "" && p.Plain() {
		return fmt.Errorf("%s: %s is for sides that speak the exec protocol, and these have {}", p.Path, key)
	} else if key != "" {
		return fmt.Errorf("%s: %s is for plain commands, and these have no {}", p.Path, key)
	}
	return cmp.Or(p.Left.validate("left"), p.Right.validate("right"))
}

// misplacedKey returns a key that is set, but is for the other kind of side.
func (p *Project) misplacedKey() string {
	for _, key := range []struct {
		name          string
		forPlain, set bool
	}{
		{"args", true, len(p.Args) > 0},
		{"env", true, len(p.Env) > 0},
		{"max_output", true, p.MaxOutput > 0},
		{"max_memory", true, p.MaxMemory > 0},
		{"streams", true, len(p.Policies) > 0},
		{"mask", true, len(p.Masks) > 0},
		{"name", true, p.Left.Name+p.Right.Name != ""},
		{"version", true, p.Left.Version+p.Right.Version != ""},
		{"waive", false, len(p.Left.Waive)+len(p.Right.Waive) > 0},
	} {
		if key.set && key.forPlain != p.Plain() {
			return key.name
		}
	}
	return ""
}

func (s Side) validate(which string) error {
	for _, line := range [][2]string{{"command", s.Command}, {"build command", s.Build}, {"version command", s.Version}} {
		if _, err := split(line[1]); line[1] != "" && err != nil {
			return fmt.Errorf("the %s side's %s: %w", which, line[0], err)
		}
	}
	for _, op := range s.Waive {
		if !slices.Contains(corpus.Ops(), protocol.Op(op)) {
			return fmt.Errorf("the %s side waives %q, which is no op; the ops are %s", which, op, list(corpus.Ops()))
		}
	}
	return nil
}

// list joins names for a message.
func list[S ~string](names []S) string { return strings.Join(convert[string](names), ", ") }

func convert[To, From ~string](names []From) (converted []To) {
	for _, name := range names {
		converted = append(converted, To(name))
	}
	return converted
}
