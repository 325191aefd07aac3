package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/corpus"
	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/internal/sys/atomicfile"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/internal/workbench/project"
	"lockstep/plain"
)

func reduceCommand() cli.Command {
	return cli.Command{
		Name: "reduce", Operands: "CASE",
		Summary: "Make a case smaller while it keeps the same difference",
		Help: `For plain commands, CASE is a file. Its input, CASE.stdin, is reduced with it and
written beside the output. What each side writes where they first differ is kept.

Otherwise CASE is a Sabline program, a case file, or the id of a built-in case. A
program is written back as a program, and any other case as a case file. Another
difference that is met on the way is reduced too, and saved beside the output.

The exit status is 1 if there was a finding to reduce, and 0 if there was none.

Examples:
  gate reduce big.vel -o small.vel
  gate reduce generated/1234
  gate reduce --left 'gawk -f {}' --right 'mawk -f {}' big.awk -o small.awk`,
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
	if r.output != "" {
		if err := atomicfile.Probe(r.output); err != nil {
			return 0, fmt.Errorf("--output: %w", err)
		}
	}
	p, err := r.sides.built(ctx, std)
	if err != nil {
		return 0, err
	}
	o := project.Options{Paths: operands, Only: r.only}
	if p.Plain() {
		cfg, err := p.PlainConfig(ctx, o)
		if err != nil {
			return 0, err
		}
		return reduction[plain.Request]{cfg, p.PlainCases, fuzz.NewPlainReducer, r.writePlain}.run(ctx, std, o)
	}
	if !exists(operands[0]) && filepath.Ext(operands[0]) == "" {
		o = project.Options{Only: operands[0]}
	}
	cfg, err := p.ProtocolConfig(o)
	if err != nil {
		return 0, err
	}
	return reduction[corpus.Request]{cfg, p.ProtocolCases, fuzz.NewReducer, r.writeSabline}.run(ctx, std, o)
}

// A reduction is the parts of the command that depend on the kind of pair.
type reduction[R any] struct {
	cfg        gate.Config[R]
	load       func(project.Options) ([]gate.Case[R], error)
	newReducer func(gate.Config[R]) (*fuzz.Reducer[R], error)
	// write puts out the case, or else another that was met on the way to it.
	write func(std cli.Streams, s fuzz.Specimen[R], another bool) error
}

func (r reduction[R]) run(ctx context.Context, std cli.Streams, o project.Options) (int, error) {
	cases, err := r.load(o)
	if err != nil {
		return 0, err
	} else if len(cases) > 1 {
		return 0, fmt.Errorf("%s has %d cases, such as %s; choose one by its id", cmp.Or(strings.Join(o.Paths, ""), o.Only), len(cases), cases[0].ID)
	}
	reducer, err := r.newReducer(r.cfg)
	if err != nil {
		return 0, err
	}
	defer reducer.Close()

	found, err := reducer.Judge(ctx, cases[0].Made())
	if err != nil {
		return 0, fmt.Errorf("could not judge: %w", err)
	} else if found == nil {
		if result := gate.Check(ctx, r.cfg, cases); result.Verdict == gate.Broken {
			return 0, fmt.Errorf("could not judge: %s", result.Reason)
		}
		fmt.Fprintln(std.Err, "nothing to reduce: the sides agree (a case's own expectations play no part)")
		return 0, nil
	}
	small, others := reducer.Reduce(ctx, *found)
	if err := r.write(std, small, false); err != nil {
		return 0, err
	}
	for _, other := range others {
		if other, confirmed := reducer.Confirm(ctx, other); confirmed {
			other, _ = reducer.Reduce(ctx, other)
			if err := r.write(std, other, true); err != nil {
				return 0, err
			}
		}
	}
	if ctx.Err() != nil {
		return 0, errors.New("interrupted; what was written is the smallest so far")
	}
	return gate.Red.ExitStatus(), nil
}

func (r *reduce) writePlain(std cli.Streams, s fuzz.Specimen[plain.Request], _ bool) (err error) {
	stdin := plain.Stdin(s.Case)
	if r.output == "" {
		_, err = std.Out.Write(s.Case.Program)
	} else {
		err = plain.Save(r.output, s.Case)
	}
	if err != nil {
		return err
	}
	announce(std, r.output, s.Finding)
	if len(stdin) > 0 && r.output == "" {
		fmt.Fprintf(std.Err, "it needs the input %q, which --output would save\n", printable.Clip(string(stdin), 1<<10))
	} else if len(stdin) > 0 {
		fmt.Fprintf(std.Err, "wrote %s.stdin: its input\n", printable.Line(r.output))
	}
	return nil
}

func (r *reduce) writeSabline(std cli.Streams, s fuzz.Specimen[corpus.Request], another bool) (err error) {
	in, path := corpus.InputOf(&s.Case), r.output
	if another {
		path = r.besideOutput(in)
	}
	var text []byte
	if isProgram(in) && filepath.Ext(path) != ".txtar" {
		text = in.Sources[0].Data
	} else if text, err = fuzz.CaseFile(s); err != nil {
		return err
	}
	if path == "" {
		_, err = std.Out.Write(text)
	} else {
		err = atomicfile.Write(path, text)
	}
	if err == nil {
		announce(std, path, s.Finding)
	}
	return err
}

// isProgram reports whether an input came from a lone program, whose path is
// absolute so that its imports are found.
func isProgram(in *corpus.Input) bool { return filepath.IsAbs(in.Entry) }

// besideOutput returns a path for another finding, that no file has yet.
func (r *reduce) besideOutput(in *corpus.Input) string {
	stem, ext := strings.TrimSuffix(r.output, filepath.Ext(r.output)), ".txtar"
	if r.output == "" {
		stem = "reduced"
	}
	if isProgram(in) && filepath.Ext(r.output) != ext {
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

func announce(std cli.Streams, path string, f gate.Finding) {
	fmt.Fprintf(std.Err, "wrote %s: %s\n", printable.Line(cmp.Or(path, "standard output")), describe(f))
}

// describe puts a reduced finding in one line.
func describe(f gate.Finding) string {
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
