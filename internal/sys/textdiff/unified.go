package textdiff

import (
	"fmt"
	"slices"
	"strings"
)

// contextLines is how many unchanged lines a hunk shows on each side of a change.
const contextLines = 3

// Unified returns the unified diff of two named texts, or "" if they are equal.
func Unified(leftName, leftText, rightName, rightText string) string {
	left := slices.Collect(strings.Lines(leftText))
	right := slices.Collect(strings.Lines(rightText))
	changes := Changes(left, right)
	if len(changes) == 0 {
		return ""
	}
	var b strings.Builder
	fmt.Fprintf(&b, "--- %s\n+++ %s\n", leftName, rightName)
	for len(changes) > 0 {
		n := 1 // the changes that are near enough to share a hunk
		for n < len(changes) && changes[n].Left.Start-changes[n-1].Left.End < 2*contextLines {
			n++
		}
		writeHunk(&b, left, right, changes[:n])
		changes = changes[n:]
	}
	return b.String()
}

func writeHunk(b *strings.Builder, left, right []string, changes []Change) {
	first, last := changes[0], changes[len(changes)-1]
	before := min(contextLines, first.Left.Start)
	after := min(contextLines, len(left)-last.Left.End)
	fmt.Fprintf(b, "@@ -%s +%s @@\n",
		hunkRange(first.Left.Start-before, last.Left.End+after),
		hunkRange(first.Right.Start-before, last.Right.End+after))
	next := first.Left.Start - before
	for _, c := range changes {
		writeLines(b, " ", left[next:c.Left.Start])
		writeLines(b, "-", left[c.Left.Start:c.Left.End])
		writeLines(b, "+", right[c.Right.Start:c.Right.End])
		next = c.Left.End
	}
	writeLines(b, " ", left[next:next+after])
}

// hunkRange gives the number of a range's first line, and its length. An empty
// range goes by the line before it.
func hunkRange(start, end int) string {
	return fmt.Sprintf("%d,%d", min(start+1, end), end-start)
}

func writeLines(b *strings.Builder, mark string, lines []string) {
	for _, line := range lines {
		b.WriteString(mark + line)
		if !strings.HasSuffix(line, "\n") {
			b.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
