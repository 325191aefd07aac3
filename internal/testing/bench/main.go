// Command bench times "vel run" on the programs in corpus/bench, checks what
// they print, and writes the tables of docs/sabline/performance.md. scripts/bench builds
// and runs it.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/pflag"
)

// A bench is the options of one invocation.
type bench struct {
	dir, vel, lua, luajit string
	rounds                int
	growth                bool
}

func main() {
	var b bench
	pflag.StringVar(&b.dir, "suite", "corpus/bench", "the `DIR` of benchmarks")
	pflag.StringVar(&b.vel, "vel", "vel", "the vel `command`")
	pflag.StringVar(&b.lua, "lua", "lua5.4", "the Lua 5.4 `command`")
	pflag.StringVar(&b.luajit, "luajit", "luajit", "the LuaJIT `command`; its column is empty if there is none")
	pflag.IntVar(&b.rounds, "rounds", 5, "run each benchmark `N` times")
	pflag.BoolVar(&b.growth, "growth", false, "show instead how time and memory grow from a tenth of the size")
	pflag.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: scripts/bench [flags] [NAME...]\n\n%s", pflag.CommandLine.FlagUsages())
	}
	pflag.Parse()
	if err := b.run(os.Stdout, pflag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b bench) run(w io.Writer, names []string) error {
	if _, err := exec.LookPath(b.lua); err != nil {
		return fmt.Errorf("%w; install Lua 5.4 (lua5.4 on Debian) or give --lua", err)
	}
	if b.rounds < 1 {
		return errors.New("--rounds must be at least 1")
	}
	dirs := []string{".", "everyday"}
	table := b.speedTable
	if b.growth {
		dirs, table = []string{"everyday", "growth"}, b.growthTable
	}
	var suites [][]benchmark
	for _, dir := range dirs {
		suite, err := readSuite(b.dir, dir)
		if err != nil {
			return err
		}
		suites = append(suites, slices.DeleteFunc(suite, func(p benchmark) bool {
			return len(names) > 0 && !slices.Contains(names, p.name)
		}))
	}
	for _, name := range names {
		if !slices.ContainsFunc(slices.Concat(suites...), func(p benchmark) bool { return p.name == name }) {
			return fmt.Errorf("no sizes.tsv in %v of %s lists %q", dirs, b.dir, name)
		}
	}
	for _, suite := range suites {
		if len(suite) == 0 {
			continue
		}
		if err := table(w, suite); err != nil {
			return err
		}
		fmt.Fprintln(w)
	}
	return nil
}
