package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"lockstep/gate"
	"lockstep/internal/sys/cli"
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
	merge := reporting.afresh(func(_ context.Context, std cli.Streams, paths []string) (int, error) {
		var shards []*gate.Result
		for _, path := range paths {
			shard, err := readReport(path)
			if err != nil {
				return reporting.report(std.Out, broken(err))
			}
			shards = append(shards, shard)
		}
		return reporting.report(std.Out, gate.Merge(shards))
	})
	return func(ctx context.Context, std cli.Streams, paths []string) (int, error) {
		if len(paths) == 0 {
			return 0, errors.New("merge needs reports; see 'gate merge --help'")
		}
		for _, file := range reporting.files {
			if holdsShard(file.Path) { // as the first name of "--json shard-*.json" does
				return 0, fmt.Errorf("%s would overwrite %s, which is a shard's report", file.Flag, file.Path)
			}
		}
		return merge(ctx, std, paths)
	}
}

func holdsShard(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	result, err := readReport(path)
	return err == nil && result.Shard.Count > 1
}
