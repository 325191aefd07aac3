package vm

import (
	"math"
	"slices"
)

// A list holds its items in whichever of three buffers suits their kind.
//
// Updating a shared list need not copy it. The new version takes over the
// buffer, and the old one becomes stale: it keeps only an [undo], from which it
// can be rebuilt should it be read again. Usually it never is. That is what
// makes updates cheap for a list that sits inside another value.
type list struct {
	Object
	bools []byte
	nums  []int64
	refs  []*Object
	tag   *Object // of the items, if they are scalars
	undo  *undo   // set if the list is stale; then it has no buffer

	// Once either count is large beside the length, a copy is cheaper.
	takeovers uint32 // of the buffer so far
	followed  uint32 // how many undos have been followed in reading a stale list
}

// An undo says how a stale list differs from the version that succeeded it.
type undo struct {
	next *list
	at   int   // the position that was overwritten or popped, or one of those below
	old  Value // what was there
}

const (
	pushed  = -1 // nothing was lost
	shifted = -2 // the first item was dropped, and the rest moved down
)

// A buffer of n items may be taken over n/takeoverRatio times before it is
// copied. So an update costs a constant amount of copying on average, and a
// chain of undos grows no faster than the list. Pushes do not count, since the
// buffer is copied anyway when they have filled it.
const takeoverRatio = 4

const (
	firstCapacity = 4
	shortList     = 8 // a shorter list is copied sooner than taken over
)

// pinned, as a list's takeovers, says that its buffer is never to be taken over.
const pinned = math.MaxUint32

// newList returns an empty list with room for some items. tag is nil unless they are scalars.
func newList(tag *Object, capacity int) (l *list) {
	switch {
	case capacity > firstCapacity || tag != nil && tag.kind == KindBool:
		l = &list{tag: tag}
		l.reserve(capacity)
	case tag == nil:
		both := new(listWith[*Object])
		l, both.refs = &both.list, both.first[:0]
	default:
		both := new(listWith[int64])
		l, both.nums = &both.list, both.first[:0]
		l.tag = tag
	}
	l.kind = KindList
	return l
}

// A listWith is a list and its first buffer, in one allocation.
type listWith[Item any] struct {
	list
	first [firstCapacity]Item
}

// newUntypedList returns an empty list that learns from its first item whether it
// holds scalars. So it has no buffer yet.
func newUntypedList() *list { return &list{Object: Object{kind: KindList}} }

// NewList returns a list of n objects, and its items for the caller to fill in. Each
// must be new, or else shared.
func NewList(n int) (Value, []*Object) {
	l := newList(nil, n)
	l.cut(0, n)
	return Value{Ref: &l.Object}, l.refs
}

// holdsBools reports whether a list with a tag keeps its items in bools.
func (l *list) holdsBools() bool { return l.tag.kind == KindBool }

// withRoom returns s with room for more items. If it has none, it at least doubles.
func withRoom[T any](s []T, more int) []T {
	if len(s)+more <= cap(s) {
		return s
	}
	grown := make([]T, len(s), max(len(s)+more, 2*len(s), firstCapacity))
	copy(grown, s)
	return grown
}

func (l *list) reserve(more int) {
	switch {
	case l.tag == nil:
		l.refs = withRoom(l.refs, more)
	case l.holdsBools():
		l.bools = withRoom(l.bools, more)
	default:
		l.nums = withRoom(l.nums, more)
	}
}

// at returns item i of a list that is not stale.
func (l *list) at(i int) Value {
	switch {
	case l.tag == nil:
		return Value{Ref: l.refs[i]}
	case l.holdsBools():
		return Value{int64(l.bools[i]), l.tag}
	}
	return Value{l.nums[i], l.tag}
}

func (l *list) store(i int, v Value) {
	switch {
	case l.tag == nil:
		l.refs[i] = v.Ref
	case l.holdsBools():
		l.bools[i] = byte(v.Num)
	default:
		l.nums[i] = v.Num
	}
}

// cut narrows or widens l to a stretch of its buffer.
func (l *list) cut(from, to int) {
	l.length = to - from
	switch {
	case l.tag == nil:
		l.refs = l.refs[from:to]
	case l.holdsBools():
		l.bools = l.bools[from:to]
	default:
		l.nums = l.nums[from:to]
	}
}

