// Package cli is the frame that the gate and vel commands share: subcommands,
// help, the version, interrupts and the reporting of errors.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"

	"lockstep/internal/sys/printable"
	"lockstep/protocol"
)

// Trouble is the exit status of a command that returns an error.
const Trouble = 2

// A Program is a set of subcommands.
type Program struct {
	Name, About string
	Commands    []Command
	// BareStatus is the exit status when there are no arguments at all.
	BareStatus int
	// OutlivesReaders lets a command finish its work, and keep its exit status,
	// when the reader of its standard output or error has gone.
	OutlivesReaders bool
}

// A Command is one subcommand.
type Command struct {
	Name     string
	Operands string // such as "FILE"
	Summary  string
	Help     string // what follows the summary in --help; ends with an example
	// Setup declares the flags and returns what runs once they are parsed.
	Setup func(*pflag.FlagSet) Action
}

// An Action does a command's work and returns its exit status. An error is
// printed, and makes the status Trouble.
type Action func(ctx context.Context, std Streams, operands []string) (int, error)

// Streams are a command's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Main runs the process's command line and returns the exit status. The
// action's context ends at an interrupt, a termination or a hangup.
func (p Program) Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	std := Streams{os.Stdin, os.Stdout, os.Stderr}
	if p.OutlivesReaders {
		std = outlivingStreams()
	}
	status, err := p.dispatch(ctx, std, os.Args[1:])
	if err != nil {
		fmt.Fprintf(std.Err, "%s: %s\n", p.Name, printable.Lines(err.Error(), "  "))
		return Trouble
	}
	return status
}

func (p Program) dispatch(ctx context.Context, std Streams, args []string) (int, error) {
	if len(args) == 0 {
		p.help(std.Err)
		return p.BareStatus, nil
	}
	switch args[0] {
	case "--help", "-h", "help":
		p.help(std.Out)
		return 0, nil
	case "--version":
		fmt.Fprintln(std.Out, p.Name, protocol.Release)
		return 0, nil
	}
	for _, c := range p.Commands {
		if c.Name == args[0] {
			return c.run(ctx, std, p.Name+" "+c.Name, args[1:])
		}
	}
	return 0, fmt.Errorf("unknown command %q; see '%s --help'", args[0], p.Name)
}

func (p Program) help(w io.Writer) {
	fmt.Fprintf(w, "%s\n\nUsage: %s COMMAND [flags]\n\n", p.About, p.Name)
	for _, c := range p.Commands {
		fmt.Fprintf(w, "  %-8s %s\n", c.Name, c.Summary)
	}
	fmt.Fprintf(w, "\nFor flags and an example: %s %s --help\n", p.Name, p.Commands[0].Name)
}

func (c Command) run(ctx context.Context, std Streams, name string, args []string) (int, error) {
	flags := pflag.NewFlagSet(name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	action := c.Setup(flags)
	help := flags.BoolP("help", "h", false, "show this help")
	if err := flags.Parse(args); err != nil {
		return 0, fmt.Errorf("%w; see '%s --help'", err, name)
	}
	if *help {
		fmt.Fprintf(std.Out, "Usage: %s [flags] %s\n\n%s.\n\n%s\n\nFlags:\n%s", name, c.Operands, c.Summary, c.Help, flags.FlagUsages())
		return 0, nil
	}
	return action(ctx, std, flags.Args())
}
