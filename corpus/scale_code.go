package corpus

import (
	"fmt"
	"strconv"
	"strings"

	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/side"
)

var codeQuantities = []quantity{
	{name: "constants", sizes: fewSizes, write: constants},
	{name: "variables", sizes: and(fewSizes, at(32, 64)), write: variables},
	{name: "variables-unset", sizes: smallSizes, write: unsetVariables},
	{name: "variables-shared", sizes: and(smallSizes, at(64)), write: sharedVariables},
	{name: "parameters", sizes: and(smallSizes, at(4)), write: parameters},
	{name: "captures", sizes: and(smallSizes, at(4)), write: captures},
	{name: "functions", sizes: fewSizes, write: functions},
	{name: "call-sites", sizes: fewSizes, write: callSites},
	{name: "literal-digits", sizes: past(1<<8, 1<<12, 1<<16), write: literalDigits},
	{name: "record-shapes", sizes: []int{12}, write: recordShapes},
	{name: "call-chain-too-deep", sizes: []int{1998}, write: callChainTooDeep},
	{name: "call-chain", sizes: and(at(1<<8, 500), []int{1997}), write: callChain},
	{name: "callee-statements", sizes: and(counted(24, func(i int) int { return 20 + i }), past(1<<8)), write: calleeStatements},
	{name: "lambdas", sizes: smallSizes, write: lambdas, checked: true},
	{name: "records", sizes: smallSizes, write: records},
	{name: "record-expressions", sizes: fewSizes, write: recordExpressions},
	{name: "fields", sizes: and(smallSizes, at(4)), write: fields},
	{name: "fields-of-numbers", sizes: smallSizes, write: numberFields, parsed: true},
	{name: "parameters-updated", sizes: smallSizes, write: updatedParameters},
	{name: "nested-updates", sizes: past(1<<5, 1<<8), write: nestedUpdates},
	{name: "open-loops", sizes: past(1<<5, 1<<8), write: openLoops, checked: true},
	{name: "type-variables", sizes: and(at(32, 64, 1<<8), past(1<<12)), write: typeVariables},
	{name: "jumps", sizes: fewSizes, write: jumps, rerun: true},
	{name: "branches", sizes: smallSizes, write: branches},
	{name: "loops", sizes: smallSizes, write: loops, checked: true},
	{name: "clauses", sizes: smallSizes, write: clauses, checked: true},
	{name: "open-operands", sizes: and(at(1<<8), []int{990}), write: openOperands, parsed: true},
	{name: "open-blocks", sizes: and(at(1<<8), []int{3990}), write: openBlocks, parsed: true},
	{name: "lines", sizes: everySize, write: lines, parsed: true, checked: true},
	{name: "columns", sizes: and(everySize, past(1<<20)), write: columns, parsed: true},
	{name: "name-bytes", sizes: fewSizes, write: nameBytes, parsed: true, checked: true},
	{name: "imports", sizes: smallSizes, write: imports},
	{name: "problems", sizes: smallSizes, write: problems, checked: true},
	{name: "tests", sizes: smallSizes, write: tests},
}

// constants has n different texts in one list.
func constants(w *casefile.Written, n int) {
	program(w, n, `
    let all = [`+numbered(n, ",", `"#"`)+`]
    print(get(all, $N - 1) + "last")
    print(sha256(to_text(all)))`)
	prints(w, fmt.Sprint(n-1, "last"), digest(listed(n, strconv.Itoa)))
}

// variables has n that are live at once, and works meanwhile with variables and
// temporaries that come after them all.
func variables(w *casefile.Written, n int) {
	program(w, n, "\n"+numbered(n, " ", "let v#=#")+`
    let xs = [v1]
    let kept = xs
    for i in 0 to 2 { xs = push(xs, twice(i + v2)) }
    let f = fn() -> Text { return "" + xs + kept }
    print(f())
    print(sha256(to_text([`+numbered(n, ",", "v#")+`])))`,
		"fn twice(n: Int) -> Int { return 2 * n }")
	prints(w, "[1, 4, 6][1]", digest(listed(n, strconv.Itoa)))
}

// unsetVariables has n variables that may be unset, of which only the last is.
func unsetVariables(w *casefile.Written, n int) {
	program(w, n, `
    if length(args()) > 0 { `+numbered(n, " ", "let v#=#")+` } else { let last = 0 }
    print(sha256(to_text([`+numbered(n, ",", "v#")+`])))
    print(last)`)
	prints(w, digest(listed(n, strconv.Itoa)))
	w.Error = endsAt("E402", 4)
}

