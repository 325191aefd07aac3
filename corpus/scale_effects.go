package corpus

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sabline/casefile"
	"lockstep/protocol"
)

// slowSizes is for a quantity of which each one is a file or a connection. It is run only once.
var slowSizes = []int{1<<8 + 4}

var effectQuantities = []quantity{
	{name: "output-lines", sizes: fewSizes, write: outputLines},
	{name: "output-bytes", sizes: and(fewSizes, []int{1<<20 - 1, 1 << 20}), write: outputBytes},
	{name: "input-lines", sizes: smallSizes, write: inputLines},
	{name: "arguments", sizes: fewSizes, write: arguments},
	{name: "environment", sizes: fewSizes, write: environment},
	{name: "file-bytes", sizes: and(fewSizes, past(1<<20)), write: fileBytes},
	{name: "files", sizes: slowSizes, write: files},
	{name: "path-bytes", sizes: and(fewSizes, at(1<<12)), write: pathBytes},
	{name: "random-draws", sizes: and(smallSizes, at(624)), write: randomDraws},
	{name: "seed-words", sizes: and(at(624), past(1<<8)), write: seedWords},
	{name: "declassifications", sizes: smallSizes, write: declassifications, checked: true},
	{name: "signatures", sizes: and(smallSizes, at(16)), write: signatures},
	{name: "tool-calls", sizes: smallSizes, write: toolCalls},
	{name: "tool-lines", sizes: past(1 << 8), write: toolLines},
	{name: "tool-arguments", sizes: past(1 << 8), write: toolArguments},
	{name: "refusals", sizes: slowSizes, write: refusals},
	{name: "tool-bytes", sizes: fewSizes, write: toolBytes},
	{name: "requests", sizes: slowSizes, write: requests},
	{name: "request-bytes", sizes: fewSizes, write: requestBytes},
	{name: "request-user-bytes", sizes: past(1<<8, 1<<12, 1<<16), write: requestUserBytes},
	{name: "request-headers", sizes: past(1 << 8), write: requestHeaders},
	{name: "handles", sizes: smallSizes, write: handles},
}

// offerTools gives w a budget, and a manifest with the given members of "tools".
func offerTools(w *casefile.Written, allow, tools string) {
	w.Allow = &allow
	w.Manifest = "tools.json"
	w.AddSource(w.Manifest, `{"schema": "sabline.tools/1", "tools": {`+tools+`}}`)
}

// outputLines is also n events in the stream, and a count of n in the receipt.
func outputLines(w *casefile.Written, n int) {
	program(w, n, `
    for i in 0 to $N { print(i) }`)
	prints(w, numbered(n, "\n", "#"))
	w.EffectsUsed = map[string]int{"io": n}
}

// outputBytes writes lines of about n bytes, in which a character of four lies across byte n.
func outputBytes(w *casefile.Written, n int) {
	program(w, n, `
    let t = read_line()
    print(t + "a")
    log([t, "\n"]) log(t + "\nend")
    print(ask(t + "😀"))`)
	t := string(asciiLetters.text(n - 2))
	w.Stdin = t + "\nanswer"
	prints(w, t+"a", t+"😀 answer")
	w.Stderr = []byte("[" + t + `, \n]` + "\n" + t + `\nend` + "\n")
}

func inputLines(w *casefile.Written, n int) {
	program(w, n, `
    let sum = 0
    for i in 0 to $N { sum = mix(sum, try to_int(read_line())) }
    print([to_text(sum), read_line()])`, mix)
	w.Stdin = numbered(n, "\n", "#")
	prints(w, fmt.Sprintf("[%d, ]", checksum(upTo(n))))
}

func arguments(w *casefile.Written, n int) {
	program(w, n, `
    print(get(push(args(), "more"), $N))
    print(sha256(to_text(args())))`)
	w.Args = counted(n, strconv.Itoa)
	prints(w, "more", digest(listed(n, strconv.Itoa)))
}

// environment has n variables, and one whose name and value are n bytes long.
func environment(w *casefile.Written, n int) {
	program(w, n, `
    let long = read_line()
    print(declassify(format("[{}, {}, {}, {}]", env(to_text($N - 1), ""), env("$N", "unset"), sha256(env(long + "a", "")), env(long + "b", "unset")), "why"))`)
	w.Allow = new("io,env,declassify")
	w.Stdin = string(asciiLetters.text(n))
	w.Env = map[string]string{w.Stdin + "a": w.Stdin}
	for i := range n {
		w.Env[strconv.Itoa(i)] = "v"
	}
	prints(w, fmt.Sprintf("[v, unset, %s, unset]", digest(w.Stdin)))
}

// fileBytes writes and reads n bytes, which is all that it may read, and then one more.
func fileBytes(w *casefile.Written, n int) {
	program(w, n, `
    let t = try read_file("in")
    print(sha256(t))
    write_file("out", t + "é")
    try read_file("out")`)
	w.Allow = new("io,fs")
	w.MaxRead = new(int64(n))
	t := string(asciiLetters.text(n - 2))
	w.Files = []gate.File{{Name: "in", Data: []byte(t + "\r\n")}}
	prints(w, digest(t+"\n"))
	w.Wrote = []gate.File{{Name: "out", Data: []byte(t + "\né")}}
	w.Error = endsAt("E316", 5)
}

