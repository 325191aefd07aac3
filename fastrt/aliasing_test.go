package fastrt_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
)

const aliasingPrelude = `import "std.vel"
record Box { items: List of Int }
fn same(x: T) -> T for any T { return x }
fn former(a: List of Int, b: List of Int) -> Int { return last(a) }
fn grown(xs: List of T, x: T) -> List of T for any T ensures length(result) > length(xs) { return push(xs, x) }
fn changed(xs: List of Int, i: Int, x: Int) -> List of Int or fail { return try set_at(xs, i, x) }
fn refilled(box: Box, x: Int) -> Box {
	if x < 0 { return refilled(box, 0) } // so that it is not inlined
	let items = push(box.items, x)
	return Box(items: items)
}
fn main() uses io { check work() { ok {} fail why { print(why) } } }
fn work() uses io or fail {
`

// TestOldValuesSurviveUpdates moves lists between variables by every route, and
// compares them at the end with what copying would give.
func TestOldValuesSurviveUpdates(t *testing.T) {
	keep := func(b []int, n int) []int { return b }
	push := func(b []int, n int) []int { return append(b, n) }
	set := func(b []int, n int) []int { b[3] = n; return b }
	routes := []struct {
		statement string // gives $a a value made from $b and the number $n
		model     func(b []int, n int) []int
	}{
		{"$a = $b", keep},
		{"$a = same($b)", keep},
		{"$a = push($b, $n)", push},
		{"$a = grown($b, $n)", push},
		{"$a = try set_at($b, 3, $n)", set},
		{"$a = try changed($b, 3, $n)", set},
		{"$a = try pop(push($b, $n))", keep},
		{"$a = try slice($b, 1, length($b))", func(b []int, n int) []int { return b[1:] }},
		{"let box = Box(items: $b) $a = try slice(box.items, 1, length($b))", func(b []int, n int) []int { return b[1:] }},
		{"let box = Box(items: $b) $a = try slice(box.items, 0, length($b) - 1)", func(b []int, n int) []int { return b[:len(b)-1] }},
		{"$a = push($b, former($b, push($b, $n)))", func(b []int, n int) []int { return append(b, b[len(b)-1]) }},
		{"check set_at($b, 3, $n) { ok new { $a = new } fail why {} }", set},
		{"check changed($b, -1, $n) { ok $a {} fail why { $a = $b } }", keep},
		{"let box = Box(items: $b) let next = Box(items: push(box.items, $n)) $a = box.items", keep},
		{"let box = Box(items: $b) box = Box(items: push(box.items, $n)) $a = box.items", push},
		{"let m = {1: $b} let newer = put(m, 1, push($b, $n)) $a = try get(m, 1)", keep},
		{"$a = push(get_or({1: [0]}, 2, $b), $n)", push},
		{"let f = fn() -> List of Int { return push($b, $n) } f() $a = f()", push},
		{"let old = $b for i in 0 to 2 { $a = push(old, $n) }", push},
	}
	testenv.Property(t, func(rt *rapid.T) {
		var source, want strings.Builder
		source.WriteString(aliasingPrelude)
		var lists [3][]int
		for v := range lists {
			fmt.Fprintf(&source, "let v%d = range_list(0, 70)\n", v)
			for i := range 70 {
				lists[v] = append(lists[v], i)
			}
		}
		for n := 100; n < 150; n++ {
			a, b := rapid.IntRange(0, 2).Draw(rt, "a"), rapid.IntRange(0, 2).Draw(rt, "b")
			route := rapid.SampledFrom(routes).Draw(rt, "route")
			names := strings.NewReplacer("$a", fmt.Sprint("v", a), "$b", fmt.Sprint("v", b), "$n", fmt.Sprint(n))
			fmt.Fprintln(&source, names.Replace(route.statement))
			lists[a] = route.model(slices.Clone(lists[b]), n)
		}
		for v, list := range lists {
			fmt.Fprintf(&source, "print(v%d)\n", v)
			fmt.Fprintln(&want, strings.ReplaceAll(fmt.Sprint(list), " ", ", "))
		}
		if got := run(t, source.String()+"}", protocol.Request{}); got.out != want.String() {
			rt.Fatalf("%s\n%s, printing\n%swant\n%s", &source, got.ending(), got.out, &want)
		}
	})
}

