package main

import (
	"context"
	"errors"
	"fmt"

	"lockstep/gate"
	"lockstep/injections"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/mutation"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
)

// kill is "gate fuzz --mutant". It builds only copies of the project.
func (f *fuzzing) kill(ctx context.Context, std cli.Streams, paths []string) (*gate.Result, error) {
	if f.mutant == "" || f.sides.flags.Changed("shard") {
		return nil, errors.New("--mutant needs an id that gate mutate has shown, and takes no --shard")
	}
	p, err := f.sides.project()
	if err == nil && p.BuiltIn() {
		p, err = fromCheckout(p)
	}
	if err != nil {
		return nil, err
	}
	status := newStatus(std.Err)
	status.say(fmt.Sprintf("looking for a case that catches mutant %s, with --seed %d", printable.Line(f.mutant), f.Seed))
	return mutation.Kill(ctx, p, f.mutant, project.FuzzOptions{
		Plan: f.Plan, Paths: paths, Guided: f.guided, Jobs: f.sides.jobs, Out: f.out, Reproduce: f.sides.checkLine, Say: status.say,
		Steered:  func(s project.Steering) { showSteering(status, s) },
		Progress: func(cases, _ int) { status.show(func() string { return status.rate(cases, "cases") }) },
	}), nil
}

// fromCheckout returns the built-in pair as a project that builds it from source.
func fromCheckout(p *project.Project) (*project.Project, error) {
	root, err := injections.FindCheckout(p.Dir)
	if err != nil {
		return nil, err
	}
	built := p.In(root)
	built.Sides = p.SidesFromSource(root)
	built.Mutate = settings.Mutate{Sources: []string{"reference", "fastrt"}}
	return built, nil
}