// sharedVariables has n lists that are all updated and then all read.
func sharedVariables(w *casefile.Written, n int) {
	program(w, n, "\n"+numbered(n, " ", "let v#=[#]")+"\n"+numbered(n, " ", "push(v#,0)")+`
    print(sha256(to_text([`+numbered(n, ",", "v#")+`])))`)
	prints(w, digest("["+numbered(n, ", ", "[#]")+"]"))
}

// A slot is a parameter, a capture or a field. They hold numbers and objects by turns.
type slot int

func (s slot) name() string { return fmt.Sprint("v", int(s)) }

func (s slot) spelled() string {
	if s%2 == 0 {
		return "Int"
	}
	return "List of Int"
}

// value returns both the expression of what s holds and its written form.
func (s slot) value() string {
	if s%2 == 0 {
		return strconv.Itoa(int(s))
	}
	return ints([]int{int(s)})
}

// slots returns a template filled for each of n slots, with separators between.
func slots(n int, separator, template string) string {
	return joined(n, separator, func(i int) string {
		s := slot(i)
		filled := strings.ReplaceAll(template, "$NAME", s.name())
		filled = strings.ReplaceAll(filled, "$TYPE", s.spelled())
		return strings.ReplaceAll(filled, "$VALUE", s.value())
	})
}

// allSlots returns the expression that writes n slots out, each after a prefix.
func allSlots(n int, prefix string) string {
	return `sha256(format("` + strings.Repeat("{}", n) + `", ` + slots(n, ",", prefix+"$NAME") + "))"
}

// parameters calls a function of n directly and as a value. It updates its last,
// which the caller still needs.
func parameters(w *casefile.Written, n int) {
	arguments := slots(n, ",", "$VALUE") + ", kept"
	program(w, n, `
    let kept = push([1], 2)
    print(f(`+arguments+`))
    let g = f
    print(g(`+arguments+`))
    print(kept)`, "fn f("+slots(n, ",", "$NAME: $TYPE")+", last: List of Int) -> Text { return "+allSlots(n, "")+" + push(last, 3) }")
	result := digest(slots(n, "", "$VALUE")) + "[1, 2, 3]"
	prints(w, result, result, "[1, 2]")
}

func captures(w *casefile.Written, n int) {
	program(w, n, "\n"+slots(n, " ", "let $NAME=$VALUE")+`
    let f = fn() -> Text { return `+allSlots(n, "")+` }
    `+slot(n-1-n%2).name()+` = push(`+slot(n-1-n%2).name()+`, 0)
    print(f())`)
	prints(w, digest(slots(n, "", "$VALUE")))
}

// functions reaches n functions. It calls the first and the last, and the last fails.
func functions(w *casefile.Written, n int) {
	program(w, n, `
    let all = [`+numbered(n, ",", "f#")+`]
    let f = get(all, $N - 1)
    print([f, get(all, 0)])
    print([f(), f0(), f`+strconv.Itoa(n-2)+`()])
    print(f == get(all, ($N - 1) % 128))
    last()`, "fn last() -> Int { return f1() / f0() }", numbered(n, "\n", "fn f#()->Int{return #}"))
	prints(w, fmt.Sprintf("[fn f%d, fn f0]", n-1), ints([]int{n - 1, 0, n - 2}), false)
	w.Error = endsAt("E403", 9)
}

// callSites calls a tiny function of another file from n places, and then meets an error in one.
func callSites(w *casefile.Written, n int) {
	program(w, n, "\n"+strings.Repeat("f() ", n)+`
    print(f())
    g(0)`, `import "lib.vel"`)
	w.AddSource("lib.vel", "fn f() -> Int { return 7 }\nfn g(x: Int) -> Int { return f() / x }")
	prints(w, 7)
	w.Error = "E403 lib.vel:2"
	w.StepsUsed = new(int64(n + 5))
}

// callChain has n tiny functions that each call the next. The last can fail, or meet an error.
func callChain(w *casefile.Written, n int) {
	link := func(i int) string {
		return fmt.Sprintf("fn f%d(x: Int) -> Int or fail { return try f%d(x) + 1 }", i, i+1)
	}
	program(w, n, `
    print(try f0(1))
    check f0(-1) { ok v { } fail why { print(why) } }
    try f0(0)`, `fn f$N(x: Int) -> Int or fail { if x < 0 { fail "the end" } return 1 / x }`, joined(n, "\n", link))
	prints(w, n+1, "the end")
	w.Error = endsAt("E403", 6)
}

