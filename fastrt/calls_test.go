package fastrt_test

import (
	"fmt"
	"testing"

	"lockstep/protocol"
)

func TestChainOfCallsIsTheSameInlinedOrNot(t *testing.T) {
	const library = `fn half(n: Int) -> Int requires n % 2 == 0 { return n / 2 }
fn quarter(n: Int) -> Int {
	return half(half(n))
}`
	for _, test := range []struct{ body, want string }{
		{"print(1 / 0)", "[]"},
		{"print(lib.half(1 / 0))", "[]"},
		{"print(lib.half(1))", "[{main.vel 3}]"},
		{"print(lib.half(2))\nprint(lib.quarter(2))", "[{lib.vel 3} {main.vel 4}]"},
		{"let f = fn(n: Int) -> Int { return lib.quarter(n) }\nprint(f(2))", "[{lib.vel 3} {main.vel 3} {main.vel 4}]"},
		{"exit_with(lib.half(2))", "[]"},
	} {
		for _, without := range [][]string{nil, {"inlining"}} {
			req := protocol.Request{Calls: true, Without: without, Sources: []protocol.File{{Path: "lib.vel", Data: []byte(library)}}}
			got := run(t, "import \"lib.vel\" as lib\nfn main() uses io {\n"+test.body+"\n}", req)
			if fmt.Sprint(got.Calls) != test.want {
				t.Errorf("%q without %v: %s with calls %v, want %s", test.body, without, got.ending(), got.Calls, test.want)
			}
		}
	}
}
