package corpus

import (
	"fmt"
	"strconv"
	"strings"

	"lockstep/internal/sabline/casefile"
	"lockstep/lang"
)

// A keyType is a family of keys, with one for each number.
type keyType struct {
	name, spelled string
	key           string // the expression that makes the key of i
	written       func(i int) string
}

var keyTypes = []keyType{
	{"ints", "Int", "i", strconv.Itoa},
	// These differ only in their upper halves, and are negative.
	{"wide-ints", "Int", "-i * 4294967296", func(i int) string { return strconv.Itoa(-i << 32) }},
	{"short-texts", "Text", `"é" + i`, func(i int) string { return "é" + strconv.Itoa(i) }},
	{"long-texts", "Text", `"a long way into the key: " + i`, func(i int) string { return "a long way into the key: " + strconv.Itoa(i) }},
}

func mapQuantities() []quantity {
	all := []quantity{
		{name: "map-entries", sizes: and(fewSizes, at(8, 16)), write: mapEntries},
		{name: "map-key-bytes", sizes: and(everySize, at(8, 16)), write: mapKeyBytes},
		{name: "map-history", sizes: updateSizes, write: mapHistory, updates: true},
	}
	for _, t := range keyTypes {
		all = append(all, quantity{name: "map-of/" + t.name, sizes: updateSizes, write: t.entries, updates: true})
	}
	return all
}

// mapEntries makes a large map at one stroke, and updates it only a few times.
func mapEntries(w *casefile.Written, n int) {
	program(w, n, `
    let m = {`+numbered(n, ",", "#:#")+`, $N - 1: 0}
    let more = put(m, $N, 1)
    let changed = put(m, $N - 2, 2)
    print([length(m), length(more), length(changed), get(keys(more), $N)])
    print([try get(m, $N - 2), try get(changed, $N - 2), get_or(more, $N, 3), get_or(m, $N, 3)])
    print([has(m, $N - 1), has(m, $N), m == changed, m == put(changed, $N - 2, $N - 2)])
    print(sha256(to_text(m)))
    try get(m, $N)`)
	written := fmt.Sprintf("{%s, %d: 0}", numbered(n-1, ", ", "#: #"), n-1)
	prints(w, ints([]int{n, n + 1, n, n}), ints([]int{n - 2, 2, 1, 3}), "[true, false, false, true]", digest(written), lang.NoSuchKey(strconv.Itoa(n)))
}

// mapKeyBytes has keys of n bytes that differ in one, in a small map and a larger.
func mapKeyBytes(w *casefile.Written, n int) {
	program(w, n, `
    let words = args()
    let m: Map of Text to Int = {}
    for round in 0 to 2 {
        for i in 0 to length(words) - 1 { m = put(m, get(words, i), i + round) }
        for word in words { print(get_or(m, word + "", -1)) }
        print(length(m))
        for i in 0 to 10 { m = put(m, to_text(i), i) }
    }
    try get(m, get(words, length(words) - 1))`)
	plain := strings.Repeat("k", n)
	with := func(at int, letter string) string { return plain[:at] + letter + plain[at+1:] }
	absent := with(n-1, "y")
	w.Args = []string{plain, plain[1:], plain + "\x00", with(0, "x"), with(n/2, "x"), with(n-1, "x"), absent}
	prints(w, 0, 1, 2, 3, 4, 5, -1, 6, 1, 2, 3, 4, 5, 6, -1, 16, lang.NoSuchKey(absent))
}

// entries builds and rewrites a map that nothing shares, and then shares it with
// updates that go separate ways. Every key is looked up in the old and in a new.
func (t keyType) entries(w *casefile.Written, n int) {
	program(w, n, `
    let m: Map of `+t.spelled+` to Int = {}
    for i in 0 to $N { m = put(m, key(i), i) }
    for i in $N / 2 to $N { m = put(m, key(i), try get(m, key(i)) * 2) }
    let one = put(m, key($N), 1)
    let other = put(put(m, key($N + 1), 2), key($N - 1), 3)
    print([length(m), length(one), length(other), fold(m), fold(other)])
    print([has(m, key($N)), has(one, key($N)), has(other, key($N)), has(one, key($N + 1))])
    print([put(other, key($N - 1), 2 * $N - 2) == put(m, key($N + 1), 2), one == other])
    print(sha256(to_text(keys(one))))`, `
fn key(i: Int) -> `+t.spelled+` { return `+t.key+` }
fn fold(m: Map of `+t.spelled+` to Int) -> Int {
    let sum = 0
    for i in 0 to $N + 2 { sum = mix(sum, get_or(m, key(i), 0)) }
    return sum
}`, mix)
	values := append(upTo(n), 0, 0)
	for i := n / 2; i < n; i++ {
		values[i] *= 2
	}
	old := checksum(values)
	values[n-1], values[n+1] = 3, 2
	prints(w, ints([]int{n, n + 1, n + 1, old, checksum(values)}), "[false, true, false, false]", "[true, false]", digest(listed(n+1, t.written)))
}

// mapHistory keeps all of n versions of a map, each with a key more and an old
// value changed. No key can be deleted, but an old version must lack the later ones.
func mapHistory(w *casefile.Written, n int) {
	program(w, n, `
    let m = {0: 0}
    let versions = [m]
    for i in 1 to $N + 1 {
        m = put(put(m, i, i), i / 2, -i)
        versions = push(versions, m)
    }
    let wrong = 0
    for i in 0 to $N + 1 {
        if length(get(versions, i)) != i + 1 or has(get(versions, i), i + 1) { wrong = wrong + 1 }
    }
    print(wrong)
    for i in [1, $N / 2, $N - 1] {
        let old = get(versions, i)
        print([try get(old, i / 2), try get(old, i), get(keys(put(old, -1, 0)), i + 1)])
    }
    print(sha256(json_of(get(versions, $N - 2))))`)
	// In version i, a key up to i/2 was last changed by the later of the versions twice as high.
	value := func(key, i int) int {
		if key > i/2 {
			return key
		}
		return -min(2*key+1, i)
	}
	prints(w, 0)
	for _, i := range []int{1, n / 2, n - 1} {
		prints(w, ints([]int{value(i/2, i), value(i, i), -1}))
	}
	member := func(key int) string { return `"` + strconv.Itoa(key) + `": ` + strconv.Itoa(value(key, n-2)) }
	prints(w, digest("{"+joined(n-1, ", ", member)+"}"))
}