func files(w *casefile.Written, n int) {
	program(w, n, `
    for i in 0 to $N { write_file(to_text(i), i) }
    let sum = 0
    for i in 0 to $N { sum = mix(sum, try to_int(try read_file(to_text(i)))) }
    print(sum)`, mix)
	w.Allow = new("io,fs")
	prints(w, checksum(upTo(n)))
	w.Wrote = counted(n, func(i int) gate.File { return gate.File{Name: strconv.Itoa(i), Data: []byte(strconv.Itoa(i))} })
}

// pathBytes has paths of about n bytes that come back to a granted file, and that leave at their very end.
func pathBytes(w *casefile.Written, n int) {
	program(w, n, `
    let path = read_line()
    print(try read_file(path + "a"))
    try read_file(path + "../b")`)
	w.Allow = new("io,fs:read:in")
	w.Files = []gate.File{{Name: "in/a", Data: []byte("granted")}, {Name: "b"}}
	w.Stdin = "in/" + strings.Repeat("./", n/2-2) + strings.Repeat("/", n%2)
	prints(w, "granted")
	w.Error = endsAt("E313", 4)
}

// randomDraws leaves the draws themselves to the comparison: they decide the size that it spends.
func randomDraws(w *casefile.Written, n int) {
	program(w, n, `
    let inside = true
    for i in 1 to $N + 1 {
        let drawn = random(i * i * i * i)
        inside = inside and drawn >= 0 and drawn < i * i * i * i
        for j in 0 to drawn % 3 { to_text(drawn) }
    }
    print(inside)`)
	w.Allow = new("io,rand")
	prints(w, true)
}

// seedWords has a seed of n words of 32 bits. Its draws decide the steps that it spends.
func seedWords(w *casefile.Written, n int) {
	program(w, n, `
    for i in 0 to 8 {
        let turns = random(200)
        for j in 0 to turns { }
    }`)
	w.Allow = new("io,rand")
	w.Seed = new(big.Int).SetBytes([]byte(string(asciiLetters.text(4 * n))))
}

// declassifications has n entries in its receipt and its audit, and two with reasons of n bytes.
func declassifications(w *casefile.Written, n int) {
	reason := strings.Repeat("r", n)
	program(w, n, `
    let s = env("A", "a")
    declassify(s, "`+reason+`a") declassify(s, "`+reason+`b")
`+numbered(n, "\n", `declassify(s, "#")`))
	w.Allow = new("env,declassify")
	entry := func(i int) string { return fmt.Sprintf(`{"line":%d,"reason":"%d","times":1}`, i+4, i) }
	w.Receipt = fmt.Appendf(nil, `{"declassifications":[{"reason":"%sa"},{"reason":"%[1]sb"},%s]}`, reason, joined(n, ",", entry))
}

// signatures signs a chain of n messages under a key of n bytes, and then with
// many keys on one line.
func signatures(w *casefile.Written, n int) {
	program(w, n, `
    print(hmac_sha256_chain(env("KEY", ""), args()))
    print(hmac_sha256(env("KEY", ""), to_text(args())))
    for i in 0 to $N % 1000 { hmac_sha256(env("KEY", "") + i, "") }`)
	w.Allow = new("io,env,declassify")
	key := string(asciiLetters.text(n))
	w.Env = map[string]string{"KEY": key}
	w.Args = counted(n, strconv.Itoa)
	sign := func(key []byte, message string) []byte {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(message))
		return mac.Sum(nil)
	}
	chained := []byte(key)
	for _, message := range w.Args {
		chained = sign(chained, message)
	}
	prints(w, fmt.Sprintf("%x", chained), fmt.Sprintf("%x", sign([]byte(key), listed(n, strconv.Itoa))))
}

// toolCalls makes the n that it may, and then one more.
func toolCalls(w *casefile.Written, n int) {
	program(w, n, `
    for i in 0 to $N + 1 { try tool("send", "") }`)
	offerTools(w, fmt.Sprint("tool:send@", n), `"send": {"cost": 0.5}`)
	w.Calls = counted(n, func(int) string { return "tool send {}" })
	w.Error = endsAt("E322", 2)
	w.Receipt = fmt.Appendf(nil, `{"tool_calls":[{"times":%d}],"tool_ceiling":{"calls_used":%[1]d,"cost_used":%.1f}}`, n, float64(n)/2)
}

// toolLines has n entries among the tool calls of its receipt.
func toolLines(w *casefile.Written, n int) {
	program(w, n, "\n"+strings.Repeat("try tool(\"send\", \"\")\n", n))
	offerTools(w, "tool", `"send": {}`)
	w.Calls = counted(n, func(int) string { return "tool send {}" })
	entry := func(i int) string { return fmt.Sprintf(`{"line":%d,"times":1}`, i+2) }
	w.Receipt = []byte(`{"tool_calls":[` + joined(n, ",", entry) + `]}`)
}

