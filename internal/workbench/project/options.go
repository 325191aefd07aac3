package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lockstep/gate"
)

// Options are what one piece of work asks beyond the project's settings.
type Options struct {
	// Paths, from the working directory, take the place of the project's cases.
	Paths []string
	// PathOrID says that the one path may instead be the id of a built-in case.
	PathOrID bool
	// Only keeps the case whose id it is, or else those whose id holds it.
	Only string
	// Stages, if there are any, are the only ones judged.
	Stages []gate.Stage
	Shard  gate.Shard

	// These are passed on to the gate.
	Jobs, MaxFindings int
	Repeat            int
	Accepted          map[string][]gate.Acceptance
	Reproduce         func(id string) string

	// KnownLively spares the sides from showing that they do real work.
	KnownLively bool
	// NoOptionalTrials leaves those out of a Suite's Agree and Compare.
	NoOptionalTrials bool
	// TimeLimit, if set, gives each case of a [Suite] another time than it is allowed.
	TimeLimit func(id string, allowed time.Duration) time.Duration
	// Triage, if set, takes each case's findings, which the result then leaves out.
	// An error ends the check.
	Triage func([]gate.Finding) error
	// Note, if set, is told of whatever was passed over in loading the cases.
	Note func(string)
	// Progress, if set, is called after each case.
	Progress func(done, total int)
}

// Tell gives notes to o.Note, if there is one.
func (o Options) Tell(notes ...string) {
	for _, note := range notes {
		if o.Note != nil {
			o.Note(note)
		}
	}
}

// whole reports whether o chooses the project's own cases, and all of them.
func (o Options) whole() bool { return len(o.Paths) == 0 && o.Only == "" }

func (o Options) extent() gate.Extent {
	switch {
	case o.Only != "":
		return gate.Picked
	case o.Shard.Count > 1:
		return gate.Dealt
	}
	return gate.Whole
}

// Only keeps the case whose id is text, or else those whose id holds it.
func Only[R any](cases []gate.Case[R], text string) ([]gate.Case[R], error) {
	exact := slices.ContainsFunc(cases, func(c gate.Case[R]) bool { return c.ID == text })
	cases = slices.DeleteFunc(cases, func(c gate.Case[R]) bool {
		return !strings.Contains(c.ID, text) || exact && c.ID != text
	})
	if len(cases) == 0 {
		return nil, fmt.Errorf("no case has %q in its id", text)
	}
	return cases, nil
}

// PathsFrom returns o.Paths as they are named from dir.
func (o Options) PathsFrom(dir string) (moved []string, err error) {
	for _, path := range o.Paths {
		if path, err = filepath.Abs(path); err == nil {
			path, err = filepath.Rel(dir, path)
		}
		if err != nil {
			return nil, err
		}
		moved = append(moved, path)
	}
	return moved, nil
}

// vanished reports whether a case that o did not choose would have been chosen,
// if it were still there.
func (p *Project) vanished(id string, o Options) bool {
	// FILE#NAME is never on disk: such a case has gone if FILE was read without it.
	if _, err := os.Lstat(filepath.Join(p.Dir, id)); o.Only != "" || !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	paths, _ := o.PathsFrom(p.Dir) // they have just been read
	return len(paths) == 0 || slices.ContainsFunc(paths, func(path string) bool {
		return path == "." || strings.HasPrefix(id, filepath.ToSlash(path)+"/") || strings.HasPrefix(id, filepath.ToSlash(path)+"#")
	})
}
