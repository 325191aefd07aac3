package value

import "errors"

// Equal reports whether two values of one type are equal. Floats follow IEEE
// at every depth, so a value need not equal itself. The error is [ErrTooDeep].
func Equal(a, b Value) (bool, error) {
	var c comparison
	err := c.compare(a, b)
	if err == errDiffer {
		return false, nil
	}
	return err == nil, err
}

// errDiffer ends a comparison at the first difference.
var errDiffer = errors.New("the values differ")

type comparison struct {
	nesting
	work  int
	equal map[[2]Value]int // the levels of each large pair found equal
}

func (c *comparison) compare(a, b Value) error {
	c.work++
	switch a := a.(type) {
	case *List:
		return c.container(a, b, func() error { return c.lists(a, b.(*List)) })
	case *Map:
		return c.container(a, b, func() error { return c.maps(a, b.(*Map)) })
	case *Record:
		return c.container(a, b, func() error { return c.records(a, b.(*Record)) })
	case *Function:
		b := b.(*Function)
		if a.Name == b.Name && len(a.Captured) == 0 && len(b.Captured) == 0 {
			return nil
		}
	}
	if a != b {
		return errDiffer
	}
	return nil
}

// container compares the parts of a and b, unless it has done so before.
func (c *comparison) container(a, b Value, parts func() error) error {
	pair := [2]Value{a, b}
	if levels, ok := c.equal[pair]; ok && c.skip(levels) {
		return nil
	}
	before := c.work
	levels, err := c.within(parts)
	if err == nil && c.work-before > worthComparingOnce {
		if c.equal == nil {
			c.equal = map[[2]Value]int{}
		}
		c.equal[pair] = levels
	}
	return err
}

func (c *comparison) lists(a, b *List) error {
	if a.Len() != b.Len() {
		return errDiffer
	}
	for i, item := range a.Items {
		if err := c.compare(item, b.Items[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) maps(a, b *Map) error {
	if a.Len() != b.Len() {
		return errDiffer
	}
	for i, key := range a.keys {
		other, ok := b.Get(key)
		if !ok {
			return errDiffer
		}
		if err := c.compare(a.values[i], other); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) records(a, b *Record) error {
	for _, field := range a.Declared {
		if err := c.compare(a.Fields[field], b.Fields[field]); err != nil {
			return err
		}
	}
	return nil
}
