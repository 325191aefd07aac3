package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/spf13/pflag"

	"lockstep/host"
	"lockstep/internal/sys/cli"
	"lockstep/internal/vel/doors"
	"lockstep/internal/vel/doors/httpdoor"
	"lockstep/internal/vel/doors/mcpdoor"
)

func serveCommand() cli.Command {
	return cli.Command{
		Name:    "serve",
		Summary: "Check, audit and run programs for HTTP clients",
		Help: `Clients POST JSON to /v1/check, /v1/audit or /v1/run, with the bearer token that is
in --token-file or in ` + httpdoor.TokenVariable + `. At SIGTERM it finishes what it has taken on.

Example:
  vel serve --token-file token --max-allow io,clock,rand`,
		Setup: setUpServe,
	}
}

func setUpServe(flags *pflag.FlagSet) cli.Action {
	address := flags.String("listen", "127.0.0.1:8787", "listen on `HOST:PORT`")
	tokenFile := flags.String("token-file", "", "read the bearer token from `FILE`")
	open := serviceFlags(flags)
	return func(ctx context.Context, std cli.Streams, operands []string) (int, error) {
		token, err := httpdoor.TakeToken(*tokenFile)
		if err != nil {
			return 0, err
		}
		service, err := open(ctx, std, operands)
		if err != nil {
			return 0, err
		}
		defer service.Close()
		if *address == "" { // which would be every interface
			return 0, errors.New("--listen needs HOST:PORT")
		}
		listener, err := net.Listen("tcp", *address)
		if err != nil {
			return 0, err
		}
		fmt.Fprintf(std.Err, "vel: listening on http://%s\n", listener.Addr())
		if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
			fmt.Fprintln(std.Err, "vel: note: that is not loopback, and without TLS the token crosses the network in the clear")
		}
		return 0, httpdoor.Serve(ctx, listener, service, token)
	}
}

func mcpCommand() cli.Command {
	return cli.Command{
		Name:    "mcp",
		Summary: "Check, audit and run programs for an MCP client",
		Help: `It speaks the Model Context Protocol on standard input and output, and has the
tools check, audit and run.

Example:
  vel mcp --max-allow io,fs:read:/srv/data`,
		Setup: func(flags *pflag.FlagSet) cli.Action {
			open := serviceFlags(flags)
			return func(ctx context.Context, std cli.Streams, operands []string) (int, error) {
				service, err := open(ctx, std, operands)
				if err != nil {
					return 0, err
				}
				defer service.Close()
				return 0, mcpdoor.Serve(ctx, std.In, std.Out, service)
			}
		},
	}
}

// serviceFlags declares all that the two doors share, and returns what opens their service.
func serviceFlags(flags *pflag.FlagSet) func(ctx context.Context, std cli.Streams, operands []string) (*doors.Service, error) {
	config := doors.Config{Limits: host.Limits{Timeout: 30 * time.Second, MaxMemoryMB: 512}}
	flags.StringVar(&config.MaxAllow, "max-allow", "io", "the `BUDGET` that must cover every request's")
	var own host.Budget
	profileFlag(flags, &own, "the `PROFILE` of a request that names none, which must cover every request")
	flags.StringVar(&config.ImportRoot, "import-root", "", "let programs import from `DIR`, and not only the standard library")
	limitFlags(flags, &config.Limits)
	requireFlag(flags, &config.RequireConfinement)
	strictFlag(flags, &config.StrictConfinement)
	maxRequest := 8
	flags.Func("max-request-mb", "refuse a request longer than `N` MiB (default 8)", positiveInto(&maxRequest))
	flags.Func("jobs", "do `N` requests at once (default one for each CPU)", positiveInto(&config.Pool.Size))
	queue := flags.Uint16("queue", 64, "let `N` more wait, and refuse the rest")
	connect := ownerFlags(flags)
	runtime := runtimeFlag(flags)

	return func(ctx context.Context, std cli.Streams, operands []string) (*doors.Service, error) {
		if len(operands) > 0 {
			return nil, fmt.Errorf("programs come in requests, and not as files; see '%s --help'", flags.Name())
		}
		if flags.Changed("profile") && flags.Changed("max-allow") {
			return nil, errors.New("give --profile or --max-allow, and not both")
		}
		config.Profile, config.ProfileFile = own.Profile, own.ProfileFile
		command, err := runtime()
		if err != nil {
			return nil, err
		}
		if config.Executor, err = connect(ctx); err != nil {
			return nil, err
		}
		config.MaxRequest = maxRequest << 20
		config.Pool.Queue = cmp.Or(int(*queue), host.NoQueue)
		service, err := doors.Open(ctx, config, command...)
		if err == nil {
			warnOfUnknownModules(std.Err, config.ProfileFile, service.Own)
			noteUnconfinedPython(std.Err, service.Own, config.StrictConfinement)
		}
		return service, err
	}
}
