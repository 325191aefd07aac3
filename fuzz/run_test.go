package fuzz_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/internal/workbench/maker"
	"lockstep/plain"
)

// making returns the Maker of the programs that a function gives for each index.
func making(program func(index uint64) (string, error)) fuzz.Maker[plain.Request] {
	return func(_ context.Context, seed, index uint64) (plain.Case, error) {
		text, err := program(index)
		return plain.NewCase(maker.ID(seed, index), []byte(text), nil), err
	}
}

// taking returns a side that takes some time over each program.
func taking(d time.Duration, side gate.Side[plain.Request]) filter {
	return func(ctx context.Context, program string) string {
		select {
		case <-ctx.Done():
			return ""
		case <-time.After(d):
			return side.(filter)(ctx, program)
		}
	}
}

func manyWords() (text string) {
	for i := range 1000 {
		text += fmt.Sprintf("word%d\n", i)
	}
	return text
}

// The clock is synctest's, so no time passes but what the sides take.
func TestACampaignKeepsToItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := twoFaults()
		cfg.Left = taking(5*time.Second, cfg.Left)
		cfg.Jobs = 1
		campaign, dir := start(t, cfg)
		began := time.Now()
		result := campaign.Run(t.Context(), fuzz.Plan{Time: 30 * time.Second}, making(func(uint64) (string, error) { return manyWords() + "half\n", nil }))
		if took := time.Since(began); took > 30*time.Second+gate.DefaultTimeout {
			t.Errorf("it took %v", took)
		}
		if result.Verdict != gate.Red || len(hitsOf(t, result, dir)) != 1 || !strings.Contains(result.Findings[0].Saved, "unreduced-") {
			t.Fatalf("it is %s (%s), with %+v", result.Verdict, result.Reason, result.Findings)
		}
		want := []gate.Remark{{Text: "there was no time to finish reducing the finding", Cases: 1, First: "fuzz/0-0"}}
		if diff := cmp.Diff(want, result.Remarks); diff != "" {
			t.Error(diff)
		}
	})
}

func TestOneLongProgramDoesNotTakeAllTheTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := twoFaults()
		cfg.Left = taking(5*time.Second, cfg.Left)
		cfg.Jobs = 1
		campaign, dir := start(t, cfg)
		result := campaign.Run(t.Context(), fuzz.Plan{Time: 4 * time.Minute, Cases: 7}, making(func(index uint64) (string, error) {
			if index == 6 {
				return "half\n", nil
			}
			return fmt.Sprintf("case%d\n%shalf\n", index, manyWords()), nil
		}))
		var hits []int
		for _, f := range result.Findings {
			hits = append(hits, f.Hits)
		}
		// One long program has a turn and three more are saved. The short one is still reduced.
		if diff := cmp.Diff([]int{3, 1, 1, 1, 1}, hits); diff != "" || hitsOf(t, result, dir)["half"] != 1 {
			t.Errorf("after %d cases: %s", result.Cases, diff)
		}
	})
}

func TestASeedThatGivesNothingCostsOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loops := filter(func(ctx context.Context, program string) string {
			if program == "loop" {
				<-ctx.Done()
				return ""
			}
			return program
		})
		campaign, _ := start(t, gate.Config[plain.Request]{Left: loops, Right: loops, Stages: plain.Stages(), Patience: time.Second})
		result := campaign.Run(t.Context(), fuzz.Plan{Cases: 30}, making(func(index uint64) (string, error) {
			if index%3 == 0 {
				return "", maker.ErrSeedLost
			}
			return []string{1: "loop", 2: "fine"}[index%3], nil
		}))
		if result.Verdict != gate.Green || result.Cases != 20 {
			t.Errorf("it is %s (%s) after %d cases", result.Verdict, result.Reason, result.Cases)
		}
		want := []gate.Remark{
			{Text: "the seed gave no program (the first time, failed)", Cases: 10, First: "fuzz/0-0"},
			{Text: "no side finished the program, so it was not compared", Cases: 10, First: "fuzz/0-1"},
		}
		if diff := cmp.Diff(want, result.Remarks); diff != "" {
			t.Error(diff)
		}
	})
}

func TestAMakerThatStopsWorkingBreaksTheCampaign(t *testing.T) {
	for _, tt := range []struct {
		from uint64
		err  error
		want string
	}{
		{0, maker.ErrSeedLost, "10 seeds in a row gave no case"},
		{5, maker.ErrSeedLost, "100 seeds in a row gave no case"},
		{5, errors.New("no grammar"), "no grammar"},
	} {
		campaign, _ := start(t, capitals())
		result := campaign.Run(t.Context(), fuzz.Plan{Cases: 1000}, making(func(index uint64) (string, error) {
			if index >= tt.from {
				return "", tt.err
			}
			return "fine", nil
		}))
		if result.Verdict != gate.Broken || !strings.HasPrefix(result.Reason, tt.want) || result.Cases != int(tt.from) {
			t.Errorf("with %v from %d: it is %s (%s) after %d cases", tt.err, tt.from, result.Verdict, result.Reason, result.Cases)
		}
	}
}
