// Package casefiles reads a test suite as it lies: which files are cases, what
// each is given and should write, and which other files it needs.
//
// Start with [Load]. It reads every file once, so that nothing can fail or change
// later. Only [Save], [Remove] and [Suite.Record] write anything.
//
// Unless a comment says otherwise, a path is slash-separated and starts from the
// directory of the [Settings], and a filename is one for the operating system.
package casefiles

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
)

// Settings say how files make cases. They are the settings of gate.toml that have
// the same names, and plain.Suite describes them.
type Settings struct {
	Dir      string
	Cases    []string
	Exclude  []string
	Support  []string
	Stdin    string
	Expected map[string]string
	Split    string
}

// A Suite is the cases that [Load] found.
type Suite struct {
	// Cases are in order of their files' paths, and then as they come in the file.
	Cases []*Case
	// Notes say what was passed over or cut short, for a report to show.
	Notes []string

	rules rules
}

// A Case is a program, what it is given, and what it should write.
type Case struct {
	// ID is the path of the case's file, followed by #NAME if the file is split.
	ID string
	// Location is FILE:LINE if the file is split.
	Location string
	// Parent is the id of the case from which a saved case was derived.
	Parent string

	Program []byte
	// Input is the standard input, unless FedItself says that the program is.
	Input     []byte
	FedItself bool
	// Expected is the standard output of each expected side that has one.
	Expected map[string][]byte

	path       string // of the file that it was read from
	runsAs     string // the path in whose place it runs: its own, or its parent's
	executable bool
	saved      bool // it has an origin file
	standalone bool // its file and FILE.stdin, put anywhere, make the same case
	home       *home
	neighbours []*file
}

// rules are Settings that have been checked.
type rules struct {
	root     string // absolute filename
	exclude  Globs
	stdin    template
	expected map[string]template // by side
	split    *regexp.Regexp      // nil if each file is one case
}

// Validate returns the first setting that is wrong in itself. It reads no file.
func (s Settings) Validate() error {
	_, err := s.rules()
	return err
}

func (s Settings) rules() (rules, error) {
	root, err := filepath.Abs(s.Dir)
	if err != nil {
		return rules{}, err
	}
	r := rules{root: root, stdin: defaultStdin, expected: map[string]template{}}
	if r.exclude, err = NewGlobs(root, s.Exclude); err != nil {
		return r, fmt.Errorf("exclude: %w", err)
	}
	if s.Split != "" {
		if r.split, err = compileSplit(s.Split); err != nil {
			return r, fmt.Errorf("split.pattern: %w", err)
		}
	}
	if s.Stdin != "" {
		if r.hasGroup(stdinGroup) {
			return r, errors.New("stdin is set, and split.pattern has a group of that name; leave one of them out")
		}
		if r.stdin, err = parseTemplate(root, s.Stdin); err != nil {
			return r, fmt.Errorf("stdin: %w", err)
		}
	}
	for _, side := range slices.Sorted(maps.Keys(s.Expected)) {
		if r.expected[side], err = r.parseExpected(s.Expected[side]); err != nil {
			return r, fmt.Errorf("expected: %w", err)
		}
	}
	return r, nil
}

func (r rules) parseExpected(text string) (template, error) {
	switch t := template(text); {
	case t == theGroup && !r.hasGroup(expectedGroup):
		return "", fmt.Errorf("%s needs a split.pattern with a group (?P<expected>...)", theGroup)
	case t == theGroup:
		return t, nil
	}
	return parseTemplate(r.root, text)
}

func (r rules) hasGroup(name string) bool { return r.split != nil && r.split.SubexpIndex(name) >= 0 }
