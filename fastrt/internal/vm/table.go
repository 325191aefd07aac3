package vm

// A table is a Sabline map: the first length keys of an index, and their values.
type table struct {
	Object
	index  *index
	values *list
}

// newTable returns an empty map. keyTag is nil if its keys are texts.
func newTable(keyTag *Object) *table {
	keys := list{Object: Object{kind: KindList}, tag: keyTag}
	return &table{Object{kind: KindMap}, &index{keys: keys}, newUntypedList()}
}

func (t *table) get(key Value) (v Value, found bool) {
	i := t.index.find(key, codeOf(key))
	if i >= uint(t.length) {
		return v, false
	}
	return t.values.get(int(i)), true
}

// put returns t with key set to v. That is t itself unless it is shared.
func (t *table) put(key, v Value) *table {
	if t.shared {
		t.values.shared = true
		t = &table{Object{kind: KindMap, length: t.length}, t.index, t.values}
	}
	c := codeOf(key)
	i := t.index.find(key, c)
	if i < uint(t.length) {
		t.values = t.values.set(int(i), v)
		return t
	}
	if i != uint(t.length) {
		if t.index.keys.length > t.length { // another version went on with other keys
			t.index = t.index.prefix(t.length)
		}
		t.index.add(key, c)
	}
	t.values = t.values.push(v)
	t.length++
	return t
}

// clone returns a map like t that shares nothing with it but its keys and values.
func (t *table) clone() *table {
	return &table{Object{kind: KindMap, length: t.length}, t.index.prefix(t.length), t.values.copyOf(0, t.length, 1)}
}

// keys returns the keys, as a view of the index.
func (t *table) keys() *list {
	view := t.index.keys
	view.shared, view.takeovers = true, pinned
	view.cut(0, t.length)
	return &view
}
