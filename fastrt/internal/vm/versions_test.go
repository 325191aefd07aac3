package vm

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

// A version is an object and what it should hold.
type version[Model any] struct {
	object *Object
	model  Model
}

// exercise updates versions as compiled code would: most often the newest, which
// is then dropped, but also ones that stay in use. All must keep their contents.
func exercise[M any](t *testing.T, first func() version[M], update func(*rapid.T, version[M]) version[M], verify func(*rapid.T, version[M]) bool) {
	t.Helper()
	testenv.Property(t, func(t *rapid.T) {
		versions := []version[M]{first()}
		for step := range 400 {
			i := len(versions) - 1
			if below(t, 40) == 0 {
				i = below(t, len(versions))
			}
			old := versions[i]
			if len(versions) < 30 && below(t, 3) == 0 {
				old.object.shared = true
			} else {
				versions = slices.Delete(versions, i, i+1)
			}
			versions = append(versions, update(t, old))
			if i = below(t, len(versions)); below(t, 4) == 0 && !verify(t, versions[i]) {
				t.Fatalf("step %d: version %d of %d has changed", step, i, len(versions))
			}
			if len(versions) > 20 {
				versions = slices.Delete(versions, i, i+1)
			}
		}
	})
}

// below draws a number from 0 to n-1. Rapid favours small numbers, so a
// multiplicative hash spreads them.
func below(t *rapid.T, n int) int { return int(rapid.Uint32().Draw(t, "n")*2654435761>>8) % n }

// valueOf returns the nth value of a kind.
func valueOf(tag *Object, n int) Value {
	switch {
	case tag == nil:
		return NewText(strings.Repeat(strconv.Itoa(n)+"/", 1+n%6)) // some too long for a code
	case tag.kind == KindBool:
		return Value{int64(n % 2), tag}
	}
	return Value{int64(n), tag}
}

func same(a, b Value) bool {
	equal, _ := new(Machine).equal(a, b)
	return equal
}

func TestListVersions(t *testing.T) {
	type v = version[[]int]
	for _, tag := range []*Object{nil, {kind: KindInt}, {kind: KindBool}} {
		exercise(t, func() v { return v{&newUntypedList().Object, nil} }, func(t *rapid.T, old v) v {
			l := old.object.list()
			model := slices.Clone(old.model)
			n := below(t, 1000)
			switch choice := below(t, 10); {
			case len(model) < 100 || choice < 3:
				return v{&l.push(valueOf(tag, n)).Object, append(model, n)}
			case choice < 5:
				return v{&l.pop().Object, model[:len(model)-1]}
			case choice < 6:
				return v{&l.slice(1, len(model), !l.shared).Object, model[1:]}
			}
			i := below(t, len(model))
			model[i] = n
			return v{&l.set(i, valueOf(tag, n)).Object, model}
		}, func(t *rapid.T, got v) bool {
			for i := below(t, len(got.model)+1); i < len(got.model); i += 1 + below(t, 2)*below(t, 50) {
				if !same(got.object.list().get(i), valueOf(tag, got.model[i])) {
					return false
				}
			}
			return got.object.length == len(got.model)
		})
	}
}

func TestMapVersions(t *testing.T) {
	type entries struct {
		order  []int
		values map[int]int
	}
	type v = version[entries]
	intTag := &Object{kind: KindInt}
	for _, tag := range []*Object{nil, intTag} {
		exercise(t, func() v { return v{&newTable(tag).Object, entries{values: map[int]int{}}} }, func(t *rapid.T, old v) v {
			key := 150 + below(t, len(old.model.order)/2+60)
			n := below(t, 1<<20)
			model := entries{slices.Clip(old.model.order), maps.Clone(old.model.values)}
			if _, ok := model.values[key]; !ok {
				model.order = append(model.order, key)
			}
			model.values[key] = n
			return v{&old.object.table().put(valueOf(tag, key), valueOf(intTag, n)).Object, model}
		}, func(t *rapid.T, got v) bool {
			if len(got.model.order) == 0 {
				return got.object.length == 0
			}
			key := 150 + below(t, 120)
			i := below(t, len(got.model.order))
			table := got.object.table()
			value, found := table.get(valueOf(tag, key))
			want, ok := got.model.values[key]
			return found == ok && value.Num == int64(want) && table.keys().length == len(got.model.order) &&
				same(table.keys().get(i), valueOf(tag, got.model.order[i]))
		})
	}
}

func TestTextVersions(t *testing.T) {
	type v = version[string]
	m := new(Machine)
	exercise(t, func() v { return v{NewText("a").Ref, "a"} }, func(t *rapid.T, old v) v {
		if len(old.model) > 300 {
			return v{NewText("z").Ref, "z"}
		}
		tail := []string{"", "b", "é", "€x", "😀"}[below(t, 5)]
		roomy := m.withRoom(old.object.text(), len(tail), !old.object.shared)
		return v{&roomy.extend(tail, runeCount(tail)).Object, old.model + tail}
	}, func(t *rapid.T, got v) bool {
		text := got.object.text()
		runes := []rune(got.model)
		if text.isShort() && text.code() != NewText(got.model).Text().code() {
			return false
		}
		i := below(t, len(runes))
		return text.String() == got.model && text.length == len(runes) && text.codeAt(i) == runes[i]
	})
}
