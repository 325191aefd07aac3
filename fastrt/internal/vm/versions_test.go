package vm

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A version is an object and what it should hold.
type version[Model any] struct {
	object *Object
	model  Model
}

// exercise updates versions as compiled code would: most often the newest, which
// is then dropped, but also ones that stay in use. All must keep their contents.
func exercise[M any](t *testing.T, first version[M], update func(*rand.Rand, version[M]) version[M], verify func(*rand.Rand, version[M]) bool) {
	t.Helper()
	rng, versions := rand.New(rand.NewPCG(1, 2)), []version[M]{first}
	for step := range 20_000 {
		i := len(versions) - 1
		if rng.IntN(40) == 0 {
			i = rng.IntN(len(versions))
		}
		old := versions[i]
		if len(versions) < 30 && rng.IntN(3) == 0 {
			old.object.shared = true
		} else {
			versions = slices.Delete(versions, i, i+1)
		}
		versions = append(versions, update(rng, old))
		if i = rng.IntN(len(versions)); rng.IntN(4) == 0 && !verify(rng, versions[i]) {
			t.Fatalf("step %d: version %d of %d has changed", step, i, len(versions))
		}
		if len(versions) > 20 {
			versions = slices.Delete(versions, i, i+1)
		}
	}
}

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
		exercise(t, v{&newList(nil, 0).Object, nil}, func(rng *rand.Rand, old v) v {
			l, model, n := old.object.list(), slices.Clone(old.model), rng.IntN(1000)
			switch choice := rng.IntN(10); {
			case len(model) < 100 || choice < 3:
				return v{&l.push(valueOf(tag, n)).Object, append(model, n)}
			case choice < 5:
				return v{&l.pop().Object, model[:len(model)-1]}
			case choice < 6:
				return v{&l.slice(1, len(model), !l.shared).Object, model[1:]}
			}
			i := rng.IntN(len(model))
			model[i] = n
			return v{&l.set(i, valueOf(tag, n)).Object, model}
		}, func(rng *rand.Rand, got v) bool {
			for i := rng.IntN(len(got.model)); i < len(got.model); i += 1 + rng.IntN(2)*rng.IntN(50) {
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
		exercise(t, v{&newTable(tag).Object, entries{values: map[int]int{}}}, func(rng *rand.Rand, old v) v {
			key, n := 150+rng.IntN(len(old.model.order)/2+60), rng.Int()
			model := entries{slices.Clip(old.model.order), maps.Clone(old.model.values)}
			if _, ok := model.values[key]; !ok {
				model.order = append(model.order, key)
			}
			model.values[key] = n
			return v{&old.object.table().put(valueOf(tag, key), valueOf(intTag, n)).Object, model}
		}, func(rng *rand.Rand, got v) bool {
			key, i, table := 150+rng.IntN(120), rng.IntN(len(got.model.order)), got.object.table()
			value, found := table.get(valueOf(tag, key))
			want, ok := got.model.values[key]
			return found == ok && value.Num == int64(want) && table.keys().length == len(got.model.order) &&
				same(table.keys().get(i), valueOf(tag, got.model.order[i]))
		})
	}
}

func TestTextVersions(t *testing.T) {
	type v = version[string]
	exercise(t, v{NewText("a").Ref, "a"}, func(rng *rand.Rand, old v) v {
		if len(old.model) > 600 {
			return v{NewText("z").Ref, "z"}
		}
		tail := []string{"", "b", "é", "€x", "😀"}[rng.IntN(5)]
		return v{&old.object.text().concat(NewText(tail).Text(), !old.object.shared).Object, old.model + tail}
	}, func(rng *rand.Rand, got v) bool {
		text, runes := got.object.text(), []rune(got.model)
		i := rng.IntN(len(runes))
		return text.String() == got.model && text.length == len(runes) && text.codeAt(i) == runes[i]
	})
}
