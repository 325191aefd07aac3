package corpus

import (
	"slices"
	"strings"

	"lockstep/internal/sabline/casefile"
)

// A holder is a way for one value, outer, to hold another.
type holder struct {
	name  string
	start string // the expression that holds first
	inner string // the one that reads what is held
	put   string // the one that holds $NEW in its place
}

var holders = []holder{
	{"record", "Box(held: first, turns: 0)", "outer.held", "Box(held: $NEW, turns: outer.turns + 1)"},
	{"list", "[first, first]", "get(outer, 1)", "try set_at(outer, 1, $NEW)"},
	{"map", `{"a": first, "b": first}`, `get_or(outer, "b", first)`, `put(outer, "b", $NEW)`},
	{"boxes", "[Box(held: first, turns: 0)]", "get(outer, 0).held", "try set_at(outer, 0, Box(held: $NEW, turns: i))"},
}

// A held value is one that grows by a number at each turn i.
type held struct {
	name, spelled string
	first         string
	grown         string // $OLD after turn i
	number        string // the one that turn i added to v
}

var helds = []held{
	{"list", "List of Int", "[0]", "push($OLD, i % 10)", "get(v, i)"},
	{"map", "Map of Int to Int", "{0: 0}", "put($OLD, i, i % 10)", "get_or(v, i, 0)"},
	{"text", "Text", `"0"`, "$OLD + i % 10", "code_at(v, i) - 48"},
}

func nestedQuantities() []quantity {
	all := []quantity{
		{name: "nested/grid", sizes: past(1<<8, 1<<12, 1<<16), write: grid, updates: true},
		{name: "nested/groups", sizes: past(1<<8, 1<<12, 1<<16), write: groups, updates: true},
		{name: "nested-levels", sizes: and(at(4, 16), []int{40}), write: nestedLevels},
	}
	for _, outer := range holders {
		for _, inner := range helds {
			write := func(w *casefile.Written, n int) { growsInside(w, n, outer, inner) }
			all = append(all, quantity{name: "nested/" + inner.name + "-in-" + outer.name, sizes: past(1<<8, 1<<16), write: write, updates: true})
		}
	}
	return all
}

// growsInside updates a value n times while another holds it. Now and then it keeps
// the outer value, or only the inner, and it reads those at the end.
func growsInside(w *casefile.Written, n int, outer holder, inner held) {
	grown := strings.ReplaceAll(inner.grown, "$OLD", outer.inner)
	program(w, n, `
    let first = `+inner.first+`
    let outer = `+outer.start+`
    let outers = [outer]
    let inners = [first]
    for i in 1 to $N {
        outer = `+strings.ReplaceAll(outer.put, "$NEW", grown)+`
        if i == $N / 15 or i == $N - 4 { outers = push(outers, outer) }
        if i == $N / 14 or i == $N - 2 { inners = push(inners, `+outer.inner+`) }
    }
    print(fold(`+outer.inner+`))
    let i = 7
    for outer in outers { print(fold(`+grown+`)) }
    for inner in inners { print(fold(inner)) }`, `
record Box { held: `+inner.spelled+` turns: Int }
fn fold(v: `+inner.spelled+`) -> Int {
    let sum = 0
    for i in 0 to length(v) { sum = mix(sum, `+inner.number+`) }
    return sum
}`, mix)
	digits := counted(n, func(i int) int { return i % 10 })
	kept := func(turns ...int) []int { return slices.Compact(append([]int{0}, turns...)) }
	prints(w, checksum(digits))
	for _, turn := range kept(n/15, n-4) {
		prints(w, checksum(inner.withSeven(digits[:turn+1])))
	}
	for _, turn := range kept(n/14, n-2) {
		prints(w, checksum(digits[:turn+1]))
	}
}

// withSeven returns the numbers that fold finds in a value after one more turn 7.
func (h held) withSeven(digits []int) []int {
	switch {
	case h.name != "map" || len(digits) == 7:
		return append(slices.Clip(digits), 7)
	case len(digits) < 7:
		return append(slices.Clip(digits), 0) // the new key is not the next
	}
	return digits // it has the key
}

// grid sets each item of two rows of n that start as one, and keeps the grid as
// it was just before the end.
func grid(w *casefile.Written, n int) {
	program(w, n, `
    let row = filled($N)
    let rows = [row, row]
    let kept = rows
    for i in 0 to $N {
        for r in 0 to 2 {
            rows = try set_at(rows, r, try set_at(get(rows, r), i, item(r + 1)))
        }
        if i == $N - 3 { kept = rows }
    }
    print([fold(row), fold(get(rows, 0)), fold(get(rows, 1)), fold(get(kept, 1))])`, intItems.declarations())
	ones, twos := slices.Repeat([]int{1}, n), slices.Repeat([]int{2}, n)
	prints(w, ints([]int{checksum(upTo(n)), checksum(ones), checksum(twos), intItems.fold(twos[2:], []int{n - 2, n - 1})}))
}

// groups has a large outer value: a record holds a map of n lists, which all start as one.
func groups(w *casefile.Written, n int) {
	program(w, n, `
    let none = [0]
    let all = Groups(by: {0: none})
    let kept = all
    for turn in 1 to 3 {
        for i in 0 to $N {
            all = Groups(by: put(all.by, i, push(get_or(all.by, i, none), i * turn)))
            if i == $N - 3 { kept = all }
        }
    }
    print([length(none), fold(all), fold(kept)])`, `
record Groups { by: Map of Int to List of Int }
fn fold(all: Groups) -> Int {
    let sum = 0
    for i in 0 to $N {
        let group = get_or(all.by, i, [0])
        sum = mix(sum, length(group) + get(group, length(group) - 1))
    }
    return sum
}`, mix)
	ranks := counted(n, func(i int) int { return 3 + 2*i })
	final := checksum(ranks)
	ranks[n-2], ranks[n-1] = 2+n-2, 2+n-1
	prints(w, ints([]int{1, final, checksum(ranks)}))
}

// nestedLevels updates a list that lies n lists deep, five times. Between those it
// keeps the whole, and then a part from halfway down.
func nestedLevels(w *casefile.Written, n int) {
	below := func(levels int) string { return nest(levels, "get(", "v", ", 0)") }
	updated := "push(" + below(n) + ", i)"
	for level := n - 1; level >= 0; level-- {
		updated = "try set_at(" + below(level) + ", 0, " + updated + ")"
	}
	program(w, n, `
    let v = `+nest(n, "[", "[0]", "]")+`
    let whole = `+nest(n, "[", "[0]", "]")+`
    let part = `+nest(n-n/2, "[", "[0]", "]")+`
    for i in 1 to 6 {
        v = `+updated+`
        if i == 2 { whole = v }
        if i == 4 { part = `+below(n/2)+` }
    }
    print(v)
    print(whole)
    print(part)`)
	prints(w, nest(n, "[", ints(upTo(6)), "]"), nest(n, "[", ints(upTo(3)), "]"), nest(n-n/2, "[", ints(upTo(5)), "]"))
}
