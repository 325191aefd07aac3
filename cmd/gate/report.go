package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/userfile"
	"lockstep/internal/workbench/settings"
	"lockstep/reports"
)

// A format is a way to write a result.
type format func(io.Writer, *gate.Result) error

// reporting is the flags that say where a result goes.
type reporting struct {
	flags   *pflag.FlagSet
	command string
	files   []reportFile
	started time.Time
}

type reportFile struct {
	userfile.Output
	format format
}

func (r *reporting) declare(flags *pflag.FlagSet) {
	r.flags = flags
	r.command = strings.TrimPrefix(flags.Name(), "gate ")
	r.started = time.Now()
	for _, f := range []struct {
		name, usage string
		format      format
		extensions  []string
		earlier     string
	}{
		{"json", "write the whole report to `FILE`", reports.JSON, []string{".json"}, `^\{\s*"schema": ?"lockstep\.report/`},
		{"html", "write a page to browse to `FILE`", reports.HTML, []string{".html", ".htm"}, `<title>\w+: gate\b`},
		{"junit", "write JUnit XML to `FILE`", reports.JUnit, []string{".xml"}, `<testsuites name="gate\b`},
		{"markdown", "write a summary for CI to `FILE`", reports.Markdown, []string{".md", ".markdown"}, `^## gate\b`},
	} {
		flags.Func(f.name, f.usage, func(path string) error {
			output := userfile.Output{Flag: "--" + f.name, Path: path, Extensions: f.extensions, Earlier: regexp.MustCompile(f.earlier)}
			return r.add(reportFile{output, f.format})
		})
	}
}

// add tries the file now, so that an hour's work does not end with nowhere to go.
func (r *reporting) add(file reportFile) error {
	switch {
	case file.Path == "":
		return errors.New("the file has no name")
	case slices.ContainsFunc(r.files, func(f reportFile) bool { return filepath.Clean(f.Path) == filepath.Clean(file.Path) }):
		return errors.New("another report is to be written there")
	}
	r.files = append(r.files, file)
	return atomicfile.Probe(file.Path)
}

// afresh returns an action that first removes the reports of any earlier run, so
// that they cannot stand for one that is killed. It refuses to lose any other file.
func (r *reporting) afresh(action cli.Action) cli.Action {
	return func(ctx context.Context, std cli.Streams, operands []string) (int, error) {
		if len(r.files) == 0 {
			return action(ctx, std, operands)
		}
		var outputs []userfile.Output
		for _, file := range r.files {
			outputs = append(outputs, file.Output)
		}
		if err := userfile.CheckOutputs(slices.Concat(operands, projectInputs(r.flags)), outputs...); err != nil {
			return 0, err
		}
		for _, file := range r.files {
			if err := atomicfile.Remove(file.Path); err != nil {
				return 0, err
			}
		}
		return action(ctx, std, operands)
	}
}

// projectInputs returns the files and directories that a command reads because of
// its gate.toml. If that cannot be read, the command will say so itself.
func projectInputs(flags *pflag.FlagSet) []string {
	path, err := flags.GetString("config")
	if err != nil {
		return nil // the command has no project
	}
	path = cmp.Or(path, settings.FileName)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil // a pipe can be read only once
	}
	given, err := settings.Load(path)
	if err != nil {
		return []string{path}
	}
	return given.Inputs()
}

// report writes a result everywhere that it is wanted, and returns its exit status.
func (r *reporting) report(w io.Writer, result *gate.Result) (int, error) {
	result.Command = cmp.Or(result.Command, r.command)
	result.Elapsed = time.Since(r.started)
	var err error
	for _, file := range r.files { // first, since a reader such as "less" can hold up standard output for ever
		err = errors.Join(err, file.save(result))
	}
	if barren(result) {
		return 0, errors.Join(fmt.Errorf("could not judge: %s", result.Reason), err)
	}
	return result.Verdict.ExitStatus(), errors.Join(terminalFormat(isTerminal(w))(w, result), err)
}

func (f reportFile) save(result *gate.Result) error {
	var text bytes.Buffer
	if err := f.format(&text, result); err != nil {
		return fmt.Errorf("write %s: %w", f.Path, err)
	}
	if err := atomicfile.Write(f.Path, text.Bytes()); !cli.ReaderLeft(err) {
		return err
	}
	return nil
}

// terminalFormat has colour only where it is seen and wanted; see no-color.org.
func terminalFormat(terminal bool) format {
	if terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" {
		return reports.ColourTerminal
	}
	return reports.Terminal
}

// broken is the result of work that could not begin.
func broken(err error) *gate.Result { return &gate.Result{Verdict: gate.Broken, Reason: err.Error()} }

// barren reports whether a result has nothing to show but why it is broken.
func barren(r *gate.Result) bool {
	return r.Verdict == gate.Broken && r.Totals == gate.Tally{} && len(r.Findings) == 0 && r.Release == nil
}

// maxReport is the limit on a JSON report that is read.
const maxReport = 256 << 20

func readReport(path string) (*gate.Result, error) {
	data, err := userfile.ReadText(path, maxReport)
	if err != nil {
		return nil, err
	}
	result, err := reports.Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return result, nil
}
