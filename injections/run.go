package injections

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/internal/proc"
	"lockstep/reports"
)

// An Outcome is what came of one fault.
type Outcome struct {
	Fault Fault
	// Finding is what caught it.
	Finding gate.Finding
	// Err says why it does not count as caught: it escaped, or its patch no
	// longer applies or builds, or it only made a side break down.
	Err error
}

// Options say how faults are looked for.
type Options struct {
	// FuzzCases, if positive, looks with that many cases of "gate fuzz" in the place
	// of "gate check". A fault is then caught only if it is reported once, in a
	// program of at most MaxLines lines.
	FuzzCases int
}

// MaxLines is how long a reduced program may be.
const MaxLines = 15

// arguments returns the gate's arguments for a fault's stage, or for none if that is "".
func (o Options) arguments(stage gate.Stage) []string {
	switch {
	case o.FuzzCases > 0:
		return []string{"fuzz", "--seed", "1", "--cases", strconv.Itoa(o.FuzzCases)}
	case stage == "":
		return []string{"check"}
	}
	return []string{"check", "--stage", string(stage), "--max-findings", "1"}
}

// Run tries each fault in turn and reports its outcome. The gate must first be
// green with no fault at all. An error means that nothing more could be judged.
// Run writes nothing in the checkout.
func Run(ctx context.Context, checkout string, faults []Fault, opts Options, report func(Outcome)) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("injections are built with Go, and there is no go command on the PATH")
	}
	dir, err := os.MkdirTemp("", "lockstep-inject-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	s := scratch{Options: opts, dir: dir, source: filepath.Join(dir, "source")}
	if err := s.copySource(ctx, checkout); err != nil {
		return fmt.Errorf("copying the checkout: %w", err)
	}

	switch baseline, err := s.check(ctx, ""); {
	case err != nil:
		return fmt.Errorf("with no fault: %w", err)
	case baseline.Verdict != gate.Green:
		return fmt.Errorf("the gate is %s with no fault; run 'gate %s' to see why", baseline.Verdict, strings.Join(opts.arguments(""), " "))
	}
	for _, fault := range faults {
		outcome, err := s.try(ctx, fault)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		report(outcome)
	}
	return nil
}

// A scratch is a copy of the source, with room beside it for what is built.
type scratch struct {
	Options
	dir, source string
}

// copySource copies the files of the checkout that the gate is built from.
func (s scratch) copySource(ctx context.Context, checkout string) error {
	const eachFile = `{{if and .Module .Module.Main}}` +
		`{{range .GoFiles}}{{$.ImportPath}}/{{.}}{{"\n"}}{{end}}` +
		`{{range .EmbedFiles}}{{$.ImportPath}}/{{.}}{{"\n"}}{{end}}{{end}}`
	listing, err := s.command(ctx, checkout, "go", "list", "-mod=readonly", "-deps", "-f", eachFile, "./cmd/gate")
	if err != nil {
		return err
	}
	names := []string{"go.mod", "go.sum"}
	for line := range strings.Lines(string(listing)) {
		if _, name, ok := strings.Cut(strings.TrimSpace(line), "/"); ok { // without the module's name
			names = append(names, name)
		}
	}
	files, err := readFiles(os.DirFS(checkout), names)
	if err != nil {
		return err
	}
	return s.write(files)
}

func readFiles(root fs.FS, names []string) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for _, name := range names {
		if files[name], err = fs.ReadFile(root, name); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (s scratch) write(files map[string][]byte) error {
	for name, data := range files {
		path := filepath.Join(s.source, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// try judges the source with one fault in it, and takes the fault out again.
func (s scratch) try(ctx context.Context, fault Fault) (Outcome, error) {
	outcome := Outcome{Fault: fault}
	patched, err := fault.Patch(os.DirFS(s.source))
	if err != nil {
		outcome.Err = err
		return outcome, nil
	}
	original, err := readFiles(os.DirFS(s.source), slices.Collect(maps.Keys(patched)))
	if err == nil {
		err = s.write(patched)
	}
	if err != nil {
		return outcome, err
	}
	result, err := s.check(ctx, fault.Stage)
	if outcome.Err = err; err == nil {
		outcome.Finding, outcome.Err = s.catch(result)
	}
	return outcome, s.write(original)
}

// catch returns the finding by which the gate noticed a change in behaviour.
// A crash proves nothing about the comparison.
func (o Options) catch(result *gate.Result) (gate.Finding, error) {
	switch result.Verdict {
	case gate.Green:
		return gate.Finding{}, errors.New("it escaped: the gate stayed green")
	case gate.Broken:
		return gate.Finding{}, fmt.Errorf("the gate could not judge: %s", result.Reason)
	}
	f := result.Findings[0]
	switch lines := f.Lines(); {
	case f.Kind != gate.Difference && f.Kind != gate.Breached:
		return f, fmt.Errorf("the gate is red only because %s, at %s", f.Summary, f.Case)
	case o.FuzzCases > 0 && len(result.Findings) > 1:
		return f, fmt.Errorf("it was reported %d times", len(result.Findings))
	case o.FuzzCases > 0 && lines > MaxLines:
		return f, fmt.Errorf("it was reduced only to %d lines", lines)
	}
	return f, nil
}

// check builds the gate from the scratch source and runs it.
func (s scratch) check(ctx context.Context, stage gate.Stage) (*gate.Result, error) {
	binary, report := filepath.Join(s.dir, "gate.exe"), filepath.Join(s.dir, "report.json")
	// With -trimpath the build cache serves every scratch directory alike.
	if _, err := s.command(ctx, s.source, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s", "-o", binary, "./cmd/gate"); err != nil {
		return nil, fmt.Errorf("it does not build: %w", err)
	}
	defer os.Remove(report)
	// Red is a failing status, so the report is what tells whether the gate ran.
	_, ranErr := s.command(ctx, s.dir, binary, append(s.arguments(stage), "--json", report)...)
	data, err := os.ReadFile(report)
	if err != nil {
		return nil, fmt.Errorf("the gate wrote no report: %w", cmp.Or(ranErr, err))
	}
	return reports.Read(data)
}

// command runs a program in dir and returns its standard output. Its temporary
// files go inside the scratch directory, and its process group ends with ctx.
func (s scratch) command(ctx context.Context, dir, name string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "CGO_ENABLED=0", "TMPDIR="+s.dir, "GOTMPDIR="+s.dir)
	proc.Isolate(cmd)
	cmd.Cancel = func() error {
		proc.Kill(cmd.Process)
		return nil
	}
	out, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%w: %s", err, bytes.TrimSpace(failure.Stderr))
	}
	return out, err
}
