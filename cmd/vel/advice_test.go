package main

import (
	"strings"
	"testing"
)

func TestAUsualMistakeIsToldWhatToWrite(t *testing.T) {
	const dates = "import \"dates.vel\" as dates\n"
	tests := []struct{ source, want string }{
		{"let limit = 10", "for a constant, write a function"},
		{"func main() { }", "start a function with 'fn'"},
		{"struct P { }", "declare a record"},
		{"print(1)", "put statements inside a function"},
		{"record P {\n  x: Int,\n  y: Int\n}", "and no commas"},
		{"record P { x: Int }\nfn f() { let p = P { x: 1 } }", "round brackets: P(x: ...)"},
		{dates + "fn f(d: dates.Date) { }", "write Date, not dates.Date"},
		{dates + "fn f() -> dates.Date { }", "write Date, not dates.Date"},
		{dates + "fn f() { let all: List of dates.Date = [] }", "write Date, not dates.Date"},
		{dates + "record R {\n  d: dates.Date\n}", "write Date, not dates.Date"},
		{dates + "fn f() { let d = dates.Date(year: 1, month: 1, day: 1) }", "Date, not dates.Date"},
		{dates + "fn f() { let d = dates.Date(1, 1, 1) }", "write it without 'dates.'"},
		{"fn f() { if !true { } }", "write 'not'"},
		{"fn f() { if true && true { } }", "write 'and'"},
		{"fn f() { if true || true { } }", "write 'or'"},
		{"fn f() { f(); }", "nothing ends a statement"},
		{"fn f() { let t = 'a' }", "double quotes"},
		{"# note", "start a comment with //"},
		{"fn f() { for i in 0..3 { } }", "write a range with 'to'"},
		{"fn f(xs: List<Int>) { }", "List of Int"},
		{"fn f(n: Int): Int { }", "write '->'"},
		{"fn f(n: Int) { n *= 2 }", "n = n * ..."},
		{`import "aws.vel"`, "library has no aws.vel"},

		// What only looks like one keeps the runtime's advice.
		{"record P { x: Int }\nfn f(, n: Int) { }", "look for a missing or extra token"},
		{`import "laws.vel"`, "an import's path starts from"},
	}
	p := newPlace(t)
	for _, tt := range tests {
		p.write("main.vel", tt.source)
		for _, runtime := range bothRuntimes {
			_, _, stderr := p.run("check", "main.vel", "--runtime", runtime)
			if _, help, _ := strings.Cut(stderr, "help: "); !strings.Contains(help, tt.want) {
				t.Errorf("%s, %q: got\n%swant the advice %q", runtime, tt.source, stderr, tt.want)
			}
		}
	}
}
