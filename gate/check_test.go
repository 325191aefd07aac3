package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

const (
	outputs Stage = "outputs"
	wishes  Stage = "wishes"
)

// A toy is a side, and its own session, that answers a request with one text.
type toy func(ctx context.Context, dir, request string) (string, error)

func (s toy) Start(context.Context) (Session[string], error) {
	if s == nil {
		return nil, errors.New("no such command")
	}
	return s, nil
}

func (s toy) Observe(ctx context.Context, dir, request string) (Observation, error) {
	text, err := s(ctx, dir, request)
	return Observation{outputs: []byte(text)}, err
}

func (toy) Identity() Identity { return Identity{Name: "toy"} }
func (toy) Close() error       { return nil }

func says(text string) toy {
	return func(context.Context, string, string) (string, error) { return text, nil }
}

func breaks(err error) toy {
	return func(context.Context, string, string) (string, error) { return "", err }
}

func echo(_ context.Context, _, request string) (string, error) { return request, nil }

func hangs(ctx context.Context, _, _ string) (string, error) {
	<-ctx.Done()
	return "", ctx.Err()
}

// counts is a side that never says the same thing twice.
func counts() toy {
	var n atomic.Int32
	return func(context.Context, string, string) (string, error) { return fmt.Sprint(n.Add(1)), nil }
}

// numbered returns n cases, each of which sends its own number.
func numbered(n int, laws ...Law) []Case[string] {
	cases := make([]Case[string], n)
	for i := range cases {
		id := fmt.Sprint(i)
		cases[i] = Case[string]{ID: id, Program: []byte(id), Trials: []Trial[string]{
			{Name: "run", Request: id, Stages: []Stage{outputs}, Laws: laws},
		}}
	}
	return cases
}

func between(l, r toy) Config[string] {
	return Config[string]{Left: l, Right: r, Stages: []Stage{outputs, wishes}}
}

func wish(want string) Law {
	return Law{Stage: wishes, Name: "it says " + want, Check: func(seen Observation) *Breach {
		if got := string(seen[outputs]); got != want {
			return &Breach{At: "the output", Want: want, Got: got}
		}
		return nil
	}}
}

// told is a result in a line: the verdict, the reason and each finding.
func told(r *Result) string {
	text := strings.TrimSpace(string(r.Verdict) + " " + r.Reason)
	for _, f := range r.Findings {
		text += fmt.Sprintf("; %s: %s", f.Kind, f.Summary)
	}
	return text
}

func TestVerdicts(t *testing.T) {
	crash := errors.New("exit status 2")
	tests := []struct {
		name        string
		left, right toy
		cases       []Case[string]
		want        string
	}{
		{"agreement", echo, echo, numbered(1, wish("0")), "green"},
		{"a difference", echo, says("1"), numbered(1), "red; difference: the sides differ"},
		{"a shared mistake", echo, echo, numbered(1, wish("1")), "red; breach: both sides break the rule that it says 1"},
		{"one side's mistake", echo, says("1"), numbered(1, wish("0")),
			"red; difference: the sides differ; breach: the right side breaks the rule that it says 0"},
		{"one crash", breaks(crash), echo, numbered(1), "red; breakdown: the left side crashed"},
		{"garble", echo, breaks(ErrGarbled), numbered(1), "red; breakdown: the right side wrote something unreadable"},
		{"one hang", echo, hangs, numbered(1), "red; breakdown: the right side timed out"},
		{"two crashes", breaks(crash), breaks(crash), numbered(1), "red; inconclusive: neither side answered"},
		{"two hangs", hangs, hangs, numbered(1), "red; inconclusive: neither side answered"},
		{"noise", says("x"), counts(), numbered(1), "red; flaky: the right side differs from itself"},
		{"no cases", echo, echo, nil, "broken nothing was compared"},
		{"no side", echo, nil, numbered(1), "broken the right side did not start: no such command"},
		{"a side that always hangs", hangs, echo, numbered(100),
			"red stopped early: 3 cases timed out" + strings.Repeat("; breakdown: the left side timed out", 3)},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				if got := told(Check(t.Context(), between(tt.left, tt.right), tt.cases)); got != tt.want {
					t.Errorf("got  %s\nwant %s", got, tt.want)
				}
			})
		})
	}
}

