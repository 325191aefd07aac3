// Package commands is the kind of pair whose sides are plain commands, such as
// "gawk -f {}", and whose cases are files.
package commands

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/workbench/casefiles"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/runner"
	"lockstep/internal/workbench/settings"
	"lockstep/internal/workbench/sides"
	"lockstep/plain"
)

// Kind is the [project.Kind] of plain commands.
type Kind struct{}

// Claims reports whether some settings are those of plain commands.
func Claims(s *settings.Settings) bool {
	return slices.ContainsFunc(s.Sides, func(side settings.Side) bool { return isPlain(s, side) })
}

// isPlain reports whether a side is given its case in one of the plain ways.
func isPlain(s *settings.Settings, side settings.Side) bool {
	fedItsCase := s.Stdin == "{path}" && side.Command != ""
	return fedItsCase || strings.Contains(side.Command, "{}") || side.Compile+side.Worker+side.Expected != ""
}

func (Kind) Stages(s *settings.Settings) []gate.Stage {
	stages := plain.Stages()
	if compiles(s) {
		stages = slices.Insert(stages, 0, plain.Compile)
	}
	if s.ComparesFiles() {
		stages = append(stages, plain.Files)
	}
	return stages
}

func compiles(s *settings.Settings) bool {
	return slices.ContainsFunc(s.Sides, func(side settings.Side) bool { return side.Compile != "" })
}

func (Kind) Policies(s *settings.Settings) map[gate.Stage]gate.Policy {
	return withDefaults(s.Policies)
}

func withDefaults(set map[gate.Stage]gate.Policy) map[gate.Stage]gate.Policy {
	policies := map[gate.Stage]gate.Policy{plain.Stderr: gate.Ignored, plain.Files: gate.Ignored}
	maps.Copy(policies, set)
	return policies
}

func (Kind) Validate(s *settings.Settings) error {
	for i, side := range s.Sides {
		switch {
		case isPlain(s, side):
		case !s.Listed:
			return errors.New("only one side's command has {}: plain commands both need it, where the case's file goes, and commands that speak the exec protocol have none")
		default:
			return fmt.Errorf(`%s needs a command with {}, where the case's file goes; or a compile, a worker or an expected; or stdin = "{path}"`, s.Phrase(i))
		}
		if len(side.Waive) > 0 {
			return fmt.Errorf("%s: waive is for sides that speak the exec protocol, and these have {}", s.Path)
		}
	}
	if err := casefiles.Settings(s.Suite()).Validate(); err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	return nil
}

// Configure runs the sides' version commands.
func (Kind) Configure(ctx context.Context, s *settings.Settings, o project.Options, cfg *gate.Config[plain.Request]) error {
	cfg.Masks = s.Masks
	cfg.Tolerance = s.Tolerance
	cfg.Filters = filters(s, s.Normalize)
	cfg.Context = []gate.Stage{plain.Status, plain.Stderr}
	cfg.Sparse = true
	cfg.FilesStage = plain.Files
	if compiles(s) {
		cfg.CompileStage = plain.Compile
	}
	cfg.Complaint = complaint
	cfg.Suite = &gate.Suite[plain.Request]{Notice: notice(s), Controls: controls}
	cfg.Lively = plain.Lively
	if o.Only != "" {
		// A case on which both fail, differently, must be red when it is run alone too.
		compared := slices.DeleteFunc(slices.Clone(cfg.Stages), func(s gate.Stage) bool { return cfg.Policies[s] == gate.Ignored })
		cfg.Lively = func(left, right gate.Observation) bool {
			differs := func(s gate.Stage) bool { return !slices.Equal(left[s], right[s]) }
			return plain.Lively(left, right) || slices.ContainsFunc(compared, differs)
		}
	}
	var all []gate.Side[plain.Request]
	for i, name := range s.Names() {
		side, err := newSide(ctx, s, s.Sides[i], name)
		if err != nil {
			return err
		}
		all = append(all, side)
	}
	cfg.SetSides(all)
	return nil
}

func newSide(ctx context.Context, s *settings.Settings, side settings.Side, name string) (gate.Side[plain.Request], error) {
	version, err := s.Version(ctx, side)
	if err != nil {
		return nil, err
	}
	identity := gate.Identity{Name: name, Version: version, Command: side.Shown()}
	switch {
	case side.Expected != "":
		return sides.Expected{Identity: identity}, nil
	case side.Worker != "":
		return sides.Worker{Identity: identity, Command: s.Words(side, side.Worker), Args: s.Args, Options: bounds(s)}, nil
	}
	return sides.Command{
		Identity: identity,
		Compile:  s.Words(side, side.Compile),
		Run:      s.Words(side, side.Command),
		Args:     s.Args,
		Options:  bounds(s),
	}, nil
}

// bounds returns those of every program that is given a case, or what a side wrote.
func bounds(s *settings.Settings) runner.Options {
	writable, _ := s.WritablePaths() // checked when the settings were read
	return runner.Options{Env: s.Env, MaxOutput: s.MaxOutput, MaxMemory: s.MaxMemory, Sandbox: s.Sandbox, Writable: writable}
}

// tool returns a command line that helps to judge the sides.
func tool(s *settings.Settings, line string) sides.Tool {
	return sides.Tool{Command: s.Words(settings.Side{}, line), Timeout: s.Timeout, Options: bounds(s)}
}

func filters(s *settings.Settings, normalize string) map[gate.Stage]gate.Filter {
	if normalize == "" {
		return nil
	}
	return map[gate.Stage]gate.Filter{plain.Stdout: tool(s, normalize).Filter}
}