// callChainTooDeep passes the limit on depth by one call, with no recursion.
func callChainTooDeep(w *casefile.Written, n int) {
	link := func(i int) string { return fmt.Sprintf("fn f%d() { f%d() }", i+1, i+2) }
	program(w, n, " f1() ", "fn f$N() { last() } fn last() { }", joined(n-1, " ", link))
	w.Error = endsAt("E609", 3)
}

// literalDigits pads a Float with n zeros at each end, and an Int with as many as it may have.
func literalDigits(w *casefile.Written, n int) {
	zeros := strings.Repeat("0", n)
	program(w, n, "print("+zeros[:min(n, 4299)]+"7) print("+zeros+"1.5"+zeros+")")
	prints(w, 7, 1.5)
}

// recordShapes builds a record of each number of Ints and of texts, up to n of each.
func recordShapes(w *casefile.Written, n int) {
	var records, body []string
	for ints := range n {
		for texts := 1; texts <= n; texts++ {
			name := fmt.Sprintf("R%dx%d", ints, texts)
			records = append(records, "record "+name+" { "+numbered(ints, "", "n#: Int ")+numbered(texts, " ", "t#: Text")+" }")
			body = append(body, "print("+name+"("+numbered(ints, "", "n#: #, ")+numbered(texts, ", ", `t#: "#"`)+"))")
			prints(w, name+"("+numbered(ints, "", "n#: #, ")+numbered(texts, ", ", "t#: #")+")")
		}
	}
	program(w, n, strings.Join(body, "\n"), records...)
}

// calleeStatements calls a function of n twice. It updates its parameters, which the caller still needs.
func calleeStatements(w *casefile.Written, n int) {
	program(w, n, `
    let xs = [0]
    let k = 1
    print([f(xs, k), f(xs, k), xs, [k]])`,
		"fn f(xs: List of Int, k: Int) -> List of Int { "+strings.Repeat("k = k + 1 ", n)+"return push(xs, k) }")
	prints(w, fmt.Sprintf("[[0, %d], [0, %[1]d], [0], [1]]", n+1))
}

func lambdas(w *casefile.Written, n int) {
	program(w, n, `
    let k = 1
    let all = [`+numbered(n, ",", "fn()->Int{return #+k}")+`]
    let sum = 0
    for f in all { sum = mix(sum, f()) }
    print(sum)
    print(get(all, $N - 1))`, mix)
	prints(w, checksum(upTo(n + 1)[1:]), fmt.Sprint("fn fn#", n))
}

// records has n types of record, and so of list.
func records(w *casefile.Written, n int) {
	program(w, n, `
    print(sha256(format("`+strings.Repeat("{}", n)+`", `+numbered(n, ",", "[R#(f#:#)]")+`)))
    print([closed(1) == closed(1), bare() == bare()])`,
		numbered(n, "\n", "record R#{f#:Int}"),
		"fn closed(k: Int) -> fn() -> Int { return fn() -> Int { return k } }",
		"fn bare() -> fn() -> Int { return fn() -> Int { return 1 } }")
	prints(w, digest(numbered(n, "", "[R#(f#: #)]")), "[false, true]")
}

// recordExpressions builds one type of record in n places, and then others.
func recordExpressions(w *casefile.Written, n int) {
	program(w, n, `
    let all = [`+numbered(n, ",", "R(a:#)")+`]
    let last = get(all, $N - 1)
    let f = fn() -> Other { return Other(c: last, b: "b") }
    print(f())
    print(f)`, "record R { a: Int }", "record Other { b: Text c: R }")
	prints(w, fmt.Sprintf("Other(c: R(a: %d), b: b)", n-1), "fn fn#1")
}

// fields reads, writes and compares a record of n, and rebuilds it with its last changed.
func fields(w *casefile.Written, n int) {
	program(w, n, `
    let r = R(`+slots(n, ",", "$NAME:$VALUE")+`, last: 0)
    let changed = R(last: 1, `+slots(n, ",", "$NAME:r.$NAME")+`)
    print([r == r, r == changed])
    print([sha256(to_text(r)), sha256(to_text(changed))])`, "record R { "+slots(n, " ", "$NAME: $TYPE")+" last: Int }")
	written := slots(n, ", ", "$NAME: $VALUE")
	prints(w, "[true, false]", fmt.Sprintf("[%s, %s]", digest("R("+written+", last: 0)"), digest("R(last: 1, "+written+")")))
}

