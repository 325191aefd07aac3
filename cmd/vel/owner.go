package main

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"lockstep/internal/vel/executor"
	"lockstep/protocol"
)

// A toolServer answers a run's tool calls.
type toolServer = func(context.Context, protocol.ToolCall) (reply string, err error)

// ownerFlags declares --owner, and returns what reaches that person's executor.
// With no owner that gives nil.
func ownerFlags(flags *pflag.FlagSet) func(context.Context) (toolServer, error) {
	owner := flags.String("owner", "", "offer the tools files.read and files.open, served by the executor of the person `NAME`")
	dir := flags.String("executors", executor.DefaultDir, "the `DIR` of the executors' sockets")
	return func(ctx context.Context) (toolServer, error) {
		switch {
		case !flags.Changed("owner") && flags.Changed("executors"):
			return nil, errors.New("--executors needs --owner: whose files to read is never guessed")
		case !flags.Changed("owner"):
			return nil, nil
		}
		client, err := executor.Connect(ctx, *dir, *owner)
		if err != nil {
			return nil, err
		}
		return client.Call, nil
	}
}

// joinTools sends the calls of an executor's tools to files, and all others to rest.
func joinTools(files, rest toolServer) toolServer {
	return func(ctx context.Context, call protocol.ToolCall) (string, error) {
		if files != nil && (call.Name == protocol.ReadTool || call.Name == protocol.OpenTool) {
			return files(ctx, call)
		}
		return rest(ctx, call)
	}
}
