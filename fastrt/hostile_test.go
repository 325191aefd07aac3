package fastrt_test

import (
	"fmt"
	"strings"
	"testing"

	"lockstep/protocol"
)

// numbered repeats pattern n times, with each # standing for the count so far.
func numbered(n int, pattern string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(pattern, "#", fmt.Sprint(i)))
	}
	return b.String()
}

func nested(n int, opener, inside, closer string) string {
	return strings.Repeat(opener, n) + inside + strings.Repeat(closer, n)
}

func inMain(body string) string { return "fn main() uses io {" + body + "}" }

// TestExtremePrograms has programs that are too large for a case file, or that
// would never finish if the runtime were naive.
func TestExtremePrograms(t *testing.T) {
	const many = 70_000 // more than 16 bits can number
	const doubled = `record D { k: List of D }
		fn doubled() -> D { let e: List of D = [] let d = D(k: e) for i in 0 to 60 { d = D(k: [d, d]) } return d }
		`
	for _, test := range []struct{ name, source, out, ending string }{
		{"many variables", inMain(numbered(many, "let v# = # ") + "print(v69999 - v1)"), "69998\n", "exit 0"},
		{"many constants", inMain("print(get([" + numbered(many, `"#" `) + "], 69999))"), "69999\n", "exit 0"},
		{"many arguments", "fn f(" + numbered(many, "p#: Int ") + ") -> Int { return p69999 }" +
			inMain("print(f("+numbered(many, "# ")+"))"), "69999\n", "exit 0"},
		{"long jumps", inMain("let n = 0 while n < 100000 {" + numbered(many, "n = n + 1 ") + "} print(n)"), "140000\n", "exit 0"},
		{"more live lists than are traced", inMain(numbered(3000, "let v# = [#] let w# = push(v#, 0) ") +
			"let n = 0 " + numbered(3000, "n = n + length(v#) ") + "print(n)"), "3000\n", "exit 0"},
		{"deep blocks", inMain(nested(3999, "if true {", "print(1)", "}")), "1\n", "exit 0"},
		{"deep loops", inMain(nested(3999, "for x in [1] {", "print(x)", "}")), "1\n", "exit 0"},
		{"high expression", inMain("print(" + nested(9, "(", "1", strings.Repeat("+1", 1000)+")") + ")"), "9001\n", "exit 0"},
		{"the least Int at the nesting limit", inMain(nested(999, "(", "-9223372036854775808", ")")), "", "E102 line 1"},
		{"retyping in deep loops", inMain(nested(1990, "if true { while false {",
			numbered(10_000, `let v# = 1 let v# = "" print(v#) `), "}}") + "\nprint(v9999)"), "", "E402 line 2"},
		{"retyped in deep loops", inMain("let v = 1 " + nested(1990, "if true { while false {", `let v = ""`, "}}") +
			"\nprint(v)"), "", "E501 line 2"},
		{"many failures to unify", "fn f(g: fn(" + numbered(20_000, "T# ") + ")) for any " + numbered(19_999, "T#, ") + "T19999 {}" +
			inMain(numbered(20_000, "f(1) ")), "", "E542 line 1"},
		{"polymorphic recursion", "fn f(x: T, n: Int) -> Text for any T { if n == 0 { return to_text(x) } return f([x], n - 1) }" +
			inMain("print(f(1.5, 1500))"), nested(1500, "[", "1.5", "]") + "\n", "exit 0"},
		{"comparing shared parts", doubled + inMain("print(doubled() == doubled())"), "true\n", "exit 0"},
		{"writing shared parts", doubled + inMain("print(doubled())"), "", "E611 line 3"},
		{"a long written form", inMain(`let t = "\n" for i in 0 to 20 { t = t + t } print(length(to_text([t, t])))`), "2097156\n", "exit 0"},
		{"positions in a long text", inMain(`let t = "é" for i in 0 to 19 { t = t + t }
			let n = 0 for i in 0 to length(t) { n = n + code_at(t, length(t) - 1 - i) } print(n / length(t))`), "233\n", "exit 0"},
	} {
		if got := run(t, test.source, protocol.Request{}); got.out != test.out || got.ending() != test.ending {
			t.Errorf("%s: %s, printing %.40q; want %s, printing %.40q", test.name, got.ending(), got.out, test.ending, test.out)
		}
	}
}

// TestFallout has problems that follow from an earlier one.
func TestFallout(t *testing.T) {
	for source, want := range map[string]string{
		// The test of a loop whose start is abandoned finds the function.
		"fn i() { for i in missing to 3 {} }": "E402 E501",
		// The effects phase passes over a(), wherever b becomes a function.
		"fn a() uses net {} fn f() { let a = b let b = f a() }": "E402 E300",
	} {
		var codes []string
		for _, problem := range *run(t, source, protocol.Request{}).Document.Refused {
			codes = append(codes, problem.Code)
		}
		if got := strings.Join(codes, " "); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}
