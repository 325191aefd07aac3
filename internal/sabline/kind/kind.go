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

// builtIn names the runtime that stands for a side with no command.
func builtIn(index int) string { return [...]string{runtimes.Reference, runtimes.Fast}[index] }

func (Sabline) Stages() []gate.Stage { return stage.All() }

func (Sabline) Policies(*settings.Settings) map[gate.Stage]gate.Policy { return nil }

func (Sabline) Validate(s *settings.Settings) error {
	if key := plainKey(s); key != "" {
		return fmt.Errorf("%s: %s is for plain commands, and these have no {}", s.Path, key)
	}
	for i, side := range s.Sides {
		for _, op := range side.Waive {
			if !slices.Contains(stage.Ops(), protocol.Op(op)) {
				return fmt.Errorf("the %s side waives %q, which is no op; the ops are %s", s.Position(i), op, settings.List(stage.Ops()))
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
		{"streams", len(s.Policies) > 0},
		{"mask", len(s.Masks) > 0},
		{"name", slices.ContainsFunc(s.Sides, func(side settings.Side) bool { return side.Name != "" })},
		{"version", slices.ContainsFunc(s.Sides, func(side settings.Side) bool { return side.Version != "" })},
	} {
		if key.set {
			return key.name
		}
	}
	return ""
}

func (Sabline) Configure(_ context.Context, s *settings.Settings, _ project.Options, cfg *gate.Config[side.Request]) (err error) {
	cfg.Masks = stage.Masks()
	if cfg.Left, err = newSide(s, 0); err != nil {
		return err
	}
	cfg.Right, err = newSide(s, 1)
	return err
}

func newSide(s *settings.Settings, index int) (made side.Side, err error) {
	given := s.Sides[index]
	made.Label = cmp.Or(given.Label, given.Command, "built in")
	for _, op := range stage.Ops() {
		if given.Former || slices.Contains(given.Waive, string(op)) {
			made.Waived = append(made.Waived, op)
		}
	}
	if given.Command == "" {
		made.Command, err = runtimes.Command(builtIn(index))
	} else {
		made.Command, err = s.Command(given)
	}
	return made, err
}
