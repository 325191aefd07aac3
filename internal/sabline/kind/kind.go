// Package kind is the kind of pair whose sides run Sabline and speak the exec
// protocol. The built-in pair is one.
package kind

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"lockstep/gate"
	"lockstep/internal/sabline/side"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
	"lockstep/protocol"
	"lockstep/runtimes"
)

// Sabline is the [project.Kind] of sides that speak the exec protocol.
type Sabline struct{}

// builtIn names the runtime that stands for a side with no command: the one that
// it is named after, or else reference for the first side and fastrt for the second.
// It is "" if there is none.
func builtIn(s *settings.Settings, index int) string {
	name := s.Sides[index].Name
	switch {
	case name == "reference" || name == "fastrt":
		return name
	case index < 2:
		return [...]string{"reference", "fastrt"}[index]
	}
	return ""
}

func (Sabline) Stages(*settings.Settings) []gate.Stage { return stage.All() }

func (Sabline) Policies(*settings.Settings) map[gate.Stage]gate.Policy { return nil }

func (Sabline) Validate(s *settings.Settings) error {
	if key := plainKey(s); key != "" {
		return fmt.Errorf("%s: %s is for plain commands, and these have no {}", s.Path, key)
	}
	for i, side := range s.Sides {
		if side.BuiltIn() && builtIn(s, i) == "" {
			return fmt.Errorf(`%s needs a command, or else the name "reference" or "fastrt"`, s.Phrase(i))
		}
		for _, op := range side.Waive {
			if !slices.Contains(stage.Ops(), protocol.Op(op)) {
				return fmt.Errorf("%s waives %q, which is no op; the ops are %s", s.Phrase(i), op, settings.List(stage.Ops()))
			}
		}
	}
	return nil
}

// plainKey returns a key that is set, but is only for plain commands.
func plainKey(s *settings.Settings) string {
	for _, key := range []struct {
		name string
		set  bool
	}{
		{"args", len(s.Args) > 0},
		{"env", len(s.Env) > 0},
		{"max_output", s.MaxOutput > 0},
		{"max_memory", s.MaxMemory > 0},
		{"sandbox", s.Sandbox},
		{"writable", len(s.Writable) > 0},
		{"support", len(s.Support) > 0},
		{"stdin", s.Stdin != ""},
		{"split", s.Split != ""},
		{"streams", len(s.Policies) > 0 || s.Tolerance > 0 || s.Normalize != ""},
		{"an override of more than timeout and skip", slices.ContainsFunc(s.Overrides, func(o settings.Override) bool {
			return len(o.Policies)+len(o.Env) > 0 || o.Tolerance != nil || o.Normalize != nil || o.Args != nil
		})},
		{"a key of [fuzz] other than generator", s.Fuzz != settings.Fuzz{}},
		{"mask", len(s.Masks) > 0},
		{"name", !s.Listed && slices.ContainsFunc(s.Sides, func(side settings.Side) bool { return side.Name != "" })},
		{"version", slices.ContainsFunc(s.Sides, func(side settings.Side) bool { return side.Version != "" })},
	} {
		if key.set {
			return key.name
		}
	}
	return ""
}

func (Sabline) Configure(_ context.Context, s *settings.Settings, o project.Options, cfg *gate.Config[side.Request]) error {
	cfg.Masks = stage.Masks()
	if len(o.Paths)+len(s.Cases) > 0 {
		cfg.Complaint = side.Complaint
		cfg.Suite = &gate.Suite[side.Request]{}
	}
	var sides []gate.Side[side.Request]
	for i := range s.Sides {
		each, err := newSide(s, i)
		if err != nil {
			return err
		}
		sides = append(sides, each)
	}
	cfg.SetSides(sides)
	return nil
}

func newSide(s *settings.Settings, index int) (made side.Side, err error) {
	given := s.Sides[index]
	made.Label = cmp.Or(given.Label, given.Command, "built in")
	for _, op := range stage.Ops() {
		if given.Former || slices.Contains(given.Waive, string(op)) {
			made.Waived = append(made.Waived, op)
		}
	}
	switch {
	case !given.BuiltIn():
		made.Command = s.Words(given, given.Command)
	case builtIn(s, index) == "reference":
		made.Command, err = runtimes.Command(runtimes.Reference)
	default:
		made.Command, err = runtimes.Command(runtimes.Fast)
	}
	return made, err
}
