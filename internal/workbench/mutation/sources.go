package mutation

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"lockstep/internal/sys/userfile"
	"lockstep/internal/workbench/mutator"
	"lockstep/internal/workbench/project"
	"lockstep/internal/workbench/settings"
	"lockstep/internal/workbench/worktree"
)

// maxSource is the length of the longest file that is mutated.
const maxSource userfile.Size = 16 << 20

// Sources are the files that may be mutated.
type Sources struct {
	Dir   string
	Files worktree.Patch
	// Name says what they are, in a message.
	Name string
}

// readSources reads the files that a project's settings name.
func readSources(p *project.Project) (Sources, error) {
	s := Sources{Dir: p.Dir, Files: worktree.Patch{}, Name: "the files of mutate.sources"}
	if len(p.Mutate.Sources) == 0 {
		return s, fmt.Errorf(`say in %s which files to mutate, as in [mutate] sources = ["src/**/*.c"]`, settings.FileName)
	}
	for i, side := range p.Sides {
		if strings.Contains(side.Build, p.Dir) {
			return s, fmt.Errorf("the build command of %s names %s, so it would build the original and not the copy that is mutated; use relative paths", p.Phrase(i), p.Dir)
		}
	}
	for _, glob := range p.Mutate.Sources {
		if err := s.read(path.Clean(glob)); err != nil {
			return s, fmt.Errorf("mutate.sources: %w", err)
		}
	}
	return s, nil
}

// read adds the files that a glob matches, or that are under the directory it names.
func (s Sources) read(glob string) error {
	pattern := glob
	if info, err := os.Stat(filepath.Join(s.Dir, glob)); err == nil && info.IsDir() {
		pattern = path.Join(glob, "**")
	}
	matched := false
	err := doublestar.GlobWalk(os.DirFS(s.Dir), pattern, func(name string, entry fs.DirEntry) error {
		if !entry.Type().IsRegular() || !isMutated(name, glob) {
			return nil
		}
		matched = true
		data, err := userfile.Read(filepath.Join(s.Dir, name), maxSource)
		if userfile.IsUTF16(data) {
			return fmt.Errorf("%s: %w", name, userfile.ErrUTF16)
		}
		s.Files[name] = data
		return err
	}, doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors())
	if err == nil && !matched {
		return fmt.Errorf("%q matches no file that can be mutated; those are in %s", glob, mutator.Languages())
	}
	return err
}

// isMutated reports whether a file that a glob matches is to be mutated. Go's tests
// are no part of a side, and other people's code counts only if the glob names its directory.
func isMutated(name, glob string) bool {
	for _, dir := range []string{"vendor/", "node_modules/", ".git/"} {
		if strings.Contains("/"+name, "/"+dir) && !strings.Contains(glob+"/", dir) {
			return false
		}
	}
	return mutator.Knows(name) && !strings.HasSuffix(name, "_test.go")
}

// mutants returns every mutant of the files, or of those under paths.
func (s Sources) mutants(paths []string) (all []mutator.Mutant, err error) {
	names := slices.Sorted(maps.Keys(s.Files))
	for _, dir := range paths {
		if !slices.ContainsFunc(names, func(name string) bool { return isUnder(name, dir) }) {
			return nil, fmt.Errorf("%s holds none of %s", dir, s.Name)
		}
	}
	for _, name := range names {
		if !isUnder(name, paths...) {
			continue
		}
		mutants, err := mutator.Of(name, s.Files[name])
		if err != nil {
			return nil, err
		}
		all = append(all, mutants...)
	}
	return all, nil
}

// sizeMutants is like mutants, for size mutants.
func (s Sources) sizeMutants(paths []string) ([]mutator.Mutant, error) {
	all, err := mutator.SizesOf(s.Files)
	return slices.DeleteFunc(all, func(m mutator.Mutant) bool { return !isUnder(m.File, paths...) }), err
}

// isUnder reports whether a file is one of some paths, or inside one. No paths means all.
func isUnder(name string, paths ...string) bool {
	holds := func(dir string) bool { return dir == "." || strings.HasPrefix(name+"/", dir+"/") }
	return len(paths) == 0 || slices.ContainsFunc(paths, holds)
}
