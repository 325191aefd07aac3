package value

import "errors"

// MaxDepth is the most levels of lists, maps and records that can be written
// or compared.
const MaxDepth = 10_000

// ErrTooDeep reports a value nested past [MaxDepth].
var ErrTooDeep = errors.New("the value is nested too deeply")

// These are the amounts of work past which a walk remembers a part of a value.
// A list that holds one list twice, n levels over, has 2^n items to visit, so
// a walk cannot afford to go through a large part each time it meets it.
const (
	worthRemembering   = 256 // bytes written
	worthComparingOnce = 32  // values compared
)

// nesting follows a walk through the levels of a value.
type nesting struct {
	depth   int // levels now open
	deepest int // the greatest depth since the innermost open level began
}

// within calls walk one level down. It returns the levels that this took, its
// own included.
func (n *nesting) within(walk func() error) (levels int, err error) {
	if n.depth == MaxDepth {
		return 0, ErrTooDeep
	}
	outer := n.deepest
	n.depth++
	n.deepest = n.depth
	err = walk()
	n.depth--
	levels = n.deepest - n.depth
	n.deepest = max(n.deepest, outer)
	return levels, err
}

// skip passes over a part that is known to take so many levels. It reports
// false if the part is too deep here, and so must be walked to see which bound
// it meets first.
func (n *nesting) skip(levels int) bool {
	if n.depth+levels > MaxDepth {
		return false
	}
	n.deepest = max(n.deepest, n.depth+levels)
	return true
}
