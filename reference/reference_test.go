package reference_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"lockstep/protocol"
	"lockstep/reference"
)

// The language's rules are tested by the case files of the corpus. These tests
// hold what is too large to write there.

func request(source string, args ...string) protocol.Request {
	return protocol.Request{
		Op: protocol.OpRun, Dir: "/nowhere", Path: "main.vel", Args: args,
		Sources: []protocol.File{{Path: "main.vel", Data: []byte(source)}},
	}
}

func frame(tb testing.TB, req protocol.Request) []byte {
	tb.Helper()
	line, err := protocol.Marshal(req)
	if err != nil {
		tb.Fatal(err)
	}
	return append(line, '\n')
}

func run(t *testing.T, source string, args ...string) string {
	t.Helper()
	return serve(t, request(source, args...))
}

// answer returns the lines that the runtime writes, from its greeting on.
func answer(t *testing.T, req protocol.Request) iter.Seq[[]byte] {
	t.Helper()
	var out bytes.Buffer
	if err := reference.Serve(bytes.NewReader(frame(t, req)), &out); err != nil {
		t.Fatal(err)
	}
	return bytes.Lines(out.Bytes())
}

// serve returns what a program prints, and then the code of each of its problems.
func serve(t *testing.T, req protocol.Request) string {
	t.Helper()
	var seen strings.Builder
	for line := range answer(t, req) {
		var frame struct {
			Out string
			End protocol.RunReply
		}
		if err := json.Unmarshal(line, &frame); err != nil {
			t.Fatal(err)
		}
		seen.WriteString(frame.Out)
		for _, p := range frame.End.Document.Problems() {
			seen.WriteString(p.Code)
		}
	}
	return seen.String()
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func TestBenchmarksAtTheirTinySize(t *testing.T) {
	const dir = "../corpus/bench/"
	for row := range strings.SplitSeq(strings.TrimSpace(readFile(t, dir+"sizes.tsv")), "\n") {
		fields := strings.Fields(row)
		name, size := fields[0], fields[1]
		if got, want := run(t, readFile(t, dir+name+".vel"), size), readFile(t, dir+name+".tiny.out"); got != want {
			t.Errorf("%s printed %q, want %q", name, got, want)
		}
	}
}

func TestAnAliasMayNameAVariableOfTheLibrary(t *testing.T) {
	for _, alias := range []string{"order", "parts", "wanted", "separator"} {
		for variable, want := range map[string]string{"sorted": "[1, 2]\n", alias: "E514"} {
			req := request(fmt.Sprintf(`import "std.vel" import "mine.vel" as %s
				fn main() uses io { print(sort([2, %[1]s.one()])) let %s = 0 }`, alias, variable))
			req.Sources = append(req.Sources, protocol.File{Path: "mine.vel", Data: []byte("fn one() -> Int { return 1 }")})
			if got := serve(t, req); got != want {
				t.Errorf("alias %s, variable %s: got %q, want %q", alias, variable, got, want)
			}
		}
	}
}

func nest(n int, opening, middle, closing string) string {
	return strings.Repeat(opening, n) + middle + strings.Repeat(closing, n)
}

// numbered repeats text n times, with each # standing for the number of the turn.
func numbered(n int, text string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return b.String()
}

// A lower limit on the stack shows with 100 calls what the real one would with 2000.
func TestDeepCallsInDeepCodeFitTheStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(32 << 20))
	recursion := nest(990, "false or true and 1 == 1 + 0 * count(", "down(n - 1)", ")")
	source := `fn count(b: Bool) -> Int { return 1 }
		fn down(n: Int) -> Bool { if n == 0 { return true } ` + nest(3999, "if true { ", "return "+recursion, "}") + ` }
		fn main() uses io { print(down(100)) }`
	if got := run(t, source); got != "true\n" {
		t.Errorf("got %q, want true", got)
	}
}

// Each of these would take far too long if some phase repeated its work.
func TestWorkIsNotRepeated(t *testing.T) {
	tests := []struct{ name, body, want string }{
		{
			"lambdas in the sources of list loops",
			"let k = 1 if false { " + nest(100, "for x in [fn(k: Int) -> Int { let y = id ", "", " return k }] { }") + " }",
			"",
		},
		{
			"get under try",
			"let m = {1: 1} print(" + nest(200, "try get(m, ", "1", ")") + ")",
			"1\n",
		},
		{
			"maps in the first entries of maps",
			"print(length(" + nest(900, "{1: ", "1", "}") + "))",
			"1\n",
		},
		{
			"retyped variables in nested loops",
			numbered(5000, `let v# = "a" let v# = 1 `) + nest(3990, "while false { ", numbered(5000, "print(v#) v# = 2 ")+`let v7 = "b"`, "}"),
			"E501",
		},
		{
			"generic calls of a wide type",
			"if false { let w = fn(" + numbered(9000, "a#: Int ") + ") -> Int { return 1 } " + strings.Repeat("wide(w) ", 50_000) + "}",
			"",
		},
		{
			"types that double",
			"let t = 1 " + strings.Repeat("let t = twice(t) ", 100),
			"E102",
		},
	}
	wide := "fn(" + strings.Repeat("T ", 9000) + ") -> T"
	for _, test := range tests {
		source := `fn id(n: Int) -> Int { return n }
			fn twice(x: T) -> fn(T) -> T for any T { return twice(x) }
			fn wide(f: ` + wide + `) -> ` + wide + ` for any T { return f }
			fn body() uses io or fail { ` + test.body + ` }
			fn main() uses io { check body() { ok { } fail why { print(why) } } }`
		if got := run(t, source); got != test.want {
			t.Errorf("%s: got %.60q, want %q", test.name, got, test.want)
		}
	}
}

// A list that holds one list twice, forty levels over, has a written form of terabytes.
func TestSharedListsAreMeasuredNotWritten(t *testing.T) {
	for _, use := range []string{"json_of(a)", `write_file("out", a)`, "json_of({1: a})"} {
		source := "fn main() uses fs { let a = [1] " + strings.Repeat("let a = [a, a] ", 40) + use + " }"
		req := request(source)
		req.Allow = new("fs")
		if got := serve(t, req); got != "E611" {
			t.Errorf("%s: got %q, want E611", use, got)
		}
	}
}

func BenchmarkSmallRequest(b *testing.B) {
	for name, source := range map[string]string{
		"plain": `fn main() uses io { for i in 0 to 10 { print("n = " + i * i) } }`,
		"std":   `import "std.vel" fn main() uses io { print(sort([3, 1, 2])) }`,
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			requests := bytes.Repeat(frame(b, request(source)), b.N)
			if err := reference.Serve(bytes.NewReader(requests), io.Discard); err != nil {
				b.Fatal(err)
			}
		})
	}
}
