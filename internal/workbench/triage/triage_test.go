package triage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lockstep/gate"
)

// differing returns the finding of sides that wrote these lines, and ended well.
func differing(left, right string) gate.Finding {
	f := gate.Finding{Kind: gate.Difference, Case: "t/x.lua", Stage: stdout, Outputs: []gate.Output{{Stage: stdout, Left: left + "\n", Right: right + "\n"}}}
	f.At, f.Left, f.Right = gate.FirstDifference([]byte(left+"\n"), []byte(right+"\n"))
	return f
}

// failing returns the finding of a right side that stopped with a message.
func failing(message string) gate.Finding {
	f := differing("1", "2")
	f.Program = "local a\n  assert(a)\n" + strings.Repeat("print(1)\n", 20)
	f.Outputs = append(f.Outputs, gate.Output{Stage: status, Left: "0\n", Right: "1\n"}, gate.Output{Stage: stderr, Left: "a warning\n", Right: "a warning\n" + message})
	return f
}

func TestTitles(t *testing.T) {
	three := func(f gate.Finding) gate.Finding {
		f.Groups = [][]string{{"a", "b"}, {"c"}}
		f.Between = [2]string{"a", "c"}
		return f
	}
	for want, f := range map[string]gate.Finding{
		"stdout: only white space differs":                    differing("a b", "a  b"),
		"stdout: only the case of letters differs":            differing("NaN", "nan"),
		"stdout: only punctuation differs":                    differing(`"inf"`, `"+Inf"`),
		"stdout: a number against a number":                   differing("1", "-1"),
		"an error on right: key … is already defined":         failing("key b is already defined:\n"),
		"stdout: a number against a number, at out":           differing(`{"out":"4 is not prime"}`, `{"out":"5 is not prime"}`),
		"an error on right: lua5.1: registry overflow":        failing("done\nlua5.1: x.lua:13: registry overflow\n"),
		"the right side timed out":                            {Kind: gate.Breakdown, Summary: "the right side timed out", Left: "answered", Right: "timed out after 1s"},
		"stdout: an error is worded differently":              differing(`"1 cannot be negated"`, `"cannot negate: 1"`),
		"stdout: the same words in another order":             differing(`{"a":1,"b":2}`, `{"b":2,"a":1}`),
		"stdout: a number is spelt differently":               differing("x 1e+3", "x 1000"),
		"stdout: a number differs in its last digits":         differing("9007199254740993", "9007199254740992"),
		"stdout: a number against a number, at [].n":          differing(`[{"n":1}]`, `[{"n":2}]`),
		"stdout: “path … too deep” against a value":           differing(`"path \"a\" too deep"`, "null"),
		"stdout: a text against a text":                       differing(`"no error here\nyes"`, `"no error here\nno"`),
		"stdout, a and b against c: true against false":       three(differing("true", "false")),
		"an error on c but not a, b: no message":              three(failing("")),
		"an error on right: lua: … expected near …":           failing("lua: x.lua:41: '=' expected near 'l1'\n"),
		"an error on right: lua: assertion failed! assert(a)": failing("lua: x.lua:2: assertion failed!\nstack traceback:\n"),
		"an error on right: KeyError: … (…)":                  failing("Traceback:\n  File \"x.py\", line 3\n    raise KeyError\nKeyError: 'k' (at 3)\n"),
		"an error on right: can't open … after N tries":       failing("2026/01/02 03:04:05 can't open /tmp/a/b after 3 tries\n"),
		"status: 3 against 5":                                 {Kind: gate.Difference, Stage: status, Left: "3", Right: "5", Outputs: []gate.Output{{Stage: status, Left: "3", Right: "5"}}},
		"the left side crashed: signal N":                     {Kind: gate.Breakdown, Summary: "the left side crashed", Left: "crashed: signal 11", Right: "answered"},
		"parsers: a text against a text, at ...op":            {Kind: gate.Difference, Stage: "parsers", At: "line 4, end.tree.body[0].op", Left: `"+"`, Right: `"-"`},
	} {
		if got := describe(Failure{f}); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestCasesAreGroupedByTheirFirstFinding(t *testing.T) {
	finding := func(name string, stage gate.Stage, program string) gate.Finding {
		return gate.Finding{ID: name + "/" + string(stage), Case: name, Stage: stage, Program: program}
	}
	reduced := func(name string, hits int) gate.Finding {
		return gate.Finding{ID: name, Case: "fuzz", Stage: "runs", Cause: &gate.Cause{}, Hits: hits}
	}
	findings := []gate.Finding{
		finding("a", "runs", "a"),
		finding("b", "parsers", "longer"), finding("b", "runs", "longer"),
		finding("c", "parsers", "short"),
		reduced("d", 1), reduced("e", 9),
	}
	groups := Groups(findings)
	var got []string
	for _, g := range groups {
		var ids []string
		for _, f := range slices.Concat(g.Failures...) {
			ids = append(ids, f.ID)
		}
		got = append(got, fmt.Sprint(g.Cases(), ids))
	}
	if diff := cmp.Diff([]string{"9 [e]", "2 [c/parsers b/parsers b/runs]", "1 [a/runs]", "1 [d]"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if alone := Groups(findings[1:3]); alone[0].ID != groups[1].ID {
		t.Errorf("without the other cases the group is %s, not %s", alone[0].ID, groups[1].ID)
	}
}

func TestErrorLines(t *testing.T) {
	for message, want := range map[string][]int{
		"lua: x.lua:7: attempt to call a nil value":                    {7},
		"lua: helper.lua:3: bad argument\n\tx.lua:9: in main chunk":    {9},
		"Traceback:\n  File \"x.lua\", line 12, in f\nKeyError":        {12},
		"mawk: x.lua: line 4: syntax error":                            {4},
		"toml: line 5: expected a value":                               {5},
		"lua: helper.lua:3: bad argument":                              nil,
		"lua: x.lua:700: a line that the program does not have failed": nil,
	} {
		if diff := cmp.Diff(want, Failure{failing(message)}.ErrorLines()); diff != "" {
			t.Errorf("%q (-want +got):\n%s", message, diff)
		}
	}
}
