package corpus

import (
	"fmt"
	"strings"

	"lockstep/internal/sabline/casefile"
)

var runQuantities = []quantity{
	{name: "call-depth", sizes: and(at(16, 64, 1<<8, 1<<10), []int{1997}), write: callDepth},
	{name: "calls", sizes: fewSizes, write: calls},
	{name: "steps", sizes: fewSizes, write: steps},
	{name: "steps-of-a-loop-source", sizes: smallSizes, write: loopSourceSteps},
	{name: "size", sizes: and(everySize, past(1<<24)), write: size},
	{name: "size-of-updates", sizes: past(1<<8, 1<<17), write: sizeOfUpdates, updates: true},
}

// callDepth goes n calls deep, each with forty variables that it reads on the way
// back. It does so directly, through function values, and to fail at the bottom.
func callDepth(w *casefile.Written, n int) {
	const held = 40
	program(w, n, `
    print(try down($N, false))
    check down($N, true) { ok v { } fail why { print(why) } }
    let f = fn() -> Int { return 0 }
    for i in 0 to $N {
        let inner = f
        f = fn() -> Int { let g = inner return g() + 1 }
    }
    print(f())`, `
fn down(n: Int, fails: Bool) -> Int or fail requires n >= 0 ensures result >= 0 {
    if n == 0 and fails { fail "the bottom" }
    if n == 0 { return 0 }
    `+numbered(held, " ", "let v# = n + #")+`
    let text = "" + n
    let below = try down(n - 1, fails)
    return below + `+numbered(held, " + ", "v#")+` + try to_int(text)
}`)
	prints(w, (held+1)*n*(n+1)/2+n*held*(held-1)/2, "the bottom", n)
}

// calls makes n that return, through contracts, and n that fail. None may leave
// anything behind that counts toward the depth.
func calls(w *casefile.Written, n int) {
	program(w, n, `
    let failed = 0
    for i in 0 to $N {
        check outer(i) { ok { } fail why { failed = failed + 1 } }
    }
    print(failed)`, `fn outer(i: Int) or fail requires holds() { fail "no" }`, "fn holds() -> Bool { return true }")
	prints(w, n)
}

// steps is stopped by a limit of n.
func steps(w *casefile.Written, n int) {
	program(w, n, `
    for i in 3 to $N + 9 {
        if i >= $N { print(i) }
    }`)
	w.Steps = int64(n)
	prints(w, n) // main and work are steps 1 and 2
	w.Stopped = "steps 2"
	w.StepsUsed = new(int64(n))
}

// loopSourceSteps has a loop whose list takes n steps and n of size to work out,
// as it is for each test and each item.
func loopSourceSteps(w *casefile.Written, n int) {
	program(w, n, `
    for x in costly() { print(x) }`, `
fn costly() -> List of Int {
    let xs = [0]
    for i in 1 to $N { xs = [i] }
    return xs
}`)
	prints(w, n-1)
	w.StepsUsed = new(int64(2 + 3*n + 1))
	w.SizeUsed = new(int64(3*n + len(fmt.Sprint(n-1))))
}

// size spends exactly its limit of n, in texts that double, and then one more.
func size(w *casefile.Written, n int) {
	var body strings.Builder
	body.WriteString("\nlet t0 = \"x\"")
	left, doublings := n, 0
	for ; 2<<doublings <= left; doublings++ {
		left -= 2 << doublings
		fmt.Fprintf(&body, " let t%d = t%d + t%[2]d", doublings+1, doublings)
	}
	for bit := range doublings + 1 {
		if left>>bit&1 == 1 {
			fmt.Fprintf(&body, ` t%d + ""`, bit)
		}
	}
	program(w, n, body.String()+"\nprint(\"\")\nprint(1)")
	w.Size = int64(n)
	prints(w, "")
	w.Stopped = "size 4"
	w.SizeUsed = new(int64(n))
}

// sizeOfUpdates is the one way to spend more than 2^32 of size in little time:
// each update counts the whole of its result.
func sizeOfUpdates(w *casefile.Written, n int) {
	program(w, n, `
    let xs: List of Int = []
    let m: Map of Int to Int = {}
    let t = ""
    for i in 0 to $N {
        xs = try set_at(push(xs, i), i, 0)
        m = put(m, i, i)
        t = t + "é"
    }`)
	w.SizeUsed = new(int64(5 * n * (n + 1) / 2))
}
