// Package commands is the kind of pair whose sides are plain commands, such as
// "gawk -f {}", and whose cases are files.
package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
	"lockstep/plain"
)

// Kind is the [project.Kind] of plain commands.
type Kind struct{}

// IsPlain reports whether a side is a plain command.
func IsPlain(side settings.Side) bool { return strings.Contains(side.Command, "{}") }

func (Kind) Stages() []gate.Stage { return plain.Stages() }

func (Kind) Policies(s *settings.Settings) map[gate.Stage]gate.Policy {
	policies := map[gate.Stage]gate.Policy{plain.Stderr: gate.Ignored}
	maps.Copy(policies, s.Policies)
	return policies
}

func (Kind) Validate(s *settings.Settings) error {
	if slices.ContainsFunc(s.Sides, func(side settings.Side) bool { return !IsPlain(side) }) {
		return errors.New("only one side's command has {}: plain commands both need it, where the case's file goes, and commands that speak the exec protocol have none")
	}
	if slices.ContainsFunc(s.Sides, func(side settings.Side) bool { return len(side.Waive) > 0 }) {
		return fmt.Errorf("%s: waive is for sides that speak the exec protocol, and these have {}", s.Path)
	}
	return nil
}

func (Kind) Cases(s *settings.Settings, o project.Options) ([]plain.Case, error) {
	patterns, err := o.PathsFrom(s.Dir)
	if err != nil {
		return nil, err
	}
	if len(patterns) == 0 {
		patterns = s.Cases
	}
	if len(patterns) == 0 {
		return nil, fmt.Errorf("plain commands need cases: name files or directories, or set cases in %s", settings.FileName)
	}
	cases, err := plain.Load(s.Dir, patterns...)
	if err != nil {
		return nil, err
	}
	return project.Only(cases, o.Only)
}

// Configure runs the sides' version commands.
func (Kind) Configure(ctx context.Context, s *settings.Settings, o project.Options, cfg *gate.Config[plain.Request]) (err error) {
	cfg.Masks = s.Masks
	cfg.Context = []gate.Stage{plain.Status, plain.Stderr}
	cfg.Lively = plain.Lively
	if o.Only != "" {
		// A case on which both fail, differently, must be red when it is run alone too.
		compared := slices.DeleteFunc(slices.Clone(cfg.Stages), func(s gate.Stage) bool { return cfg.Policies[s] == gate.Ignored })
		cfg.Lively = func(left, right gate.Observation) bool {
			differs := func(s gate.Stage) bool { return !slices.Equal(left[s], right[s]) }
			return plain.Lively(left, right) || slices.ContainsFunc(compared, differs)
		}
	}
	if cfg.Left, err = newSide(ctx, s, s.Sides[0]); err != nil {
		return err
	}
	cfg.Right, err = newSide(ctx, s, s.Sides[1])
	return err
}

func newSide(ctx context.Context, s *settings.Settings, side settings.Side) (plain.Side, error) {
	words, err := s.Command(side)
	if err != nil {
		return plain.Side{}, err
	}
	version, err := s.Version(ctx, side)
	return plain.Side{
		Command: append(words, s.Args...), Env: s.Env, MaxOutput: s.MaxOutput, MaxMemory: s.MaxMemory,
		Identity: gate.Identity{Name: cmp.Or(side.Name, filepath.Base(words[0])), Version: version, Command: cmp.Or(side.Label, side.Command)},
	}, err
}
