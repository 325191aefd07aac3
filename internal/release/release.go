// Package release judges a pair across its git history. [Run] is the release
// gate, and [Bisect] finds the commit that made a case differ.
//
// Both build the sides from commits, in scratch clones, and write nothing in
// the checkout.
package release

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/internal/accepted"
	"lockstep/internal/project"
)

// Options say what a release is judged against, and how.
type Options struct {
	// Against names the earlier release.
	Against string
	// Check is how the pair is checked. Its Only narrows the whole release, which
	// then takes none of the further steps.
	Check project.Options
	// Reproduce, if set, returns the command that compares one case with the earlier release.
	Reproduce func(id string) string
	// Further are the steps after the check.
	Further []Step
	// Outputs are the files and directories that the caller is going to write.
	// They need not be committed.
	Outputs []string
	// Say is told of each piece of work as it begins.
	Say func(line string)
}

// A Step is one part of the release gate.
type Step struct {
	Name string
	// Skip, if set, says why the step is not taken.
	Skip string
	// Take judges the pair as it is built at HEAD, in a scratch clone. seed is the
	// same in every try at one release, so that a new commit cannot dodge a finding.
	Take func(ctx context.Context, p *project.Project, seed uint64) *gate.Result
}

// Run judges HEAD for release. The result's own findings are the changes since
// the earlier release that lack a reason, and its acceptances are those that
// have one. All else is in its steps. An error means that no step was taken.
func Run(ctx context.Context, p *project.Project, o Options) (*gate.Result, error) {
	w, err := openWorkshop(ctx, p, o.Against)
	if err != nil {
		return nil, err
	}
	defer w.close()
	if err := w.refuseUncommitted(ctx, o.Outputs); err != nil {
		return nil, err
	}
	r := &run{Options: o, result: gate.Result{Command: "release", Verdict: gate.Green, Complete: true}}
	if r.former, r.current, err = w.buildEnds(ctx, o.Say); err != nil {
		return nil, err
	}
	// From the clone, like all else, so that the commit alone decides the verdict.
	if r.known, err = accepted.Read(accepted.Path(r.current.Dir, accepted.Since(w.former.Hash))); err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), r.current.Dir, p.Dir))
	}
	if r.suite, err = w.load(r.current.Project, o.Check); err != nil {
		return nil, err
	}
	digests, err := digestPrograms(r.current, r.former)
	if err != nil {
		return nil, err
	}
	corpus, err := r.suite.digest()
	if err != nil {
		return nil, err
	}
	r.result.Release = &gate.Release{Commit: w.head.Hash, Against: o.Against, AgainstCommit: w.former.Hash, Digests: append(digests, corpus)}
	r.compareWithFormer(ctx)
	r.takeSteps(ctx)
	return &r.result, nil
}

// maxListed is how many uncommitted files an error names.
const maxListed = 10

func (w *workshop) refuseUncommitted(ctx context.Context, outputs []string) error {
	paths, err := w.repository.Uncommitted(ctx)
	if err != nil {
		return err
	}
	for _, output := range outputs {
		// Git names real paths, and the output itself may not be there yet.
		output, _ = filepath.Abs(output)
		dir, _ := filepath.EvalSymlinks(filepath.Dir(output))
		name, err := filepath.Rel(w.repository.Root, filepath.Join(dir, filepath.Base(output)))
		paths = slices.DeleteFunc(paths, func(path string) bool {
			return err == nil && strings.HasPrefix(path+"/", filepath.ToSlash(name)+"/")
		})
	}
	if len(paths) == 0 {
		return nil
	}
	if more := len(paths) - maxListed; more > 0 {
		paths = append(paths[:maxListed], fmt.Sprintf("and %d more", more))
	}
	return fmt.Errorf("a release is judged from a commit, and these files are not committed:\n%s\n"+
		"Commit what belongs to the release, accepted/ included. Remove the rest, or list it in .gitignore", strings.Join(paths, "\n"))
}

// A run is one call of Run.
type run struct {
	Options
	former, current *build
	suite           suite
	known           []gate.Acceptance // the changes that have a reason
	result          gate.Result
}

