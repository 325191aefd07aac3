package gate

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"
)

// accepting returns acceptances for all that a check of one case finds.
func accepting(t *testing.T, cfg Config[string]) map[string][]Acceptance {
	t.Helper()
	accepted := map[string][]Acceptance{}
	for _, f := range Check(t.Context(), cfg, numbered(1)).Findings {
		all, err := f.Acceptances("known")
		if err != nil {
			t.Fatal(err)
		}
		accepted[f.Case] = append(accepted[f.Case], all...)
	}
	return accepted
}

func TestAnAcceptanceHoldsOnlyWhileBothSidesWriteTheSame(t *testing.T) {
	const differ = "red; difference: the sides differ"
	long, crash := strings.Repeat("line\n", maxOutput), breaks(errors.New("crash"))
	tests := []struct {
		name     string
		was, now [2]toy
		want     string
	}{
		{"the same", [2]toy{says("a"), says("b")}, [2]toy{says("a"), says("b")}, "green"},
		{"the left changes", [2]toy{says("a"), says("b")}, [2]toy{says("c"), says("b")}, differ},
		{"they swap", [2]toy{says("a"), says("b")}, [2]toy{says("b"), says("a")}, differ},
		{"they agree", [2]toy{says("a"), says("b")}, [2]toy{says("a"), says("a")},
			"red; stale: an accepted difference has gone: the sides agree there"},
		{"a change after what is kept", [2]toy{says("a" + long), says("b")}, [2]toy{says("a" + long + "!"), says("b")}, differ},
		{"a change before what is kept", [2]toy{says("x" + long + "a"), says("x" + long)}, [2]toy{says("y" + long + "a"), says("y" + long)}, differ},
		{"a byte becomes its escape", [2]toy{says("\xff"), says("b")}, [2]toy{says(`\xff`), says("b")}, differ},
		{"the same crash", [2]toy{says("a"), crash}, [2]toy{says("a"), crash}, "green"},
		{"a change beside a crash", [2]toy{says("a"), crash}, [2]toy{says("b"), crash}, "red; breakdown: the right side crashed"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			cfg := between(tt.now[0], tt.now[1])
			cfg.Accepted = accepting(t, between(tt.was[0], tt.was[1]))
			r := Check(t.Context(), cfg, numbered(1))
			switch got := told(r); {
			case got != tt.want:
				t.Errorf("got  %s\nwant %s", got, tt.want)
			case r.Verdict == Green && r.Totals != Tally{Comparisons: 1, Accepted: 1}:
				t.Errorf("the totals are %+v, want one accepted", r.Totals)
			case r.Verdict == Red && r.Findings[0].Outdates == nil:
				t.Error("the finding does not say which acceptance it outdates")
			}
		})
	}
}

func TestAnAcceptedCrashPinsWhatWasWrittenBeforeIt(t *testing.T) {
	crashesAfter := func(text string) toy {
		return func(context.Context, string, string) (string, error) { return text, errors.New("crash") }
	}
	pinned := accepting(t, between(says("a"), crashesAfter("a")))
	older := map[string][]Acceptance{"0": {pinned["0"][0]}}
	older["0"][0].BeforeCrash = ""
	tests := []struct {
		accepted map[string][]Acceptance
		text     string
		want     Verdict
	}{{pinned, "a", Green}, {pinned, "b", Red}, {pinned, "", Red}, {older, "b", Green}}
	for _, tt := range tests {
		cfg := between(says("a"), crashesAfter(tt.text))
		cfg.Accepted = tt.accepted
		if r := Check(t.Context(), cfg, numbered(1)); r.Verdict != tt.want {
			t.Errorf("with %+v, a crash after %q is %s, want %s", tt.accepted, tt.text, told(r), tt.want)
		}
	}
}

func TestACaseMayHaveSeveralKnownOutputs(t *testing.T) {
	var known []Acceptance
	for _, text := range []string{"old", "new"} {
		a := accepting(t, between(says("a"), says(text)))["0"][0]
		a.Also = true
		known = append(known, a)
	}
	for text, want := range map[string]Verdict{"old": Green, "new": Green, "other": Red, "a": Red} {
		cfg := between(says("a"), says(text))
		cfg.Accepted = map[string][]Acceptance{"0": known}
		r := Check(t.Context(), cfg, numbered(1))
		if r.Verdict != want || text == "other" && (len(r.Findings) != 1 || len(r.Findings[0].AlsoOutdates) != 1) {
			t.Errorf("%s is %s, want %s", text, told(r), want)
		}
	}
}

func TestAPatternHidesOnlyItsMatchesAndIsCounted(t *testing.T) {
	cfg := between(says("at 0x1f, 0x2 left"), says("at 0xaa, 0xb right"))
	cfg.Masks = []Mask{
		{Name: "address", Stage: outputs, Pattern: regexp.MustCompile(`0x[0-9a-f]+`)},
		{Name: "idle", Stage: outputs, Pattern: regexp.MustCompile(`z*`)},
	}
	r := Check(t.Context(), cfg, numbered(1))
	if got, want := r.Findings[0].Outputs[0].Left, "at {address}, {address} left"; got != want {
		t.Errorf("the left side shows %q, want %q", got, want)
	}
	if len(r.Masks) != 2 || r.Masks[0] != (MaskCount{"address", 4}) || r.Masks[1] != (MaskCount{"idle", 0}) {
		t.Errorf("the counts are %v", r.Masks)
	}
}

func TestWhatIsWaivedIsNotCompared(t *testing.T) {
	lacksOne := func(_ context.Context, _, request string) (string, error) {
		if request == "1" {
			return "", ErrWaived
		}
		return request, nil
	}
	r := Check(t.Context(), between(echo, lacksOne), numbered(3))
	if want := (Tally{Comparisons: 2, Agreements: 2, NotCompared: 1}); r.Verdict != Green || r.Totals != want {
		t.Errorf("got %s with %+v, want green with %+v", told(r), r.Totals, want)
	}
	if got := told(Check(t.Context(), between(echo, breaks(ErrWaived)), numbered(3))); got != "broken nothing was compared" {
		t.Errorf("with everything waived, got %s", got)
	}
}
