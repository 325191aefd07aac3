// Package plain puts ordinary commands before the gate, such as "gawk -f {}"
// and "mawk -f {}". They need know nothing of it.
//
// [Load] makes cases of files. A [Side] starts its command once for each, and
// observes what it writes and how it exits.
package plain

import (
	"path"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/internal/workbench/casefiles"
)

// The stages. Status is a line that holds the exit status in decimal.
const (
	Stdout gate.Stage = "stdout"
	Stderr gate.Stage = "stderr"
	Status gate.Stage = "status"
)

// The stages that only some checks have. Compile is "ok\n" or "failed\n". Files is
// what a case leaves in its directory, which the gate itself observes.
const (
	Compile gate.Stage = "compile"
	Files   gate.Stage = "files"
)

// Stages returns the stages, in the order that they are reported.
func Stages() []gate.Stage { return []gate.Stage{Stdout, Stderr, Status} }

// A Request is what a [Side] is asked.
type Request struct {
	// File is the name of the case's file, in the working directory.
	File  string
	Stdin []byte
	// Dir is the working directory: slash-separated, and relative to the directory
	// of the trial. It is "" unless the case has files above it.
	Dir string
	// Args, unless nil, take the place of the project's arguments for this case. Env is
	// added to the side's own.
	Args []string
	Env  []string
	// Expected is the standard output of each side that is only a file, by its name.
	Expected map[string][]byte

	source *casefiles.Case // the loaded case that this one is or stems from, if any
}

// A Case is a file and its input.
type Case = gate.Case[Request]

// NewCase returns a case whose file is named as the last element of its id.
func NewCase(id string, program, stdin []byte) Case {
	name := path.Base(id)
	return Case{
		ID:      id,
		Program: program,
		Input:   stdin,
		Files:   []gate.File{{Name: name, Data: program}},
		Trials:  []gate.Trial[Request]{{Name: "run", Request: Request{File: name, Stdin: stdin}, Stages: Stages(), Ending: ending}},
	}
}

// Stdin returns a case's input.
func Stdin(c Case) []byte { return c.Made().Trials[0].Request.Stdin }

func ending(seen gate.Observation) gate.Ending {
	switch status, err := strconv.Atoi(strings.TrimSpace(string(seen[Status]))); {
	case string(seen[Status]) == "not 0\n", string(seen[Compile]) == "failed\n":
		return gate.Failed
	case err != nil: // a policy hides it, or the side runs nothing
		return gate.Unsettled
	case status == 0:
		return gate.Finished
	}
	return gate.Failed
}

// Lively reports whether a side exited 0 or wrote to standard output. Commands
// that do neither may only be refusing their arguments.
func Lively(left, right gate.Observation) bool {
	return ending(left) == gate.Finished || ending(right) == gate.Finished || len(left[Stdout])+len(right[Stdout]) > 0
}
