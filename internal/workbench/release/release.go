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
	"strings"

	"lockstep/gate"
	"lockstep/injections"
	"lockstep/internal/workbench/accepted"
	"lockstep/internal/workbench/project"
)

// Options say what a release is judged against, and how.
type Options struct {
	// Against names the earlier release.
	Against string
	// Check is how the pair is checked. Its Only narrows the whole release, which
	// then ends with the check.
	Check project.Options
	// FuzzCases is how many cases to fuzz with. Findings are saved in Out, or else
	// in a new temporary directory.
	FuzzCases int
	Out       string
	// Reports are files that the caller is going to write. Like Out, they need not
	// be committed.
	Reports []string

	// Reproduce, if set, returns the command that compares one case with the earlier
	// release. ReproduceFile returns the one that judges what fuzzing saved.
	Reproduce     func(id string) string
	ReproduceFile func(only string, paths ...string) string
	// Say is told of each piece of work as it begins.
	Say func(line string)
}

// Run judges HEAD for release. The result's own findings are the changes since
// the earlier release that lack a reason, and its acceptances are those that
// have one. All else is in its steps.
func Run(ctx context.Context, p *project.Project, o Options) *gate.Result {
	w, err := openWorkshop(ctx, p, o.Against)
	if err != nil {
		return project.Broken(err)
	}
	defer w.close()
	r := &run{Options: o, workshop: w, result: gate.Result{Command: "release", Verdict: gate.Green, Complete: true}}
	err = r.prepare(ctx)
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err != nil {
		return project.Broken(err)
	}
	r.compareWithFormer(ctx)
	r.takeSteps(ctx)
	order := p.Stages()
	slices.SortFunc(r.result.Stages, func(a, b gate.StageTally) int { return slices.Index(order, a.Stage) - slices.Index(order, b.Stage) })
	return &r.result
}

// A run is one call of Run.
type run struct {
	Options
	workshop        *workshop
	former, current *build
	suite           project.Suite
	known           []gate.Acceptance // the changes that have a reason
	faults          []injections.Fault
	result          gate.Result
}

// prepare does all that can fail before the long work begins.
func (r *run) prepare(ctx context.Context) (err error) {
	w := r.workshop
	if err := w.refuseUncommitted(ctx, append([]string{r.Out}, r.Reports...)); err != nil {
		return err
	}
	if r.Check.Only == "" {
		if r.faults, err = injections.Load(w.today); err != nil && !errors.Is(err, injections.ErrNoFaults) {
			return err
		}
	}
	if err := w.today.CheckFresh(); err != nil {
		return err
	}
	if r.former, r.current, err = w.buildEnds(ctx, r.Say); err != nil {
		return err
	}
	// From the clone, so that a reason which git ignores does not count.
	if r.known, err = accepted.Read(accepted.Path(r.current.Dir, accepted.Since(w.former.Hash))); err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), r.current.Dir, w.today.Dir))
	}
	if r.suite, err = r.current.Suite(r.Check); err != nil {
		return err
	}
	digests, err := digestPrograms(r.current, r.former)
	if err != nil {
		return err
	}
	ofCases, err := r.suite.Digest(w.scratch.Path)
	r.result.Release = &gate.Release{Commit: w.head.Hash, Against: r.Against, AgainstCommit: w.former.Hash, Digests: append(digests, ofCases)}
	return err
}

// maxListed is how many uncommitted files an error names.
const maxListed = 10

func (w *workshop) refuseUncommitted(ctx context.Context, outputs []string) error {
	paths, err := w.repository.Uncommitted(ctx)
	if err != nil {
		return err
	}
	for _, output := range outputs {
		if output == "" {
			continue
		}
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

// compareWithFormer takes a step for each side, even if the first is red, so
// that all the changes can be accepted at once.
func (r *run) compareWithFormer(ctx context.Context) {
	unplaced := slices.Clone(r.known)
	ids := map[string]bool{}
	for _, id := range r.suite.IDs() {
		ids[id] = true
	}
	for _, now := range r.current.sides {
		name := now.name + " against " + r.Against
		if why := now.whyNoPast(r.former); why != "" {
			r.skip(name, why)
			continue
		}
		was, _ := now.in(r.former)
		// The trials are named for the side, which keeps the sides' findings and
		// acceptances apart.
		prefix := now.name + ": "
		elsewhere := func(a gate.Acceptance) bool { return !ids[a.Case] || !strings.HasPrefix(a.Trial, prefix) }
		o := r.Check
		o.Accepted = accepted.ByCase(slices.DeleteFunc(slices.Clone(r.known), elsewhere))
		o.Reproduce = r.Reproduce
		unplaced = slices.DeleteFunc(unplaced, func(a gate.Acceptance) bool { return !elsewhere(a) })

		r.Say(name)
		changes := r.workshop.compare(ctx, r.suite, was, now, prefix, o)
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
			r.result.Verdict = gate.Red
			r.result.Findings = append(r.result.Findings, f)
		}
	}
}
