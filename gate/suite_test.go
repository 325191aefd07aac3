package gate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// programs returns a case for each text, in a file named a, b, c and so on. The
// request is that name. A program has failed if its output begins with "error".
func programs(texts ...string) (cases []Case[string]) {
	ending := func(seen Observation) Ending {
		if strings.HasPrefix(string(seen[outputs]), "error") {
			return Failed
		}
		return Finished
	}
	for i, text := range texts {
		name := string(rune('a' + i))
		cases = append(cases, Case[string]{
			ID:      name,
			Program: []byte(text),
			Files:   []File{{Name: name, Data: []byte(text)}},
			Trials:  []Trial[string]{{Name: "run", Request: name, Stages: []Stage{outputs}, Ending: ending}},
		})
	}
	return cases
}

func cat(_ context.Context, dir, name string) (string, error) {
	text, err := os.ReadFile(filepath.Join(dir, name))
	return string(text), err
}

func suiteOf(left, right toy) Config[string] {
	cfg := between(left, right)
	cfg.Complaint = func(seen Observation) string { return string(seen[outputs]) }
	cfg.Suite = &Suite[string]{
		Controls: func(like Case[string]) []Case[string] {
			like.Files = []File{{Name: like.Files[0].Name, Data: []byte("nonsense")}}
			return []Case[string]{like}
		},
	}
	return cfg
}

func TestSidesThatDoNoWorkAreNotGreen(t *testing.T) {
	const neither = "broken neither side did real work"
	usage := says("error: give a file")
	blames := func(_ context.Context, _, name string) (string, error) { return "error: cannot read " + name, nil }
	tests := []struct {
		name        string
		left, right toy
		cases       []Case[string]
		want        string
	}{
		{"one usage line", usage, usage, programs("1", "2"), neither},
		{"one usage line, and one case", usage, usage, programs("1"), neither},
		{"two usage lines", usage, says("error: what?"), programs("1", "2"), neither},
		{"silent success", says(""), says(""), programs("1", "2"), neither},
		{"only the name varies", blames, blames, programs("1", "2"), neither},
		{"one side is silent, like the cases", cat, says(""), programs("", ""), "broken the right side did no real work"},

		{"cases that are all one error", cat, cat, programs("error", "error"), "green"},
		{"cases that are all silent", cat, cat, programs("", ""), "green"},
		{"one good case", says("1"), says("1"), programs("1"), "green"},
		{"a finding against a side that works", cat, usage, programs("1", "2"), "red"},
	}
	for _, tt := range tests {
		if got := told(Check(t.Context(), suiteOf(tt.left, tt.right), tt.cases)); !strings.HasPrefix(got, tt.want) {
			t.Errorf("%s:\ngot  %s\nwant %s", tt.name, got, tt.want)
		}
	}
}

func TestControlsAreRunOnlyIfASideHasNotVaried(t *testing.T) {
	var runs atomic.Int32
	counted := func(ctx context.Context, dir, name string) (string, error) {
		runs.Add(1)
		return cat(ctx, dir, name)
	}
	if r := Check(t.Context(), suiteOf(counted, cat), programs("1", "2")); r.Verdict != Green || runs.Load() != 2 {
		t.Errorf("got %s after %d runs, want green after 2", told(r), runs.Load())
	}
}

func TestMasksAndFiltersMustLeaveSomething(t *testing.T) {
	const hollow = "broken the masks and filters leave nothing of any outputs to compare"
	mask := func(pattern string) func(*Config[string]) {
		return func(cfg *Config[string]) {
			cfg.Masks = []Mask{{Name: "m", Stage: outputs, Pattern: regexp.MustCompile(pattern)}}
		}
	}
	tests := []struct {
		change func(*Config[string])
		want   string
	}{
		{mask(`.*`), hollow},
		{mask(`\w+`), hollow},
		{mask(`\d+`), "green"},
		{func(cfg *Config[string]) {
			cfg.Filters = map[Stage]Filter{outputs: func(context.Context, []byte) ([]byte, error) { return nil, nil }}
		}, hollow},
	}
	for i, tt := range tests {
		cfg := suiteOf(cat, cat)
		tt.change(&cfg)
		if got := told(Check(t.Context(), cfg, programs("1\n", "two 2\n"))); got != tt.want {
			t.Errorf("%d: got %s, want %s", i, got, tt.want)
		}
	}
}

func TestEndingsAreCountedAndMayHaveAFloor(t *testing.T) {
	cases := programs("fine", "error: b:1: no module", "error: c:22: no module", "error: other", "\xff\xfef\x00")
	cases[4].Files[0].Data = []byte("error: \\xff")
	cfg := suiteOf(cat, cat)
	cfg.Suite.LeastFinished = 20
	r := Check(t.Context(), cfg, cases)
	want := &Endings{Cases: 5, Finished: 1, Failed: 4, Least: 20, Messages: []Remark{
		{"error: FILE:N: no module", 2, "b"}, {"error: other", 1, "d"}, {`error: \xff`, 1, "e"},
	}}
	if diff := cmp.Diff(want, r.Endings); diff != "" || r.Verdict != Green {
		t.Errorf("got %s, with\n%s", told(r), diff)
	}
	if len(r.Remarks) != 1 || r.Remarks[0].First != "e" || !strings.Contains(r.Remarks[0].Text, "UTF-16") {
		t.Errorf("the remarks are %v, want one of UTF-16", r.Remarks)
	}

	const short = "broken only 1 of 5 cases ran to their end on every side, and at least 21% must"
	cfg.Suite.LeastFinished = 21
	if got := told(Check(t.Context(), cfg, cases)); got != short {
		t.Errorf("got %s, want %s", got, short)
	}
	cfg.Suite.Extent = Dealt
	var shards []*Result
	for index := 1; index <= 2; index++ {
		r := Check(t.Context(), cfg, Deal(cases, Shard{index, 2}))
		if r.Verdict != Green {
			t.Errorf("a shard is %s, though the floor is for the whole", told(r))
		}
		r.Shard = Shard{index, 2}
		shards = append(shards, r)
	}
	if got := told(Merge(shards)); got != short {
		t.Errorf("merged, got %s, want %s", got, short)
	}
}

func TestRepeatsFindASideThatSeldomDiffers(t *testing.T) {
	oneInFive := func() toy {
		var n atomic.Int32
		return func(context.Context, string, string) (string, error) { return fmt.Sprint(n.Add(1)%5 == 0), nil }
	}
	tests := []struct {
		repeat int
		left   toy
		want   string
	}{
		{0, says("false"), "green"},
		{4, says("false"), "green"},
		{5, says("false"), "red; flaky: the right side differs from itself"},
		{5, oneInFive(), "red; flaky: the left side differs from itself"},
	}
	for _, tt := range tests {
		cfg := between(tt.left, oneInFive())
		cfg.Repeat = tt.repeat
		r := Check(t.Context(), cfg, numbered(1))
		if got := told(r); got != tt.want || r.Totals.Differences != len(r.Findings) {
			t.Errorf("in %d runs, got %s with %+v, want %s", tt.repeat, got, r.Totals, tt.want)
		}
	}
}
