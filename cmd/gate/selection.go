package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/internal/project"
)

func declareShard(flags *pflag.FlagSet, shard *gate.Shard) {
	flags.Func("shard", "do only part I of N: `I/N`; 'gate merge' joins the reports", func(text string) error {
		i, n, _ := strings.Cut(text, "/")
		shard.Index, _ = strconv.Atoi(i)
		shard.Count, _ = strconv.Atoi(n)
		if shard.Index < 1 || shard.Index > shard.Count {
			return errors.New("it must be I/N with I from 1 to N, such as 2/4")
		}
		return nil
	})
}

// load returns the cases of paths, or of the built-in corpus: the one whose id
// is only, or else those whose id holds it.
func load(paths []string, only string) ([]corpus.Case, error) {
	return new(project.Project).ProtocolCases(project.Options{Paths: paths, Only: only})
}
