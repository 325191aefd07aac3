package gate

import (
	"fmt"
	"slices"
	"strings"
)

// Sides returns Left, Right and More as one list.
func (cfg *Config[R]) Sides() []Side[R] {
	return append([]Side[R]{cfg.Left, cfg.Right}, cfg.More...)
}

// SetSides makes two or more sides Left, Right and More.
func (cfg *Config[R]) SetSides(sides []Side[R]) {
	cfg.Left = sides[0]
	cfg.Right = sides[1]
	cfg.More = sides[2:]
}

// A roster says what the sides are called. Within the gate, a side is its index.
type roster struct {
	names []string
	// named says that findings carry the names. They do not for a bare left and right.
	named bool
}

func (cfg *Config[R]) roster() roster {
	r := roster{names: []string{"left", "right"}, named: len(cfg.Names)+len(cfg.More) > 0}
	for range cfg.More {
		r.names = append(r.names, fmt.Sprint("side ", len(r.names)+1))
	}
	copy(r.names, cfg.Names)
	return r
}

func (r roster) isPair() bool { return len(r.names) == 2 }

// phrase names some sides in a sentence. Two sides are always left and right,
// so that a finding's id does not depend on what they are called.
func (r roster) phrase(sides ...int) string {
	switch {
	case r.isPair() && len(sides) == 2:
		return "both sides"
	case r.isPair():
		return [...]string{"the left side", "the right side"}[sides[0]]
	}
	return andList(r.namesOf(sides))
}

func (r roster) namesOf(sides []int) []string {
	names := make([]string, len(sides))
	for i, side := range sides {
		names[i] = r.names[side]
	}
	return names
}

// namesOfPair returns the names that a finding gives two sides.
func (r roster) namesOfPair(pair [2]int) [2]string {
	if !r.named {
		return [2]string{}
	}
	return [2]string{r.names[pair[0]], r.names[pair[1]]}
}

// pairOf returns the sides that an acceptance is about, if both are here.
func (r roster) pairOf(a Acceptance) (pair [2]int, here bool) {
	if a.Sides == [2]string{} {
		return [2]int{0, 1}, true
	}
	pair = [2]int{slices.Index(r.names, a.Sides[0]), slices.Index(r.names, a.Sides[1])}
	return pair, pair[0] >= 0 && pair[1] >= 0
}

// andList joins words as in "a, b and c".
func andList(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// verb returns the form of a verb that goes with so many sides.
func verb(sides []int, one, several string) string {
	if len(sides) == 1 {
		return one
	}
	return several
}

// partition groups sides so that any two in a group are alike. The largest group
// is first. alike need not be transitive, and under a tolerance it is not.
func partition(sides []int, alike func(a, b int) bool) (groups [][]int) {
	for _, side := range sides {
		unlike := func(member int) bool { return !alike(member, side) }
		i := slices.IndexFunc(groups, func(group []int) bool { return !slices.ContainsFunc(group, unlike) })
		if i < 0 {
			groups = append(groups, []int{side})
		} else {
			groups[i] = append(groups[i], side)
		}
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	return groups
}

// dissenting returns a pair for each side that is out of line: that side, after
// the earliest one which it is unlike and which is itself in line. The first side
// is always in line. There is no pair if all are alike.
func dissenting(sides []int, alike func(a, b int) bool) (pairs [][2]int) {
	inLine := make([]int, 0, 4)
	for _, side := range sides {
		i := slices.IndexFunc(inLine, func(earlier int) bool { return !alike(earlier, side) })
		if i < 0 {
			inLine = append(inLine, side)
		} else {
			pairs = append(pairs, [2]int{inLine[i], side})
		}
	}
	return pairs
}