func TestATimeoutHasACauseThatSidesAndCallersCanTest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cause error
		waits := func(ctx context.Context, _, _ string) (string, error) {
			<-ctx.Done()
			cause = context.Cause(ctx)
			return "", ctx.Err()
		}
		f := Check(t.Context(), between(breaks(errors.New("it timed out")), waits), numbered(1)).Findings[0]
		if cause != ErrTimedOut || f.Failure != Hung {
			t.Errorf("the side saw the cause %v, and the finding has the failure %q", cause, f.Failure)
		}
		f = Check(t.Context(), between(breaks(errors.New("it timed out")), echo), numbered(1)).Findings[0]
		if f.Failure != Crashed {
			t.Errorf("a crash that speaks of a timeout has the failure %q", f.Failure)
		}
	})
}

func TestBreakdownsAreNeverCountedAsAgreements(t *testing.T) {
	crash := breaks(errors.New("crash"))
	r := Check(t.Context(), between(crash, crash), numbered(2, wish("0")))
	if want := (Tally{Comparisons: 4, Inconclusive: 4}); r.Totals != want {
		t.Errorf("the totals are %+v, want %+v", r.Totals, want)
	}
}

func TestAFlakyFindingKeepsTheFirstOutputs(t *testing.T) {
	f := Check(t.Context(), between(counts(), says("x")), numbered(1)).Findings[0]
	if want := "in the outputs, at line 1, it wrote 1 and then 2"; f.Left != "1" || f.Right != "x" || f.Again != want {
		t.Errorf("got %+v", f)
	}
}

func TestMasksHideOnlyTheValueAtTheirPath(t *testing.T) {
	const base = `{"a":{"time":1.5,"next":1},"time":"x"}`
	for other, want := range map[string]Verdict{
		`{"a":{"time":-20,"next":1},"time":"x"}`:   Green,
		`{"a":{"time":"1.5","next":1},"time":"x"}`: Red,
		`{"a":{"time":null,"next":1},"time":"x"}`:  Red,
		`{"a":{"next":1},"time":"x"}`:              Red,
		`{"a":{"time": 1.5,"next":1},"time":"x"}`:  Red,
		`{"a":{"time":1.5,"next":2},"time":"x"}`:   Red,
		`{"a":{"time":1.5,"next":1},"time":"y"}`:   Red,
	} {
		cfg := between(says(base), says(other))
		cfg.Masks = []Mask{{Name: "at", Stage: outputs, Path: []string{"a", "time"}}}
		if got := Check(t.Context(), cfg, numbered(1)).Verdict; got != want {
			t.Errorf("against %s the verdict is %s, want %s", other, got, want)
		}
	}
}

func TestEachSideGetsTheSameDirectoryAfresh(t *testing.T) {
	// Each side reports what it finds, then spoils it.
	spoil := func(_ context.Context, dir, _ string) (string, error) {
		names, _ := filepath.Glob(filepath.Join(dir, "*"))
		data, err := os.ReadFile(filepath.Join(dir, "sub", "a"))
		return fmt.Sprintf("%s %s", names, data), errors.Join(err,
			os.WriteFile(filepath.Join(dir, "sub", "a"), []byte("spoiled"), 0o666),
			os.WriteFile(filepath.Join(dir, "litter"), nil, 0o666))
	}
	cases := numbered(3, wish("[{ROOT}/sub] fresh"))
	for i := range cases {
		cases[i].Files = []File{{Name: "sub/a", Data: []byte("fresh")}}
	}
	if r := Check(t.Context(), between(spoil, spoil), cases); r.Verdict != Green {
		t.Errorf("got %+v", r)
	}
	cases[0].Files[0].Name = "../a"
	if r := Check(t.Context(), between(spoil, spoil), cases); r.Verdict != Broken {
		t.Errorf("with a file outside the directory, got %s", told(r))
	}
}

