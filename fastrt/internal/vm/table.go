package vm

import "slices"

// A table is a Sabline map: the first length keys of an index, and their values.
type table struct {
	Object
	index  *index
	values *list
}

// An index numbers keys in the order in which they came. It only grows, so the
// versions of a map share one, each ignoring the keys past its own length.
type index struct {
	keys   list
	packed map[int64]int  // positions from 1, of the keys that [pack] takes
	long   map[string]int // and of the others
}

// shortIndex is the most keys that are searched without hashing.
const shortIndex = 8

// newTable returns an empty map. keyTag is nil if its keys are texts.
func newTable(keyTag *Object) *table {
	keys := list{Object: Object{kind: KindList}, tag: keyTag}
	return &table{Object{kind: KindMap}, &index{keys: keys}, newList(nil, 0)}
}

// pack returns a number that stands for key alone, if it is an Int or a text of
// up to seven bytes. Finding such a key then reads no other key's bytes.
func pack(key Value) (packed int64, ok bool) {
	if key.Kind() == KindInt {
		return key.Num, true
	}
	bytes := key.Text().bytes
	if len(bytes) > 7 {
		return 0, false
	}
	packed = 1
	for _, b := range bytes {
		packed = packed<<8 | int64(b)
	}
	return packed, true
}

// find returns the position of key, or -1.
func (x *index) find(key Value) int {
	switch packed, ok := pack(key); {
	case x.packed == nil && key.Kind() == KindInt:
		return slices.Index(x.keys.nums, key.Num)
	case x.packed == nil:
		return slices.IndexFunc(x.keys.refs, func(k *Object) bool { return k.text().String() == key.Text().String() })
	case ok:
		return x.packed[packed] - 1
	}
	return x.long[key.Text().String()] - 1
}

// add appends a key that x lacks.
func (x *index) add(key Value) {
	x.keys.push(key)
	if x.keys.length <= shortIndex {
		return
	}
	if x.packed == nil {
		x.packed, x.long = map[int64]int{}, map[string]int{}
	}
	for i := len(x.packed) + len(x.long); i < x.keys.length; i++ {
		key := x.keys.at(i)
		if packed, ok := pack(key); ok {
			x.packed[packed] = i + 1
		} else {
			x.long[key.Text().String()] = i + 1
		}
	}
}

func (t *table) get(key Value) (v Value, found bool) {
	i := t.index.find(key)
	if i < 0 || i >= t.length {
		return v, false
	}
	return t.values.get(i), true
}

// put returns t with key set to v. That is t itself unless it is shared.
func (t *table) put(key, v Value) *table {
	if t.shared {
		t.values.shared = true
		t = &table{Object{kind: KindMap, length: t.length}, t.index, t.values}
	}
	i := t.index.find(key)
	if 0 <= i && i < t.length {
		t.values = t.values.set(i, v)
		return t
	}
	if i != t.length {
		if t.index.keys.length > t.length { // another version went on with other keys
			t.index = &index{keys: *t.index.keys.copyOf(0, t.length, 1)}
		}
		t.index.add(key)
	}
	t.values = t.values.push(v)
	t.length++
	return t
}

// keys returns the keys, as a view of the index.
func (t *table) keys() *list {
	view := t.index.keys
	view.shared, view.debit = true, pinned
	view.cut(0, t.length)
	return &view
}
