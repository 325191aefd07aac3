package corpus

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lockstep/internal/sabline/casefile"
	"lockstep/lang"
)

// An itemType is a type that a list may hold, with a value for each number.
type itemType struct {
	name, spelled string
	item          string // the expression that makes the value of i
	rank          string // the statements that return a number for the value x
	written       string // the written form of the value, with # for its number
}

var (
	intItems  = itemType{"ints", "Int", "i * 10000000000 + 7", "return x / 10000000000", "#0000000007"}
	boolItems = itemType{"bools", "Bool", "i % 3 == 0", "if x { return 1 } return 0", ""}
	textItems = itemType{"texts", "Text", "to_text(i)", "check to_int(x) { ok i { return i } fail why { return 0 } }", "#"}

	itemTypes = []itemType{
		intItems, boolItems, textItems,
		{"floats", "Float", "to_float(i) + 0.25", "return round(x)", "#.25"},
		{"amounts", "Money of JPY", `money(i, "JPY")`, "return units_of(x)", "JPY #"},
		{"flat-records", "Flat", "Flat(b: i, a: i)", "return (x.a + x.b) / 2", "Flat(b: #, a: #)"},
		{"lists", "List of Int", "[i]", "return get(x, 0)", "[#]"},
		{"functions", "fn() -> Int", "fn() -> Int { return i }", "return x()", "fn fn#2"},
	}
)

// declarations returns the functions item and rank; fold, the checksum of a list's
// ranks; and filled, the list of the first n values.
func (t itemType) declarations() string {
	return strings.NewReplacer("$TYPE", t.spelled, "$ITEM", t.item, "$RANK", t.rank).Replace(`
record Flat { a: Int b: Int }
fn item(i: Int) -> $TYPE { return $ITEM }
fn rank(x: $TYPE) -> Int { $RANK }
fn fold(xs: List of $TYPE) -> Int {
    let sum = 0
    for x in xs { sum = mix(sum, rank(x)) }
    return sum
}
fn filled(n: Int) -> List of $TYPE {
    let xs: List of $TYPE = []
    for i in 0 to n { xs = push(xs, item(i)) }
    return xs
}
`) + mix
}

// rankOf returns the rank of the value of i.
func (t itemType) rankOf(i int) int {
	switch {
	case t != boolItems:
		return i
	case i%3 == 0:
		return 1
	}
	return 0
}

// fold returns the checksum of the list that has the values of some numbers.
func (t itemType) fold(numbers ...[]int) int {
	all := slices.Concat(numbers...)
	for i, n := range all {
		all[i] = t.rankOf(n)
	}
	return checksum(all)
}

// write returns the written form of the value of i, which is not 0.
func (t itemType) write(i int) string {
	switch {
	case t == boolItems:
		return strconv.FormatBool(i%3 == 0)
	case strings.HasPrefix(t.written, "fn "):
		return t.written
	}
	return strings.ReplaceAll(t.written, "#", strconv.Itoa(i))
}

func listQuantities() []quantity {
	all := []quantity{
		{name: "list-items", sizes: and(fewSizes, at(4, 8)), write: listItems},
		{name: "list-library", sizes: updateSizes, write: listLibrary, updates: true},
		{name: "list-sorted", sizes: past(1<<6, 1<<12), write: listSorted, updates: true},
	}
	for _, t := range itemTypes {
		all = append(all, quantity{name: "list-of/" + t.name, sizes: updateSizes, write: t.list, updates: true})
	}
	for _, e := range listEdits {
		all = append(all, quantity{name: "list-history/" + e.name, sizes: updateSizes, write: e.history, updates: true})
	}
	return all
}

// listItems makes a long list at one stroke, and updates it only a few times.
func listItems(w *casefile.Written, n int) {
	program(w, n, `
    let xs = split(read_line(), " ")
    let longer = push(xs, "a")
    let other = push(xs, "b")
    let changed = try set_at(xs, $N - 1, "c")
    let popped = push(try pop(xs), "d")
    let rest = push(try slice(xs, 1, $N), "e")
    print([length(xs), length(longer), length(popped), length(rest)])
    print([get(longer, $N), get(other, $N), get(changed, $N - 1), get(popped, $N - 1), get(rest, $N - 2), get(xs, $N - 1)])
    print(try slice(longer, $N - 1, $N + 1))
    print([xs == try pop(longer), xs == changed, longer != other])
    print(any_of(changed, fn(x: Text) -> Bool { return x == "c" }))
    print(sha256(to_text(xs)))
    check set_at(xs, $N, "") { ok v { } fail why { print(why) } }
    check slice(xs, $N, $N + 1) { ok v { } fail why { print(why) } }
    print(get(xs, $N))`)
	w.Stdin = numbered(n, " ", "#")
	length := int64(n)
	prints(w,
		fmt.Sprintf("[%d, %d, %d, %d]", n, n+1, n, n),
		fmt.Sprintf("[a, b, c, d, %d, %d]", n-1, n-1),
		fmt.Sprintf("[%d, a]", n-1),
		"[true, false, true]", true, digest(listed(n, strconv.Itoa)),
		lang.BadPosition(length, length), lang.BadSlice(length, length+1, length),
	)
	w.Error = endsAt("E602", 16)
}

