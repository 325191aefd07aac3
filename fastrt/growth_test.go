package fastrt_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"lockstep/fastrt"
	"lockstep/protocol"
)

// shapes are ways for a program to be long. What stands between « and » is
// repeated, with # for the number of the turn and @ for the next. Elsewhere @ is
// the number of turns. Files besides the entry follow it, as in a txtar archive.
var shapes = []struct{ name, pattern string }{
	{"functions", `
		«fn f#(a: Int, b: Int) -> Int
			requires a > 0 {
			return a * # + b
		}
		» fn body() uses io { «print(f#(1, 2))
		» }`},
	{"locals", `fn body() uses io { «let v# = [#]
		let w# = push(v#, 0)
		» «print(v#)
		print(w#)
		» }`},
	{"chain", `
		«fn f#(xs: List of Int) -> List of Int uses io or fail {
			if length(xs) == # { fail "short" }
			return try f@(xs)
		}
		» fn f@(xs: List of Int) -> List of Int uses io or fail { return push(xs, 1) }
		fn body() uses io { check f0([1]) { ok xs { print(xs) } fail why { print(why) } } }`},
	{"records", `
		«record R# {
			n: Int
			rest: List of R@
		}
		» record R@ { key: Secret of Text }
		fn body() { «let e#: List of R@ = []
		let r# = R#(n: #, rest: e#)
		» }`},
	{"fields", `record Wide { «f#: List of Int
		» } fn body() uses io { let w = Wide(«f#: [#]
		») «print(w.f#)
		» }`},
	{"lambdas", `fn body() uses io { «let k# = [#]
		let f# = fn(a: Int) -> Int {
			return a + get(k#, 0)
		}
		print(f#(1))
		» }`},
	{"generics", `fn twice(x: T) -> List of T for any T { return [x, x] }
		«record R# { n: Int }
		fn g#(x: T) -> List of T for any T { return twice(x) }
		» fn body() uses io { «print(g#(twice(R#(n: #))))
		» }`},
	{"constants", `fn body() uses io { «print("text #")
		print(#.5)
		» print({«"key #": #,
		» "last": 0}) }`},
	{"loops", `fn body() { let xs = [0] let n = 0 «for x in push(xs, #) {
			if x > n { xs = push(xs, x) } else { n = n + 1 }
		}
		while n < #
			invariant n >= 0 { n = n + 1 }
		» }`},
	{"branches", `fn body() uses io { let n = 0 while n < 9 { «if n == # {
			let v# = [n]
			let t = 1
		} else {
			let t = "" print(t)
		}
		» «print(push(v#, 1))
		» n = n + 1 } }`},
	// A turn is 13 lines here, so that 50,000 stay within the limit on open blocks.
	{"else-if", `fn body() uses io { let xs = [0] let n = length(args()) «if n == # {
			let v# = push(xs, #)
			` + strings.Repeat("xs = push(xs, n)\n", 10) + `print(v#)
		} else » { print(n) } print(xs) }`},
	{"nesting", `fn body() uses io { let xs = [0] «for x# in xs {
			let v# = push(xs, x#)
			` + strings.Repeat("xs = push(xs, 1)\n", 10) + `» «print(v#)
		}» }`},
	{"imports", `«import "m#.vel" as m#
		» fn body() uses io { «print(m#.f(#))
		» }
«-- m#.vel --
		import "std.vel"
		fn f(a: Int) -> Int { return a + # }
»`},
	{"failures", `fn body() uses io { let xs = [0] «check pop(xs) {
			ok rest# { xs = rest# }
			fail why { print(why) }
		}
		» }`},
	{"contracts", `fn f(«p#: List of Int
		») -> Int «ensures result < length(p#)
		» { «if length(p#) == 0 { return # }
		p# = push(p#, 1)
		» return 0 }
		fn body() uses io { print(f(«[#]
		»)) }`},
}

var repeated = regexp.MustCompile(`«[^»]*»`)

// expand returns a program of about so many lines. All of it can be reached from
// main, and so is compiled, but none of it is run.
func expand(pattern string, lines int) []protocol.File {
	turns := lines / strings.Count(strings.Join(repeated.FindAllString(pattern, -1), ""), "\n")
	source := repeated.ReplaceAllStringFunc(pattern, func(part string) string {
		var b strings.Builder
		for i := range turns {
			turn := strings.ReplaceAll(strings.Trim(part, "«»"), "#", strconv.Itoa(i))
			b.WriteString(strings.ReplaceAll(turn, "@", strconv.Itoa(i+1)))
		}
		return b.String()
	})
	archive := txtar.Parse([]byte(strings.ReplaceAll(source, "@", strconv.Itoa(turns))))
	files := []protocol.File{{Path: "main.vel", Data: []byte(string(archive.Comment) + inMain("if length(args()) > 0 { body() }"))}}
	for _, file := range archive.Files {
		files = append(files, protocol.File{Path: file.Name, Data: file.Data})
	}
	return files
}

// A shape that was refused would be measured without being compiled.
func TestShapesAreSound(t *testing.T) {
	for _, shape := range shapes {
		files := expand(shape.pattern, 50)
		if got := run(t, string(files[0].Data), protocol.Request{Sources: files[1:]}); got.ending() != "exit 0" {
			t.Errorf("%s: %v", shape.name, got.Document.Problems())
		}
	}
}

// BenchmarkCompile checks, compiles and verifies long programs. The time for a
// line should not depend on how many there are.
func BenchmarkCompile(b *testing.B) { benchmarkShapes(b, protocol.Request{Op: protocol.OpRun}) }

// BenchmarkAudit checks long programs and judges their loops.
func BenchmarkAudit(b *testing.B) {
	benchmarkShapes(b, protocol.Request{Op: protocol.OpCheck, Audit: true})
}

// BenchmarkListing checks long programs and lists their bytecode.
func BenchmarkListing(b *testing.B) { benchmarkShapes(b, protocol.Request{Op: protocol.OpBytecode}) }

func benchmarkShapes(b *testing.B, req protocol.Request) {
	for _, shape := range shapes {
		for _, lines := range []int{5_000, 50_000} {
			b.Run(fmt.Sprint(shape.name, "/", lines), func(b *testing.B) {
				req.Dir, req.Path = os.TempDir(), "main.vel"
				req.Sources = expand(shape.pattern, lines)
				request, err := protocol.Marshal(&req)
				for err == nil && b.Loop() {
					err = fastrt.Serve(bytes.NewReader(request), io.Discard)
				}
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*lines), "ns/line")
			})
		}
	}
}