// load gives l, which has no buffer, a new one with room to spare, and fills it
// from position at with the items of source, as far as those go.
func (l *list) load(at int, source *list, spare int) {
	l.reserve(l.length + spare)
	l.cut(0, l.length)
	rest := *l
	rest.cut(min(at, l.length), l.length)
	copy(rest.refs, source.refs)
	copy(rest.bools, source.bools)
	copy(rest.nums, source.nums)
}

// get returns item i, which is in range.
func (l *list) get(i int) Value {
	version, there := l, i // where the item is in that version
	for ; version.undo != nil; version = version.undo.next {
		switch u := version.undo; {
		case u.at == there, u.at == shifted && there == 0:
			return u.old
		case u.at == shifted:
			there--
		}
		l.followed++
		if int(l.followed) > l.length {
			return l.restored().at(i)
		}
	}
	return version.at(there)
}

// restored gives l a buffer of its own if it is stale, and returns it.
func (l *list) restored() *list {
	if l.undo != nil {
		l.restore()
	}
	return l
}

func (l *list) restore() {
	var chain []*undo
	newest, shifts := l, 0
	for ; newest.undo != nil; newest = newest.undo.next {
		chain = append(chain, newest.undo)
		if newest.undo.at == shifted {
			shifts++
		}
	}
	l.undo = nil
	l.takeovers = pinned // it is in use, so it is not taken over again
	l.load(shifts, newest, 0)
	for _, u := range slices.Backward(chain) {
		if u.at == shifted {
			shifts--
		}
		if at := shifts + max(u.at, 0); u.at != pushed && at < l.length {
			l.store(at, u.old)
		}
	}
}

// copyOf returns a new list of the items from from up to to, with room to spare.
func (l *list) copyOf(from, to, spare int) *list {
	stretch := *l.restored()
	stretch.cut(from, to)
	c := &list{Object: Object{kind: KindList, length: to - from}, tag: l.tag}
	c.load(0, &stretch, spare)
	for _, item := range c.refs {
		item.shared = true
	}
	return c
}

// writable returns a version of l that the caller may change at position at,
// or shift. That is l itself unless it is shared.
func (l *list) writable(at int) *list {
	if !l.shared {
		return l
	}
	if l.restored().takeovers >= uint32(l.length/takeoverRatio) {
		return l.copyOf(0, l.length, 0)
	}
	newer := l.takeOver(at, l.at(max(at, 0)))
	newer.takeovers++
	return newer
}

// extensible returns a version of l that the caller may push onto.
func (l *list) extensible() *list {
	if !l.shared {
		return l
	}
	if l.restored().takeovers == pinned {
		return l.copyOf(0, l.length, 1)
	}
	if l.length < shortList || l.length == cap(l.refs)+cap(l.nums)+cap(l.bools) {
		return l.copyOf(0, l.length, l.length/2+1)
	}
	return l.takeOver(pushed, Value{})
}

// takeOver makes l stale, and returns the version that has its buffer. That one
// is shared, since l depends on it.
func (l *list) takeOver(at int, old Value) *list {
	newer := new(struct { // one allocation serves for both
		list
		undo undo
	})
	newer.list = *l
	newer.undo = undo{&newer.list, at, old}
	l.bools, l.nums, l.refs = nil, nil, nil
	l.undo, l.followed = &newer.undo, 0
	return &newer.list
}

func (l *list) push(v Value) *list {
	if l = l.extensible(); l.tag == nil && v.Kind().Scalar() {
		l.tag, l.refs = v.Ref, nil // an empty list in generic code did not know
	}
	l.reserve(1)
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
// the stretch is large enough to be worth the buffer. Dropping one item from
// either end, as a queue or a stack does, is an update like any other.
func (l *list) slice(from, to int, owned bool) *list {
	switch {
	case l.shared && from == 0 && to == l.length-1:
		return l.pop()
	case l.shared && from == 1 && to == l.length:
		l = l.writable(shifted)
	case !owned || to-from < l.length/2:
		return l.copyOf(from, to, 0)
	}
	l.cut(from, to)
	return l
}
