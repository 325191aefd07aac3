package reports

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
)

// How much that is the same on both sides a diff keeps next to a change.
const (
	contextLines = 3
	contextBytes = 100
)

// A row of a side-by-side diff has a line of either side or of both, or else
// stands for a Gap of equal lines.
type row struct {
	Left  *cell `json:"left,omitzero"`
	Right *cell `json:"right,omitzero"`
	Gap   int   `json:"gap,omitzero"`
}

// A cell is a line, escaped, in Parts that alternate between what the other side
// has too and what it has not. A line that did not change has one part.
type cell struct {
	Line  int      `json:"line"`
	Parts []string `json:"parts"`
}

// sideBySide aligns the lines of an output.
func sideBySide(o gate.Output) (rows []row) {
	left, right := slices.Collect(strings.Lines(o.Left)), slices.Collect(strings.Lines(o.Right))
	if o.Skipped > 0 {
		rows = append(rows, row{Gap: o.Skipped})
	}
	l, r := 0, 0 // the next line of each
	cellOf := func(index int, parts ...string) *cell { return &cell{o.Skipped + index + 1, parts} }
	keep := func(n int) {
		for range n {
			text := elide(shown(left[l]), true, true)
			rows = append(rows, row{Left: cellOf(l, text), Right: cellOf(r, text)})
			l, r = l+1, r+1
		}
	}
	keepEnds := func(end, head, tail int) {
		if gap := end - l - head - tail; gap > 1 {
			keep(head)
			rows, l, r = append(rows, row{Gap: gap}), l+gap, r+gap
		}
		keep(end - l)
	}
	head := 0
	for _, d := range lcs.DiffLines(left, right) {
		keepEnds(d.Start, head, contextLines)
		for head = contextLines; l < d.End && r < d.ReplEnd; l, r = l+1, r+1 {
			a, b := changedParts(left[l], right[r])
			rows = append(rows, row{Left: cellOf(l, a...), Right: cellOf(r, b...)})
		}
		for ; l < d.End; l++ {
			rows = append(rows, row{Left: cellOf(l, "", shown(left[l]))})
		}
		for ; r < d.ReplEnd; r++ {
			rows = append(rows, row{Right: cellOf(r, "", shown(right[r]))})
		}
	}
	if o.Left == o.Right {
		head = maxContextLines
	}
	keepEnds(len(left), head, 0)
	return rows
}

func shown(line string) string { return printable.Line(strings.TrimSuffix(line, "\n")) }

// A word is the least that a diff marks. An escape is one, so that the n of \n
// does not join the letters after it.
var word = regexp.MustCompile(`(?s)\\.|[\pL\pN_]+|.`)

// changedParts cuts two lines that differ into the parts of their cells.
func changedParts(left, right string) (leftParts, rightParts []string) {
	words := func(line, other string) []string {
		words := word.FindAllString(strings.TrimSuffix(line, "\n"), -1)
		if !strings.HasSuffix(line, "\n") && strings.HasSuffix(other, "\n") {
			words = append(words, " (no line feed)")
		}
		return words
	}
	text := func(words []string) string { return printable.Line(strings.Join(words, "")) }
	a, b, next := words(left, right), words(right, left), 0
	for _, d := range lcs.DiffLines(a, b) {
		same := elide(text(a[next:d.Start]), next > 0, true)
		leftParts = append(leftParts, same, text(a[d.Start:d.End]))
		rightParts = append(rightParts, same, text(b[d.ReplStart:d.ReplEnd]))
		next = d.End
	}
	same := elide(text(a[next:]), true, false)
	return append(leftParts, same), append(rightParts, same)
}

// elide shortens a long text to its head, its tail, or both.
func elide(text string, head, tail bool) string {
	if len(text) <= 3*contextBytes {
		return text
	}
	short := "..."
	if head {
		short = printable.Clip(text, contextBytes)
	}
	if tail {
		start := len(text) - contextBytes
		for !utf8.RuneStart(text[start]) {
			start++
		}
		short += text[start:]
	}
	return short
}
