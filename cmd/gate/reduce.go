package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/corpus"
	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/internal/atomicfile"
	"lockstep/internal/cli"
	"lockstep/internal/printable"
)

func reduceCommand() cli.Command {
	return cli.Command{
		Name: "reduce", Operands: "CASE",
		Summary: "Make a case smaller while it keeps the same difference",
		Help: `CASE is a program, a case file, or the id of a built-in case. A program is
written back as a program, and any other case as a case file. A different
difference that is met on the way is reduced too, and saved beside the output.

The exit status is 1 if there was a finding to reduce, and 0 if there was none.

Examples:
  gate reduce big.vel -o small.vel
  gate reduce generated/1234`,
		Setup: setUpReduce,
	}
}

// A reduce is what the flags of "gate reduce" ask for.
type reduce struct {
	sides        sides
	only, output string
}

func setUpReduce(flags *pflag.FlagSet) cli.Action {
	r := new(reduce)
	r.sides.declare(flags)
	flags.StringVar(&r.only, "only", "", "of a case file's cases, the one whose id holds `TEXT`")
	flags.StringVarP(&r.output, "output", "o", "", "write the result to `FILE` (default standard output)")
	return r.run
}

func (r *reduce) run(ctx context.Context, std cli.Streams, operands []string) (int, error) {
	if len(operands) != 1 {
		return 0, errors.New("reduce takes one case; see 'gate reduce --help'")
	}
	if _, err := os.Stat(filepath.Dir(r.output)); err != nil {
		return 0, fmt.Errorf("--output: %w", err)
	}
	cfg, err := r.sides.config()
	if err != nil {
		return 0, err
	}
	c, err := r.pick(operands[0])
	if err != nil {
		return 0, err
	}
	reducer, err := fuzz.NewReducer(cfg)
	if err != nil {
		return 0, err
	}
	defer reducer.Close()

	input := corpus.InputOf(c)
	finding, err := reducer.Judge(ctx, input, c.ID)
	if err != nil {
		return 0, fmt.Errorf("could not judge: %w", err)
	} else if finding == nil {
		fmt.Fprintln(std.Err, "nothing to reduce: the sides agree and keep the laws (a case's own expectations play no part)")
		return 0, nil
	}
	small, others := reducer.Reduce(ctx, fuzz.Specimen{Input: input, Finding: *finding})
	if err := r.write(std, small, r.output); err != nil {
		return 0, err
	}

	for _, other := range others {
		if other, confirmed := reducer.Confirm(ctx, other); confirmed {
			other, _ = reducer.Reduce(ctx, other)
			if err := r.write(std, other, r.besideOutput(other)); err != nil {
				return 0, err
			}
		}
	}
	if ctx.Err() != nil {
		return 0, errors.New("interrupted; what was written is the smallest so far")
	}
	return gate.Red.ExitStatus(), nil
}

// pick returns the one case that the operand names.
func (r *reduce) pick(operand string) (*corpus.Case, error) {
	paths, only := []string{operand}, r.only
	if _, err := os.Stat(operand); errors.Is(err, fs.ErrNotExist) && filepath.Ext(operand) == "" {
		paths, only = nil, operand
	}
	cases, err := load(paths, only)
	switch {
	case err != nil:
		return nil, err
	case len(cases) > 1:
		return nil, fmt.Errorf("%s has %d cases, such as %s; choose one by its id", operand, len(cases), cases[0].ID)
	case corpus.InputOf(&cases[0]) == nil:
		return nil, fmt.Errorf("%s has no program or budget of its own to reduce", cases[0].ID)
	}
	return &cases[0], nil
}

// isProgram reports whether a specimen came from a lone program, whose path is
// absolute so that its imports are found.
func isProgram(s fuzz.Specimen) bool { return filepath.IsAbs(s.Input.Entry) }

// besideOutput returns a path for another finding, that no file has yet.
func (r *reduce) besideOutput(s fuzz.Specimen) string {
	stem, ext := strings.TrimSuffix(r.output, filepath.Ext(r.output)), ".txtar"
	if r.output == "" {
		stem = "reduced"
	}
	if isProgram(s) && filepath.Ext(r.output) != ext {
		ext = ".vel"
	}
	for n := 2; ; n++ {
		if path := fmt.Sprintf("%s-%d%s", stem, n, ext); !exists(path) {
			return path
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// write puts a specimen in a file, or on standard output if path is "".
func (r *reduce) write(std cli.Streams, s fuzz.Specimen, path string) (err error) {
	var text []byte
	if isProgram(s) && filepath.Ext(path) != ".txtar" {
		text = s.Input.Sources[0].Data
	} else if text, err = s.CaseFile(); err != nil {
		return err
	}
	if path == "" {
		_, err = std.Out.Write(text)
		path = "standard output"
	} else {
		err = atomicfile.Write(path, text)
	}
	if err == nil {
		fmt.Fprintf(std.Err, "wrote %s: %s\n", printable.Line(path), describe(s.Finding))
	}
	return err
}

// describe puts a reduced finding in one line.
func describe(f gate.Finding) string {
	text := fmt.Sprintf("%d lines; in the %s, %s", f.Lines(), f.Stage, f.Summary)
	if f.At != "" {
		text += " at " + f.At
	}
	return printable.Line(text)
}
