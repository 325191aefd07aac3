package gen

import "strings"

// A Rewrite is a change to a valid entry file that must not show. In a run that
// is clear of the limits, it leaves standard output, the exit status and the
// error's code as they were.
type Rewrite struct {
	Name string
	// Apply returns the new source. It does not change file.
	Apply func(c *Choices, file *Node) string
}

// Rewrites returns every rewrite, in a fixed order.
func Rewrites() []Rewrite {
	return []Rewrite{{"comments", addComments}}
}

func addComments(c *Choices, file *Node) string {
	var b strings.Builder
	for line := range strings.Lines(Print(file)) {
		b.WriteString(oneOf(c, "", "", "\n", "// a remark\n"))
		b.WriteString(line)
	}
	return b.String()
}
