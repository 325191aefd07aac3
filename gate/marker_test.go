package gate

import (
	"context"
	"testing"
)

// A rounding is a toy that marks whatever it said as "about".
type rounding struct{ toy }

func (s rounding) Start(context.Context) (Session[string], error) { return s, nil }

func (rounding) Mark(seen Observation, _ string) { seen[outputs] = []byte("about") }

func TestAMarkerChangesWhatLawsSeeAndNotWhatIsCompared(t *testing.T) {
	for right, want := range map[string]string{"1": "green", "2": "red; difference: the sides differ"} {
		cfg := between(nil, nil)
		cfg.Left, cfg.Right = rounding{says("1")}, rounding{says(right)}
		if got := told(Check(t.Context(), cfg, numbered(1, wish("about")))); got != want {
			t.Errorf("1 against %s is %q, want %q", right, got, want)
		}
	}
}
