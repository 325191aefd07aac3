package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/sys/userfile"
	"lockstep/internal/workbench/reduce"
)

// ReduceOptions say which case to reduce, and where the result goes.
type ReduceOptions struct {
	// Case is a path from the working directory, or the id of a built-in case.
	// Only chooses among the cases that it holds, as in [Options].
	Case, Only string
	// Output is the file for the result. If it is "", the result goes to Stdout.
	Output string
	Stdout io.Writer
	// Log is told of each thing that is written.
	Log io.Writer
	// Progress, if set, is called before each try, with the file that holds the best
	// case so far: Output, or else a temporary one.
	Progress func(p reduce.Progress, best string)
}

// Reduce makes one case smaller, and writes the result. found is false if the
// sides agree on the case.
func (p *Project) Reduce(ctx context.Context, o ReduceOptions) (found bool, err error) {
	return p.work.reduce(ctx, p, o)
}

func (k typed[R]) reduce(ctx context.Context, p *Project, o ReduceOptions) (bool, error) {
	chosen := Options{Paths: []string{o.Case}, PathOrID: true, Only: o.Only}
	cfg, err := k.configForNewCases(ctx, p, chosen)
	if err != nil {
		return false, err
	}
	cases, err := k.cases(p, chosen)
	if err != nil {
		return false, err
	}
	if len(cases) > 1 {
		return false, fmt.Errorf("%s has %d cases, such as %s; choose one by its id", o.Case, len(cases), cases[0].ID)
	}
	reducer, err := k.NewReducer(&p.Settings, cfg)
	if err != nil {
		return false, err
	}
	defer reducer.Close()
	extension := reduce.DialectOf(reducer).Extension(reduce.Specimen[R]{Case: cases[0]})
	if err := checkOutput(p, o, cases[0], extension); err != nil {
		return false, err
	}

	found, err := reduce.Hunt(ctx, reducer, cases[0], p.Timeout)
	if err != nil {
		return false, fmt.Errorf("could not judge: %w", err)
	}
	if found == nil {
		if result := gate.Check(ctx, cfg, cases); result.Verdict == gate.Broken {
			return false, fmt.Errorf("could not judge: %s", result.Reason)
		}
		return false, nil
	}
	if valid, err := reduce.DialectOf(reducer).Valid(ctx, found.Case); err != nil || !valid {
		return true, cmp.Or(err, fmt.Errorf("the command fuzz.valid refuses %s itself, so no smaller case could be trusted", found.Case.ID))
	}
	others, err := k.shrink(ctx, reducer, reduce.Settle(ctx, reducer, *found), o)
	if err != nil {
		return true, err
	}
	for _, other := range others {
		if other, confirmed := reducer.Confirm(ctx, other); confirmed {
			other, _ = reducer.Reduce(ctx, other)
			if err := k.WriteReduced(other, true, o); err != nil {
				return true, err
			}
		}
	}
	if ctx.Err() != nil {
		return true, errors.New("interrupted; what was written is the smallest so far")
	}
	return true, nil
}

// checkOutput refuses an output that would replace a file of the case or of the
// project. It may replace another case of the same kind, such as an earlier result.
func checkOutput[R any](p *Project, o ReduceOptions, c gate.Case[R], savedExtension string) error {
	inputs := append(p.Inputs(), o.Case)
	// A case has its files by name and content, and not by where they came from. Those
	// that a side finds for itself are named in the program, in quotes.
	if info, err := os.Stat(o.Output); err == nil && info.Mode().IsRegular() {
		name := filepath.Base(o.Output)
		old, _ := userfile.Read(o.Output, userfile.MaxSettings) // unread, it is like none of them
		isOld := func(f gate.File) bool { return path.Base(f.Name) == name && bytes.Equal(f.Data, old) }
		if slices.ContainsFunc(c.Files, isOld) || bytes.Contains(c.Program, []byte(`"`+name+`"`)) {
			inputs = append(inputs, o.Output)
		}
	}
	extensions := []string{strings.ToLower(savedExtension), strings.ToLower(filepath.Ext(o.Case))}
	return userfile.CheckOutputs(inputs, userfile.Output{Flag: "--output", Path: o.Output, Extensions: extensions})
}

// shrink reduces a specimen and writes the result, with the best so far always on disk.
func (k typed[R]) shrink(ctx context.Context, reducer *reduce.Reducer[R], s reduce.Specimen[R], o ReduceOptions) (others []reduce.Specimen[R], err error) {
	draft := ReduceOptions{Output: o.Output, Log: io.Discard}
	if o.Output == "" {
		dir, err := os.MkdirTemp("", "lockstep-reducing-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		draft.Output = filepath.Join(dir, "best"+reduce.DialectOf(reducer).Extension(s))
	}
	if o.Progress != nil {
		reduce.ShowProgress(reducer, func(p reduce.Progress) { o.Progress(p, draft.Output) })
	}
	if err := k.WriteReduced(s, false, draft); err != nil {
		return nil, err
	}
	small, others := reduce.Shrink(ctx, reducer, s, func(best reduce.Specimen[R]) {
		k.WriteReduced(best, false, draft) // if it cannot, nor can the result be written
	})
	return others, k.WriteReduced(small, false, o)
}

// Announce tells the log that a reduced finding was written to path, or to
// standard output if that is "".
func (o ReduceOptions) Announce(path string, f gate.Finding) {
	fmt.Fprintf(o.Log, "wrote %s: %s\n", printable.Line(cmp.Or(path, "standard output")), Describe(f))
}

// Describe puts a reduced finding in one line.
func Describe(f gate.Finding) string {
	lines := fmt.Sprint(f.Lines(), " lines")
	if f.Lines() == 1 {
		lines = "1 line"
	}
	text := fmt.Sprintf("%s; in the %s, %s", lines, f.Stage, f.Summary)
	if f.At != "" {
		text += " at " + f.At
	}
	return printable.Line(text)
}