// toolArguments has n, each held to a pattern by the budget and a ceiling.
// The second call differs in one.
func toolArguments(w *casefile.Written, n int) {
	program(w, n, `
    try tool("send", read_line())
    try tool("send", read_line())`)
	grants := "io," + numbered(n, ",", "tool:send:a#=#*")
	offerTools(w, grants, openTool)
	w.Ceilings = []string{"ceiling.json"}
	w.AddSource("ceiling.json", ceilingText(grants))
	sent := "{" + numbered(n, ", ", `"a#": "#x"`) + "}"
	w.Stdin = sent + "\n" + strings.Replace(sent, `: "99x"`, `: "x"`, 1) // the last, once they are sorted
	w.Calls = []string{"tool send " + sent}
	w.Error = endsAt("E321", 3)
}

// refusals has a redirect refused on each of n lines.
func refusals(w *casefile.Written, n int) {
	const target = "/redirect/302?to=http://b.test/"
	program(w, n, "\nlet url = \"http://a.test"+target+"\"\n"+strings.Repeat("check fetch(url) { ok v { } fail why { } }\n", n))
	w.Allow = new("net:a.test")
	w.Calls = counted(n, func(int) string { return "GET http://a.test:80" + target })
	entry := func(i int) string { return fmt.Sprintf(`{"line":%d,"times":1}`, i+3) }
	w.Receipt = []byte(`{"refusals":[` + joined(n, ",", entry) + `]}`)
}

// toolBytes sends n bytes to a tool and n texts to Python, and gets n bytes back from each.
func toolBytes(w *casefile.Written, n int) {
	program(w, n, `
    let t = read_line()
    print(sha256(try py("m", "f", chars(t))))
    print(sha256(try tool("send", json_of({"a": t}))))`)
	offerTools(w, "io,tool,ffi", openTool)
	w.Stdin = string(asciiLetters.text(n))
	w.Answers = []protocol.Answer{{Text: w.Stdin + "é"}}
	sent := `{"a": "` + w.Stdin + `"}`
	w.Calls = []string{"py m f", "tool send " + sent}
	prints(w, digest(w.Stdin+"é"), digest(sent))
}

// requests makes the n that it may, and then one more.
func requests(w *casefile.Written, n int) {
	program(w, n, `
    for i in 0 to $N + 1 { try fetch_status("http://a.test/" + i) }`)
	w.Allow = new(fmt.Sprint("net:a.test@", n))
	w.Calls = counted(n, func(i int) string { return fmt.Sprint("GET http://a.test:80/", i) })
	w.Error = endsAt("E315", 2)
}

// requestBytes has a target and a body of n bytes each, which come back in the reply.
func requestBytes(w *casefile.Written, n int) {
	program(w, n, `
    let t = read_line()
    let reply = try post("http://a.test/echo?" + t, t + "end")
    print([contains(reply, "POST /echo?" + t + "\n"), contains(reply, "\n" + t + "end")])`)
	w.Allow = new("io,net")
	w.Stdin = strings.Repeat("x", n)
	w.Calls = []string{"POST http://a.test:80/echo?" + w.Stdin}
	prints(w, "[true, true]")
}

// requestUserBytes has n bytes of a user's name before a host that is granted, and before one that is not.
func requestUserBytes(w *casefile.Written, n int) {
	program(w, n, `
    let user = read_line()
    print(try fetch("http://" + user + "@a.test/"))
    try fetch("http://a.test" + user + "@b.test/")`)
	w.Allow = new("io,net:a.test")
	w.Stdin = strings.Repeat("x", n)
	w.Calls = []string{"GET http://a.test:80/"}
	prints(w, "hello")
	w.Error = endsAt("E314", 4)
}

func requestHeaders(w *casefile.Written, n int) {
	program(w, n, `
    let reply = try json_get(try request("GET", "http://a.test/echo", "", read_line()), "body")
    print(length(split(reply, "X-")) - 1)`)
	w.Allow = new("io,net")
	w.Stdin = "{" + numbered(n, ",", `"X-#":"#"`) + "}"
	w.Calls = []string{"GET http://a.test:80/echo"}
	prints(w, n)
}

// handles is given n, with large numbers, and then uses the first and the last.
func handles(w *casefile.Written, n int) {
	program(w, n, `
    let first = try py_new("m", "f", "[]")
    let last = first
    for i in 1 to $N { last = try py_new("m", "f", "[]") }
    print([first, last])
    print(first == last)
    py_close(last)`)
	w.Allow = new("io,ffi")
	id := func(i int) int64 { return 2 + int64(i)<<32 }
	w.Answers = counted(n, func(i int) protocol.Answer { return protocol.Answer{Handle: &protocol.Handle{ID: id(i), Type: "T"}} })
	w.Calls = append(counted(n, func(int) string { return "py_new m f" }), fmt.Sprint("py_close #", id(n-1)))
	prints(w, fmt.Sprintf("[<T #2>, <T #%d>]", id(n-1)), false)
}
