package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lockstep/corpus"
)

// A selection is which cases to judge.
type selection struct {
	only          string
	shard, shards int // the shard counts from 1; both are 0 for no sharding
}

func (s *selection) setShard(text string) error {
	i, n, _ := strings.Cut(text, "/")
	s.shard, _ = strconv.Atoi(i)
	s.shards, _ = strconv.Atoi(n)
	if s.shard < 1 || s.shard > s.shards {
		return errors.New("it must be I/N with I from 1 to N, such as 2/4")
	}
	return nil
}

// load returns the selected cases of paths, or of the built-in corpus.
func (s *selection) load(paths []string) (cases []corpus.Case, err error) {
	if len(paths) == 0 {
		cases, err = corpus.Builtin()
	} else {
		cases, err = corpus.Load(paths...)
	}
	if err != nil {
		return nil, err
	}
	exact := slices.ContainsFunc(cases, func(c corpus.Case) bool { return c.ID == s.only })
	cases = slices.DeleteFunc(cases, func(c corpus.Case) bool {
		return !strings.Contains(c.ID, s.only) || exact && c.ID != s.only
	})
	if len(cases) == 0 {
		return nil, fmt.Errorf("no case has %q in its id", s.only)
	}
	if s.shards == 0 {
		return cases, nil
	}
	var shard []corpus.Case
	for i, c := range cases {
		if i%s.shards == s.shard-1 {
			shard = append(shard, c)
		}
	}
	return shard, nil
}
