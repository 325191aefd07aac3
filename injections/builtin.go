package injections

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/injections/internal/builtin"
	"lockstep/internal/workbench/mutator"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/worktree"
	"lockstep/reports"
)

// maxLines is how long a program may be that fuzzing has reduced.
const maxLines = 15

// A workshop tries faults on Lockstep's own runtimes.
type workshop struct {
	*run
	bench *builtin.Bench
	cases project.Suite
}

// builtin tries the faults of the built-in pair, as many at once as there are jobs.
func (r *run) builtin(ctx context.Context) error {
	root, err := FindCheckout(r.project.Dir)
	if err != nil {
		return err
	}
	checkout, err := builtin.ReadCheckout(ctx, root, builtin.Runtimes[0], builtin.Runtimes[1], "gate")
	if err != nil {
		return err
	}
	w := &workshop{run: r}
	if w.bench, err = checkout.Bench(ctx, r.Jobs); err != nil {
		return err
	}
	defer w.bench.Remove()
	if r.FuzzCases > 0 {
		return w.fuzz(ctx)
	}

	if w.cases, err = r.project.Suite(project.Options{}); err != nil {
		return err
	}
	var places []mutator.Place
	starts := []int{0} // of each fault's places
	for _, f := range r.faults {
		places = append(places, f.places(checkout.Files)...)
		starts = append(starts, len(places))
	}
	survey, err := w.bench.Survey(ctx, r.project, w.cases, places, project.Options{Accepted: r.Accepted, Progress: r.Checked})
	if err != nil {
		return err
	}
	return r.begin(ctx, survey.Baseline, r.Jobs, func(ctx context.Context, job, i int) (outcome, error) {
		f, tree := r.faults[i], w.bench.Trees[job]
		return w.with(f, tree, func(files []string) (outcome, error) {
			if slices.ContainsFunc(files, func(file string) bool { return len(w.sidesOf(file)) == 0 }) {
				return w.checkByItsOwnGate(ctx, f, tree)
			}
			order := likeliestFirst(worktree.Interleave(w.cases.IDs()), survey.Reaches[starts[i]:starts[i+1]])
			return w.check(ctx, f, tree, w.sidesOf(files...), w.cases.Pick(order))
		})
	})
}

// places returns where each edit first changes the source.
func (f Fault) places(source worktree.Patch) (places []mutator.Place) {
	for _, edit := range f.Edits {
		edit = edit.fitted(source[edit.File])
		same := 0
		for same < min(len(edit.Old)-1, len(edit.New)) && edit.Old[same] == edit.New[same] {
			same++
		}
		if at := bytes.Index(source[edit.File], []byte(edit.Old)); at >= 0 {
			places = append(places, mutator.Place{File: edit.File, Offset: at + same})
		}
	}
	return places
}

// likeliestFirst returns the indexes of some cases, but first of those that
// reach most places.
func likeliestFirst(cases []int, reaches [][]bool) []int {
	byMisses := make([][]int, len(reaches)+1)
	for _, i := range cases {
		misses := 0
		for _, reached := range reaches {
			if !reached[i] {
				misses++
			}
		}
		byMisses[misses] = append(byMisses[misses], i)
	}
	return slices.Concat(byMisses...)
}

// sidesOf names the runtimes that are built from any of some files.
func (w *workshop) sidesOf(files ...string) (names []string) {
	for _, name := range builtin.Runtimes {
		if slices.ContainsFunc(files, func(file string) bool { return w.bench.Needs(name, file) }) {
			names = append(names, name)
		}
	}
	return names
}

// with calls try while f is in the tree, and tells it which files have changed.
func (w *workshop) with(f Fault, tree *builtin.Tree, try func(files []string) (outcome, error)) (o outcome, err error) {
	patch, err := f.Patch(tree.FS())
	if err != nil {
		return outcome{fate: gate.Misapplied, detail: err.Error()}, nil
	}
	files := slices.Collect(maps.Keys(patch))
	err = tree.With(patch, func() (err error) {
		if o, err = try(files); errors.Is(err, worktree.ErrUnbuilt) {
			o, err = outcome{fate: gate.Unbuilt, detail: err.Error()}, nil
		}
		return err
	})
	o.changedSides = w.sidesOf(files...)
	return o, err
}