// list builds and rewrites a list that nothing shares, shares it with several
// updates of it, and then takes it apart from both ends.
func (t itemType) list(w *casefile.Written, n int) {
	program(w, n, `
    let xs = filled($N)
    print(fold(xs))
    for i in 0 to $N { xs = try set_at(xs, i, item($N - i)) }
    let longer = push(xs, item(1))
    let other = push(xs, item(3))
    let changed = try set_at(xs, $N - 1, item(6))
    let popped = push(try pop(xs), item(9))
    let rest = push(try slice(xs, 1, $N), item(2))
    let middle = push(try slice(xs, $N / 4, $N - 2), item(12))
    print([fold(longer), fold(other), fold(changed), fold(popped), fold(rest), fold(middle), fold(xs)])
    print([xs == try pop(longer), xs == changed])
    print(all_of(xs, fn(x: `+t.spelled+`) -> Bool { return rank(x) >= 0 }))
    while length(xs) > 4 {
        xs = try pop(xs)
        xs = try slice(xs, 1, length(xs))
    }
    print(xs)`, t.declarations())
	xs := counted(n, func(i int) int { return n - i })
	folds := []int{
		t.fold(xs, []int{1}), t.fold(xs, []int{3}), t.fold(xs[:n-1], []int{6}), t.fold(xs[:n-1], []int{9}),
		t.fold(xs[1:], []int{2}), t.fold(xs[n/4:n-2], []int{12}), t.fold(xs),
	}
	for len(xs) > 4 {
		xs = xs[1 : len(xs)-1]
	}
	prints(w, t.fold(upTo(n)), ints(folds), "[true, false]", true, listed(len(xs), func(i int) string { return t.write(xs[i]) }))
}

// ints returns the written form of a List of Int.
func ints(numbers []int) string {
	return listed(len(numbers), func(i int) string { return strconv.Itoa(numbers[i]) })
}

// listLibrary puts long lists through generic code.
func listLibrary(w *casefile.Written, n int) {
	program(w, n, `
    let xs = range_list(0, $N)
    let back = reverse(xs)
    let amounts = map_to(xs, fn(i: Int) -> Money of EUR { return money(i, "EUR") })
    let odd = map_to(xs, fn(i: Int) -> Bool { return i % 2 == 1 })
    print([sum_of(back), index_of(back, 0), units_of(amounts), count_where(odd, fn(b: Bool) -> Bool { return b })])
    print(sha256(json_of(back)))
    print(sha256(to_text(xs)))`, `import "std.vel"`)
	sum := n * (n - 1) / 2
	prints(w, ints([]int{sum, n - 1, sum, n / 2}), digest(ints(counted(n, func(i int) int { return n - 1 - i }))), digest(ints(upTo(n))))
}

func listSorted(w *casefile.Written, n int) {
	program(w, n, `
    let xs = map_to(range_list(0, $N), fn(i: Int) -> Int { return i * 7919 % 10007 })
    print(sha256(to_text(sort(xs))))
    print(sha256(to_text(xs)))`, `import "std.vel"`)
	xs := counted(n, func(i int) int { return i * 7919 % 10007 })
	prints(w, digest(ints(slices.Sorted(slices.Values(xs)))), digest(ints(xs)))
}

// A listEdit makes version i of the list xs from the one before.
type listEdit struct {
	name      string
	items     itemType
	statement string
	apply     func(xs []int, i int) []int
}

var listEdits = []listEdit{
	{"pushes", textItems, "xs = push(xs, item(i))", pushed},
	{"sets", intItems, "xs = try set_at(xs, i * 3, item(i))", overwritten},
	{"pops", boolItems, "xs = try pop(xs)", popped},
	{"shifts", intItems, "xs = try slice(xs, 1, length(xs))", shifted},
	{"mixed", intItems, `
        if i % 4 == 0 { xs = push(xs, item(i)) }
        if i % 4 == 1 { xs = try set_at(xs, i * 3, item(i)) }
        if i % 4 == 2 { xs = try pop(xs) }
        if i % 4 == 3 { xs = try slice(xs, 1, length(xs)) }`,
		func(xs []int, i int) []int {
			return [...]func([]int, int) []int{pushed, overwritten, popped, shifted}[i%4](xs, i)
		}},
}

func pushed(xs []int, i int) []int  { return append(xs, i) }
func popped(xs []int, _ int) []int  { return xs[:len(xs)-1] }
func shifted(xs []int, _ int) []int { return xs[1:] }

func overwritten(xs []int, i int) []int {
	xs[i*3] = i
	return xs
}

// history keeps all of n versions of a list, and then reads a few: first single
// items, then the whole, and then an update of one. The list is so long that a
// runtime which keeps differences has little reason to start afresh.
func (e listEdit) history(w *casefile.Written, n int) {
	program(w, n, `
    let xs = filled(5 * $N + 8)
    let versions = [xs]
    for i in 1 to $N + 1 {
        `+e.statement+`
        versions = push(versions, xs)
    }
    for i in [0, $N / 2, $N] {
        let old = get(versions, i)
        print([length(old), rank(get(old, 3 * $N)), rank(get(old, length(old) - 1))])
    }
    print([fold(get(versions, 1)), fold(push(get(versions, $N / 2), item(0))), fold(xs)])`, e.items.declarations())
	xs := upTo(5*n + 8)
	var folds []int
	for i := range n + 1 {
		if i > 0 {
			xs = e.apply(xs, i)
		}
		if i == 0 || i == n/2 || i == n {
			prints(w, ints([]int{len(xs), e.items.rankOf(xs[3*n]), e.items.rankOf(xs[len(xs)-1])}))
		}
		switch i {
		case 1, n:
			folds = append(folds, e.items.fold(xs))
		case n / 2:
			folds = append(folds, e.items.fold(xs, []int{0}))
		}
	}
	prints(w, ints(folds))
}
