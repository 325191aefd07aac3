package corpus

import (
	"fmt"
	"strings"

	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/side"
	"lockstep/protocol"
)

// A bound is one of the limits on a program's shape in docs/sabline/spec/syntax.md. Its
// programs are too long to write out, so they are built.
type bound struct {
	name  string
	limit int
	// source returns a program with n of what is counted, which prints "ok".
	source func(n int) string
	// past is where the program with one too many is refused.
	past string
}

// inMain returns a program that has statements from line 2 on.
func inMain(statements string) string {
	return "fn main() uses io {\n" + statements + "\nprint(\"ok\")\n}\n"
}

// nest returns leaf inside n pairs of before and after.
func nest(n int, before, leaf, after string) string {
	return strings.Repeat(before, n) + leaf + strings.Repeat(after, n)
}

var bounds = []bound{
	{"operators", 1000, func(n int) string { return inMain("let x = 0" + strings.Repeat("\n+ 1", n)) }, "main.vel:1003"},
	{"conjunctions", 1000, func(n int) string { return inMain("let x = true" + strings.Repeat("\nand 1 + 1 == 2", n)) }, "main.vel:1003"},
	{"parentheses", 1000, func(n int) string { return inMain("let x = " + nest(n-1, "(\n", "1", ")")) }, "main.vel:1002"},
	{"nots", 1000, func(n int) string { return inMain("let x = " + nest(n-1, "not\n", "true", "")) }, "main.vel:1002"},
	{"negations", 1000, func(n int) string { return inMain("let x = " + nest(n-1, "-\n", "1", "")) }, "main.vel:1002"},
	{"lists", 1000, func(n int) string { return inMain("let x = " + nest(n-1, "[\n", "1", "]")) }, "main.vel:1002"},
	{"lambdas", 1000, func(n int) string {
		return inMain(nest(n-1, "fn() -> Int {\n", "1", "}"))
	}, "main.vel:1002"},
	// The innermost block holds a statement on the line after its brace.
	{"blocks", 4000, func(n int) string { return inMain(nest(n-1, "if true {\n", "let x = 1", "}")) }, "main.vel:4002"},
	// The body is one block and the last arm's another, whose closing brace is on its line.
	{"else-ifs", 4000, func(n int) string {
		return inMain("if false { }" + strings.Repeat("\nelse if false { }", n-2))
	}, "main.vel:4001"},
	{"fields", 1000, func(n int) string {
		return "fn far(r: R) -> R { return r" + strings.Repeat("\n.next", n) + " }\nrecord R { next: R }\n" + inMain("")
	}, "main.vel:1002"},
	{"types", 1000, func(n int) string { return inMain("let x: " + nest(n-1, "List of\n", "Int", "") + " = []") }, "main.vel:1002"},
	// Each group in parentheses adds up to 1000 levels to the one inside it.
	{"height", 10_000, func(n int) string {
		sum := "0"
		for left := n - 1; left > 0; left -= 1000 {
			sum = "(" + sum + strings.Repeat("\n+ 1", min(left, 1000)) + ")"
		}
		return inMain("let x = " + sum)
	}, "main.vel:10002"},
	// A function type has one part for itself, one a parameter and one for its result.
	{"type-parts", 10_000, func(n int) string {
		return inMain("") + "fn f(g: fn(" + strings.Repeat("Int ", n-3) + ") -> Int) {\nlet x = [g]\n}\n"
	}, "main.vel:6"},
}

// closed comes before each bound's program, on its first line. It opens and closes
// all that is counted, so a count that does not come down again is past its limit.
const closed = "record P { n: List of Int } fn closed(p: P) { if not (-1 + 1 == 0 and true) { } else if false { } " +
	"let f = fn() -> List of Int { return push([1], length(p.n)) } } "

// boundCases gives each bound a program at the limit and one just past it.
func boundCases() []*casefile.Written {
	var cases []*casefile.Written
	add := func(name, past string, files func(extra int) []protocol.File) {
		at, over := casefile.New("bounds/"+name+"-at-the-limit"), casefile.New("bounds/"+name+"-past-the-limit")
		at.Sources = files(0)
		at.Stdout = []byte("ok\n")
		over.Sources = files(1)
		over.Refused = "E102 " + past
		cases = append(cases, at, over)
	}
	for _, b := range bounds {
		add(b.name, b.past, func(extra int) []protocol.File {
			return []protocol.File{{Path: side.DefaultEntry, Data: []byte(closed + b.source(b.limit+extra))}}
		})
	}
	add("imports", "999.vel:1", func(extra int) []protocol.File { return importChain(1000 + extra) })
	return append(cases, manyLiveLists(200))
}

// manyLiveLists has n lists that are all updated and then all read, which is
// more than a compiler can afford to follow one by one.
func manyLiveLists(n int) *casefile.Written {
	var made, updated, read strings.Builder
	for i := range n {
		fmt.Fprintf(&made, "let a%d = push([0], %[1]d)\n", i)
		fmt.Fprintf(&updated, "let b%d = push(a%[1]d, 1)\n", i)
		fmt.Fprintf(&read, "if length(a%d) != 2 or length(b%[1]d) != 3 { print(%[1]d) }\n", i)
	}
	w := casefile.New("bounds/many-live-lists")
	w.AddSource(side.DefaultEntry, inMain(made.String()+updated.String()+read.String()))
	w.Stdout = []byte("ok\n")
	return w
}

// importChain returns n files, each importing the next: main.vel, 1.vel and so on.
// Before that, main.vel has opened and closed one more.
func importChain(n int) []protocol.File {
	files := []protocol.File{{Path: side.DefaultEntry, Data: []byte(inMain("") + "import \"closed.vel\"\n")}}
	for i := 1; i < n; i++ {
		files[i-1].Data = fmt.Appendf(files[i-1].Data, "import \"%d.vel\"\n", i)
		files = append(files, protocol.File{Path: fmt.Sprintf("%d.vel", i)})
	}
	return append(files, protocol.File{Path: "closed.vel"})
}
