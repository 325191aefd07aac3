package fuzz_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/internal/testing/testenv"
	"lockstep/internal/workbench/reduce"
	"lockstep/plain"
)

func newReducer(t *testing.T, cfg gate.Config[plain.Request]) *fuzz.Reducer[plain.Request] {
	t.Helper()
	reducer, err := fuzz.NewPlainReducer(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(reducer.Close)
	return reducer
}

// reduced returns what a reducer makes of a program, which must have a finding.
func reduced(t rapid.TB, reducer *fuzz.Reducer[plain.Request], program string) string {
	t.Helper()
	found, err := reducer.Judge(context.Background(), plain.NewCase("case.txt", []byte(program), nil))
	if found == nil || err != nil {
		t.Fatalf("%q has no finding: %v", program, err)
	}
	small, _ := reducer.Reduce(context.Background(), *found)
	return string(small.Case.Program)
}

func prints(text string) filter { return func(context.Context, string) string { return text } }

func TestAReductionKeepsJustTheLinesThatMatter(t *testing.T) {
	faulty := filter(func(_ context.Context, program string) string {
		words := strings.Fields(program)
		return fmt.Sprintln(slices.Contains(words, "open") && slices.Contains(words, "shut"))
	})
	reducer := newReducer(t, gate.Config[plain.Request]{Left: prints("false\n"), Right: faulty, Stages: plain.Stages()})
	testenv.Property(t, func(t *rapid.T) {
		filler := rapid.SliceOfN(rapid.SampledFrom([]string{"a b\n", "c\n", "\n"}), 0, 4)
		program := slices.Concat(filler.Draw(t, "before"), []string{"open\n"}, filler.Draw(t, "between"), []string{"shut\n"})
		if got := reduced(t, reducer, strings.Join(program, "")); !slices.Equal(strings.Fields(got), []string{"open", "shut"}) {
			t.Errorf("got %q", got)
		}
	})
}

func TestHungTriesOfEitherSideAreCharged(t *testing.T) {
	var program string
	for i := range 4 * reduce.MaxHangs {
		program += fmt.Sprintf("line%d\n", i)
	}
	for _, side := range []string{"left", "right"} {
		t.Run(side, func(t *testing.T) {
			t.Parallel()
			hangs := 0
			fragile := filter(func(ctx context.Context, text string) string {
				if text != program {
					hangs++
					<-ctx.Done()
					return ""
				}
				return "1\n"
			})
			cfg := gate.Config[plain.Request]{Left: fragile, Right: prints("2\n"), Stages: plain.Stages(), Timeout: 5 * time.Millisecond}
			if side == "right" {
				cfg.Left, cfg.Right = cfg.Right, cfg.Left
			}
			if got := reduced(t, newReducer(t, cfg), program); got != program {
				t.Errorf("it was reduced to %q", got)
			}
			if hangs == 0 || hangs > reduce.MaxHangs {
				t.Errorf("%d tries hung, want from 1 to %d", hangs, reduce.MaxHangs)
			}
		})
	}
}

// oneRunIn returns a side that prints the program, but misspells "needle" in every nth run.
func oneRunIn(n int) filter {
	runs := 0
	return func(_ context.Context, program string) string {
		runs++
		if runs%n == 1 {
			return strings.ReplaceAll(program, "needle", "noodle")
		}
		return program
	}
}

func echo(_ context.Context, program string) string { return program }

// addresses returns a side that prints the program, with a new number for "address" in each run.
func addresses() filter {
	var runs atomic.Int64
	return func(_ context.Context, program string) string {
		return strings.ReplaceAll(program, "address", fmt.Sprint(runs.Add(1)))
	}
}

func TestFlakyDifferencesAreReduced(t *testing.T) {
	for want, flaky := range map[string]filter{"needle": oneRunIn(5), "address": addresses()} {
		reducer := newReducer(t, gate.Config[plain.Request]{Left: filter(echo), Right: flaky, Stages: plain.Stages()})
		if got := reduced(t, reducer, "a\nb\n"+want+"\nc\nd\n"); strings.TrimSpace(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
