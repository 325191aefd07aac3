package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"lockstep/internal/sys/cli"
	"lockstep/internal/vel/executor"
)

func executorCommand() cli.Command {
	return cli.Command{
		Name:    "executor",
		Summary: "Read your files for a service that runs as another user",
		Help: `It serves files.read and files.open to runs that have --owner, and answers only you
and the service's user. It stays in the home, refuses credentials, and never writes.
Linux only.

Example:
  vel executor --socket /srv/executors/alice.sock --service-user vel`,
		Setup: setUpExecutor,
	}
}

func setUpExecutor(flags *pflag.FlagSet) cli.Action {
	var config executor.Config
	flags.StringVar(&config.Socket, "socket", "", "listen at `PATH`, and not on a socket from systemd")
	flags.StringVar(&config.Home, "home", "", "serve `DIR`, and not your account's home")
	flags.StringVar(&config.ServiceUser, "service-user", "", "answer the user `NAME|UID` as well as you")

	return func(ctx context.Context, std cli.Streams, operands []string) (int, error) {
		if len(operands) > 0 {
			return 0, fmt.Errorf("unexpected operand %q; see 'vel executor --help'", operands[0])
		}
		if flags.Changed("home") && config.Home == "" { // an unset variable must not open the whole home
			return 0, errors.New("--home needs a directory")
		}
		config.Ready = func(home, socket string) { fmt.Fprintf(std.Err, "vel: serving %s at %s\n", home, socket) }
		return 0, executor.Serve(ctx, config)
	}
}
