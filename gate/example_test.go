package gate_test

import (
	"context"
	"fmt"
	"strings"

	"lockstep/gate"
)

const answers gate.Stage = "answers"

// A function is a side that needs no process, and so is its own session.
type function func(string) string

func (f function) Start(context.Context) (gate.Session[string], error) { return f, nil }
func (f function) Identity() gate.Identity                             { return gate.Identity{Name: "function"} }
func (f function) Close() error                                        { return nil }

func (f function) Observe(_ context.Context, _, request string) (gate.Observation, error) {
	return gate.Observation{answers: []byte(f(request) + "\n")}, nil
}

// casesOf makes a case of each word.
func casesOf(words ...string) (cases []gate.Case[string]) {
	for _, word := range words {
		trial := gate.Trial[string]{Name: "call", Request: word, Stages: []gate.Stage{answers}}
		cases = append(cases, gate.Case[string]{ID: word, Trials: []gate.Trial[string]{trial}})
	}
	return cases
}

// Two ways to write a word in capitals differ on one word of three.
func ExampleCheck() {
	cfg := gate.Config[string]{
		Left:   function(strings.ToUpper),
		Right:  function(strings.ToTitle),
		Stages: []gate.Stage{answers},
	}
	result := gate.Check(context.Background(), cfg, casesOf("go", "über", "ǆem"))
	fmt.Println(result.Verdict)
	for _, f := range result.Findings {
		fmt.Printf("%s, %s: %s against %s\n", f.Case, f.At, f.Left, f.Right)
	}
	// Output:
	// red
	// ǆem, line 1: ǄEM against ǅEM
}

// A known difference is counted apart, for as long as it stays the same.
func ExampleFinding_Accept() {
	ctx := context.Background()
	cases := casesOf("go", "ǆem")
	cfg := gate.Config[string]{
		Left:   function(strings.ToUpper),
		Right:  function(strings.ToTitle),
		Stages: []gate.Stage{answers},
	}
	known, err := gate.Check(ctx, cfg, cases).Findings[0].Accept("a digraph has a title case")
	if err != nil {
		fmt.Println(err)
		return
	}
	cfg.Accepted = map[string][]gate.Acceptance{known.Case: {known}}
	result := gate.Check(ctx, cfg, cases)
	fmt.Println(result.Verdict, "with", result.Totals.Accepted, "accepted")
	// Output: green with 1 accepted
}
