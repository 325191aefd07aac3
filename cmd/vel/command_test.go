package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lockstep/internal/vel/receipt"
	"lockstep/runtimes"
)

var bothRuntimes = []string{runtimes.Fast, runtimes.Reference}

const hello = `fn main() uses io { print("hello") }`

// A place is a directory in which a test runs vel.
type place struct {
	*testing.T
	dir string
	vel string   // the program
	env []string // beyond the test's own
}

// newPlace makes a directory of files, given as names and contents in turn.
func newPlace(t *testing.T, files ...string) *place {
	p := &place{T: t, dir: t.TempDir(), vel: "vel"}
	for i := 0; i < len(files); i += 2 {
		p.write(files[i], files[i+1])
	}
	return p
}

func (p *place) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *place) path(name string) string { return filepath.Join(p.dir, name) }

func (p *place) write(name, text string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	p.must(os.WriteFile(p.path(name), []byte(text), 0o666))
}

// read returns what a file holds, or nothing if there is none.
func (p *place) read(name string) string {
	data, _ := os.ReadFile(p.path(name))
	return string(data)
}

func (p *place) receipt(name string) *receipt.Predicate {
	p.Helper()
	s, err := receipt.Read(p.path(name))
	p.must(err)
	return &s.Predicate
}

func (p *place) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.Context(), p.vel, args...)
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), p.env...)
	return cmd
}

// run runs vel to its end.
func (p *place) run(args ...string) (status int, stdout, stderr string) {
	p.Helper()
	var out, errs strings.Builder
	cmd := p.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	err := cmd.Run()
	if cmd.ProcessState == nil {
		p.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), out.String(), errs.String()
}
