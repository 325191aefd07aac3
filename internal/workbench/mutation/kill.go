package mutation

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
	"lockstep/internal/workbench/worktree"
)

// Kill looks for a case that catches the mutant with some id, and saves it in o.Out.
// The result has that one mutant, and is green if it is caught. Nothing else in the
// project is written.
func Kill(ctx context.Context, p *project.Project, id string, o project.FuzzOptions) *gate.Result {
	result := Plan{IDs: []string{id}, Least: 100, SizeLeast: 100}.Carry(ctx, func(result *gate.Result) error {
		return kill(ctx, p, id, o, result)
	})
	result.Seed = &o.Plan.Seed
	return result
}

func kill(ctx context.Context, p *project.Project, id string, o project.FuzzOptions, result *gate.Result) error {
	sources, err := readSources(p)
	if err != nil {
		return err
	}
	chosen, err := Plan{IDs: []string{id}}.Choose(ctx, sources, result)
	if err != nil {
		return err
	}
	m := chosen[0]
	side, err := sideOf(p, m.File)
	if err != nil {
		return err
	}
	original, err := worktree.Build(ctx, p)
	if err != nil {
		return err
	}
	defer original.Remove()
	mutant, err := worktree.Build(ctx, p)
	if err != nil {
		return err
	}
	defer mutant.Remove()
	if err := mutant.Patch(ctx, worktree.Patch{m.File: m.Mutated()}); err != nil {
		return fmt.Errorf("building mutant %s: %w", id, err)
	}
	found, err := p.Kill(ctx, project.Duel{Original: original.Project, Mutant: mutant.Project, Side: side, Name: "kills-" + id}, o)
	if err != nil {
		return err
	}
	return record(result, m.Describe(), found)
}

// record adds to result the fate that a search gave m.
func record(result *gate.Result, m gate.Mutant, found project.Kill) error {
	f := found.Finding
	switch {
	case f == nil && found.Campaign.Verdict == gate.Broken:
		return errors.New(found.Campaign.Reason)
	case f == nil:
		m.Fate = gate.Survived
		m.Detail = fmt.Sprintf("none of %d new cases caught it", found.Campaign.Cases)
		// A flaky finding is of a side against itself, and not the mutant's doing.
		if slices.ContainsFunc(found.Campaign.Findings, func(f gate.Finding) bool { return f.Kind != gate.Flaky }) {
			m.Detail += "; on those where it made a difference, the gate is not steadily green without it"
		}
	default:
		m.Fate, m.Case, m.Stage, m.Detail = gate.Caught, f.Saved, f.Stage, f.Summary
		advice := "move it among your cases"
		if found.Check == nil {
			advice += ", run gate record, and see that what it records is right"
		}
		result.Remarks = append(result.Remarks, gate.Remark{Text: fmt.Sprintf("saved %s, which catches mutant %s; %s", f.Saved, m.ID, advice)})
	}
	if found.Check != nil {
		result.Include(found.Check)
		result.Sides = found.Check.Sides
	}
	result.Mutation.Mutants = []gate.Mutant{m}
	return nil
}

// sideOf returns the index of the side that is made from a source file. Unless the
// settings name it, it is told from the others by having a build command, or else by
// running something from the project, or else by naming the file's top directory.
func sideOf(p *project.Project, file string) (int, error) {
	if p.Mutate.Side != "" {
		if i := slices.Index(p.Names(), p.Mutate.Side); i >= 0 && p.Sides[i].Expected == "" {
			return i, nil
		}
		return 0, fmt.Errorf("mutate.side: no side that runs is called %q; the sides are %s", p.Mutate.Side, settings.List(p.Names()))
	}
	top, _, _ := strings.Cut(file, "/")
	var candidates []int
	for i, side := range p.Sides {
		if side.Expected == "" {
			candidates = append(candidates, i)
		}
	}
	for _, fits := range []func(settings.Side) bool{
		func(s settings.Side) bool { return s.Build != "" },
		func(s settings.Side) bool { return runsFrom(p, s) },
		func(s settings.Side) bool { return strings.Contains(s.Shown(), top) },
	} {
		if fitting := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !fits(p.Sides[i]) }); len(fitting) > 0 {
			candidates = fitting
		}
	}
	if len(candidates) != 1 {
		return 0, fmt.Errorf("it is not plain which side is made from %s; give it a name, and set side under [mutate] to that", file)
	}
	return candidates[0], nil
}

// runsFrom reports whether any word of what a side runs is a path in the project.
func runsFrom(p *project.Project, side settings.Side) bool {
	words := slices.Concat(p.Words(side, side.Command), p.Words(side, side.Compile), p.Words(side, side.Worker))
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, p.Dir+string(filepath.Separator)) })
}
