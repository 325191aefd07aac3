package reducer

import (
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lockstep/internal/sabline/gen"
	"lockstep/internal/workbench/reduce"
)

func TestTrimmingFindsWhatIsNeededInFewTries(t *testing.T) {
	items := make([]int, 70_000)
	for i := range items {
		items[i] = i
	}
	for _, test := range []struct {
		name string
		keep func(rest []int) bool
		want []int
	}{
		{"nothing", func([]int) bool { return true }, nil},
		{"a length", func(rest []int) bool { return len(rest) > 65_535 }, items[:65_536]},
		{"one item", func(rest []int) bool { return slices.Contains(rest, 4321) }, []int{4321}},
		{"two items", func(rest []int) bool { return slices.Contains(rest, 7) && slices.Contains(rest, 60_000) }, []int{7, 60_000}},
		{"everything", func([]int) bool { return false }, items},
	} {
		tries := 0
		got := trim(items, func(rest []int) bool {
			tries++
			return test.keep(rest)
		})
		if !slices.Equal(got, test.want) || tries > 60 {
			t.Errorf("needing %s left %d items after %d tries, want %d after at most 60", test.name, len(got), tries, len(test.want))
		}
	}
}

func TestOnlyRepeatsAreLeftUnvisited(t *testing.T) {
	long := node("list", "", node("name", "odd"))
	for i := range fewestRepeats {
		long.Children = append(long.Children, node("unary", "-", node("int", strconv.Itoa(i))))
	}
	p := &pruning{reduction: &reduction{Budget: reduce.NewBudget(t.Context())}, file: node("call", "print", long)}
	var visited []string
	p.everywhere(func(n *gen.Node) bool {
		visited = append(visited, n.Kind)
		return false
	})
	if diff := cmp.Diff([]string{"call", "list", "name"}, visited); diff != "" {
		t.Error(diff)
	}
}
