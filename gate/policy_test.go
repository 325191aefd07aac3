package gate

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestPolicies(t *testing.T) {
	tests := []struct {
		policy      Policy
		tolerance   float64
		left, right string
		want        Verdict
	}{
		{Exact, 0, "a\nb\n", "b\na\n", Red},
		{Exact, 0, "\xff", "\xfe", Red},
		{Exact, 0, "1.0", "1", Red},
		{SortedLines, 0, "a\nb\n", "b\na\n", Green},
		{SortedLines, 0, "a\na\nb\n", "b\nb\na\n", Red},
		{SortedLines, 0, "a\nb\n", "b\na", Red},
		{Presence, 0, "a", "b", Green},
		{Presence, 0, "\n", "", Red},
		{Ignored, 0, "a", "a", Broken}, // nothing is left to compare
		{Success, 0, "3\n", "5\n", Green},
		{Success, 0, "0\n", "5\n", Red},

		{JSONValues, 0, `{"a": 1, "b": [2]} 3`, "{\"b\":[\n2],\"a\":1}\n3\n", Green},
		{JSONValues, 0, `"\u00e9\/"`, `"é/"`, Green},
		{JSONValues, 0, `[1.0, 1e3, 0.10, -0]`, `[1, 1000, 1E-1, 0]`, Green},
		{JSONValues, 0, `100000000000000000000`, `1e20`, Green},
		{JSONValues, 0, `9007199254740993`, `9007199254740992`, Red},
		{JSONValues, 0, `0.1`, `0.10000000000000001`, Red},
		{JSONValues, 0, `1e999999999999999999`, `1e999999999999999998`, Red},
		{JSONValues, 0, `[1, 2]`, `[2, 1]`, Red},
		{JSONValues, 0, `1 2`, `12`, Red},
		{JSONValues, 0, `1`, `"1"`, Red},
		{JSONValues, 0, `"1.0"`, `"1"`, Red},
		{JSONValues, 0, `{"a":null}`, `{}`, Red},
		{JSONValues, 0, `{"a":1,"a":2}`, `{"a":2}`, Red},
		{JSONValues, 0, `"\ud800"`, `"\ufffd"`, Red},
		{JSONValues, 0, `1 oops`, `1 oops`, Green},
		{JSONValues, 0, `1 oops`, `1  oops`, Red},
		{JSONValues, 0, `took 1.0`, `took 1`, Red},
		{JSONValues, 0, `[1]`, `[1] [`, Red},

		{Exact, 1e-12, "mean 0.6000000000000001\n", "mean 0.6\n", Green},
		{Exact, 1e-12, "1e+20,2.0ms", "100000000000000000000,2ms", Green},
		{Exact, 1e-12, "mean 0.601\n", "mean 0.6\n", Red},
		{Exact, 1e-12, "sum 0.6000000000000001\n", "mean 0.6\n", Red},
		{Exact, 1e-12, "0.5", "-0.5", Red},
		{Exact, 1e-12, "0.0", "1e-300", Red},
		{Exact, 1e-12, "1e-400", "5e-400", Red},
		{Exact, 1e-12, "1e400", "5e400", Red},
		{Exact, 1e-12, "9007199254740993", "9007199254740992", Red},
		{Exact, 1e-12, "v1.10", "v1.1", Red},
		{Exact, 1e-12, "1.10.2", "1.1.2", Red},
		{Exact, 1e-12, "0.5\n", "0.5\n0.5\n", Red},
		{JSONValues, 1e-12, `{"b":1.2345678901234567e19,"a":1}`, `{"a":1,"b":12345678901234568000}`, Green},
		{JSONValues, 1e-12, `["0.6000000000000001"]`, `["0.6"]`, Red},
		{JSONValues, 1e-12, `[0.6001]`, `[0.6]`, Red},
	}
	for _, tt := range tests {
		cfg := between(says(tt.left), says(tt.right))
		cfg.Policies = map[Stage]Policy{outputs: tt.policy}
		cfg.Tolerance = tt.tolerance
		if r := Check(t.Context(), cfg, numbered(1)); r.Verdict != tt.want {
			t.Errorf("%s within %g, %q and %q: got %s, want %s", tt.policy, tt.tolerance, tt.left, tt.right, told(r), tt.want)
		}
	}
}

