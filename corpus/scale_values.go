package corpus

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"lockstep/internal/sabline/casefile"
)

var valueQuantities = []quantity{
	{name: "int-bits", sizes: []int{7, 8, 12, 15, 16, 24, 31, 32, 48, 53, 60}, write: intBits},
	{name: "value-levels", sizes: and(smallSizes, []int{9998}), write: valueLevels},
	{name: "value-chain", sizes: fewSizes, write: valueChain},
	{name: "value-parts", sizes: smallSizes, write: valueParts},
	{name: "value-offset", sizes: past(1<<8, 1<<12, 1<<16), write: valueOffset},
	{name: "clause-value-bytes", sizes: past(1<<8, 1<<12, 1<<16), write: clauseValueBytes},
	{name: "value-written-bytes", sizes: and(at(1<<20), past(1<<8, 1<<12, 1<<16, 1<<21)), write: writtenBytes},
}

// intBits puts the numbers around 2^n, of either sign, through each operator as
// a constant and as a variable, and through each thing that can hold a number.
func intBits(w *casefile.Written, n int) {
	var body strings.Builder
	for _, k := range slices.Concat(at(1<<n), at(-1<<n)) {
		body.WriteString(strings.ReplaceAll(`
    let k = same($K)
    let x = same(3) * k + 1
    print([x + $K, x + k, x - $K, x - k, $K - x, 2 * k, same(2) * $K, -k])
    print([x / $K, x / k, x % $K, x % k, k / 7, k % 7, k / 8, k % 8, k / same(7), k % same(7)])
    print([k == $K, k < $K, k + 1 > $K, k - 1 >= $K, k - 1 <= $K, k + 65536 != $K, k + 4294967296 == $K, k < x])
    print([get([k], 0), get_or({k: k}, $K, 0), Pair(a: k, b: "").a, try to_int(to_text(k)), try json_int(json_of([k]), "0")])
    print([try add_or_fail(k, k), try sub_or_fail(0, k), try mul_or_fail(k, 2), try div_or_fail(x, k), try mod_or_fail(x, k)])
    let amount = money(k, "JPY")
    print([amount * 2, percent_of(amount, k, k, "down"), try divide_or_fail(amount * 3, 3, "half_up"), try parse_money(text_of(amount), "JPY")])
    print(round(to_float(k)))
    for i in $K - 1 to $K + 1 { print(i) }
    check set_at([0, 1], k, 0) { ok v { print(v) } fail why { } }
    check slice([0, 1], 0, k) { ok v { print(v) } fail why { } }
    print(json_has("[0, 1]", to_text(k)))`, "$K", strconv.Itoa(k)))
		x := 3*k + 1
		prints(w,
			ints([]int{x + k, x + k, x - k, x - k, k - x, 2 * k, 2 * k, -k}),
			ints([]int{floorDiv(x, k), floorDiv(x, k), floorMod(x, k), floorMod(x, k), floorDiv(k, 7), floorMod(k, 7), k >> 3, k & 7, floorDiv(k, 7), floorMod(k, 7)}),
			fmt.Sprintf("[true, false, true, false, true, true, false, %t]", k < x),
			ints([]int{k, k, k, k, k}),
			ints([]int{2 * k, -k, 2 * k, floorDiv(x, k), floorMod(x, k)}),
			fmt.Sprintf("[JPY %d, JPY %d, JPY %[2]d, JPY %[2]d]", 2*k, k),
			int(float64(k)), k-1, k, false,
		)
	}
	body.WriteString("\nprint(get([0, 1], " + strconv.Itoa(1<<n) + "))")
	program(w, n, body.String(), "record Pair { a: Int b: Text }", "fn same(n: Int) -> Int { return n }")
	w.Error = endsAt("E602", 1+strings.Count(body.String(), "\n"))
}

// floorDiv returns a/b rounded toward minus infinity.
func floorDiv(a, b int) int {
	quotient := big.NewRat(int64(a), int64(b)) // whose denominator is positive
	return int(new(big.Int).Div(quotient.Num(), quotient.Denom()).Int64())
}

func floorMod(a, b int) int { return a - floorDiv(a, b)*b }

// valueLevels writes and compares values of about n levels, which differ only at the deepest.
func valueLevels(w *casefile.Written, n int) {
	program(w, n, `
    print([deep(1) == deep(1), deep(1) == deep(2)])
    let v = deep(1)
    print([sha256(to_text(v)), sha256(json_of(v))])`, `
record Node { n: Int below: List of Map of Int to Node }
fn deep(last: Int) -> Node {
    let none: List of Map of Int to Node = []
    let v = Node(n: last, below: none)
    for i in 0 to $N / 3 { v = Node(n: 0, below: [{7: v}]) }
    return v
}`)
	written := nest(n/3, "Node(n: 0, below: [{7: ", "Node(n: 1, below: [])", "}])")
	asJSON := nest(n/3, `{"n": 0, "below": [{"7": `, `{"n": 1, "below": []}`, "}]}")
	prints(w, "[true, false]", fmt.Sprintf("[%s, %s]", digest(written), digest(asJSON)))
}

