package mutate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"lockstep/corpus"
	"lockstep/gate"
	"lockstep/internal/testing/testenv"
)

// A puppet is a side that takes some time over each request, and then answers.
type puppet struct {
	takes  time.Duration
	answer func() (string, error)
}

func saying(text string) func() (string, error) { return func() (string, error) { return text, nil } }

func (p puppet) Start(context.Context) (gate.Session[corpus.Request], error) { return p, nil }
func (puppet) Identity() gate.Identity                                       { return gate.Identity{} }
func (puppet) Close() error                                                  { return nil }

func (p puppet) Observe(ctx context.Context, _ string, _ corpus.Request) (gate.Observation, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(p.takes):
	}
	text, err := p.answer()
	return gate.Observation{"runs": []byte(text)}, err
}

// A mutant's side is wrapped and the other is not, which must make no difference.
func TestARuntimeThatIsUnchangedSurvives(t *testing.T) {
	cases, err := corpus.Outline(corpus.Stages())
	if err != nil {
		t.Fatal(err)
	}
	cases = slices.DeleteFunc(cases, func(c corpus.Case) bool { return !strings.HasPrefix(c.ID, "paths/") || strings.Contains(c.ID, "~") })
	for i, c := range cases {
		cases[i] = c.Made()
	}
	side := corpus.Side{Command: []string{testenv.Build(t, "./cmd/fastrt")}}
	trial := &trial{
		run:   &run{Options: Options{Cases: cases, Timeout: time.Minute}},
		clean: [2]gate.Side[corpus.Request]{side, side}, suspect: &watched{Side: side},
	}
	if err := trial.search(t.Context(), slices.Repeat([]bool{true}, len(cases))); err != nil || trial.Fate != gate.Survived || len(cases) == 0 {
		t.Errorf("in %d cases: %s (%s, %v)", len(cases), trial.Fate, trial.Detail, err)
	}
}

func TestFates(t *testing.T) {
	calls := 0
	quick, slow, hung := puppet{0, saying("a")}, puppet{3 * time.Second, saying("a")}, puppet{time.Hour, saying("a")}
	for name, tt := range map[string]struct {
		clean, mutant puppet
		reached       bool
		want          gate.Fate
	}{
		"the same":        {quick, quick, true, gate.Survived},
		"only slower":     {quick, slow, true, gate.Survived},
		"never run":       {quick, puppet{0, saying("b")}, false, gate.Survived},
		"different":       {quick, puppet{0, saying("b")}, true, gate.Caught},
		"crashing":        {quick, puppet{0, func() (string, error) { return "", errors.New("crashed") }}, true, gate.Caught},
		"hanging":         {quick, hung, true, gate.TimedOut},
		"in a slow case":  {slow, hung, true, gate.Misjudged},
		"in a hung case":  {hung, hung, true, gate.Misjudged},
		"in a flaky case": {puppet{0, func() (string, error) { calls++; return fmt.Sprint(calls), nil }}, quick, true, gate.Misjudged},
	} {
		synctest.Test(t, func(t *testing.T) {
			cases := []corpus.Case{{ID: "c", Trials: []gate.Trial[corpus.Request]{{Stages: []gate.Stage{"runs"}}}}}
			trial := &trial{
				run:   &run{Options: Options{Cases: cases, Timeout: 10 * time.Second}},
				clean: [2]gate.Side[corpus.Request]{tt.clean, tt.clean}, suspect: &watched{Side: tt.mutant},
			}
			if err := trial.search(t.Context(), []bool{tt.reached}); err != nil || trial.Fate != tt.want {
				t.Errorf("%s: got %s (%s, %v), want %s", name, trial.Fate, trial.Detail, err, tt.want)
			}
		})
	}
}