// numberFields has a record of n numbers that is only read by field, and one that is also written out.
func numberFields(w *casefile.Written, n int) {
	built := "R(" + numbered(n, ", ", "v#: #") + ")"
	last := fmt.Sprint("v", n-1)
	program(w, n, `
    let local = `+built+`
    for i in 0 to 2 {
        let r = `+built+`
        print([local.v1, local.`+last+`, r.`+last+`])
        print(sha256(json_of(r)))
    }`, "record R { "+numbered(n, " ", "v#: Int")+" }")
	for range 2 {
		prints(w, ints([]int{1, n - 1, n - 1}), digest("{"+numbered(n, ", ", `"v#": #`)+"}"))
	}
}

// updatedParameters passes one list to n parameters, through a second function
// that updates each. Its "ensures" must see them as they were.
func updatedParameters(w *casefile.Written, n int) {
	declared := numbered(n, ",", "v#:List of Int")
	last := fmt.Sprint("v", n-1)
	program(w, n, `
    let xs = [0]
    print([outer(`+strings.Repeat("xs,", n-1)+`xs), xs])`,
		"fn outer("+declared+") -> List of Int { return inner("+numbered(n, ",", "v#")+") }",
		"fn inner("+declared+") -> List of Int ensures length("+last+") == 1 {",
		numbered(n, " ", "v#=push(v#,#)")+" return "+last+" }")
	prints(w, fmt.Sprintf("[[0, %d], [0]]", n-1))
}

// nestedUpdates has n in one function, of the rows of one grid, and keeps a row before the last.
func nestedUpdates(w *casefile.Written, n int) {
	update := func(i int) string {
		return fmt.Sprintf("rows = try set_at(rows, %d, push(get(rows, %[1]d), %d))", i%2, i)
	}
	program(w, n, `
    let rows = [[0], [0]]
    `+joined(n, "\n", update)+`
    let kept = get(rows, 0)
    `+update(0)+`
    print([length(kept), length(get(rows, 0)), length(get(rows, 1))])`)
	prints(w, ints([]int{1 + (n+1)/2, 2 + (n+1)/2, 1 + n/2}))
}

// openLoops has n, each inside the last and with a variable that lives through those inside it.
func openLoops(w *casefile.Written, n int) {
	closing := func(i int) string { return fmt.Sprintf("sum = sum + v%d }", n-1-i) }
	program(w, n, "\nlet sum = 0\n"+numbered(n, "\n", "for i# in 0 to 1 { let v# = i# + #")+" "+joined(n, " ", closing)+"\nprint(sum)")
	prints(w, n*(n-1)/2)
	w.Loops = new(counted(n, func(i int) string { return fmt.Sprint(i+3, " terminates") }))
}

func typeVariables(w *casefile.Written, n int) {
	program(w, n, `
    print(f(`+slots(n, ",", "$VALUE")+`, "last") + 1)`,
		"fn f("+numbered(n+1, ",", "v#: T#")+") -> T$N uses io for any "+numbered(n+1, ",", "T#")+" {",
		"print("+allSlots(n, "")+") return v$N }")
	prints(w, digest(slots(n, "", "$VALUE")), "last1")
}

// jumps has one stretch of n statements that every kind of jump passes over:
// forward from a test, an arm and a failure, back to a loop's start, and to an "ensures".
func jumps(w *casefile.Written, n int) {
	program(w, n, `
    print(far())`, `
fn far() -> Int ensures result > 0 {
    let x = 0
    let one = length([0])
    for turn in 0 to 5 {
        if turn == 4 { return x }
        if turn == 0 { x = x + 1000000 } else {
            if turn != 1 {
                check div_or_fail(1, turn - 2) {
                    ok v { `+strings.Repeat("x=x+one ", n)+`}
                    fail why { x = x + 2000000 }
                }
            }
        }
    }
    return 0
}`)
	prints(w, 3000000+n)
}

// branches has n of each kind, and so n handlers of failures.
func branches(w *casefile.Written, n int) {
	program(w, n, "\nlet x = 0\n"+numbered(n, "\n", "check mod_or_fail(#, x%2) { ok v { x=x+1 } fail why { if x>#  { x=0 } else { x=x+1 } } }")+"\nprint(x)")
	prints(w, n)
}

// loops has n in one function, each over a list that a runtime might keep.
func loops(w *casefile.Written, n int) {
	program(w, n, "\nlet sum = 0\n"+numbered(n, "\n", "for x in [#,1] { sum=sum+x }")+"\nprint(sum)")
	prints(w, n*(n+1)/2)
	w.Loops = new(counted(n, func(i int) string { return fmt.Sprint(i+3, " unshown") }))
}