// valueChain keeps n records, lists and function values alive, each inside the next.
func valueChain(w *casefile.Written, n int) {
	program(w, n, `
    let chain: List of Link = []
    for i in 0 to $N {
        let at = Point(x: i)
        chain = [Link(value: fn() -> Int { return at.x }, rest: chain)]
    }
    let sum = 0
    while length(chain) > 0 {
        let value = get(chain, 0).value
        sum = (sum * 31 + value() + 1) % 1000000007
        chain = get(chain, 0).rest
    }
    print(sum)`, "record Point { x: Int }", "record Link { value: fn() -> Int rest: List of Link }")
	prints(w, checksum(counted(n, func(i int) int { return n - 1 - i })))
}

// valueParts writes and compares values that hold each of n parts twice, so
// that a runtime which remembers what it has met has n things to remember.
func valueParts(w *casefile.Written, n int) {
	filler := strings.Repeat("10, ", 64) // which makes a part worth remembering
	program(w, n, `
    let v = tree(0, $N, 0)
    print([v == tree(0, $N, 0), v == tree(0, $N, 1)])
    print(sha256(to_text(v)))`, `
record Tree { kids: List of Tree parts: List of List of Int }
fn tree(from: Int, upto: Int, flaw: Int) -> Tree {
    let no_kids: List of Tree = []
    let no_parts: List of List of Int = []
    if upto - from > 1 {
        let middle = (from + upto) / 2
        return Tree(kids: [tree(from, middle, 0), tree(middle, upto, flaw)], parts: no_parts)
    }
    let part = [`+filler+`from]
    if flaw == 0 { return Tree(kids: no_kids, parts: [part, part]) }
    check set_at(part, length(part) - 1, -1) {
        ok flawed { return Tree(kids: no_kids, parts: [part, flawed]) }
        fail why { return Tree(kids: no_kids, parts: no_parts) }
    }
}`)
	var written strings.Builder
	var tree func(from, to int)
	tree = func(from, to int) {
		if to-from == 1 {
			fmt.Fprintf(&written, "Tree(kids: [], parts: [[%s%d], [%[1]s%[2]d]])", filler, from)
			return
		}
		written.WriteString("Tree(kids: [")
		tree(from, (from+to)/2)
		written.WriteString(", ")
		tree((from+to)/2, to)
		written.WriteString("], parts: [])")
	}
	tree(0, n)
	prints(w, "[true, false]", digest(written.String()))
}

// writtenBytes has a list whose written form is n bytes long, and keeps that form
// while it writes others.
func writtenBytes(w *casefile.Written, n int) {
	program(w, n, `
    let parts = split(read_line(), ",")
    let v = [parts, parts, parts, parts, [read_line()]]
    let written = to_text(v)
    let one = written + v
    let other = written + "é"
    print([length(written), length(one), length(other), length(json_of(v))])
    print([sha256(written), sha256(one), sha256(other)])`)
	part := string(asciiLetters.text(n / 20))
	row := "[" + strings.Repeat(part+", ", 3) + part + "]"
	start := "[" + strings.Repeat(row+", ", 4) + "["
	filler := strings.Repeat("x", n-len(start)-len("]]"))
	w.Stdin = strings.Repeat(part+",", 3) + part + "\n" + filler
	written := start + filler + "]]"
	const quotes = 2 * 17
	prints(w, ints([]int{n, 2 * n, n + 1, n + quotes}), fmt.Sprintf("[%s, %s, %s]", digest(written), digest(written+written), digest(written+"é")))
}

// valueOffset writes each kind of scalar after a text of n bytes.
func valueOffset(w *casefile.Written, n int) {
	program(w, n, `
    let huge = 1`+strings.Repeat("0", 400)+`.0
    print(sha256(format("{}{} {} {} {}", read_line(), [huge, -huge, huge - huge, -0.0, 0.00001, 1.5], -12, true, money(-150, "EUR"))))`)
	w.Stdin = string(asciiLetters.text(n))
	prints(w, digest(w.Stdin+"[inf, -inf, nan, -0.0, 1e-05, 1.5] -12 true EUR -1.50"))
}

// clauseValueBytes breaks a clause that would show two texts of n bytes, with room for only one.
func clauseValueBytes(w *casefile.Written, n int) {
	program(w, n, `
    let t = read_line()
    differ(t, t)`, "fn differ(a: Text, b: Text) requires a != b { }")
	w.Stdin = string(asciiLetters.text(n))
	w.Size = int64(n * 5 / 2)
	w.Stopped = "size 5"
}
