package reducer

import (
	"math/bits"
	"slices"
	"strings"

	"lockstep/internal/sabline/gen"
	"lockstep/internal/workbench/lexical"
)

// A fault that shows only past some size needs a program with thousands of like items,
// entries, statements or functions: its repeats. To try each by itself would take hours
// and gain nothing, so they are only cut from their ends, and no other edit visits them.

// fewestRepeats is how many siblings must have one shape to be repeats.
const fewestRepeats = 100

// findRepeats returns the repeats in a file.
func findRepeats(file *gen.Node) map[*gen.Node]bool {
	repeats := map[*gen.Node]bool{}
	for n := range file.All() {
		if len(n.Children) < fewestRepeats {
			continue
		}
		alike := map[string][]*gen.Node{}
		for _, child := range n.Children {
			shape := shapeOf(child)
			alike[shape] = append(alike[shape], child)
		}
		for _, siblings := range alike {
			if len(siblings) < fewestRepeats {
				continue
			}
			for _, sibling := range siblings {
				repeats[sibling] = true
			}
		}
	}
	return repeats
}

// shapeOf returns the kinds of n and of the nodes under it.
func shapeOf(n *gen.Node) string {
	var shape strings.Builder
	for part := range n.All() {
		shape.WriteString(part.Kind)
	}
	return shape.String()
}

// thinAround thins a list of parts, each of which is one child or a map's two. Those that
// are repeats are trimmed, and the rest are thinned one by one.
func (p *pruning) thinAround(parts [][]*gen.Node, keep func(children []*gen.Node) bool) {
	var repeats, others []int // positions in parts
	for i, part := range parts {
		if p.repeats[part[0]] {
			repeats = append(repeats, i)
		} else {
			others = append(others, i)
		}
	}
	keepOnly := func(repeats, others []int) bool {
		var children []*gen.Node
		for _, i := range slices.Sorted(slices.Values(slices.Concat(repeats, others))) {
			children = append(children, parts[i]...)
		}
		return keep(children)
	}
	repeats = trim(repeats, func(rest []int) bool { return keepOnly(rest, others) })
	lexical.Thin(others, func(rest []int) bool { return keepOnly(repeats, rest) }, p.Exhausted)
}

// trim takes out as many items as keep allows from the end, then from the start, and then
// from the middle. It returns what is left, after a few tries for each doubling of their
// number, or after four if none can go.
func trim[T any](items []T, keep func(rest []T) bool) []T {
	if len(items) == 0 || keep(nil) {
		return nil
	}
	cuts := []func(n int) []T{
		func(n int) []T { return items[:len(items)-n] },
		func(n int) []T { return items[n:] },
		func(n int) []T {
			start := (len(items) - n) / 2
			return slices.Concat(items[:start], items[start+n:])
		},
	}
	for _, without := range cuts {
		if len(items) == 1 || !keep(without(1)) {
			continue
		}
		items = without(1)
		for n := 1 << bits.Len(uint(len(items))); n > 0; n /= 2 {
			if n < len(items) && keep(without(n)) {
				items = without(n)
			}
		}
	}
	return items
}
