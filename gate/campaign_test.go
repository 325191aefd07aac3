package gate_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"lockstep/gate"
)

// A maker of cases can learn how each one went.
func ExampleAccount() {
	cfg := gate.Config[string]{
		Left:   function(strings.ToUpper),
		Right:  function(strings.ToTitle),
		Stages: []gate.Stage{answers},
		Judged: func(c *gate.Case[string], a gate.Account) {
			fmt.Printf("%s: differed %t, and the first side wrote %s", c.ID, a.Differed, a.Seen[0][answers])
		},
	}
	gate.Check(context.Background(), cfg, casesOf("go", "ǆem"))
	// Output:
	// go: differed false, and the first side wrote GO
	// ǆem: differed true, and the first side wrote ǄEM
}

func TestATimeLimitDropsTheCasesThatAreStillBeingMade(t *testing.T) {
	stopped := make(chan struct{})
	cfg := gate.Config[string]{
		Left: function(strings.ToUpper), Right: function(strings.ToUpper), Stages: []gate.Stage{answers},
		Jobs: 1, TimeLimit: time.Second, Stopping: func() { close(stopped) },
	}
	made := 0
	result := gate.Stream(t.Context(), cfg, func() func() gate.Case[string] {
		return func() gate.Case[string] {
			made++
			if made > 1 {
				<-stopped
			}
			return casesOf("go")[0]
		}
	})
	if result.Verdict != gate.Green || result.Cases != 1 {
		t.Errorf("it is %s (%s) after %d cases", result.Verdict, result.Reason, result.Cases)
	}
}
