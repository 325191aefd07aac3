// Command vel checks and runs Sabline programs.
package main

import (
	"context"
	"os"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/cli"
	"lockstep/internal/runtimes"
)

func main() {
	runtimes.ServeIfChild()
	os.Exit(cli.Program{
		Name:       "vel",
		About:      "vel checks and runs Sabline programs.",
		Commands:   []cli.Command{runCommand(), checkCommand()},
		BareStatus: 1,
	}.Main())
}

// runtimeFlag declares --runtime, and returns what starts the one chosen.
func runtimeFlag(flags *pflag.FlagSet) func(context.Context) (*host.Runtime, error) {
	name := flags.String("runtime", runtimes.Fast, "the runtime to use: `fast` or reference")
	return func(ctx context.Context) (*host.Runtime, error) {
		command, err := runtimes.Command(*name)
		if err != nil {
			return nil, err
		}
		return host.Start(ctx, command...)
	}
}
