package casefiles

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"lockstep/internal/sys/userfile"
)

// Load reads the cases that patterns name, or with no patterns those of s.Cases.
// Among patterns, FILE#NAME is one case of a split file, and a file that is named
// outright is a case even if s.Exclude covers it.
func Load(s Settings, patterns ...string) (*Suite, error) {
	l, err := newLoader(s)
	if err != nil {
		return nil, err
	}
	insist := len(patterns) > 0
	if !insist {
		patterns = s.Cases
	}
	suite := &Suite{rules: l.rules}
	if len(patterns) == 0 {
		return suite, nil
	}
	patterns, wanted := l.cutNames(patterns)
	paths, err := l.choose(patterns, insist)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		cases, err := l.read(path)
		if ids := wanted[path]; err == nil && ids != nil {
			cases, err = keep(cases, ids)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the case %s: %w", path, err)
		}
		suite.Cases = append(suite.Cases, cases...)
	}
	if len(suite.Cases) == 0 {
		return nil, fmt.Errorf("there are no cases, since split.pattern matches nothing in %s (^ and $ match at each line only after (?m))", paths[0])
	}
	suite.Notes = l.notes.lines()
	if l.stdin != defaultStdin && l.stdin != itself && !l.hasInput {
		suite.Notes = append(suite.Notes, fmt.Sprintf("no case has the input that stdin names, such as %s", asText(l.stdin.of(paths[0]))))
	}
	return suite, nil
}

// Blank returns a case with no program, as though its file lay at path. It is the
// parent of generated programs, and gives them their support and their input.
func Blank(s Settings, path string) (*Case, error) {
	l, err := newLoader(s)
	if err != nil {
		return nil, err
	}
	c := &Case{ID: asText(path), path: path, runsAs: path, FedItself: l.stdin == itself, home: l.homeOf(path)}
	c.standalone = l.isPlain(c)
	if l.stdin.shared() {
		c.Input, _, err = l.companion(l.stdin, path)
	}
	return c, err
}

// keep returns the cases that have these ids.
func keep(cases []*Case, ids []string) ([]*Case, error) {
	missing := map[string]bool{}
	for _, id := range ids {
		missing[id] = true
	}
	var kept []*Case
	for _, c := range cases {
		if missing[c.ID] {
			kept = append(kept, c)
			delete(missing, c.ID)
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("it has no case %s", slices.Min(slices.Collect(maps.Keys(missing))))
	}
	return kept, nil
}

// A loader is one call of Load.
type loader struct {
	rules
	neighbourhood
	notes      *notes
	support    []*file
	isSupport  map[string]bool   // by filename
	homes      map[string]*home  // by path
	companions map[string][]byte // those that have been read, by path
	hasInput   bool              // some case's input was found in a file
}

func newLoader(s Settings) (*loader, error) {
	rules, err := s.rules()
	if err != nil {
		return nil, err
	}
	l := &loader{
		rules:         rules,
		neighbourhood: neighbourhood{index: index{}, files: map[string]readResult{}, named: map[namer]*named{}},
		notes:         new(notes),
		isSupport:     map[string]bool{},
		homes:         map[string]*home{},
		companions:    map[string][]byte{},
	}
	if l.support, err = readSupport(l.root, s.Support, l.notes); err != nil {
		return nil, err
	}
	for _, f := range l.support {
		l.isSupport[f.filename] = true
	}
	return l, nil
}

// filename returns the filename of a path, or of a pattern.
func (r rules) filename(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.root, path)
}

