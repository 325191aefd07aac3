package reference_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lockstep/protocol"
)

// chains returns each chain of calls in the answer to req.
func chains(t *testing.T, req protocol.Request) (found [][]protocol.CallSite) {
	t.Helper()
	for line := range answer(t, req) {
		var frame struct {
			Test, End struct{ Calls []protocol.CallSite }
		}
		if err := json.Unmarshal(line, &frame); err != nil {
			t.Fatal(err)
		}
		if frame.Test.Calls != nil {
			found = append(found, frame.Test.Calls)
		}
		if frame.End.Calls != nil {
			found = append(found, frame.End.Calls)
		}
	}
	return found
}

// chain returns the sites on these lines of the entry file.
func chain(lines ...int) (sites []protocol.CallSite) {
	for _, line := range lines {
		sites = append(sites, protocol.CallSite{File: "main.vel", Line: line})
	}
	return sites
}

func TestTheChainOfCalls(t *testing.T) {
	// What a test adds begins on line 8.
	const functions = `fn inverse(n: Int) -> Int { return 1 / n }
		fn outer(n: Int) -> Int { return inverse(n) }
		fn positive(n: Int) -> Int requires n > 0 { return n }
		fn negative(n: Int) -> Int ensures result < 0 { return n }
		fn down(n: Int) -> Int { return down(n) }
		fn time() -> Int uses clock { return now() }
		fn wait() uses fs { write_file("stop", "") while true { } }
		`
	tests := []struct {
		name, body, code string
		want             []protocol.CallSite
	}{
		{"innermost first", "outer(0)", "E403", chain(2, 8)},
		{"no call has begun while its arguments are evaluated", "outer(\ninverse(0))", "E403", chain(9)},
		{"a call that has ended is not listed", "1 / outer(2)", "E403", nil},
		{"a broken requires", "positive(0)", "E600", chain(8)},
		{"a broken ensures", "negative(0)", "E601", chain(8)},
		{"the call that is too deep is not listed", "down(0)", "E609", chain(append(slices.Repeat([]int{5}, 1998), 8)...)},
		{"a refusal", "time()", "E310", chain(8)},
		{"a function value", "0\nlet f = outer\nf(0)", "E403", chain(2, 10)},
		{"a predicate is called where its builtin is", "all_of([0], fn(n: Int) -> Bool {\nreturn inverse(n) > 0 })", "E403", chain(9, 8)},
		{"a run that is asked to stop", "0 wait()", "E615", nil},
	}
	for _, test := range tests {
		for op, name := range map[protocol.Op]string{protocol.OpRun: "main", protocol.OpTest: "test_it"} {
			req := request(functions + "fn " + name + "() uses clock, fs { let x = " + test.body + " }")
			req.Op, req.Allow, req.StopFile = op, new("fs"), "stop"

			req.Dir = t.TempDir()
			if got := chains(t, req); got != nil {
				t.Errorf("%s, in %s: got %v without asking", test.name, name, got)
			}

			req.Dir, req.Calls = t.TempDir(), true
			if diff := cmp.Diff(test.want, slices.Concat(chains(t, req)...)); diff != "" {
				t.Errorf("%s, in %s (-want +got):\n%s", test.name, name, diff)
			}

			req.Dir = t.TempDir()
			if got := serve(t, req); op == protocol.OpRun && got != test.code {
				t.Errorf("%s: ended with %q, want %s", test.name, got, test.code)
			}
		}
	}
}

func TestACallIsListedInItsOwnFile(t *testing.T) {
	req := request("import \"other.vel\"\nfn main() { outer() }")
	other := "fn inner() { let x = 1 / 0 }\n\nfn outer() { inner() }"
	req.Sources = append(req.Sources, protocol.File{Path: "other.vel", Data: []byte(other)})
	req.Calls = true
	want := [][]protocol.CallSite{{{File: "other.vel", Line: 3}, {File: "main.vel", Line: 2}}}
	if diff := cmp.Diff(want, chains(t, req)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTheGreetingOffersCalls(t *testing.T) {
	lines := slices.Collect(answer(t, request("fn main() { }")))
	var first struct{ Hello protocol.Hello }
	if err := json.Unmarshal(lines[0], &first); err != nil {
		t.Fatal(err)
	}
	if !first.Hello.Has(protocol.FeatureCalls) {
		t.Errorf("the greeting is %s", lines[0])
	}
}
