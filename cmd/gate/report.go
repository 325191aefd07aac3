package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/internal/atomicfile"
	"lockstep/reports"
)

// reporting is the flags that say where a result goes.
type reporting struct {
	jsonPath string
}

func (r *reporting) declare(flags *pflag.FlagSet) {
	// Tested now, so that an hour's work does not end with nowhere to put it.
	flags.Func("json", "also write the whole report to `FILE`", func(path string) error {
		r.jsonPath = path
		_, err := os.Stat(filepath.Dir(path))
		return err
	})
}

// report writes a result everywhere that it is wanted, and returns its exit status.
func (r *reporting) report(w io.Writer, result *gate.Result) (int, error) {
	err := r.saveJSON(result) // first, since a closed pipe on standard output ends the process
	if result.Verdict == gate.Broken && result.Totals.Comparisons == 0 && len(result.Findings) == 0 {
		return 0, errors.Join(fmt.Errorf("could not judge: %s", result.Reason), err)
	}
	return result.Verdict.ExitStatus(), errors.Join(reports.Terminal(w, result), err)
}

func (r *reporting) saveJSON(result *gate.Result) error {
	if r.jsonPath == "" {
		return nil
	}
	var report bytes.Buffer
	if err := reports.JSON(&report, result); err != nil {
		return err
	}
	return atomicfile.Write(r.jsonPath, report.Bytes())
}

// broken is the result of work that could not begin.
func broken(err error) *gate.Result { return &gate.Result{Verdict: gate.Broken, Reason: err.Error()} }
