package fuzz_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lockstep/fuzz"
	"lockstep/gate"
	"lockstep/plain"
)

// twoFaults has a right side that is wrong about the words "half" and "zero".
func twoFaults() gate.Config[plain.Request] {
	printing := func(half, zero string) filter {
		return func(_ context.Context, program string) (printed string) {
			for word := range strings.FieldsSeq(program) {
				printed += map[string]string{"half": half, "zero": zero}[word]
			}
			return printed
		}
	}
	return gate.Config[plain.Request]{Left: printing("0.5\n", "0\n"), Right: printing("5e-1\n", "-0\n"), Stages: plain.Stages()}
}

func casesOf(programs ...string) (cases []plain.Case) {
	for i, program := range programs {
		cases = append(cases, plain.NewCase(fmt.Sprint(i, ".txt"), []byte(program), nil))
	}
	return cases
}

// start returns a campaign, and the directory of its findings.
func start(t *testing.T, cfg gate.Config[plain.Request]) (*fuzz.Campaign[plain.Request], string) {
	t.Helper()
	dir := t.TempDir()
	campaign, err := fuzz.Start(cfg, newReducer(t, cfg), dir, filepath.Base)
	if err != nil {
		t.Fatal(err)
	}
	return campaign, dir
}

// hitsOf returns the hits of each finding, by the program that is saved for it.
func hitsOf(t *testing.T, result *gate.Result, dir string) map[string]int {
	t.Helper()
	hits := map[string]int{}
	for _, f := range result.Findings {
		saved, err := os.ReadFile(f.Saved)
		if err != nil || string(saved) != f.Program {
			t.Errorf("the file of %q holds %q (%v)", f.Program, saved, err)
		}
		hits[strings.TrimSpace(f.Program)] = f.Hits
	}
	if files, _ := os.ReadDir(dir); len(files) != len(result.Findings) {
		t.Errorf("%d findings left the files %v", len(result.Findings), files)
	}
	return hits
}

func TestFindingsAreGroupedByCause(t *testing.T) {
	campaign, dir := start(t, twoFaults())
	var announced int
	campaign.Found = func(gate.Finding) { announced++ }
	programs := []string{"a\nzero\n", "b\n", "zero c\n"}
	for i := range 20 { // more than are always reduced
		programs = append(programs, fmt.Sprintf("x%d\nhalf\n", i))
	}
	result := campaign.Try(t.Context(), gate.Each(casesOf(programs...)))
	if diff := cmp.Diff(map[string]int{"zero": 2, "half": 20}, hitsOf(t, result, dir)); diff != "" {
		t.Error(diff)
	}
	if result.Verdict != gate.Red || announced != 2 {
		t.Errorf("it is %s, and announced %d findings", result.Verdict, announced)
	}
}

func TestTheCauseOfAnAcceptedDifferenceIsOnlyCounted(t *testing.T) {
	known := casesOf("old\nhalf\n")
	acceptance, err := gate.Check(t.Context(), twoFaults(), known).Findings[0].Accept("either spelling will do")
	if err != nil {
		t.Fatal(err)
	}
	campaign, dir := start(t, twoFaults())
	campaign.Know(known, map[string][]gate.Acceptance{known[0].ID: {acceptance}})
	result := campaign.Try(t.Context(), gate.Each(casesOf("half new\n", "zero\n")))
	if diff := cmp.Diff(map[string]int{"zero": 1}, hitsOf(t, result, dir)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]gate.Acceptance{acceptance}, result.Accepted); diff != "" {
		t.Error(diff)
	}
}

func TestASideThatDiffersFromItselfIsReportedOnce(t *testing.T) {
	campaign, dir := start(t, gate.Config[plain.Request]{Left: filter(echo), Right: addresses(), Stages: plain.Stages()})
	var programs []string
	for i := range 20 {
		programs = append(programs, fmt.Sprintf("word%d\naddress\n", i))
	}
	result := campaign.Try(t.Context(), gate.Each(casesOf(programs...)))
	if diff := cmp.Diff(map[string]int{"address": 20}, hitsOf(t, result, dir)); diff != "" {
		t.Error(diff)
	}
	if result.Verdict != gate.Red || result.Findings[0].Kind != gate.Flaky {
		t.Errorf("it is %s, with a finding that is %s", result.Verdict, result.Findings[0].Kind)
	}
}

func TestTheBestSoFarIsOnDiskAndIsReportedIfTheCampaignEnds(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	const program = "a\nb\nc\nhalf\nd\ne\nf\ng\n"
	var dir, onDisk string
	cfg := twoFaults()
	left := cfg.Left.(filter)
	cfg.Left = filter(func(ctx context.Context, text string) string {
		drafts, _ := filepath.Glob(filepath.Join(dir, "unreduced-*"))
		for _, draft := range drafts {
			if saved, _ := os.ReadFile(draft); string(saved) != program {
				onDisk = string(saved)
				interrupt()
			}
		}
		return left(ctx, text)
	})
	campaign, dir := start(t, cfg)
	result := campaign.Try(ctx, gate.Each(casesOf(program)))
	if len(onDisk) <= len("half\n") || !strings.Contains(onDisk, "half") {
		t.Fatalf("after the first gain, the draft held %q", onDisk)
	}
	if diff := cmp.Diff(map[string]int{strings.TrimSpace(onDisk): 1}, hitsOf(t, result, dir)); diff != "" {
		t.Error(diff)
	}
}
