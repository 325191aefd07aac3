package runner

import (
	"errors"
	"strconv"

	"lockstep/gate"
)

// The stages of a program's run, which are those of package plain.
const (
	Compile gate.Stage = "compile"
	Stdout  gate.Stage = "stdout"
	Stderr  gate.Stage = "stderr"
	Status  gate.Stage = "status"
)

// What is observed in the stage Compile.
const (
	Compiled   = "ok\n"
	Uncompiled = "failed\n"
)

// Observation returns what a session reports, given what [Runner.Run] returned.
// A crash comes with what had been written before it.
func Observation(out Output, err error) (gate.Observation, error) {
	if err != nil && !errors.Is(err, ErrCrashed) {
		return nil, err
	}
	seen := gate.Observation{Compile: []byte(Compiled), Stdout: out.Stdout, Stderr: out.Stderr}
	if err == nil {
		seen[Status] = []byte(strconv.Itoa(out.Status) + "\n")
	}
	return seen, err
}
