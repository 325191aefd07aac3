package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"lockstep/corpus"
	"lockstep/gate"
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
func load(paths []string, only string) (cases []corpus.Case, err error) {
	if len(paths) == 0 {
		cases, err = corpus.Builtin()
	} else {
		cases, err = corpus.Load(paths...)
	}
	if err != nil {
		return nil, err
	}
	exact := slices.ContainsFunc(cases, func(c corpus.Case) bool { return c.ID == only })
	cases = slices.DeleteFunc(cases, func(c corpus.Case) bool {
		return !strings.Contains(c.ID, only) || exact && c.ID != only
	})
	if len(cases) == 0 {
		return nil, fmt.Errorf("no case has %q in its id", only)
	}
	return cases, nil
}

// workOf names a check of these cases and stages, so that only its own shards merge.
func workOf(cases []corpus.Case, stages []gate.Stage) string {
	h := sha256.New()
	fmt.Fprintln(h, stages)
	for _, c := range cases {
		fmt.Fprintf(h, "%q %d %s", c.ID, len(c.Program), c.Program)
	}
	return fmt.Sprintf("check %x", h.Sum(nil)[:6])
}
