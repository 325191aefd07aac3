// Command bench times "vel run" beside Lua 5.4 on a suite of benchmarks, and
// checks what both print. scripts/bench builds and runs it.
//
// A time is the user and system CPU time of a whole process with its children.
// The two sides take turns, and the median of the rounds is reported.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// A suite is a directory with a sizes.tsv, and a .vel, a .lua and a .out file
// for each benchmark in it.
type suite struct {
	dir, vel, lua string
	rounds        int
	growth        bool
}

func main() {
	var s suite
	pflag.StringVar(&s.dir, "suite", "corpus/bench", "the `DIR` of benchmarks")
	pflag.StringVar(&s.vel, "vel", "vel", "the vel `command`")
	pflag.StringVar(&s.lua, "lua", "lua5.4", "the Lua `command`")
	pflag.IntVar(&s.rounds, "rounds", 5, "run each benchmark `N` times")
	pflag.BoolVar(&s.growth, "growth", false, "also show how each side's time grows from a quarter of the size")
	pflag.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: scripts/bench [flags] [NAME...]\n\n%s", pflag.CommandLine.FlagUsages())
	}
	pflag.Parse()
	if err := s.run(os.Stdout, pflag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (s suite) run(w io.Writer, names []string) error {
	if _, err := exec.LookPath(s.lua); err != nil {
		return fmt.Errorf("%w; install Lua 5.4 (lua5.4 on Debian) or give --lua", err)
	}
	if s.rounds < 1 {
		return errors.New("--rounds must be at least 1")
	}
	sizes, err := os.ReadFile(filepath.Join(s.dir, "sizes.tsv"))
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%-14s %8s %8s %7s\n", "benchmark", "vel", "lua", "ratio")
	measured, logSum := 0, 0.0
	for row := range strings.Lines(string(sizes)) {
		var name string
		var tiny, size int
		if _, err := fmt.Sscan(row, &name, &tiny, &size); err != nil {
			return fmt.Errorf("sizes.tsv: %q: %w", row, err)
		}
		if len(names) > 0 && !slices.Contains(names, name) {
			continue
		}
		ratio, err := s.report(w, name, size)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		measured, logSum = measured+1, logSum+math.Log(ratio)
	}
	if measured == 0 || measured < len(names) {
		return fmt.Errorf("sizes.tsv does not list all of %v", names)
	}
	fmt.Fprintf(w, "%-32s %6.2fx\n", "geometric mean", math.Exp(logSum/float64(measured)))
	return nil
}

// report measures one benchmark, writes its row and returns its ratio.
func (s suite) report(w io.Writer, name string, size int) (float64, error) {
	want, err := os.ReadFile(filepath.Join(s.dir, name+".out"))
	if err != nil {
		return 0, err
	}
	vel, lua, err := s.measure(name, size, want)
	if err != nil {
		return 0, err
	}
	row := fmt.Sprintf("%-14s %7.3fs %7.3fs %6.2fx", name, vel, lua, vel/lua)
	if s.growth {
		smallVel, smallLua, err := s.measure(name, size/4, nil)
		if err != nil {
			return 0, err
		}
		row += fmt.Sprintf("   from a quarter of the size: vel %.1fx, lua %.1fx", vel/smallVel, lua/smallLua)
	}
	_, err = fmt.Fprintln(w, row)
	return vel / lua, err
}

// measure returns each side's median seconds. Every run must print want, or
// what Lua printed first if want is nil.
func (s suite) measure(name string, size int, want []byte) (vel, lua float64, err error) {
	base, n := filepath.Join(s.dir, name), strconv.Itoa(size)
	commands := [2][]string{{s.lua, base + ".lua", n}, {s.vel, "run", base + ".vel", "--", n}}
	var seconds [2][]float64
	for range s.rounds {
		for side, command := range commands {
			cmd := exec.Command(command[0], command[1:]...)
			cmd.Stderr = os.Stderr
			got, err := cmd.Output()
			if err != nil {
				return 0, 0, fmt.Errorf("%s: %w", cmd, err)
			}
			if want == nil {
				want = got
			}
			if !bytes.Equal(got, want) {
				return 0, 0, fmt.Errorf("%s printed %.200q, not %.200q", cmd, got, want)
			}
			seconds[side] = append(seconds[side], (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
		}
	}
	return median(seconds[1]), median(seconds[0]), nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
