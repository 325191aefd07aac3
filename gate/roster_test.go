package gate

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// among returns a Config of sides that are called a, b, c and so on.
func among(sides ...Side[string]) Config[string] {
	cfg := Config[string]{Stages: []Stage{outputs, wishes}, Names: strings.Split("abcdef"[:len(sides)], "")}
	cfg.SetSides(sides)
	return cfg
}

func TestTheOddOneOutIsNamed(t *testing.T) {
	x, y, z := says("x"), says("y"), says("z")
	crash := breaks(errors.New("crash"))
	tests := []struct {
		sides  []Side[string]
		want   string
		groups string
	}{
		{[]Side[string]{x, x, x}, "green", ""},
		{[]Side[string]{x, y}, "red; difference: the sides differ", "a b"},
		{[]Side[string]{x, x, y}, "red; difference: c differs from a and b", "ab c"},
		{[]Side[string]{y, x, x}, "red; difference: a differs from b and c", "bc a"},
		{[]Side[string]{x, y, z}, "red; difference: a, b and c differ", "a b c"},
		{[]Side[string]{z, x, y, x}, "red; difference: a and c differ from b and d", "bd a c"},
		{[]Side[string]{x, crash, x}, "red; breakdown: b crashed", "ac b"},
		{[]Side[string]{crash, crash, x}, "red; breakdown: a and b crashed", "ab c"},
		{[]Side[string]{x, crash, y}, "red; breakdown: b crashed; difference: a and c differ", "a b c"},
		{[]Side[string]{crash, crash, crash}, "red; inconclusive: no side answered", "abc"},
		{[]Side[string]{x, x, counts()}, "red; flaky: c differs from itself", "ab c"},
		{[]Side[string]{breaks(ErrWaived), x, y}, "red; difference: b and c differ", "b c"},
		{[]Side[string]{x, breaks(ErrWaived), x}, "green", ""},
		{[]Side[string]{breaks(ErrWaived), x, breaks(ErrWaived)}, "broken nothing was compared", ""},
	}
	for _, tt := range tests {
		r := Check(t.Context(), among(tt.sides...), numbered(1))
		var groups []string
		if len(r.Findings) > 0 {
			for _, group := range r.Findings[0].Groups {
				groups = append(groups, strings.Join(group, ""))
			}
		}
		if got := told(r); got != tt.want || strings.Join(groups, " ") != tt.groups {
			t.Errorf("got  %s, in the groups %s\nwant %s, in the groups %s", got, groups, tt.want, tt.groups)
		}
	}
}

func TestALawIsCheckedOfEverySide(t *testing.T) {
	r := Check(t.Context(), among(says("0"), says("0"), says("1")), numbered(1, wish("0")))
	if got, want := told(r), "red; difference: c differs from a and b; breach: c breaks the rule that it says 0"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestPairingsSayWhoAgreesWithWhom(t *testing.T) {
	lacksOne := toy(func(_ context.Context, _, request string) (string, error) {
		if request == "1" {
			return "", ErrWaived
		}
		return request, nil
	})
	r := Check(t.Context(), among(toy(echo), says("2"), lacksOne), numbered(4))
	want := []Pairing{{[2]string{"a", "b"}, 4, 1}, {[2]string{"a", "c"}, 3, 3}, {[2]string{"b", "c"}, 3, 1}}
	if diff := cmp.Diff(want, r.Pairings); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]Remark{{"c has no answer, and is not compared", 1, "1"}}, r.Remarks); diff != "" {
		t.Error(diff)
	}
}

func TestAnAcceptanceCoversOnlyTheSidesThatItNames(t *testing.T) {
	x, y, z := says("x"), says("y"), says("z")
	tests := []struct {
		name     string
		was, now []Side[string]
		want     string
	}{
		{"the same", []Side[string]{x, y, z}, []Side[string]{x, y, z}, "green"},
		{"another side joins the odd one", []Side[string]{x, y, x}, []Side[string]{x, y, y}, "red; difference: a differs from b and c"},
		{"a side is added that agrees", []Side[string]{x, y}, []Side[string]{x, y, x}, "green"},
		{"a side is added that does not", []Side[string]{x, y}, []Side[string]{x, y, z}, "red; difference: a, b and c differ"},
		{"the odd one is not there", []Side[string]{x, x, y}, []Side[string]{x, x}, "green"},
		{"the odd one has no answer", []Side[string]{x, x, y}, []Side[string]{x, x, breaks(ErrWaived)}, "green"},
		{"one of two is mended", []Side[string]{x, y, z}, []Side[string]{x, y, x},
			"red; stale: an accepted difference has gone: the sides agree there"},
	}
	for _, tt := range tests {
		cfg := among(tt.now...)
		cfg.Accepted = accepting(t, among(tt.was...))
		if got := told(Check(t.Context(), cfg, numbered(1))); got != tt.want {
			t.Errorf("%s:\ngot  %s\nwant %s", tt.name, got, tt.want)
		}
	}
}

// A script is a side that gives one observation, whatever it is asked.
type script Observation

func (s script) Start(context.Context) (Session[string], error) { return s, nil }
func (script) Identity() Identity                               { return Identity{} }
func (script) Close() error                                     { return nil }

func (s script) Observe(context.Context, string, string) (Observation, error) {
	return Observation(s), nil
}

func TestASideIsComparedOnlyInTheStagesThatItReached(t *testing.T) {
	const compile, words Stage = "compile", "words"
	runs := func(text string) script {
		return script{compile: []byte(compiled), outputs: []byte(text), words: nil}
	}
	fails := script{compile: []byte("failed\n"), words: []byte("no such type")}
	onlyOutput := script{compile: []byte(compiled), outputs: []byte("x")}
	tests := []struct {
		sides []Side[string]
		want  string
		right string
	}{
		{[]Side[string]{runs("x"), fails}, "red; difference: the right side did not compile it", "did not compile it: no such type"},
		{[]Side[string]{runs("x"), fails, runs("y")}, "red; difference: b did not compile it; difference: a and c differ", "did not compile it: no such type"},
		{[]Side[string]{fails, fails}, "green", ""},
		{[]Side[string]{runs("x"), onlyOutput}, "green", ""},
		{[]Side[string]{runs("y"), onlyOutput}, "red; difference: the sides differ", "x (and no line feed)"},
	}
	for _, tt := range tests {
		cfg := among(tt.sides...)
		cfg.Stages = []Stage{compile, outputs, words}
		cfg.Sparse = true
		cfg.CompileStage = compile
		cfg.Complaint = func(seen Observation) string { return string(seen[words]) }
		cases := numbered(1)
		cases[0].Trials[0].Stages = []Stage{outputs, words}
		r := Check(t.Context(), cfg, cases)
		if got := told(r); got != tt.want {
			t.Errorf("got  %s\nwant %s", got, tt.want)
		} else if r.Verdict == Red && !strings.HasPrefix(tt.right, r.Findings[0].Right) {
			t.Errorf("%s: the finding has %q on the right, want %q", got, r.Findings[0].Right, tt.right)
		}
	}
}