// check builds the runtimes that f has changed, and puts the cases to them.
func (w *workshop) check(ctx context.Context, f Fault, tree *builtin.Tree, changed []string, cases project.Suite) (_ outcome, err error) {
	binaries := w.bench.Clean
	for _, name := range changed {
		if binaries[slices.Index(builtin.Runtimes[:], name)], err = tree.Build(ctx, name, "faulty-"+name); err != nil {
			return outcome{}, err
		}
	}
	return f.search(ctx, tree.Pair(w.project, binaries), cases, project.Options{Jobs: max(1, w.Jobs/len(w.faults)), Accepted: w.Accepted})
}

// checkByItsOwnGate is for a fault in the work that the host does for both sides.
func (w *workshop) checkByItsOwnGate(ctx context.Context, f Fault, tree *builtin.Tree) (outcome, error) {
	args := []string{"check", "--stage", string(f.Stage), "--max-findings", "1"}
	if w.project.Path != "" {
		args = append(args, "--config", filepath.Join(w.project.Dir, filepath.Base(w.project.Path)))
	}
	result, err := w.gate(ctx, tree, args...)
	if err != nil {
		return outcome{}, err
	}
	return f.outcomeOf(result), nil
}

// fuzz looks for each fault with a campaign.
func (w *workshop) fuzz(ctx context.Context) error {
	args := []string{"fuzz", "--seed", "1", "--cases", strconv.Itoa(w.FuzzCases)}
	baseline, err := w.gate(ctx, w.bench.Trees[0], args...)
	if err == nil {
		err = worktree.Green(baseline)
	}
	if err != nil {
		return err
	}
	return w.begin(ctx, baseline, 1, func(ctx context.Context, job, i int) (outcome, error) {
		f, tree := w.faults[i], w.bench.Trees[job]
		return w.with(f, tree, func([]string) (outcome, error) {
			result, err := w.gate(ctx, tree, args...)
			if err != nil {
				return outcome{}, err
			}
			return f.outcomeOfCampaign(result), nil
		})
	})
}

func (f Fault) outcomeOfCampaign(result *gate.Result) outcome {
	o := f.outcomeOf(result)
	if o.fate != gate.Caught {
		return o
	}
	switch finding := result.Findings[0]; {
	case len(result.Findings) > 1:
		o.fate, o.detail = gate.Misjudged, fmt.Sprintf("it was reported %d times", len(result.Findings))
	case finding.Lines() > maxLines:
		o.fate, o.detail = gate.Misjudged, fmt.Sprintf("it was reduced only to %d lines", finding.Lines())
	default:
		o.detail = fmt.Sprintf("%d hits, one finding of %d lines, in the %s", finding.Hits, finding.Lines(), finding.Stage)
	}
	return o
}

// gate builds the whole gate from a tree, and runs it.
func (w *workshop) gate(ctx context.Context, tree *builtin.Tree, args ...string) (*gate.Result, error) {
	binary, err := tree.Build(ctx, "gate", "gate")
	if err != nil {
		return nil, err
	}
	report := tree.Path("report.json")
	defer os.Remove(report)
	// Red is a failing status, so the report is what tells whether the gate ran.
	failure := tree.Run(ctx, slices.Concat([]string{binary}, args, []string{"--timeout", w.project.Timeout.String(), "--json", report})...)
	data, err := os.ReadFile(report)
	if err != nil {
		return &gate.Result{Verdict: gate.Broken, Reason: fmt.Sprint("it wrote no report: ", cmp.Or(failure, err))}, nil
	}
	result, err := reports.Read(data)
	if err != nil {
		return nil, err
	}
	// A report leaves out a finding's Failure, but a side's account begins with it.
	hung := func(account string) bool { return strings.HasPrefix(account, string(gate.Hung)) }
	for i, f := range result.Findings {
		if f.Kind != gate.Difference && (hung(f.Left) || hung(f.Right)) {
			result.Findings[i].Failure = gate.Hung
		}
	}
	return result, nil
}