// read returns the cases of one file.
func (l *loader) read(path string) ([]*Case, error) {
	f, err := readFile(l.filename(path))
	if err != nil {
		return nil, err
	}
	c := &Case{ID: asText(path), Program: f.data, path: path, runsAs: path, executable: f.executable}
	if l.isSaved(path) {
		return []*Case{c}, l.completeSaved(c)
	}
	c.home = l.homeOf(path)
	if err := l.readCompanions(c, l.stdin); err != nil {
		return nil, err
	}
	cases := []*Case{c}
	if l.split != nil {
		if cases, err = l.splitCase(c); err != nil {
			return nil, err
		}
	} else if userfile.IsUTF16(c.Program) {
		l.notes.add("case", "looked like UTF-16, which few programs read", c.ID)
	}
	for _, c := range cases {
		if err := l.findNeighbours(c); err != nil {
			return nil, err
		}
		c.standalone = l.isPlain(c)
	}
	return cases, nil
}

// isPlain reports whether a case would be the same wherever it was saved.
func (l *loader) isPlain(c *Case) bool {
	return l.split == nil && (l.stdin == defaultStdin || l.stdin == itself) && len(l.support)+len(c.neighbours) == 0 && !c.executable
}

// splitCase returns a case for each block of a file, which has been read as one case.
func (l *loader) splitCase(whole *Case) ([]*Case, error) {
	text, err := splitText(whole.Program)
	if err != nil {
		return nil, err
	}
	blocks := blocksIn(l.split, text)
	starts, unmatched := linesOf(blocks, text)
	for _, line := range unmatched {
		l.notes.add("line", "matched nothing in [split], not counting blank ones", fmt.Sprintf("%s:%d", whole.ID, line))
	}
	var cases []*Case
	for i, name := range namesOf(blocks, text) {
		c, b := *whole, blocks[i]
		c.ID = whole.ID + "#" + name
		c.Location = fmt.Sprintf("%s:%d", whole.ID, starts[i])
		c.Program = b.program.in(text)
		if b.stdin != absent {
			c.Input = b.stdin.in(text)
		}
		c.Expected = maps.Clone(whole.Expected)
		for side, t := range l.expected {
			if t == theGroup && b.expected != absent {
				c.expect(side, b.expected.in(text))
			}
		}
		cases = append(cases, &c)
	}
	return cases, nil
}

// completeSaved gives a saved case what its origin file says.
func (l *loader) completeSaved(c *Case) error {
	o, err := readOrigin(l.filename(c.path + originSuffix))
	if err != nil {
		return err
	}
	c.saved = true
	c.Parent, c.runsAs = o.Parent, o.Path
	c.executable = o.Executable
	c.home = l.homeOf(o.Path)
	for _, path := range o.Neighbours {
		filename := filepath.Join(c.home.dir, path)
		f, err := l.file(entry{filename, isDir(filename)})
		if errors.Is(err, errTooManyBytes) {
			return err
		} else if err != nil {
			l.notes.add("neighbour", "that an origin file lists could not be read", path+", in "+c.ID+originSuffix)
			continue
		}
		c.neighbours = append(c.neighbours, f)
	}
	if l.stdin == itself {
		return l.readCompanions(c, itself)
	}
	return l.readCompanions(c, defaultStdin)
}

func (l *loader) findNeighbours(c *Case) error {
	neighbours, lack, err := l.neighboursOf(c)
	c.neighbours = neighbours
	note := func(what, filename string) {
		path, _ := pathFrom(c.home.dir, filename) // it was reached from there
		l.notes.add("case", what, fmt.Sprintf("%s, without %s", cmp.Or(c.Location, c.ID), path))
	}
	if lack.overLimit != "" {
		note(fmt.Sprintf("named more than the limit of %d files or %d MiB, and went without the rest", maxNeighbours, maxNeighbourBytes>>20), lack.overLimit)
	}
	if lack.largeDir != "" {
		note(fmt.Sprintf("named a folder of more than %d files, which only support lays out", maxNamedDir), lack.largeDir)
	}
	if lack.unreadable != "" {
		note("named a file that could not be read", lack.unreadable)
	}
	return err
}

// homeOf returns the directory of a case's file.
func (l *loader) homeOf(casePath string) *home {
	dir := path.Dir(casePath)
	if l.homes[dir] == nil {
		l.homes[dir] = newHome(l.filename(dir), l.support)
	}
	return l.homes[dir]
}
