package reports

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
	"lockstep/internal/sys/textdiff"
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
func sideBySide(o gate.Output) []row {
	t := diffTable{
		left:    slices.Collect(strings.Lines(o.Left)),
		right:   slices.Collect(strings.Lines(o.Right)),
		skipped: o.Skipped,
	}
	if o.Skipped > 0 {
		t.rows = append(t.rows, row{Gap: o.Skipped})
	}
	head := 0
	for _, c := range textdiff.Changes(t.left, t.right) {
		t.addContext(c.Left.Start, head, contextLines)
		t.addChange(c)
		head = contextLines
	}
	if o.Left == o.Right {
		head = maxContextLines
	}
	t.addContext(len(t.left), head, 0)
	return t.rows
}

// A diffTable is a side-by-side diff that is being built, from the top down.
type diffTable struct {
	left, right []string
	l, r        int // the next line of each
	skipped     int // how many lines came before the first of each
	rows        []row
}

// takeLeft returns the cell of the next line on the left, and moves past it.
func (t *diffTable) takeLeft(parts ...string) *cell {
	t.l++
	return &cell{t.skipped + t.l, parts}
}

func (t *diffTable) takeRight(parts ...string) *cell {
	t.r++
	return &cell{t.skipped + t.r, parts}
}

// addContext adds the equal lines up to the left's line end: the first head of
// them and the last tail, with a gap for the rest.
func (t *diffTable) addContext(end, head, tail int) {
	if gap := end - t.l - head - tail; gap > 1 {
		t.addEqual(head)
		t.rows = append(t.rows, row{Gap: gap})
		t.l += gap
		t.r += gap
	}
	t.addEqual(end - t.l)
}

func (t *diffTable) addEqual(n int) {
	for range n {
		text := elide(shown(t.left[t.l]), true, true)
		t.rows = append(t.rows, row{Left: t.takeLeft(text), Right: t.takeRight(text)})
	}
}

// addChange pairs the lines of a change, then adds those that one side has over.
func (t *diffTable) addChange(c textdiff.Change) {
	for t.l < c.Left.End && t.r < c.Right.End {
		left, right := changedParts(t.left[t.l], t.right[t.r])
		t.rows = append(t.rows, row{Left: t.takeLeft(left...), Right: t.takeRight(right...)})
	}
	for _, line := range t.left[t.l:c.Left.End] {
		t.rows = append(t.rows, row{Left: t.takeLeft("", shown(line))})
	}
	for _, line := range t.right[t.r:c.Right.End] {
		t.rows = append(t.rows, row{Right: t.takeRight("", shown(line))})
	}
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
	a, b := words(left, right), words(right, left)
	next := 0 // the first word of a that is in no part yet
	for _, c := range textdiff.Changes(a, b) {
		same := elide(text(a[next:c.Left.Start]), next > 0, true)
		leftParts = append(leftParts, same, text(a[c.Left.Start:c.Left.End]))
		rightParts = append(rightParts, same, text(b[c.Right.Start:c.Right.End]))
		next = c.Left.End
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
