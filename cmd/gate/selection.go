package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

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
