// Command vel checks, audits and runs Sabline programs.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/sys/cli"
	"lockstep/internal/sys/printable"
	"lockstep/internal/vel/executor/archive"
	"lockstep/runtimes"
)

func main() {
	runtimes.ServeIfChild()
	archive.ServeIfChild()
	os.Exit(cli.Program{
		Name:  "vel",
		About: "vel checks, audits and runs Sabline programs.",
		Commands: []cli.Command{
			runCommand(), checkCommand(), auditCommand(), testCommand(), evalCommand(), replayCommand(),
			budgetCommand(), ceilingCommand(), executorCommand(), serveCommand(), mcpCommand(),
		},
		BareStatus: 1,
	}.Main())
}

// A session is one use of a command: its streams, and a runtime to ask.
type session struct {
	cli.Streams
	*host.Runtime
	dir string // the working directory
}

// warn reports a failure that does not decide the exit status by itself.
func (s session) warn(err error) {
	fmt.Fprintf(s.Err, "vel: %s\n", printable.Lines(err.Error(), "vel: "))
}

// runtimeFlag declares --runtime, and returns what gives the command of the one chosen.
func runtimeFlag(flags *pflag.FlagSet) func() ([]string, error) {
	name := flags.String("runtime", runtimes.Fast, "the runtime to use: `fast` or reference")
	return func() ([]string, error) { return runtimes.Command(*name) }
}

// withRuntime declares --runtime, and runs action with the one chosen.
func withRuntime(flags *pflag.FlagSet, action func(ctx context.Context, s session, operands []string) (int, error)) cli.Action {
	chosen := runtimeFlag(flags)
	return func(ctx context.Context, std cli.Streams, operands []string) (int, error) {
		noteRepeatedAllow(std.Err, flags)
		command, err := chosen()
		if err != nil {
			return 0, err
		}
		dir, err := os.Getwd()
		if err != nil {
			return 0, err
		}
		runtime, err := host.Start(ctx, command...)
		if err != nil {
			return 0, err
		}
		defer runtime.Close()
		return action(ctx, session{std, runtime, dir}, operands)
	}
}
