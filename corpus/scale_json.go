package corpus

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lockstep/internal/sabline/casefile"
	"lockstep/lang"
)

var jsonQuantities = []quantity{
	{name: "json-items", sizes: and(fewSizes, at(64)), write: jsonItems},
	{name: "json-keys", sizes: and(fewSizes, at(8)), write: jsonKeys},
	{name: "json-string-bytes", sizes: fewSizes, write: jsonStringBytes},
	{name: "json-levels", sizes: and(at(1<<8), []int{1000}), write: jsonLevels},
	{name: "json-digits", sizes: and(smallSizes, []int{4300}), write: jsonDigits},
	{name: "json-flaw-position", sizes: everySize, write: jsonFlawPosition},
	{name: "json-flaw-offset", sizes: fewSizes, write: jsonFlawOffset},
	{name: "json-value-offset", sizes: fewSizes, write: jsonValueOffset},
	{name: "json-documents", sizes: and(smallSizes, at(4)), write: jsonDocuments},
}

// jsonItems reads an array of n strings with escapes, and what comes after it.
func jsonItems(w *casefile.Written, n int) {
	program(w, n, `
    let doc = read_line()
    print([try json_len(doc, "0"), try json_int(doc, "[0][" + ($N - 1) + "]"), try json_int(doc, "0.-$N"), try json_int(doc, "1.a")])
    print(json_has(doc, "0.$N"))
    print(sha256(try json_get(doc, "0")))`)
	w.Stdin = "[[" + numbered(n, ",", `"#\t"`) + `],{"a":[7],"a":8}]`
	prints(w, ints([]int{n, n - 1, 0, 8}), false, digest("["+numbered(n, ", ", `"#\t"`)+"]"))
}

// jsonKeys reads an object of n keys, of which the first and the last come again.
func jsonKeys(w *casefile.Written, n int) {
	program(w, n, `
    let doc = read_line()
    print(try json_int(doc, "k" + ($N - 2)))
    print(json_has(doc, "k$N"))
    print(sha256(try json_get(doc, "")))`)
	w.Stdin = fmt.Sprintf(`{%s,"k%d":-1,"k0":-2}`, numbered(n, ",", `"k#":#`), n-1)
	values := slices.Concat([]int{-2}, upTo(n)[1:n-1], []int{-1})
	member := func(i int) string { return `"k` + strconv.Itoa(i) + `": ` + strconv.Itoa(values[i]) }
	prints(w, n-2, false, digest("{"+joined(n, ", ", member)+"}"))
}

// jsonStringBytes has long keys that differ at their ends, and long strings with
// an escape at theirs. It then grows a document that it has read.
func jsonStringBytes(w *casefile.Written, n int) {
	program(w, n, `
    let t = read_line()
    let doc = format("{\"{}a\": \"{}\", \"{}b\": \"{}\\u00e9\\n\"}", t, t, t, t)
    print([try json_len(doc, ""), try json_len(doc, t + "a"), try json_len(doc, t + "b")])
    print([try json_get(doc, t + "a") == t, try json_get(doc, t + "b") == t + "é\n"])
    print(sha256(try json_get(doc, "")))
    doc = doc + " "
    print(json_has(doc, ""))
    doc = doc + "x"
    print(json_has(doc, ""))
    try json_get("{}", t)`)
	t := string(asciiLetters.text(n))
	w.Stdin = t
	rewritten := fmt.Sprintf(`{"%sa": "%[1]s", "%[1]sb": "%[1]sé\n"}`, t)
	prints(w, ints([]int{2, n, n + 2}), "[true, true]", digest(rewritten), true, false, lang.NoSuchStep(t, t))
}

// jsonLevels also has a path of n steps.
func jsonLevels(w *casefile.Written, n int) {
	program(w, n, `
    let doc = read_line()
    print(try json_int(doc, read_line()))
    print(try json_get(doc, "") == doc)`)
	w.Stdin = nest(n/2, `{"a": [0, `, nest(n%2, "[", "7", "]"), "]}") + "\n" + strings.Repeat("a[1].", n/2) + strings.Repeat("0", n%2)
	prints(w, 7, true)
}

