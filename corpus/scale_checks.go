package corpus

import (
	"fmt"
	"strings"

	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/side"
)

// In each of these, a check is decided by the last of n parts.
var checkQuantities = []quantity{
	{name: "wrong-arguments", sizes: past(1<<8, 1<<12), write: wrongArguments, checked: true},
	{name: "wrong-declarations", sizes: past(1<<8, 1<<12), write: wrongDeclarations, checked: true},
	{name: "retyped-variables", sizes: past(1<<8, 1<<12), write: retypedVariables, checked: true},
	{name: "loop-statements", sizes: past(1<<8, 1<<12), write: loopStatements, checked: true},
	{name: "secret-records", sizes: past(1 << 8), write: secretRecords, checked: true},
	{name: "effects-named", sizes: past(1 << 8), write: effectsNamed, checked: true},
	{name: "function-variables", sizes: past(1<<8, 1<<12), write: functionVariables, checked: true},
	{name: "late-declarations", sizes: past(1<<8, 1<<12), write: lateDeclarations, checked: true},
	{name: "chained-operands", sizes: past(1 << 8), write: chainedOperands, checked: true, parsed: true},
}

// A faultyLine is a line of a program, and the code of its problem if it has one.
type faultyLine struct{ code, source string }

// refused gives w a program of some lines, and expects their problems in order.
func refused(w *casefile.Written, lines ...faultyLine) {
	var source strings.Builder
	var problems []string
	for i, line := range lines {
		source.WriteString(line.source + "\n")
		if line.code != "" {
			problems = append(problems, endsAt(line.code, i+1))
		}
	}
	w.AddSource(side.DefaultEntry, source.String()+"fn main() { }\n")
	w.Refused = problems[0]
	w.Check = &problems
}

func wrongArguments(w *casefile.Written, n int) {
	ones := strings.Repeat("1,", n)
	refused(w,
		faultyLine{"", "fn plain(" + numbered(n, ",", "v#:Int") + ", last: Int) { }"},
		faultyLine{"", "fn generic(" + numbered(n, ",", "v#:T#") + ", last: T0) for any " + numbered(n, ",", "T#") + " { }"},
		faultyLine{"E401", "fn a() { plain(" + ones + "1, 1) }"},
		faultyLine{"E501", "fn b() { plain(" + ones + "true) }"},
		faultyLine{"E542", "fn c() { generic(" + ones + "true) }"},
		faultyLine{"E401", "fn d() { length(" + ones + "1) }"},
		faultyLine{"E401", "fn e() { let f = plain f(" + ones + "1, 1) }"},
		faultyLine{"E406", `fn f() { format("` + strings.Repeat("{}", n) + `", ` + ones + "1) }"},
		faultyLine{"E501", "fn g() { [" + ones + "true] }"},
		faultyLine{"E501", "fn h() { let m = {" + numbered(n, ",", "#:1") + ", true: 1} }"},
		faultyLine{"", "fn takes(f: fn(" + numbered(n, ",", "T") + ", Bool) -> T) for any T { }"},
		faultyLine{"E542", "fn i(f: fn(" + numbered(n, ",", "Int") + ", Int) -> Int) { takes(f) }"},
	)
}

func wrongDeclarations(w *casefile.Written, n int) {
	refused(w,
		faultyLine{"", "record R { " + numbered(n, " ", "v#:Int") + " last: Int }"},
		faultyLine{"E509", "fn a() { R(" + numbered(n, ",", "v#:1") + ") }"},
		faultyLine{"E509", "fn b() { R(last: 1) }"},
		faultyLine{"E501", "fn c() { R(" + numbered(n, ",", "v#:1") + ", last: true) }"},
		faultyLine{"E501", "fn d() " + strings.Repeat("ensures true ", n) + "{ while false " + strings.Repeat("invariant true ", n) + "{ 1 + true } }"},
	)
}

// retypedVariables gives n variables another type on one path, and then on both
// but for the last.
func retypedVariables(w *casefile.Written, n int) {
	refused(w,
		faultyLine{"", "fn f(b: Bool) { let last = 1 " + numbered(n, " ", "let v#=1")},
		faultyLine{"", "while b { " + numbered(n, " ", "let v#=b if v# {} let v#=1") + " }"},
		faultyLine{"", "if b { " + numbered(n, " ", "let v#=b") + " } else { " + numbered(n, " ", "let v#=b") + " let last = b }"},
		faultyLine{"", "let all = [" + numbered(n, ",", "v#") + "]"},
		faultyLine{"E501", "if last { } }"},
		faultyLine{"", "fn g(b: Bool) { let last = 1 " + numbered(n, " ", "let v#=1") + " if b { let last = b }"},
		faultyLine{"E501", "while last { } }"},
	)
}

