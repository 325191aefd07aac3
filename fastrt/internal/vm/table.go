package vm

// A table is a Sabline map: the first length keys of an index, and their values.
type table struct {
	Object
	index  *index
	values *list
}

// An index numbers keys in the order in which they came. It only grows, so the
// versions of a map share one, each ignoring the keys past its own length.
type index struct {
	keys  list
	ints  map[int64]int
	texts map[string]int
}

// shortIndex is the most keys that are searched without hashing.
const shortIndex = 8

// newTable returns an empty map. keyTag is nil if its keys are texts.
func newTable(keyTag *Object) *table {
	keys := list{Object: Object{kind: KindList}, tag: keyTag}
	return &table{Object{kind: KindMap}, &index{keys: keys}, newList(nil, 0)}
}

// find returns the position of key, or -1.
func (x *index) find(key Value) int {
	position, found := 0, false
	switch {
	case x.texts != nil:
		position, found = x.texts[key.Text().String()]
	case x.ints != nil:
		position, found = x.ints[key.Num]
	default:
		for i, k := range x.keys.nums {
			if k == key.Num {
				return i
			}
		}
		for i, k := range x.keys.refs {
			if k.text().String() == key.Text().String() {
				return i
			}
		}
	}
	if !found {
		return -1
	}
	return position
}

// add appends a key that x lacks.
func (x *index) add(key Value) {
	x.keys.push(key)
	if x.keys.length <= shortIndex {
		return
	}
	if x.keys.tag != nil {
		if x.ints == nil {
			x.ints = make(map[int64]int, x.keys.length)
		}
		for i := len(x.ints); i < x.keys.length; i++ {
			x.ints[x.keys.nums[i]] = i
		}
		return
	}
	if x.texts == nil {
		x.texts = make(map[string]int, x.keys.length)
	}
	for i := len(x.texts); i < x.keys.length; i++ {
		x.texts[x.keys.refs[i].text().String()] = i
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
