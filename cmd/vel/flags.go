package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/sys/printable"
	"lockstep/protocol"
)

// A loader loads the program that is a command's one operand.
type loader func(operands []string) (host.Program, error)

// programFlags declares --import-root.
func programFlags(flags *pflag.FlagSet) loader {
	return loadFlags(flags, "import-root", "refuse imports from outside `DIR`")
}

// loadFlags declares the flag of that name for the import root.
func loadFlags(flags *pflag.FlagSet, name, usage string) loader {
	root := flags.String(name, "", usage)
	return func(operands []string) (host.Program, error) {
		if len(operands) != 1 || operands[0] == "" {
			return host.Program{}, fmt.Errorf("give one file; see '%s --help'", flags.Name())
		}
		if flags.Changed(name) && *root == "" {
			return host.Program{}, fmt.Errorf("--%s needs a directory", name)
		}
		program, err := host.Load(operands[0])
		program.ImportRoot = *root
		return program, err
	}
}

// grantFlags declares the flags that spell a budget out.
func grantFlags(flags *pflag.FlagSet, budget *host.Budget) {
	flags.Var(&allowFlag{budget: &budget.Allow}, "allow", "the `BUDGET`: grants parted by commas, or all (default io)")
	flags.Func("deny", "`EFFECTS` to take away from the budget", func(effects string) error {
		budget.Deny += "," + effects // a second --deny must not undo the first
		return nil
	})
}

// An allowFlag is --allow. The last one counts, which whoever repeats it may not expect.
type allowFlag struct {
	budget   **string
	repeated bool
}

func (f *allowFlag) String() string { return "" }
func (f *allowFlag) Type() string   { return "budget" }

func (f *allowFlag) Set(text string) error {
	f.repeated = *f.budget != nil
	*f.budget = &text
	return nil
}

// noteRepeatedAllow says which --allow counts, if there were several.
func noteRepeatedAllow(w io.Writer, flags *pflag.FlagSet) {
	flags.Visit(func(flag *pflag.Flag) {
		if allow, ok := flag.Value.(*allowFlag); ok && allow.repeated {
			fmt.Fprintf(w, "vel: note: only the last --allow counts, which is '%s'; to grant more, part the grants by commas\n", printable.Line(**allow.budget))
		}
	})
}

// budgetFlags declares the flags that choose a budget.
func budgetFlags(flags *pflag.FlagSet, budget *host.Budget) {
	grantFlags(flags, budget)
	profileFlag(flags, budget, "the `PROFILE`, which --allow may only narrow")
}

func profileFlag(flags *pflag.FlagSet, budget *host.Budget, usage string) {
	flags.Func("profile", usage+": locked-down, default, trusted or a file", func(profile string) error {
		switch {
		case profile == "" || budget.Profile != "" || budget.ProfileFile != nil:
			return errors.New("give one profile")
		case strings.ContainsAny(profile, `./\`):
			budget.ProfileFile = host.ReadPolicy(profile)
		default:
			budget.Profile = profile
		}
		return nil
	})
}

// limitFlags declares the deadline and the memory cap. What limits holds is their default.
func limitFlags(flags *pflag.FlagSet, limits *host.Limits) {
	timeout, memory := "kill a runtime that has worked for `SECONDS`", "kill a runtime that has grown by `N` MiB"
	if *limits != (host.Limits{}) {
		timeout += fmt.Sprintf(" (default %g)", limits.Timeout.Seconds())
		memory += fmt.Sprintf(" (default %d)", limits.MaxMemoryMB)
	}
	flags.Func("timeout", timeout, secondsInto(&limits.Timeout))
	flags.Func("max-memory-mb", memory, positiveInto(&limits.MaxMemoryMB))
}

// repeatFlags declares what makes a run repeatable.
func repeatFlags(flags *pflag.FlagSet, opts *host.Options) {
	flags.Func("seed", "seed randomness with `N`", parseInto(&opts.Seed, parseSeed))
	flags.Func("freeze-time", "fix the clock at `TIME`, such as 2027-01-04T08:30:00Z", parseInto(&opts.FreezeTime, parseTime))
}

// stopFlags declares how a run is asked to stop.
func stopFlags(flags *pflag.FlagSet, opts *host.Options) {
	flags.StringVar(&opts.StopFile, "stop-file", "", "ask it to stop once `FILE` exists")
	flags.Func("grace", fmt.Sprintf("kill it if it has not stopped after `SECONDS` more (default %g)", host.DefaultGrace.Seconds()), secondsInto(&opts.Grace))
}

// runFlags declares all that "run" and "test" share, but for the program.
func runFlags(flags *pflag.FlagSet, opts *host.Options) {
	budgetFlags(flags, &opts.Budget)
	repeatFlags(flags, opts)
	flags.StringSliceVar(&opts.Without, "without", nil, "to track down a fault, turn off these `OPTIMISATIONS` of the runtime, or all")
	guardFlags(flags, opts)
}

// guardFlags declares all that a run is held to beside its budget: its limits, how
// it is stopped, and its confinement.
func guardFlags(flags *pflag.FlagSet, opts *host.Options) {
	flags.Func("max-read", "the largest file that may be read, in `MiB` (default 64)", parseInto(&opts.MaxRead, parseMiB))
	flags.Func("max-steps", "stop after `N` calls and loop turns", parseInto(&opts.MaxSteps, parseCount))
	flags.Func("max-size", "stop once the values made add up to more than `N`", parseInto(&opts.MaxSize, parseCount))
	limitFlags(flags, &opts.Limits)
	stopFlags(flags, opts)
	flags.BoolVar(&opts.NoConfine, "no-confine", false, "do not have the kernel hold the budget too")
	requireFlag(flags, &opts.RequireConfinement)
	strictFlag(flags, &opts.StrictConfinement)
}

func strictFlag(flags *pflag.FlagSet, strict *bool) {
	flags.Func("confine", "`strict`, to let no granted module widen Python's confinement", func(mode string) error {
		if mode != "strict" {
			return errors.New("it must be strict")
		}
		*strict = true
		return nil
	})
}

func requireFlag(flags *pflag.FlagSet, level *protocol.Level) {
	flags.Func("require-confinement", "refuse to run unless the kernel holds the budget to this `LEVEL`: full or partial", func(text string) error {
		*level = protocol.Level(text)
		if *level != protocol.LevelFull && *level != protocol.LevelPartial {
			return errors.New("it must be full or partial")
		}
		return nil
	})
}

// noteConfinement says so if confinement is off, unless another flag wants it on.
func noteConfinement(w io.Writer, flags *pflag.FlagSet, off bool) error {
	for _, other := range []string{"require-confinement", "confine"} {
		if off && flags.Changed(other) {
			return fmt.Errorf("--no-confine does not go with --%s", other)
		}
	}
	if off {
		fmt.Fprintln(w, "vel: note: with --no-confine the runtime alone holds the budget, and the kernel does not")
	}
	return nil
}