// loopStatements has loops whose verdicts follow from the last of n statements.
func loopStatements(w *casefile.Written, n int) {
	others := numbered(n, " ", "let v#=i")
	program(w, n, "", "fn unused(i: Int, more: Bool) uses io {",
		"while i < 9 { "+others+" i = i + 1 }",
		"while i < 9 { i = i + 1 "+others+" i = 0 }",
		"while more { "+numbered(n, " ", "let r#=read_line()")+fmt.Sprintf(` if r%d == "" { %s more = false } }`, n-1, others),
		"}")
	w.Loops = &[]string{"4 terminates", "5 unshown", "6 input-bounded"}
}

// secretRecords prints records that hold a secret through n others, with a shorter way to it and without.
func secretRecords(w *casefile.Written, n int) {
	link := func(i int) string { return fmt.Sprintf("record S%d { held: S%d }", i, i+1) }
	holder := func(i int) string { return fmt.Sprintf("record R%d { held: R%d also: R%d }", i, i+1, n) }
	refused(w,
		faultyLine{"", joined(n, " ", holder) + fmt.Sprintf(" record R%d { held: Secret of Text }", n)},
		faultyLine{"E560", "fn f(r: R0) uses io { print(r) }"},
		faultyLine{"", joined(n, " ", link) + fmt.Sprintf(" record S%d { held: Secret of Int }", n)},
		faultyLine{"E560", "fn g(s: S0) uses io { print(s) }"},
	)
}

// effectsNamed names one effect n times before another, and passes a function value through n variables.
func effectsNamed(w *casefile.Written, n int) {
	passed := func(i int) string { return fmt.Sprintf("let v%d = v%d", i+1, i) }
	refused(w,
		faultyLine{"", "fn many() uses " + strings.Repeat("io, ", n) + "clock { now() }"},
		faultyLine{"", "fn pure(v0: fn() -> Int) { " + joined(n, " ", passed) + fmt.Sprintf(" v%d() }", n)},
		faultyLine{"E300", "fn few() uses io { many() }"},
	)
}

// functionVariables calls the last of n function values, which are parameters and then
// lambdas. A lambda's last parameter of n hides a variable.
func functionVariables(w *casefile.Written, n int) {
	program(w, n, `
    let last = "outer"
    let f = fn(`+numbered(n, ",", "v#:Int")+`, last: Int) -> Int { return last }
    print(f(`+strings.Repeat("0,", n)+`1))`,
		"fn given("+numbered(n, ",", "v#:fn()")+", last: fn()) { last() }",
		"fn made() { "+numbered(n, " ", "let v#=fn()->Int{}")+" let last = fn() -> Int { } last() }")
	prints(w, 1)
}

// lateDeclarations has n records and n functions before an import's, and before the only function that reads the clock or names a file.
func lateDeclarations(w *casefile.Written, n int) {
	w.AddSource(side.DefaultEntry, `import "many.vel"
import "late.vel"
fn main() uses io { print(Late(n: 1)) }
`)
	w.AddSource("many.vel", numbered(n, "\n", "record R#{n:Int} fn f#() uses io{}"))
	w.AddSource("late.vel", "record Late { n: Int } fn late() uses clock, fs { now() write_file(\"late\", 1) }")
	prints(w, "Late(n: 1)")
}

// chainedOperands has n in a loop's test, in an audited URL and in a clause that is shown.
func chainedOperands(w *casefile.Written, n int) {
	program(w, n, `
    let i = 0
    while `+strings.Repeat("true and ", n)+`i < 2 { i = i + 1 }
    if false { try fetch("http://a"`+strings.Repeat(` + "a"`, n)+` + ".test/" + i) }
    while false invariant `+strings.Repeat("i + ", n)+`i == 0 { }`)
	w.Loops = &[]string{"3 terminates", "5 unshown"}
	w.Error = endsAt("E704", 5)
}
