package fastrt_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
	"lockstep/protocol"
)

const nestedPrelude = `import "std.vel"
record Box { items: List of Int  n: Int  name: Text }
record Pair { left: List of Int  right: List of Int }
record Shop { boxes: Map of Int to Box  grid: List of List of Int  spare: Box }
fn same(x: T) -> T for any T { return x }
fn items(b: Box) -> List of Int { return b.items }
fn swapped(p: Pair) -> Pair { return Pair(left: p.right, right: p.left) }
fn filled(b: Box, n: Int) -> Box { return Box(items: push(b.items, n), n: b.n + 1, name: b.name + n) }
fn sure(b: Box, n: Int) -> Box ensures length(result.items) == length(b.items) + 1 { return filled(b, n) }
fn risky(b: Box, n: Int) -> Box or fail {
	b = filled(b, n)
	if n % 2 == 0 { fail b.name }
	return b
}
fn both(b: Box, xs: List of Int) -> Box { return Box(items: push(b.items, sum_of(xs)), n: sum_of(push(xs, 1)), name: b.name) }
fn marked(g: List of List of Int, i: Int, n: Int) -> List of List of Int or fail { return try set_at(g, i, try set_at(get(g, i), 0, n)) }
fn stocked(m: Map of Int to Box, k: Int, b: Box) -> Map of Int to Box { return put(m, k, filled(get_or(m, k, b), k)) }
fn emptied(b: Box, n: Int) -> List of Int {
	if n < 0 { return emptied(b, 0) }
	return push(b.items, n)
}
fn box(n: Int) -> Box { return Box(items: range_list(0, n), n: 0, name: "b" + n) }
fn main() uses io { check work() { ok {} fail why { print(why) } } }
fn work() uses io or fail {
let i0 = 0 let i1 = 1 let t0 = "t" + 0 let t1 = "t" + 1
let l0 = range_list(0, 3) let l1 = range_list(0, 12) let b0 = box(3) let b1 = box(12)
let g0 = [range_list(0, 3), range_list(0, 12)] let g1 = [range_list(0, 2), range_list(0, 3)]
let m0 = {0: box(3), 1: box(12)} let m1 = {0: box(2), 1: box(3)}
let p0 = Pair(left: [1], right: [2]) let p1 = Pair(left: [3], right: [4])
let s0 = Shop(boxes: {0: box(3), 1: box(12)}, grid: [[1], [2]], spare: box(2))
let s1 = Shop(boxes: {0: box(2), 1: box(3)}, grid: [[3], [4]], spare: box(3))
`

// nestedGrammar has the forms of a statement (x), and of an expression of each type,
// whose letter is that of its two variables. $l is any expression of type l, #l is
// either variable, and @l is a variable that is the same all through a statement.
var nestedGrammar = map[byte][]string{
	'i': {"@i", "@i", "@i", "#i", "0", "1", "1 - @i", "length($l) % 2", "@b.n % 2"},
	't': {"@t", "#t", "$b.name", "($t + $i)"},
	'l': {
		"@l", "#l", "$b.items", "@b.items", "items($b)", "get($g, $i)", "get(@g, @i)", "#p.left", "@p.right", "same($l)",
		"push($l, 7)", "emptied($b, 3)", "push($l, sum_of($l))", "(try set_at($l, 0, 8))", "(try pop(push($l, 9)))",
	},
	'b': {
		"@b", "#b", "@s.spare", "(try get($m, $i))", "(try get(@m, @i))", "get_or($m, $i + 1, $b)", "same($b)",
		"filled($b, 5)", "sure($b, 6)", "both($b, $l)", "Box(items: $l, n: @b.n + 1, name: $t)",
	},
	'g': {
		"@g", "#g", "@s.grid", "[$l, $l]", "push($g, $l)", "(try set_at($g, $i, $l))", "(try marked($g, $i, 4))",
		"(try set_at(@g, @i, push(get(@g, @i), 3)))", "(try set_at(@g, $i, push(get(@g, $i), 2)))",
	},
	'm': {"@m", "#m", "@s.boxes", "put($m, $i, $b)", "stocked($m, $i, $b)", "put(@m, @i, filled(try get(@m, $i), 1))"},
	'p': {"Pair(left: $l, right: $l)", "Pair(left: push(@p.left, 1), right: @p.left)", "swapped(#p)"},
	's': {"#s", "Shop(boxes: $m, grid: @s.grid, spare: @s.spare)", "Shop(boxes: @s.boxes, grid: $g, spare: $b)"},
	'x': {
		"@i = $i", "@t = $t", "@l = $l", "#l = $l", "@b = $b", "#b = $b", "@g = $g", "#g = $g", "@m = $m", "#m = $m", "@p = $p", "@s = $s",
		"print($l)", "print($b)", "print($g)", "print($t)",
		"@l = get(@g, @i) $x @l = push(@l, 6) $x @g = try set_at(@g, @i, @l)",
		"@b = try get(@m, @i) $x @b = filled(@b, 2) $x @m = put(@m, @i, @b)",
		"if $i == 0 { $x } else { $x }", "for turn in 0 to 2 { $x $x }",
		"check risky($b, $i) { ok new { @b = new } fail why { $x } }",
		"check set_at(@g, $i * 9, push(get(@g, @i), 1)) { ok rows { @g = rows } fail why { $x } }",
		"let f = fn() -> Box { return @b } $x print(f())",
	},
}

var nestedHole = regexp.MustCompile(`[$#@][a-z]`)

// nestedStatement draws a statement from nestedGrammar.
func nestedStatement(t *rapid.T) string {
	draw := func(n int) int { return int(rapid.Uint32().Draw(t, "choice")*2654435761>>8) % n } // evenly
	usual := draw(2)
	var expand func(form string, depth int) string
	expand = func(form string, depth int) string {
		return nestedHole.ReplaceAllStringFunc(form, func(hole string) string {
			forms := nestedGrammar[hole[1]]
			switch {
			case hole == "$x" && depth > 1:
				return expand(forms[draw(12)], depth) // an assignment
			case hole[0] == '@':
				return fmt.Sprint(hole[1:], usual)
			case hole[0] == '#' || depth > 3:
				return fmt.Sprint(hole[1:], draw(2))
			case hole == "$i":
				return "(" + expand(forms[draw(len(forms))], depth+1) + ")"
			}
			return expand(forms[draw(len(forms))], depth+1)
		})
	}
	return expand("$x", 0)
}

// TestNestedUpdatesAreUnseen updates values inside others by every route, and holds
// the run to one in which every update copies. It prints only some of the variables,
// since a dead one is what allows an update in place.
func TestNestedUpdatesAreUnseen(t *testing.T) {
	variables := strings.Fields("t0 t1 l0 l1 b0 b1 g0 g1 m0 m1 p0 p1 s0 s1")
	testenv.Property(t, func(rt *rapid.T) {
		var body strings.Builder
		for range 6 {
			fmt.Fprintln(&body, nestedStatement(rt))
		}
		for _, name := range variables {
			if rapid.Bool().Draw(rt, "shown") {
				fmt.Fprintf(&body, "print(%s)\n", name)
			}
		}
		source := nestedPrelude + body.String() + "}"
		want := run(t, source, protocol.Request{Without: []string{protocol.AllOptimisations}})
		for _, without := range [][]string{nil, {"inlining"}} {
			if got := run(t, source, protocol.Request{Without: without}); got.out != want.out || got.ending() != "exit 0" {
				rt.Fatalf("%s\nwithout %v: %v, printing\n%swant\n%s", &body, without, got.Document.Problems(), got.out, want.out)
			}
		}
	})
}
