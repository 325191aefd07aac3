package fuzz

import (
	"bytes"
	"regexp"
	"slices"
)

// thin takes runs of items out for as long as keep accepts what is left: first
// all of them, then halves, and so on down to single items. It returns the last
// list that was accepted.
func thin[T any](items []T, keep func(rest []T) bool, giveUp func() bool) []T {
	for run := len(items); run > 0; run = min(run/2, len(items)) {
		// From the end, since later parts depend on earlier ones.
		for end := len(items); end > 0 && !giveUp(); end -= run {
			if rest := slices.Concat(items[:max(end-run, 0)], items[end:]); keep(rest) {
				items = rest
			}
		}
	}
	return items
}

func lines(text []byte) [][]byte { return slices.Collect(bytes.Lines(text)) }

// token is a word, a run of blanks, or any other character.
var token = regexp.MustCompile(`(?s)\w+|[ \t]+|.`)

// tokens cuts text of any language into pieces that join back into it.
func tokens(text []byte) [][]byte { return token.FindAll(text, -1) }
