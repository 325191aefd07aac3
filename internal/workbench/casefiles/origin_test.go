package casefiles

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASavedCaseLoadsAsItRan(t *testing.T) {
	const program, input = "two\r\nlines", "\xffin"
	for name, test := range map[string]struct {
		settings   Settings
		parent     string
		overridden bool
		wantFiles  string
	}{
		"plain":      {Settings{}, "t/alone.sh", false, "small.sh"},
		"overridden": {Settings{}, "t/alone.sh", true, "alone.sh"},
		"neighbours": {Settings{}, "t/50%.sh", false, "t/50%.sh* lib.sh"},
		"support":    {Settings{Support: []string{"lib.sh"}}, "t/alone.sh", false, "t/alone.sh lib.sh"},
		"template":   {Settings{Stdin: "{stem}.in"}, "t/alone.sh", false, "alone.sh"},
		"one input":  {Settings{Stdin: "lib.sh"}, "t/alone.sh", false, "alone.sh"},
		"split":      {Settings{Split: headed}, "t/many.sh#one", false, "t/many.sh lib.sh"},
	} {
		t.Run(name, func(t *testing.T) {
			s := test.settings
			s.Dir = tree(t, files{"t/alone.sh": "", "t/50%.sh": "#!/bin/sh\n. ../lib.sh", "t/many.sh": "== one\n. ../lib.sh\n", "lib.sh": "", "out/.keep": ""})
			filename := filepath.Join(s.Dir, "out/small.sh")
			from := load(t, s, test.parent).Cases[0]
			for range 2 { // the second is saved from the first
				if err := Save(filename, Derived{[]byte(program), []byte(input), from, test.overridden}); err != nil {
					t.Fatal(err)
				}
				if err := os.RemoveAll(filepath.Join(s.Dir, "t")); err != nil {
					t.Fatal(err)
				}
				suite := load(t, s, "out")
				same(t, "ids and notes", append(ids(suite), suite.Notes...), []string{"out/small.sh"})
				from = suite.Cases[0]
				same(t, "program and input", string(from.Program)+string(from.Input), program+input)
				same(t, "files", laidOut(from), test.wantFiles)
				if name != "plain" {
					same(t, "parent", from.Parent, test.parent)
				}
			}
			if err := Remove(filename); err != nil {
				t.Fatal(err)
			}
			same(t, "after Remove", outcome(s, "out"), "finding the cases of out: no file matches")
		})
	}
}

func TestSaveSparesTheUsersFiles(t *testing.T) {
	s := Settings{Dir: tree(t, files{"a.test": "== one\nx\n", "b.origin": "mine"}), Split: headed}
	d := Derived{Program: []byte("y"), From: load(t, s, "a.test").Cases[0]}
	for name, want := range map[string]string{"a.test": "holds many cases", "b": "b.origin is in the way"} {
		if err := Save(filepath.Join(s.Dir, name), d); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("saving as %s: %v", name, err)
		}
	}
}

func TestFaultyOriginsAreNamed(t *testing.T) {
	const head = "schema = 'lockstep.origin/1'\nparent = 'p'\n"
	for text, want := range map[string]string{
		"schema = 'lockstep.origin/2'":          `reading the case a: a.origin: its schema is "lockstep.origin/2", and this program reads "lockstep.origin/1"`,
		head:                                    "reading the case a: a.origin: path must name a file",
		head + "path = '/p'":                    `reading the case a: a.origin: "/p" is not a relative path`,
		head + "path = 'p'\nneighbours = ['x']": "a\n1 neighbour that an origin file lists could not be read: x, in a.origin",
	} {
		same(t, text, outcome(Settings{Dir: tree(t, files{"a": "", "a.origin": text})}, "a"), want)
	}
}