func jsonDigits(w *casefile.Written, n int) {
	program(w, n, `
    let digits = read_line()
    print(try json_get("[" + digits + "]", "0") == digits)
    print(try json_float("0." + digits + "e1", ""))
    try json_int(digits, "")`)
	w.Stdin = "15" + strings.Repeat("0", n-2)
	prints(w, true, 1.5, lang.JSONNotInt(""))
}

// jsonFlawPosition has a flaw on line n, in column n.
func jsonFlawPosition(w *casefile.Written, n int) {
	program(w, n, `
    try json_get(get(args(), 0), "")`)
	w.Args = []string{strings.Repeat("\n", n-1) + strings.Repeat(" ", n-1) + "x"}
	prints(w, lang.NotJSON(lang.JSONWantsValue, n, n, 2*n-2))
}

// jsonFlaws are the ends of an array, each with a flaw so many bytes into it.
var jsonFlaws = []struct {
	end    string
	flaw   lang.JSONFlaw
	offset int
}{
	{`-]`, lang.JSONWantsValue, 0},
	{`{1}]`, lang.JSONWantsKey, 1},
	{`{"a" 1}]`, lang.JSONWantsColon, 5},
	{`1 2]`, lang.JSONWantsComma, 2},
	{`1] 2`, lang.JSONExtraData, 3},
	{`"abc`, lang.JSONUnclosed, 0},
	{"\"a\x01\"]", lang.JSONControl, 2},
	{`"a\x"]`, lang.JSONBadEscape, 2},
	{`"a\u12"]`, lang.JSONBadEscape, 2},
	{strings.Repeat("1", 4301), lang.JSONLongNumber, 0},
	{strings.Repeat("[", 1000), lang.JSONTooDeep, 999},
}

// jsonFlawOffset has each kind of flaw after n bytes. The last is one only to the
// strict reading of a tool's arguments.
func jsonFlawOffset(w *casefile.Written, n int) {
	program(w, n, `
    let start = read_line()
    for end in args() { check json_len(start + end, "") { ok v { } fail why { print(why) } } }
    try tool("send", start + "1e999]")`)
	offerTools(w, "io,tool", openTool)
	w.Stdin = "[" + strings.Repeat(" ", n-1)
	w.Args = nil
	for _, f := range jsonFlaws {
		w.Args = append(w.Args, f.end)
		prints(w, lang.NotJSON(f.flaw, 1, n+f.offset+1, n+f.offset))
	}
	w.Error = endsAt("E323", 4)
}

// jsonValueOffset reads and rewrites each kind of value after a string of n bytes.
func jsonValueOffset(w *casefile.Written, n int) {
	program(w, n, `
    print(sha256(try json_get(read_line(), "")))`)
	long := `"` + string(asciiLetters.text(n))
	w.Stdin = "[" + long + `\u00e9\ud83d\ude00\ud83d\"\u0001",0,-0,-12,1.50,-2e3,25E-1,1e+22,0.5` + strings.Repeat("0", n) +
		`,true,false,null,NaN,Infinity,-Infinity,{},[],{"a":{"\n":[1]}}]`
	prints(w, digest("["+long+"é😀\uFFFD"+`\"\u0001", 0, 0, -12, 1.5, -2000.0, 2.5, 1e+22, 0.5, `+
		`true, false, null, NaN, Infinity, -Infinity, {}, [], {"a": {"\n": [1]}}]`))
}

// jsonDocuments reads n documents of one length in turn, and two long-lived ones between them.
func jsonDocuments(w *casefile.Written, n int) {
	program(w, n, `
    let first = "[1000001]"
    let second = "[1000002]"
    let sum = 0
    for i in 0 to $N {
        sum = mix(sum, try json_int(json_of([2000000 + i]), "0"))
        if i % 5 == 0 { sum = mix(sum, try json_int(first, "0") + try json_int(second, "0")) }
    }
    print(sum)`, mix)
	var read []int
	for i := range n {
		read = append(read, 2000000+i)
		if i%5 == 0 {
			read = append(read, 2000003)
		}
	}
	prints(w, checksum(read))
}
