package gen

import "strconv"

// Generate makes a well-typed program, with all that it needs to run.
func Generate(c *Choices) *Sample {
	body := node("block", "")
	for range c.between(1, 8) {
		a, b := node("int", strconv.Itoa(c.below(100))), node("int", strconv.Itoa(c.below(100)))
		body.add(node("let", "n", a), node("call", "print", node("binary", oneOf(c, "+", "-", "*", "/", "%"), node("name", "n"), b)))
	}
	file := node("file", "", node("fn", "main", node("uses", "io"), body))
	return &Sample{Sources: []File{{Name: Entry, Text: Print(file)}}}
}
