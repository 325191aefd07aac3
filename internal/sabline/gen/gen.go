// Package gen makes Sabline programs, and changes them.
//
// [Generate] turns a stream of [Choices] into a well-typed program with all that
// it needs to run, [GenerateTests] into one with tests, and [Spoil] makes such a
// [Sample] ill-formed. The syntax tree, [Node], and its printer also serve the
// [Rewrites] of the gate's laws and the reducer.
//
// The package imports neither runtime, nor anything else of Lockstep's.
package gen

import (
	"cmp"
	"io/fs"
	"strings"
)

// Entry is the name of a sample's entry file.
const Entry = "main.vel"

// StepLimit is the step limit to run a sample under, unless it has its own.
const StepLimit = 20_000

// SizeLimit is the size limit to run a sample under, unless it has its own. One step
// can read all that the run has made, as "==" does, so only the product of the two limits
// bounds a run's time. Under the usual 4 MiB, a runaway recursion that compares what it
// builds takes minutes in any runtime.
const SizeLimit = 64 << 10

// A Sample is a program with what it is given. Its paths are relative to a
// directory of its own, and its hosts are those of docs/sabline/cases.md.
type Sample struct {
	// Sources are Entry and the files that it imports.
	Sources []File
	// Data are the files that must be on disk. A name that ends in "/" is a directory.
	Data []File
	// Test says that the program's test functions are to be run, in place of main.
	Test bool

	Allow   *string // nil for the default budget
	Deny    string
	Profile string // the name of a built-in one
	// Ceilings and Manifest are the texts of those files; Manifest is "" for none.
	Ceilings []string
	Manifest string

	Args    []string
	Input   string
	Env     map[string]string
	Seed    uint64
	Answers []Answer

	// Steps and Size are the limits that a program with large values needs, or else 0.
	Steps, Size int64

	// trees are what Sources were printed from, if [Generate] made them.
	trees []*Node
}

// Limits returns the step and size limits to run s under.
func Limits(s *Sample) (steps, size int64) {
	return cmp.Or(s.Steps, StepLimit), cmp.Or(s.Size, SizeLimit)
}

// A File is one file of a sample.
type File struct {
	Name, Text string
	Link       bool // it is a symbolic link, and Text is its target
}

// TypeOf returns fs.ModeDir, fs.ModeSymlink, or 0 for a regular file.
func TypeOf(f File) fs.FileMode {
	switch {
	case strings.HasSuffix(f.Name, "/"):
		return fs.ModeDir
	case f.Link:
		return fs.ModeSymlink
	}
	return 0
}

// An Answer is what the host says to one tool or Python call.
type Answer struct {
	Text, Fail string
	// HandleID, if it is not 0, makes the answer a handle of the type named by Text.
	HandleID int64
}
