package gate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestShardsMergeIntoTheWhole(t *testing.T) {
	cases := numbered(30)
	for i := range cases {
		cases[i].Program = nil
		if i%4 > 0 { // the rest have no program, which is not the empty one
			cases[i].Program = []byte("abcdef"[:i%7])
			cases[i].Trials[0].Ending = func(Observation) Ending { return Finished }
		}
	}
	var shards []*Result
	for _, index := range []int{3, 1, 2} {
		shard := Shard{index, 3}
		r := Check(t.Context(), between(echo, echo), Deal(cases, shard))
		r.Shard, shards = shard, append(shards, r)
	}
	got, want := Merge(shards), Check(t.Context(), between(echo, echo), cases)
	if diff := cmp.Diff(want, got); diff != "" || got.Programs.Distinct != 7 {
		t.Errorf("the shards have %d programs, want 7, and differ from the whole by:\n%s", got.Programs.Distinct, diff)
	}
}

func TestAMergeWithAGapIsNotGreen(t *testing.T) {
	green := func(index, count int) *Result {
		return &Result{Verdict: Green, Complete: true, Sides: []Identity{{}, {}}, Shard: Shard{index, count}}
	}
	changed := func(change func(*Result)) *Result {
		r := green(2, 2)
		change(r)
		return r
	}
	for want, shards := range map[string][]*Result{
		"green":                                     {green(0, 0)},
		"broken there are no reports":               nil,
		"broken shard 2/3 is missing":               {green(1, 3), green(3, 3)},
		"broken shards 2 to 900 of 900 are missing": {green(1, 900)},
		"broken shard 1/2 is given twice":           {green(1, 2), green(1, 2), green(2, 2)},

		"broken shard 2/3 is not one of 2; shard 2/2 is missing":           {green(1, 2), green(2, 3)},
		"broken shard 2/2 is of other cases or other sides":                {green(1, 2), changed(func(r *Result) { r.Work = "other" })},
		"broken shard 2/2 was judged with other settings, inputs or sides": {green(1, 2), changed(func(r *Result) { r.Setup = "other" })},
		"broken shard 2/2 is incomplete: interrupted":                      {green(1, 2), changed(func(r *Result) { r.Complete, r.Reason = false, "interrupted" })},
		"broken shard 2/2 is incomplete: nothing was compared":             {green(1, 2), changed(func(r *Result) { r.Verdict, r.Reason = Broken, "nothing was compared" })},
		"red shard 1/2 is missing; difference: x":                          {changed(func(r *Result) { r.Verdict, r.Findings = Red, []Finding{{Kind: Difference, Summary: "x"}} })},
	} {
		if got := told(Merge(shards)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAMutationScoreIsOfAllTheShards(t *testing.T) {
	shard := func(index int, verdict Verdict, fate Fate) *Result {
		return &Result{
			Verdict: verdict, Complete: true, Cases: 9, Shard: Shard{index, 2},
			Mutation: &Mutation{Least: 50, Mutants: []Mutant{{Fate: fate}}},
		}
	}
	for want, shards := range map[Verdict][]*Result{
		Green:  {shard(1, Red, Survived), shard(2, Green, Caught)},
		Red:    {shard(1, Red, Survived), shard(2, Red, Survived)},
		Broken: {shard(1, Red, Survived)},
	} {
		if got := Merge(shards); got.Verdict != want || got.Cases != 9 {
			t.Errorf("got %s over %d cases, want %s over 9", got.Verdict, got.Cases, want)
		}
	}
}

func TestSizeMutantsMergeIntoAScoreOfTheirOwn(t *testing.T) {
	for least, want := range map[float64]Verdict{50: Green, 51: Red} {
		var shards []*Result
		for i, fate := range []Fate{Caught, Survived} {
			sizes := &Mutation{Least: least, Mutants: []Mutant{{Fate: fate}}}
			shards = append(shards, &Result{Verdict: Green, Complete: true, Shard: Shard{i + 1, 2}, Mutation: &Mutation{Least: 90, Sizes: sizes}})
		}
		if got := Merge(shards); got.Verdict != want || got.Mutation.Sizes.Score() != 50 {
			t.Errorf("with a least of %v: got %s at %v%%, want %s at 50%%", least, got.Verdict, got.Mutation.Sizes.Score(), want)
		}
	}
}

func TestAMergeKeepsTheSeedAndTheEvidence(t *testing.T) {
	shard := func(index int, seed uint64) *Result {
		return &Result{Verdict: Green, Complete: true, Sides: []Identity{{}, {}}, Shard: Shard{index, 2}, Seed: &seed}
	}
	if seed := Merge([]*Result{shard(1, 7), shard(2, 7)}).Seed; seed == nil || *seed != 7 {
		t.Errorf("shards of the seed 7 have the seed %v", seed)
	}
	if seed := Merge([]*Result{shard(1, 7), shard(2, 8)}).Seed; seed != nil {
		t.Errorf("shards of two seeds have the seed %d", *seed)
	}
	release := &Release{Steps: []Step{{Result: &Result{Injections: []Injection{{Fate: Survived}}}}}}
	if got := Merge([]*Result{{Verdict: Red, Complete: true, Release: release}}); got.Verdict != Red || !got.Complete || got.Release != release {
		t.Errorf("a red release became %+v", got)
	}
}

func TestFindingsAreGroupedByCause(t *testing.T) {
	// Each finding is its place and then its features. A place in capitals is telling.
	for findings, want := range map[string]string{
		"out /; out / +; steps / loop":          "0:3",
		"out /; out upper":                      "0:1 1:1",
		"out / get; steps / loop":               "0:1 1:1",
		"out / get; out %; steps / loop; end /": "0:3 1:1",
		"TALLY; TALLY now; out":                 "0:2 2:1",
	} {
		var groups Groups
		for i, text := range strings.Split(findings, "; ") {
			words := strings.Fields(text)
			groups.Add(Finding{ID: fmt.Sprint(i), Hits: 1, Cause: &Cause{words[0], words[0] == strings.ToUpper(words[0]), words[1:]}})
		}
		var got []string
		for _, f := range groups.Findings() {
			got = append(got, fmt.Sprint(f.ID, ":", f.Hits))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: the groups and their hits are %s, want %s", findings, got, want)
		}
	}
}

func TestAGroupKeepsItsSmallestProgram(t *testing.T) {
	var groups Groups
	for _, program := range []string{"a\nb\n", "a long line\n", "a\nb\nc\n"} {
		groups.Add(Finding{ID: program, Program: program, Cause: &Cause{Place: "out"}})
	}
	if f := groups.Findings()[0]; f.ID != "a\nb\n" || f.Program != "a long line\n" {
		t.Errorf("got %+v", f)
	}
}

func TestACensusStaysSmallAndClose(t *testing.T) {
	const n = 10 * maxCensus
	c := census{programs: map[programKey]program{}}
	for range 2 { // every program twice
		r := rand.New(rand.NewPCG(1, 1))
		for range n {
			c.add(programKey(r.Uint64()), Finished, false)
		}
	}
	if p := c.count(); !p.Estimated || p.OK != p.Distinct || math.Abs(float64(p.Distinct)/n-1) > 0.02 || len(c.programs) > maxCensus {
		t.Errorf("of %d programs it holds %d, and counts %+v", n, len(c.programs), p)
	}
}
