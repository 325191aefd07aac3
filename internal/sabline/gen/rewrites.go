package gen

import (
	"slices"
	"strconv"
	"strings"
)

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
	return []Rewrite{
		{"renaming", renameLocals},
		{"comments", addComments},
		{"dead-code", addDeadCode},
		{"identity", passThroughIdentity},
	}
}

// freshPrefix returns a prefix that no name in file has. Its imports cannot be seen, so
// it is one that they are unlikely to use.
func freshPrefix(file *Node) string {
	const stem = "rewritten"
	longest := 0
	for n := range file.All() {
		if rest, ok := strings.CutPrefix(n.Text, stem); ok {
			longest = max(longest, len(rest)-len(strings.TrimLeft(rest, "_")))
		}
	}
	return stem + strings.Repeat("_", longest+1)
}

// visitShallow calls visit for n and the nodes under it, children first. It passes over those
// so deep that to nest them further might break a limit on the source.
func visitShallow(n *Node, visit func(*Node)) {
	const maxDepth = 200
	var walk func(n *Node, depth int)
	walk = func(n *Node, depth int) {
		if depth < maxDepth {
			for _, child := range n.Children {
				walk(child, depth+1)
			}
			visit(n)
		}
	}
	walk(n, 0)
}

func renameLocals(c *Choices, file *Node) string {
	file = file.Clone()
	prefix, top := freshPrefix(file), readTopLevel(file)
	for _, fn := range top.functions {
		locals := top.locals(fn)
		// The numbers are shuffled, so that the names sort in another order.
		shuffle(c, locals)
		renamed := make(map[string]string, len(locals))
		for i, local := range locals {
			renamed[local] = prefix + strconv.Itoa(i)
		}
		for n := range fn.All() {
			if to, ok := renamed[n.Text]; ok && (n.binds() || n.Kind == "assign" || n.Kind == "name" || n.Kind == "call") {
				n.Text = to
			}
		}
	}
	return Print(file)
}

var remarks = []string{"//", "// a remark", `// "unclosed \`, "/// fn main() { print(1) }", "// é😀 \u2028 # ; @", "// } ) ]"}

func addComments(c *Choices, file *Node) string {
	var b strings.Builder
	b.WriteString(pick(c, remarks) + "\n")
	for line := range strings.Lines(Print(file)) {
		b.WriteString(strings.TrimSuffix(line, "\n"))
		if c.chance(25) {
			b.WriteString(" " + pick(c, remarks))
		}
		b.WriteString(oneOf(c, "\n", "\n", "\n", "\n\n", "\n \t\n", "\n"+pick(c, remarks)+"\n"))
	}
	return b.String()
}

// addDeadCode adds statements that never run, and a function that is never called.
func addDeadCode(c *Choices, file *Node) string {
	file = file.Clone()
	prefix := freshPrefix(file)
	count := 0
	fresh := func() string {
		count++
		return prefix + strconv.Itoa(count)
	}
	visitShallow(file, func(n *Node) {
		if n.Kind != "block" {
			return
		}
		var statements []*Node
		for _, statement := range n.Children {
			statements = append(statements, statement)
			// Nothing can be written after a bare return.
			if (statement.Kind != "return" || len(statement.Children) > 0) && c.chance(35) {
				never := oneOf(c, boolean(false), binary(integer(1), ">", integer(2)), not(boolean(true)))
				statements = append(statements, node(oneOf(c, "if", "while"), "", never, block(deadAfter(c, statement, fresh()))))
			}
		}
		n.Children = statements
	})
	unused := node("fn", fresh(), written(intType), block(returning(binary(integer(1), "/", integer(0)))))
	file.Children = slices.Insert(file.Children, c.below(len(file.Children)+1), unused)
	return Print(file)
}

// deadAfter returns a statement that passes the checks directly after the given one. If
// it can it uses that one's variables, which a compiler must then keep alive for longer.
// It is never the first to mention one, so it changes no lambda's captures.
func deadAfter(c *Choices, statement *Node, fresh string) *Node {
	switch {
	case statement.Kind == "let":
		return oneOf(c, let(fresh, name(statement.Text)), assign(statement.Text, name(statement.Text)))
	case statement.Kind == "assign" || statement.IsExpr():
		if !mentions(statement, "lambda") {
			return statement
		}
	}
	return let(fresh, binary(integer(1), "%", integer(0)))
}

func mentions(n *Node, kind string) bool {
	for part := range n.All() {
		if part.Kind == kind {
			return true
		}
	}
	return false
}

// passThroughIdentity makes some reads of variables calls of a function that returns
// its argument.
func passThroughIdentity(c *Choices, file *Node) string {
	file = file.Clone()
	prefix, top := freshPrefix(file), readTopLevel(file)
	same, t := prefix+"same", typeVariable(prefix+"T")
	for _, fn := range top.functions {
		public := top.publicLocals(fn)
		called := map[string]bool{}
		for n := range fn.All() {
			if n.Kind == "call" {
				called[n.Text] = true
			}
		}
		visitShallow(fn, func(n *Node) {
			// The check of effects must still see that such a variable holds a function.
			if n.Kind == "let" && called[n.Text] {
				return
			}
			for i, child := range n.Children {
				if child.Kind == "name" && public[child.Text] && c.chance(35) {
					n.Children[i] = call(same, child)
				}
			}
		})
	}
	value := prefix + "value"
	file.add(node("fn", same, node("param", value, written(t)), written(t), node("any", t.text), block(returning(name(value)))))
	return Print(file)
}
