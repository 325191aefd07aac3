package textdiff

import (
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

func TestChangesTurnOneListIntoTheOther(t *testing.T) {
	lists := rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "", "\xff", "\xfe", "\ufffd"}))
	testenv.Property(t, func(t *rapid.T) {
		left, right := lists.Draw(t, "left"), lists.Draw(t, "right")
		var got []string
		next := 0
		for i, c := range Changes(left, right) {
			from, to := left[c.Left.Start:c.Left.End], right[c.Right.Start:c.Right.End]
			if slices.Equal(from, to) || i > 0 && c.Left.Start == next {
				t.Fatalf("%v changes nothing, or touches the change before it", c)
			}
			got = slices.Concat(got, left[next:c.Left.Start], to)
			next = c.Left.End
		}
		got = append(got, left[next:]...)
		if diff := cmp.Diff(right, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("(-want +got):\n%s", diff)
		}
	})
}

func TestChangesTooFarApartAreOne(t *testing.T) {
	const n = maxAligned / 2
	var left []string
	for i := range 100_000 {
		left = append(left, strconv.Itoa(i))
	}
	change := func(start, end int) Change { return Change{Range{start, end}, Range{start, end}} }
	for last, want := range map[int][]Change{
		n:     {change(1, 2), change(n, n+1)},
		n + 1: {change(1, n+2)},
	} {
		right := slices.Clone(left)
		right[1], right[last] = "x", "y"
		if diff := cmp.Diff(want, Changes(left, right)); diff != "" {
			t.Errorf("items 1 and %d changed (-want +got):\n%s", last, diff)
		}
	}
}

func TestUnified(t *testing.T) {
	const head = "--- l\n+++ r\n"
	for _, c := range []struct{ left, right, want string }{
		{"a\n", "a\n", ""},
		{"", "a\n", head + "@@ -0,0 +1,1 @@\n+a\n"},
		{"\xff\n", "\xfe\n", head + "@@ -1,1 +1,1 @@\n-\xff\n+\xfe\n"},
		{"a\n", "a", head + "@@ -1,1 +1,1 @@\n-a\n+a\n\\ No newline at end of file\n"},
		{"a\n1\nb\n", "1\nc\n", head + "@@ -1,3 +1,2 @@\n-a\n 1\n-b\n+c\n"},
		{"a\n1\n2\n3\n4\n5\n6\n7\n", "1\n2\n3\n4\n5\n6\n7\nb\n", head + "@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,3 +5,4 @@\n 5\n 6\n 7\n+b\n"},
	} {
		if diff := cmp.Diff(c.want, Unified("l", c.left, "r", c.right)); diff != "" {
			t.Errorf("%q against %q (-want +got):\n%s", c.left, c.right, diff)
		}
	}
}
