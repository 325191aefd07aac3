package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/internal/sys/cli"
	"lockstep/reports"
)

func mergeCommand() cli.Command {
	return cli.Command{
		Name: "merge", Operands: "REPORT...",
		Summary: "Join the JSON reports of shards, or write one in other formats",
		Help: `It is green only if every shard is there, complete and green. Findings of a
campaign that seem to share a cause become one.

Examples:
  gate merge shard-*.json --json night.json
  gate merge report.json --html report.html`,
		Setup: setUpMerge,
	}
}

func setUpMerge(flags *pflag.FlagSet) cli.Action {
	var reporting reporting
	reporting.declare(flags)
	return func(_ context.Context, std cli.Streams, paths []string) (int, error) {
		if len(paths) == 0 {
			return 0, errors.New("merge needs reports; see 'gate merge --help'")
		}
		var shards []*gate.Result
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				return reporting.report(std.Out, broken(err))
			}
			shard, err := reports.Read(data)
			if err != nil {
				return reporting.report(std.Out, broken(fmt.Errorf("%s: %w", path, err)))
			}
			shards = append(shards, shard)
		}
		return reporting.report(std.Out, gate.Merge(shards))
	}
}
