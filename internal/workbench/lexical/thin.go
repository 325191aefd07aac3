package lexical

import "slices"

// Thin takes runs of items out for as long as keep accepts what is left: first
// all of them, then halves, and so on down to single items. It returns the last
// list that was accepted.
func Thin[T any](items []T, keep func(rest []T) bool, giveUp func() bool) []T {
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

// ThinText takes lines out of text that has no structure, and then tokens.
func ThinText(text []byte, keep func(rest []byte) bool, giveUp func() bool) []byte {
	keepJoined := func(rest [][]byte) bool { return keep(join(rest)) }
	text = join(Thin(lines(text), keepJoined, giveUp))
	if len(text) > maxDetailed {
		return text
	}
	return join(Thin(tokens(text), keepJoined, giveUp))
}
