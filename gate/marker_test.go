package gate

import (
	"context"
	"testing"
)

// A rounded request marks whatever was said to it as "about".
type rounded struct{}

func (*rounded) Mark(seen Observation, _ string) { seen[outputs] = []byte("about") }

// A parrot is a side that always says the same.
type parrot string

func (p parrot) Start(context.Context) (Session[rounded], error) { return p, nil }
func (parrot) Identity() Identity                                { return Identity{} }
func (parrot) Close() error                                      { return nil }

func (p parrot) Observe(context.Context, string, rounded) (Observation, error) {
	return Observation{outputs: []byte(p)}, nil
}

func TestAMarkerChangesWhatLawsSeeAndNotWhatIsCompared(t *testing.T) {
	cases := []Case[rounded]{{ID: "c", Trials: []Trial[rounded]{{Name: "run", Stages: []Stage{outputs}, Laws: []Law{wish("about")}}}}}
	for right, want := range map[parrot]string{"1": "green", "2": "red; difference: the sides differ"} {
		cfg := Config[rounded]{Left: parrot("1"), Right: right, Stages: []Stage{outputs, wishes}}
		if got := told(Check(t.Context(), cfg, cases)); got != want {
			t.Errorf("1 against %s is %q, want %q", right, got, want)
		}
	}
}
