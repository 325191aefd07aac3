// Package textdiff finds where two texts differ. It compares bytes, so the texts
// need not be UTF-8, and the same texts always give the same result.
package textdiff

import (
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// maxAligned is the most items, of both lists together, that [Changes] aligns.
// The work grows with the square of this number.
const maxAligned = 8192

// A Range is the items of a list from Start up to, but not including, End.
type Range struct{ Start, End int }

// A Change says that the left list has one range where the right list has
// another. One of the two may be empty.
type Change struct{ Left, Right Range }

// Changes returns, in order, where two lists of lines or words differ. If there
// are more than [maxAligned] items from the first difference to the last, they
// are all one change.
func Changes(left, right []string) []Change {
	start := 0
	for start < min(len(left), len(right)) && left[start] == right[start] {
		start++
	}
	for start < min(len(left), len(right)) && left[len(left)-1] == right[len(right)-1] {
		left, right = left[:len(left)-1], right[:len(right)-1]
	}
	if len(left[start:])+len(right[start:]) > maxAligned {
		return []Change{{Range{start, len(left)}, Range{start, len(right)}}}
	}

	var changes []Change
	l, r := start, start // the next item of each list
	for _, d := range align(left[start:], right[start:]) {
		n := utf8.RuneCountInString(d.Text)
		if d.Type == diffmatchpatch.DiffEqual {
			l, r = l+n, r+n
			continue
		}
		if len(changes) == 0 || changes[len(changes)-1].Left.End < l {
			changes = append(changes, Change{Range{l, l}, Range{r, r}})
		}
		if d.Type == diffmatchpatch.DiffDelete {
			l += n
		} else {
			r += n
		}
		last := &changes[len(changes)-1]
		last.Left.End, last.Right.End = l, r
	}
	return changes
}

// align returns a diff in which each rune stands for one item. Given the text
// itself, go-diff would take all bytes that are not UTF-8 to be equal. The runes
// are below maxAligned, so none is a surrogate, which a string could not hold.
func align(left, right []string) []diffmatchpatch.Diff {
	codes := map[string]rune{}
	encode := func(items []string) []rune {
		runes := make([]rune, len(items))
		for i, item := range items {
			if _, known := codes[item]; !known {
				codes[item] = rune(len(codes))
			}
			runes[i] = codes[item]
		}
		return runes
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // or the result would depend on the clock
	return differ.DiffMainRunes(encode(left), encode(right), false)
}
