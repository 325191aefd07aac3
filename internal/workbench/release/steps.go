package release

import (
	"context"
	"fmt"
	"os"
	"strconv"

	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/injections"
	"lockstep/internal/workbench/project"
)

// takeSteps judges the pair as it is at HEAD, until a step is not green.
func (r *run) takeSteps(ctx context.Context) {
	var noInjections, noFuzz string
	if len(r.faults) == 0 {
		noInjections = "the pair has no faults"
	}
	if r.FuzzCases == 0 {
		noFuzz = "it was given no cases"
	}
	if r.Check.Only != "" {
		noInjections, noFuzz = "the release is narrowed", "the release is narrowed"
	}
	for _, step := range []struct {
		name, skipped string
		take          func(context.Context) (*gate.Result, error)
	}{
		{"check", "", r.check},
		{"inject", noInjections, r.inject},
		{"fuzz", noFuzz, r.fuzz},
	} {
		switch {
		case step.skipped != "":
			r.skip(step.name, step.skipped)
		case r.result.Verdict != gate.Green:
			r.result.Complete = false
			r.skip(step.name, "the release had already stopped")
		default:
			r.Say(step.name)
			result, err := step.take(ctx)
			if err != nil {
				result = project.Broken(err)
			}
			result.Command = step.name
			r.record(step.name, result)
		}
	}
	if r.Check.Only != "" && r.result.Verdict != gate.Broken {
		r.result.Complete = false
		r.result.Reason = fmt.Sprintf("narrowed to %q, so this is no evidence for a release", r.Check.Only)
	}
}

func (r *run) check(ctx context.Context) (*gate.Result, error) {
	result, err := r.current.Check(ctx, r.Check)
	if err == nil {
		r.result.Sides = result.Sides
	}
	return result, err
}

func (r *run) inject(ctx context.Context) (*gate.Result, error) {
	source := r.workshop.today.In(r.current.Dir) // in which a built-in side still has no command
	return injections.Run(ctx, source, r.faults, injections.Options{
		Jobs: r.Check.Jobs, Accepted: r.Check.Accepted, Checked: r.Check.Progress,
		Judged: func(i gate.Injection, done, total int) {
			r.Say(fmt.Sprintf("%d/%d %-10s %s", done, total, i.Fate, i.Name))
		},
	}), nil
}

func (r *run) fuzz(ctx context.Context) (_ *gate.Result, err error) {
	// The seed is the same in every try at one release, so that a new commit cannot
	// dodge a finding.
	seed, err := strconv.ParseUint(r.former.commit.Hash[:8], 16, 64)
	if err != nil {
		return nil, err
	}
	o := project.FuzzOptions{
		Plan: fuzz.Plan{Seed: seed, Cases: r.FuzzCases}, Jobs: r.Check.Jobs, Accepted: r.Check.Accepted,
		Out: r.Out, Reproduce: r.ReproduceFile, Say: r.Say,
	}
	if o.Out == "" {
		if o.Out, err = os.MkdirTemp("", "lockstep-findings-"); err != nil {
			return nil, err
		}
		defer os.Remove(o.Out) // if it is empty
	}
	if r.Check.Progress != nil {
		o.Progress = func(done, _ int) { r.Check.Progress(done, r.FuzzCases) }
	}
	return r.current.Fuzz(ctx, o)
}

func (r *run) skip(name, why string) {
	r.result.Release.Steps = append(r.result.Release.Steps, gate.Step{Name: name, Skipped: why})
}

// record adds a step's result to the evidence. The worst verdict stands.
func (r *run) record(name string, step *gate.Result) {
	all := &r.result
	all.Release.Steps = append(all.Release.Steps, gate.Step{Name: name, Result: step})
	// The steps go over one corpus, which counts once: as the check saw it, if it ran.
	counted := *all
	if counted.Cases == 0 || name == "check" {
		counted = *step
	}
	all.Endings = nil // or Include would add to the one that counted shares
	all.Include(step)
	all.Cases = counted.Cases
	all.Skipped = counted.Skipped
	all.Endings = counted.Endings
	all.Programs = counted.Programs
	all.Complete = all.Complete && step.Complete
	if step.Verdict.ExitStatus() > all.Verdict.ExitStatus() {
		all.Verdict = step.Verdict
		all.Reason = "stopped at the step " + name
		if step.Reason != "" {
			all.Reason += ": " + step.Reason
		}
	}
}
