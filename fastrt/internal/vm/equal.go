package vm

import (
	"math"

	"lockstep/lang"
)

// A comparison tests two values of one type for equality.
//
// A NaN equals nothing, so an object need not equal itself and there is no
// shortcut by pointer. Instead the pairs found equal are remembered, which
// keeps values with shared parts from taking exponential time.
type comparison struct {
	m       *Machine
	level   int
	deepest int // the highest level reached within the current pair
	work    int
	equal   map[[2]*Object]int // the levels in each pair
	tooDeep bool
}

// costlyPair is the work past which a pair is remembered.
const costlyPair = 64

func (m *Machine) equal(a, b Value) (bool, error) {
	c := comparison{m: m}
	equal := c.values(a, b)
	if c.tooDeep {
		return false, Fault(lang.ValueTooDeep(maxLevels))
	}
	return equal, nil
}

func (c *comparison) values(a, b Value) bool {
	c.work++
	switch kind := a.Kind(); {
	case kind == KindFloat:
		return math.Float64frombits(uint64(a.Num)) == math.Float64frombits(uint64(b.Num))
	case kind.Scalar():
		return a.Num == b.Num
	case kind == KindFunc:
		f, g := a.Ref, b.Ref
		return f == g || c.m.funcOf(f) == c.m.funcOf(g) && !c.m.captured(f) && !c.m.captured(g)
	}
	pair := [2]*Object{a.Ref, b.Ref}
	if levels, ok := c.equal[pair]; ok {
		c.deepest = max(c.deepest, c.level+levels)
		c.tooDeep = c.deepest > maxLevels
		return !c.tooDeep
	}
	work, deepest := c.work, c.deepest
	c.deepest = c.level
	if !c.objects(a.Ref, b.Ref) {
		return false
	}
	if c.work-work > costlyPair && c.level > 0 {
		if c.equal == nil {
			c.equal = map[[2]*Object]int{}
		}
		c.equal[pair] = c.deepest - c.level
	}
	c.deepest = max(c.deepest, deepest)
	return true
}

func (c *comparison) objects(a, b *Object) bool {
	if a.kind == KindText {
		c.work += a.length / costlyPair
		return a.text().String() == b.text().String()
	}
	c.level++
	c.deepest = c.level
	if c.tooDeep = c.level > maxLevels; c.tooDeep || !c.contents(a, b) {
		return false
	}
	c.level--
	return true
}

// contents compares two lists, maps or records.
func (c *comparison) contents(a, b *Object) bool {
	if a.kind != KindRecord && a.length != b.length {
		return false
	}
	switch a.kind {
	case KindList:
		x, y := a.list().restored(), b.list().restored()
		for i := range x.length {
			if !c.values(x.at(i), y.at(i)) {
				return false
			}
		}
	case KindMap:
		x, y := a.table(), b.table()
		for i := range x.length {
			if other, found := y.get(x.index.keys.at(i)); !found || !c.values(x.values.get(i), other) {
				return false
			}
		}
	default:
		for _, field := range c.m.Shapes[a.shape].Fields {
			if !c.values(c.m.field(a, field), c.m.field(b, field)) {
				return false
			}
		}
	}
	return true
}