// clauses has n that hold, and then one that shows n variables.
func clauses(w *casefile.Written, n int) {
	program(w, n, "\n"+numbered(n, " ", "let v#=#")+`
    print(f($N))
    while false invariant length([`+numbered(n, ",", "v#")+`]) == 0 { }`,
		"fn f(x: Int) -> Int "+numbered(n, "\n", "requires x>#")+" { return x }")
	prints(w, n)
	w.Error = endsAt("E704", 4)
}

// openOperands holds n operands while it works out the next.
func openOperands(w *casefile.Written, n int) {
	program(w, n, "\nlet x = length(args())\nprint("+numbered(n, "", "x*#-(")+"0"+strings.Repeat(")", n)+")")
	value := 0
	for i := n - 1; i >= 0; i-- {
		value = len(w.Args)*i - value
	}
	prints(w, value)
}

// openBlocks does something on the way into each of n blocks, and on the way out.
func openBlocks(w *casefile.Written, n int) {
	program(w, n, "\nlet x = 0\n"+nest(n, "if x>=0 { x=x+1 ", "", "x=x+2 }")+"\nprint(x)")
	prints(w, 3*n)
}

// lines does all that is recorded with a line, from line n on.
func lines(w *casefile.Written, n int) {
	program(w, n, strings.Repeat("\n", n-1)+`print(declassify(env("A", "a"), "why"))
    hmac_sha256(env("A", "a"), "")
    while false { }
    try tool("send", "{}")
    try read_file("a")`)
	offerTools(w, "io,env,declassify,tool", `"send": {}`)
	prints(w, "a")
	w.Calls = []string{"tool send {}"}
	w.Loops = &[]string{fmt.Sprint(n+2, " unshown")}
	w.Error = endsAt("E310", n+4)
	w.Receipt = fmt.Appendf(nil, `{"declassifications":[{"line":%d},{"line":%d}],"tool_calls":[{"line":%d}],"refusals":[{"line":%d}]}`, n, n+1, n+3, n+4)
}

// columns has blanks, a comment and a text of n bytes each, and a clause after them.
func columns(w *casefile.Written, n int) {
	text := string(asciiLetters.text(n))
	program(w, n, `
    `+strings.Repeat(" ", n)+`print(sha256("`+text+`\t")) // `+text+`print(1)
    while false invariant 1  >  2 { }`)
	prints(w, digest(text+"\t"))
	w.Error = endsAt("E704", 3)
}

// nameBytes has names of n bytes, of each kind, that differ only in their last.
func nameBytes(w *casefile.Written, n int) {
	stem := strings.Repeat("n", n-1)
	long := strings.NewReplacer("$", stem).Replace
	program(w, n, long(`
    let $a = 1
    let $b = $R($a: $a, $b: 2)
    print([$f(), $g(), $a, $b.$b])
    print(sha256(to_text($b) + $g + json_of($b)))
    if $a == 0 { let $c = 0 }
    print($c)`), long("record $R { $a: Int $b: Int } fn $f() -> Int { return 3 } fn $g() -> Int { return 4 }"))
	prints(w, "[3, 4, 1, 2]", digest(long(`$R($a: 1, $b: 2)fn $g{"$a": 1, "$b": 2}`)))
	w.Error = endsAt("E402", 7)
}

// imports loads n files, and meets an error in the last.
func imports(w *casefile.Written, n int) {
	last := strconv.Itoa(n - 1)
	program(w, n, `
    print([m0.f(1), m`+last+`.f(1)])
    m`+last+`.f(0)`, numbered(n, "\n", `import "#.vel" as m#`))
	w.Subjects = []string{side.DefaultEntry}
	for i := range n {
		w.Subjects = append(w.Subjects, fmt.Sprint(i, ".vel"))
		w.AddSource(w.Subjects[i+1], fmt.Sprintf("fn f(x: Int) -> Int { return %d / x }", i))
	}
	prints(w, ints([]int{0, n - 1}))
	w.Error = "E403 " + last + ".vel:1"
}

func problems(w *casefile.Written, n int) {
	program(w, n, "", numbered(n, "\n", "fn f#() { g#() }"))
	const unknown = "E200"
	w.Refused = endsAt(unknown, 3)
	w.Check = new(counted(n, func(i int) string { return endsAt(unknown, i+3) }))
}

// tests has n, of which only the last fails.
func tests(w *casefile.Written, n int) {
	w.AddSource(side.DefaultEntry, numbered(n, "\n", "fn test_#() -> Bool { return # < "+strconv.Itoa(n-1)+" }"))
	w.Test = true
	prints(w, numbered(n-1, "\n", "=> test_#: passed"), fmt.Sprintf("=> test_%d: returned false", n-1))
	w.Exit = 1
}
