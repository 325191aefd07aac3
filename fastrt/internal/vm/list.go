package vm

import (
	"math"
	"slices"
)

// A list holds its items in nums if they are scalars, and otherwise in refs.
//
// Updating a shared list need not copy it. The new version takes over the
// buffer, and the old one becomes stale: it keeps only an [undo], from which it
// can be rebuilt should it be read again. Usually it never is. That is what
// makes updates cheap for a list that sits inside another value.
type list struct {
	Object
	nums []int64
	refs []*Object
	tag  *Object // of the items, if they are scalars
	undo *undo   // set if the list is stale; then nums and refs are empty
	// debit counts the takeovers of the buffer so far or, for a stale list, the
	// undos followed in reading it. Past a point, a copy is the better deal.
	debit int
}

// An undo says how a stale list differs from the version that succeeded it.
type undo struct {
	next *list
	at   int   // the position that was overwritten or popped, or -1
	old  Value // what was there
}

// A buffer of n items may be taken over n/takeoverRatio times before it is
// copied. So an update costs a constant amount of copying on average, and a
// chain of undos is no larger than the list.
const takeoverRatio = 16

// pinned is the debit of a list whose buffer must stay as it is.
const pinned = math.MaxInt

// newList returns an empty list. tag is nil unless its items are scalars.
func newList(tag *Object, capacity int) *list {
	l := &list{Object: Object{kind: KindList}, tag: tag}
	l.reserve(capacity)
	return l
}

// NewList returns a list of objects. It keeps items.
func NewList(items []*Object) Value {
	for _, item := range items {
		item.shared = true
	}
	l := &list{Object: Object{kind: KindList, length: len(items)}, refs: items}
	return Value{Ref: &l.Object}
}

func (l *list) reserve(more int) {
	if l.tag != nil {
		l.nums = slices.Grow(l.nums, more)
	} else {
		l.refs = slices.Grow(l.refs, more)
	}
}

// at returns item i of a list that is not stale.
func (l *list) at(i int) Value {
	if l.tag != nil {
		return Value{l.nums[i], l.tag}
	}
	return Value{Ref: l.refs[i]}
}

func (l *list) store(i int, v Value) {
	if l.tag != nil {
		l.nums[i] = v.Num
	} else {
		l.refs[i], v.Ref.shared = v.Ref, true
	}
}

// cut narrows or widens l to a stretch of its buffer.
func (l *list) cut(from, to int) {
	if l.length = to - from; l.tag != nil {
		l.nums = l.nums[from:to]
	} else {
		l.refs = l.refs[from:to]
	}
}

// get returns item i, which is in range.
func (l *list) get(i int) Value {
	version := l
	for ; version.undo != nil; version = version.undo.next {
		if version.undo.at == i {
			return version.undo.old
		}
		if l.debit++; l.debit > l.length {
			return l.restored().at(i)
		}
	}
	return version.at(i)
}

// restored gives l a buffer of its own if it is stale, and returns it.
func (l *list) restored() *list {
	if l.undo == nil {
		return l
	}
	var chain []*undo
	newest := l
	for ; newest.undo != nil; newest = newest.undo.next {
		chain = append(chain, newest.undo)
	}
	l.undo, l.debit = nil, pinned // it is in use, so it is not taken over again
	l.reserve(l.length)
	l.cut(0, l.length)
	copy(l.nums, newest.nums)
	copy(l.refs, newest.refs)
	for _, u := range slices.Backward(chain) {
		if 0 <= u.at && u.at < l.length {
			l.store(u.at, u.old)
		}
	}
	return l
}

// copyOf returns a new list of the items from from up to to, with room to spare.
func (l *list) copyOf(from, to, spare int) *list {
	c := newList(l.restored().tag, to-from+spare)
	if c.length = to - from; l.tag != nil {
		c.nums = append(c.nums, l.nums[from:to]...)
	} else {
		c.refs = append(c.refs, l.refs[from:to]...)
	}
	return c
}

// writable returns a version of l that the caller may change at position at,
// or push onto if at is -1. That is l itself unless it is shared.
func (l *list) writable(at int) *list {
	if !l.shared {
		return l
	}
	if l.restored().debit >= l.length/takeoverRatio {
		return l.copyOf(0, l.length, l.length/takeoverRatio+1)
	}
	heir := new(struct { // one allocation serves for both
		list
		undo undo
	})
	heir.list, heir.undo = *l, undo{next: &heir.list, at: at}
	heir.debit++
	if at >= 0 {
		heir.undo.old = l.at(at)
	}
	l.nums, l.refs, l.undo, l.debit = nil, nil, &heir.undo, 0
	return &heir.list
}

func (l *list) push(v Value) *list {
	if l = l.writable(-1); v.Kind().Scalar() {
		l.tag = v.Ref // an empty list in generic code did not know
	}
	if l.length == cap(l.nums) && l.tag != nil || l.length == cap(l.refs) && l.tag == nil {
		l.reserve(max(l.length, 4))
	}
	l.cut(0, l.length+1)
	l.store(l.length-1, v)
	return l
}

// set replaces item i, which is in range.
func (l *list) set(i int, v Value) *list {
	l = l.writable(i)
	l.store(i, v)
	return l
}

// pop drops the last item, which exists.
func (l *list) pop() *list {
	last := l.length - 1
	if l = l.writable(last); l.tag == nil {
		l.refs[last] = nil
	}
	l.cut(0, last)
	return l
}

// slice returns a stretch of l. If owned, it may narrow l itself, and does when
// the stretch is large enough to be worth the buffer.
func (l *list) slice(from, to int, owned bool) *list {
	if !owned || to-from < l.length/2 {
		return l.copyOf(from, to, 0)
	}
	l.cut(from, to)
	return l
}
