package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/internal/sys/atomicfile"
	"lockstep/reports"
)

// A format is a way to write a result.
type format func(io.Writer, *gate.Result) error

// reporting is the flags that say where a result goes.
type reporting struct {
	command string
	files   []reportFile
}

type reportFile struct {
	path   string
	format format
}

func (r *reporting) declare(flags *pflag.FlagSet) {
	r.command = strings.TrimPrefix(flags.Name(), "gate ")
	offer := func(name string, f format, usage string) {
		flags.Func(name, usage, func(path string) error { return r.add(reportFile{path, f}) })
	}
	offer("json", reports.JSON, "write the whole report to `FILE`")
	offer("html", reports.HTML, "write a page to browse to `FILE`")
	offer("junit", reports.JUnit, "write JUnit XML to `FILE`")
	offer("markdown", reports.Markdown, "write a summary for CI to `FILE`")
}

// add tries the file now, so that an hour's work does not end with nowhere to go.
func (r *reporting) add(file reportFile) error {
	switch {
	case file.path == "":
		return errors.New("the file has no name")
	case slices.ContainsFunc(r.files, func(f reportFile) bool { return filepath.Clean(f.path) == filepath.Clean(file.path) }):
		return errors.New("another report is to be written there")
	}
	r.files = append(r.files, file)
	return atomicfile.Probe(file.path)
}

// report writes a result everywhere that it is wanted, and returns its exit status.
func (r *reporting) report(w io.Writer, result *gate.Result) (int, error) {
	result.Command = cmp.Or(result.Command, r.command)
	var err error
	for _, file := range r.files { // first, since a closed pipe on standard output ends the process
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
		return fmt.Errorf("write %s: %w", f.path, err)
	}
	return atomicfile.Write(f.path, text.Bytes())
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