// compareWithFormer takes a step for each side, even if the first is red, so
// that all the changes can be accepted at once.
func (r *run) compareWithFormer(ctx context.Context) {
	unplaced := slices.Clone(r.known)
	ids := map[string]bool{}
	for _, id := range r.suite.ids() {
		ids[id] = true
	}
	for i, now := range r.current.sides {
		name := now.name + " against " + r.Against
		if !r.former.sides[i].hasPast(r.current) {
			r.skip(name, "its command names no file of this repository, so it has no former self")
			continue
		}
		// The trials are named for the side, which keeps the two sides' findings and
		// acceptances apart.
		prefix := now.name + ": "
		elsewhere := func(a gate.Acceptance) bool { return !ids[a.Case] || !strings.HasPrefix(a.Trial, prefix) }
		o := r.Check
		o.Accepted, o.Reproduce = accepted.ByCase(slices.DeleteFunc(slices.Clone(r.known), elsewhere)), r.Reproduce
		unplaced = slices.DeleteFunc(unplaced, func(a gate.Acceptance) bool { return !elsewhere(a) })

		r.Say(name)
		changes := r.suite.compare(ctx, r.former.sides[i], now, prefix, o)
		for k, f := range changes.Findings {
			changes.Findings[k].Summary = fmt.Sprintf("%s at %s (left) and now (right): %s", now.name, r.Against, f.Summary)
		}
		r.record(name, changes)
		r.result.Findings = append(r.result.Findings, changes.Findings...)
		r.result.Accepted = append(r.result.Accepted, changes.Accepted...)
	}
	if r.Check.Only == "" && r.result.Verdict != gate.Broken {
		for _, a := range unplaced {
			f := a.Stale("there is no such case, or no such side")
			if r.Reproduce != nil {
				f.Reproduce = r.Reproduce("")
			}
			r.result.Verdict, r.result.Findings = gate.Red, append(r.result.Findings, f)
		}
	}
}

// takeSteps takes the check and the further steps, until one is not green.
func (r *run) takeSteps(ctx context.Context) {
	seed, _ := strconv.ParseUint(r.former.commit.Hash[:8], 16, 64) // a hash is hexadecimal
	check := Step{Name: "check", Take: func(ctx context.Context, p *project.Project, _ uint64) *gate.Result {
		result, err := p.Check(ctx, r.Check)
		if err != nil {
			return broken(err)
		}
		r.result.Sides = result.Sides
		return result
	}}
	for i, step := range slices.Concat([]Step{check}, r.Further) {
		switch {
		case step.Skip != "":
			r.skip(step.Name, step.Skip)
		case r.result.Verdict != gate.Green:
			r.result.Complete = false
			r.skip(step.Name, "the release had already stopped")
		case i > 0 && r.Check.Only != "":
			r.skip(step.Name, "the release is narrowed")
		default:
			r.Say(step.Name)
			r.record(step.Name, step.Take(ctx, r.current.Project, seed))
		}
	}
	if r.Check.Only != "" && r.result.Verdict != gate.Broken {
		r.result.Complete, r.result.Reason = false, fmt.Sprintf("narrowed to %q, so this is no evidence for a release", r.Check.Only)
	}
}

func (r *run) skip(name, why string) {
	r.result.Release.Steps = append(r.result.Release.Steps, gate.Step{Name: name, Skipped: why})
}

// record adds a step's result to the evidence. The worst verdict stands.
func (r *run) record(name string, step *gate.Result) {
	all := &r.result
	all.Release.Steps = append(all.Release.Steps, gate.Step{Name: name, Result: step})
	cases, programs := all.Cases, all.Programs
	if all.Include(step); cases > 0 { // the steps go over one corpus, which counts once
		all.Cases, all.Programs = cases, programs
	}
	all.Complete = all.Complete && step.Complete
	if step.Verdict.ExitStatus() > all.Verdict.ExitStatus() {
		all.Verdict, all.Reason = step.Verdict, "stopped at the step "+name
		if step.Reason != "" {
			all.Reason += ": " + step.Reason
		}
	}
}
