package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/plain"
)

// ProtocolCases returns the Sabline cases that o chooses, in all shards.
func (p *Project) ProtocolCases(o Options) ([]corpus.Case, error) {
	cases, err := p.outline(o, corpus.Stages())
	for i, c := range cases {
		cases[i] = c.Made()
	}
	return cases, err
}

// outline is ProtocolCases, in the manner of [corpus.Outline].
func (p *Project) outline(o Options, stages []gate.Stage) (cases []corpus.Case, err error) {
	paths := o.Paths
	if len(paths) == 0 {
		if paths, err = p.expand(p.Cases); err != nil {
			return nil, err
		}
	}
	if len(paths) == 0 {
		cases, err = corpus.Outline(stages)
	} else {
		cases, err = corpus.Load(paths...)
	}
	if err != nil {
		return nil, err
	}
	if len(o.Paths) == 0 && len(paths) > 0 {
		for i := range cases {
			cases[i].ID = strings.TrimPrefix(cases[i].ID, filepath.ToSlash(p.Dir)+"/")
		}
	}
	return only(cases, o.Only)
}

// expand returns the absolute paths that globs from p.Dir match.
func (p *Project) expand(patterns []string) (paths []string, err error) {
	for _, pattern := range patterns {
		matches, err := plain.Match(p.Dir, pattern)
		if err == nil && len(matches) == 0 {
			err = errors.New("no file matches")
		}
		if err != nil {
			return nil, fmt.Errorf("finding the cases of %s: %w", pattern, err)
		}
		paths = append(paths, matches...)
	}
	return paths, nil
}

// PlainCases returns the cases of plain commands that o chooses, in all shards.
func (p *Project) PlainCases(o Options) ([]plain.Case, error) {
	patterns, err := p.fromDir(o.Paths)
	if err != nil {
		return nil, err
	}
	if len(patterns) == 0 {
		patterns = p.Cases
	}
	if len(patterns) == 0 {
		return nil, fmt.Errorf("plain commands need cases: name files or directories, or set cases in %s", FileName)
	}
	cases, err := plain.Load(p.Dir, patterns...)
	if err != nil {
		return nil, err
	}
	return only(cases, o.Only)
}

// fromDir turns paths from the working directory into paths from p.Dir.
func (p *Project) fromDir(paths []string) (moved []string, err error) {
	for _, path := range paths {
		if path, err = filepath.Abs(path); err == nil {
			path, err = filepath.Rel(p.Dir, path)
		}
		if err != nil {
			return nil, err
		}
		moved = append(moved, path)
	}
	return moved, nil
}

// only keeps the case whose id is text, or else those whose id holds it.
func only[R any](cases []gate.Case[R], text string) ([]gate.Case[R], error) {
	exact := slices.ContainsFunc(cases, func(c gate.Case[R]) bool { return c.ID == text })
	cases = slices.DeleteFunc(cases, func(c gate.Case[R]) bool {
		return !strings.Contains(c.ID, text) || exact && c.ID != text
	})
	if len(cases) == 0 {
		return nil, fmt.Errorf("no case has %q in its id", text)
	}
	return cases, nil
}

// vanished reports whether a case that o did not choose would have been chosen,
// if it were still there.
func (p *Project) vanished(id string, o Options) bool {
	if _, err := os.Lstat(filepath.Join(p.Dir, id)); o.Only != "" || !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	paths, _ := p.fromDir(o.Paths) // they have just been read
	return len(paths) == 0 || slices.ContainsFunc(paths, func(path string) bool {
		return path == "." || strings.HasPrefix(id, filepath.ToSlash(path)+"/")
	})
}
