package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/sys/printable"
)

// bytecodeFlags declares --bytecode and --limits. The function that it returns
// gives the listing that they ask for, or nil.
func bytecodeFlags(flags *pflag.FlagSet) func() (*host.BytecodeOptions, error) {
	wanted := flags.Bool("bytecode", false, "list the code that a sound program compiles to")
	limits := flags.StringSlice("limits", nil, "with --bytecode, compile for a run that limits `steps,size` or either")
	return func() (*host.BytecodeOptions, error) {
		switch {
		case !*wanted && flags.Changed("limits"):
			return nil, errors.New("--limits needs --bytecode")
		case !*wanted:
			return nil, nil
		case flags.Changed("json"):
			return nil, errors.New("--bytecode is for reading, and does not go with --json")
		}
		opts := new(host.BytecodeOptions)
		for _, limit := range *limits {
			switch limit {
			case "steps":
				opts.Steps = true
			case "size":
				opts.Size = true
			default:
				return nil, fmt.Errorf("unknown limit %q: use steps, size or both", limit)
			}
		}
		return opts, nil
	}
}

// showBytecode lists a program's code, each stretch under its line of source,
// and returns the exit status.
func (s session) showBytecode(ctx context.Context, program host.Program, opts host.BytecodeOptions) (int, error) {
	reply, err := s.Bytecode(ctx, program, opts)
	if err != nil {
		return 0, err
	}
	showProblems(s.Err, program, reply.Problems) // a file may have changed since the check
	w := bufio.NewWriter(s.Out)
	source := newSource(program)
	for i, routine := range reply.Routines {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "%s in %s; registers: %d\n", printable.Line(routine.Name), printable.Line(routine.File), routine.Registers)
		for pc, in := range routine.Code {
			if pc == 0 || in.Line != routine.Code[pc-1].Line || in.File != routine.Code[pc-1].File {
				source.show(w, cmp.Or(in.File, routine.File), in.Line)
			}
			fmt.Fprintln(w, printable.Line(strings.TrimRight(fmt.Sprintf("%12d  %-12s %s", pc, in.Name, in.Text), " ")))
		}
	}
	return min(len(reply.Problems), 1), w.Flush()
}