func TestTheResultDoesNotDependOnJobs(t *testing.T) {
	// Later cases finish sooner, and every seventh differs.
	uneven := func(_ context.Context, dir, request string) (string, error) {
		var n int
		fmt.Sscan(request, &n)
		time.Sleep(time.Duration(100-n) * time.Millisecond)
		if n%7 == 0 {
			return dir, nil
		}
		return request, nil
	}
	synctest.Test(t, func(t *testing.T) {
		for _, limit := range []struct{ max, found int }{{0, 8}, {3, 3}} {
			cfg := between(echo, uneven)
			cfg.MaxFindings, cfg.Jobs = limit.max, 1
			one := Check(t.Context(), cfg, numbered(50))
			cfg.Jobs = 16
			if diff := cmp.Diff(one, Check(t.Context(), cfg, numbered(50))); diff != "" {
				t.Errorf("one job against many:\n%s", diff)
			}
			if len(one.Findings) != limit.found {
				t.Errorf("there are %d findings, want %d", len(one.Findings), limit.found)
			}
		}
	})
}

func TestProgramsAreCountedOnce(t *testing.T) {
	endings := []Ending{Finished, Failed, Limited, Refused, Refused}
	cases := numbered(len(endings))
	for i, ending := range endings {
		cases[i].Trials[0].Ending = func(Observation) Ending { return ending }
	}
	cases[4].Program, cases[4].OwnBudget = cases[0].Program, true
	want := Programs{Distinct: 4, OK: 1, Stopped: 2, AtLimit: 1, Refused: 1, OwnBudget: 1}
	if got := Check(t.Context(), between(echo, echo), cases).Programs; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTrialsFollowFromWhatWasSeen(t *testing.T) {
	cases := numbered(1)
	cases[0].Trials[0].Then = func(seen Observation) []Trial[string] {
		return []Trial[string]{{Name: "again", Request: string(seen[outputs]) + "!", Laws: []Law{wish("?")}}}
	}
	r := Check(t.Context(), between(echo, echo), cases)
	if len(r.Findings) != 1 || r.Findings[0].Trial != "again" || r.Findings[0].Left != "0!" {
		t.Errorf("got %+v", r.Findings)
	}
}

func TestAnOddTemporaryDirectoryChangesNothing(t *testing.T) {
	odd := filepath.Join(t.TempDir(), "é,%")
	if err := os.Mkdir(odd, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", odd)
	quote := func(_ context.Context, dir, _ string) (string, error) { return fmt.Sprintf("%+q", dir), nil }
	if r := Check(t.Context(), between(quote, quote), numbered(1, wish(`"{ROOT}"`))); r.Verdict != Green {
		t.Errorf("got %+v", r)
	}
}

func TestAnInterruptIsNotGreenAndLeavesNothing(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	cfg := between(echo, echo)
	cfg.Progress = func(int) { interrupt() }
	if r := Check(ctx, cfg, numbered(1000)); told(r) != "broken interrupted" || r.Complete {
		t.Errorf("got %s, complete: %v", told(r), r.Complete)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestASideMaySayWhatTimedOut(t *testing.T) {
	slow := func(ctx context.Context, _, _ string) (string, error) {
		<-ctx.Done()
		return "", fmt.Errorf("the compiler %w", context.Cause(ctx))
	}
	cfg := between(slow, echo)
	cfg.Timeout = 10 * time.Millisecond
	r := Check(t.Context(), cfg, numbered(1))
	if len(r.Findings) != 1 || r.Findings[0].Left != "the compiler timed out after 10ms" {
		t.Errorf("got %+v", r.Findings)
	}
}