// TestUpdatesDoNotCopy counts bytes allocated, which unlike time is steady. One
// copy a turn would take up to 800,000 bytes each.
func TestUpdatesDoNotCopy(t *testing.T) {
	const turns = 100_000
	const inPlace, takenOver = 120, 1500 // bytes a turn, the run's fixed costs included
	for _, test := range []struct {
		name, before, turn string
		most               uint64
	}{
		{"push", "", "xs = push(xs, i)", inPlace},
		{"set_at", "", "xs = try set_at(xs, i, 0)", inPlace},
		{"checked set_at", "", "check set_at(xs, i, 0) { ok ys { xs = ys } fail why {} }", inPlace},
		{"through a call", "", "xs = try changed(xs, i, 0)", inPlace},
		{"after a read-only call", "", "xs = try set_at(xs, i, former(xs, xs) + first(xs))", inPlace},
		{"queue", "", "xs = push(try slice(xs, 1, n), i)", inPlace},
		{"text", `let t = ""`, `t = t + "piece"`, inPlace},
		{"record", "let box = Box(items: xs)", "box = Box(items: box.items)", inPlace},
		{"under ensures", "", "xs = grown(xs, i)", takenOver},
		{"list in a record", "let box = Box(items: xs)", "box = Box(items: try set_at(box.items, i, 0))", inPlace},
		{"read after the update", "let box = Box(items: xs)",
			"box = Box(items: try set_at(try set_at(box.items, i, get(box.items, 0)), 0, get(box.items, i)))", takenOver},
		{"queue in a record", "let box = Box(items: xs)", "box = Box(items: push(try slice(box.items, 1, n), i))", inPlace},
		{"stack in a record", "let box = Box(items: xs)", "box = Box(items: push(try slice(box.items, 0, n - 1), i))", inPlace},
		{"list in a list", "let grid = [xs]", "grid = try set_at(grid, 0, try set_at(get(grid, 0), i, 0))", inPlace},
		{"list in a map", "let m = {1: xs}", "m = put(m, 1, push(get_or(m, 1, xs), i))", inPlace},
		{"list in a map, checked", "let m = {1: xs}", "check get(m, 1) { ok ys { m = put(m, 1, push(ys, i)) } fail why { m = put(m, 1, [i]) } }", inPlace},
		{"list in a map, read first", "let m = {1: xs}", "let ys = try get(m, 1) if last(ys) != i { m = put(m, 1, push(ys, i)) }", inPlace},
		{"list in a record, through a call", "let box = Box(items: xs)", "box = refilled(box, i)", inPlace},
		{"map in a map", "let m = {1: {0: 0}}", "m = put(m, 1, put(try get(m, 1), i, i))", takenOver},
		{"text in a list", `let ts = [""]`, `ts = [get(ts, 0) + "piece"]`, takenOver},
		{"keys while putting", "let m = {0: 0}", "m = put(m, i, length(keys(m)))", takenOver},
		{"parts of a document", "let doc = json_of([map_to(xs, fn(x: Int) -> List of Int { return [x] })])",
			`let x = try json_int(try json_get(doc, "0." + i), "0")`, takenOver},
		{"two documents", "let a = json_of(xs) let b = json_of(reverse(xs))", `let x = try json_len(a, "") + try json_len(b, "")`, takenOver},
		{"costly loop source", "for x in reverse(xs) {}", "", inPlace},
		{"sort", "sort(reverse(xs))", "", takenOver},
		{"join", `join(map_to(xs, fn(x: Int) -> Text { return "piece" }), ",")`, "", takenOver},
	} {
		source := fmt.Sprintf("%s let n = %d let xs = range_list(0, n) %s for i in 0 to n { %s } }",
			aliasingPrelude, turns, test.before, test.turn)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := run(t, source, protocol.Request{})
		runtime.ReadMemStats(&after)
		if bytes := after.TotalAlloc - before.TotalAlloc; got.ending() != "exit 0" || got.out != "" || bytes > test.most*turns {
			t.Errorf("%s: %s, printing %q, after %d bytes a turn", test.name, got.ending(), got.out, bytes/turns)
		}
	}
}

// TestSteadySourceIsPaidFor holds a loop whose source is remembered to the same
// steps and size, under every limit, as the loop that it stands for.
func TestSteadySourceIsPaidFor(t *testing.T) {
	const frame = "fn list() -> List of Int {\nreturn push([1, 2],\n3) }\nfn main() uses io {\n%s }"
	sugared := fmt.Sprintf(frame, "for x in list() { print(x) }")
	plain := fmt.Sprintf(frame, "let k = 0 while k < length(list()) { print(get(list(), k)) k = k + 1 }")
	sum := func(r result) string { return fmt.Sprint(r.ending(), r.out, *r.StepsUsed, *r.SizeUsed) }
	for limit := range int64(42) {
		for _, req := range []protocol.Request{{Steps: &limit, Size: new(int64(99))}, {Steps: new(int64(99)), Size: &limit}} {
			if got, want := sum(run(t, sugared, req)), sum(run(t, plain, req)); got != want {
				t.Errorf("steps %d, size %d: got %q, want %q", *req.Steps, *req.Size, got, want)
			}
		}
	}
}