func TestAFindingPointsPastWhatIsTolerated(t *testing.T) {
	cfg := between(says("0.30000000000000004\n7\n"), says("0.3\n8\n"))
	cfg.Tolerance = 1e-9
	if f := Check(t.Context(), cfg, numbered(1)).Findings[0]; f.At != "line 2" || f.Left != "7" || f.Right != "8" {
		t.Errorf("got %s against %s at %s", f.Left, f.Right, f.At)
	}
}

func TestEveryTwoSidesMustBeWithinTheTolerance(t *testing.T) {
	cfg := among(says("1.0"), says("1.09"), says("0.92"))
	cfg.Tolerance = 0.1
	if got, want := told(Check(t.Context(), cfg, numbered(1))), "red; difference: c differs from a and b"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func lowerCase(_ context.Context, text []byte) ([]byte, error) { return bytes.ToLower(text), nil }

func TestEachLooseningIsCountedWhereItWasNeeded(t *testing.T) {
	lines := func(texts ...string) toy {
		return func(_ context.Context, _, request string) (string, error) { return texts[request[0]-'0'], nil }
	}
	cfg := between(lines(`1`, `"A"`, `[ 1]`, `[ 2]`, `0.5`, `"a"`), lines(`1`, `"a"`, `[1]`, `[2.0]`, `0.5000001`, `"b"`))
	cfg.Filters = map[Stage]Filter{outputs: lowerCase}
	cfg.Policies = map[Stage]Policy{outputs: JSONValues, wishes: SortedLines}
	cfg.Tolerance = 1e-3
	r := Check(t.Context(), cfg, numbered(6))
	want := []Loosening{{"the filter of outputs", 1}, {`outputs = "json"`, 2}, {`wishes = "sorted"`, 0}, {"tolerance = 0.001", 1}}
	if diff := cmp.Diff(want, r.Loosened); diff != "" {
		t.Error(diff)
	}
	if len(r.Findings) != 1 || r.Findings[0].Case != "5" {
		t.Errorf("got %s, want a finding in the last case alone", told(r))
	}
}

func TestAFilterThatFailsIsNoVerdict(t *testing.T) {
	cfg := between(echo, echo)
	cfg.Filters = map[Stage]Filter{outputs: func(context.Context, []byte) ([]byte, error) { return nil, errors.New("no such command") }}
	if got, want := told(Check(t.Context(), cfg, numbered(1))), "broken filtering the outputs of 0: no such command"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatAFilterRefusesIsComparedAsItIs(t *testing.T) {
	cfg := between(echo, says("0"))
	cfg.Filters = map[Stage]Filter{outputs: func(context.Context, []byte) ([]byte, error) { return nil, ErrUnfiltered }}
	r := Check(t.Context(), cfg, numbered(2))
	want := []Remark{{"the filter of outputs failed, so the bytes were compared", 2, "0"}}
	if diff := cmp.Diff(want, r.Remarks); diff != "" || len(r.Findings) != 1 {
		t.Errorf("got %s, with\n%s", told(r), diff)
	}
}

func TestACaseMayHaveTermsOfItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func(ctx context.Context, _, request string) (string, error) {
			if request == "2" || request == "3" {
				select {
				case <-ctx.Done():
					return "", ctx.Err()
				case <-time.After(time.Minute):
					return "a\nb\n", nil
				}
			}
			return "b\na\n", nil
		}
		cases := numbered(6)
		cases[0].Terms = &Terms{Policies: map[Stage]Policy{outputs: SortedLines}}
		cases[2].Terms = &Terms{Timeout: time.Hour}
		cases[4].Skip = "not yet mended"
		cases[5].Terms = &Terms{Policies: map[Stage]Policy{outputs: Ignored}}
		cases[5].Trials[0].Laws = []Law{{Stage: wishes, Check: func(Observation) *Breach { return nil }}}
		r := Check(t.Context(), between(says("a\nb\n"), slow), cases)
		var red []string
		for _, f := range r.Findings {
			red = append(red, f.Case)
		}
		if got := strings.Join(red, " "); got != "1 3" || r.Cases != 5 {
			t.Errorf("of %d cases, there are findings in %s; want 5, and 1 3", r.Cases, got)
		}
		if diff := cmp.Diff([]Skip{{"4", "not yet mended"}}, r.Skipped); diff != "" {
			t.Error(diff)
		}
		if diff := cmp.Diff([]Loosening{{`outputs = "sorted"`, 1}, {`outputs = "ignored"`, 1}}, r.Loosened); diff != "" {
			t.Error(diff)
		}
	})
}
