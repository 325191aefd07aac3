package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"slices"
)

// A command is a program and its arguments. A nil one is a side that is absent.
type command []string

// A cost is what a whole process took, with its children. It is zero for a side
// that is absent.
type cost struct {
	seconds float64 // of CPU time, user and system
	bytes   float64 // the peak resident memory of the largest process
}

// measure runs the commands in turn, rounds times over, and returns the median
// cost of each. All must print the same; and that must be want, unless it is nil.
func measure(rounds int, want []byte, commands ...command) ([]cost, error) {
	var expected []byte
	if want != nil {
		expected = new(sha256.Sum256(want))[:]
	}
	seconds, peaks := make([][]float64, len(commands)), make([][]float64, len(commands))
	for range rounds {
		for i, c := range commands {
			if c == nil {
				continue
			}
			// Only a digest is kept, since a child's peak memory starts from ours.
			printed := sha256.New()
			cmd := exec.Command(c[0], c[1:]...)
			cmd.Stdout, cmd.Stderr = printed, os.Stderr
			if err := cmd.Run(); err != nil {
				return nil, fmt.Errorf("%.200s: %w", cmd, err)
			}
			if expected == nil {
				expected = printed.Sum(nil)
			}
			if !bytes.Equal(printed.Sum(nil), expected) {
				return nil, fmt.Errorf("%.200s does not print what its .out file or its twin does", cmd)
			}
			state := cmd.ProcessState
			seconds[i] = append(seconds[i], (state.UserTime() + state.SystemTime()).Seconds())
			peaks[i] = append(peaks[i], peakMemory(state))
		}
	}
	costs := make([]cost, len(commands))
	for i := range costs {
		costs[i] = cost{median(seconds[i]), median(peaks[i])}
	}
	return costs, nil
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
