package corpus

import (
	"fmt"
	"strings"

	"lockstep/internal/sabline/casefile"
)

var budgetQuantities = []quantity{
	{name: "grants-of-paths", sizes: smallSizes, write: pathGrants},
	{name: "grants-of-hosts", sizes: smallSizes, write: hostGrants},
	{name: "grants-of-modules", sizes: smallSizes, write: moduleGrants},
	{name: "grants-of-tools", sizes: past(1 << 8), write: toolGrants},
	{name: "grants-of-patterns", sizes: smallSizes, write: patternGrants},
	{name: "grants-met", sizes: past(1 << 8), write: grantsMet},
	{name: "profile-modules", sizes: past(1<<8, 1<<12), write: profileModules},
	{name: "manifest-grants", sizes: past(1<<8, 1<<12), write: manifestGrants},
	{name: "profile-bytes", sizes: past(1<<8, 1<<12, 1<<16), write: profileBytes},
	{name: "grant-components", sizes: and(at(1<<8), past(1<<10)), write: grantComponents},
	{name: "grant-pattern-bytes", sizes: and(at(1<<8), []int{1<<12 - 1, 1 << 12}), write: patternBytes},
	{name: "grant-count", sizes: fewSizes, write: grantCount, unstreamed: true},
	{name: "ceilings", sizes: and(at(1<<8), past(1<<8)), write: ceilings},
	{name: "audited-literals", sizes: smallSizes, write: auditedLiterals, checked: true},
}

// Each of these uses its last grant, and then something just beyond it.

func pathGrants(w *casefile.Written, n int) {
	program(w, n, `
    print(file_exists("/none/0") or file_exists("/none/" + ($N - 1) + "/a"))
    file_exists("/none/$N")`)
	w.Allow = new("io," + numbered(n, ",", "fs:read:/none/#") + ",net@2,tool@3")
	prints(w, false)
	w.Error = endsAt("E313", 3)
	w.Receipt = fmt.Appendf(nil, `{"grants_used":[{"grant":"fs:read:/none/0"},{"grant":"fs:read:/none/%d"}]}`, n-1)
}

func hostGrants(w *casefile.Written, n int) {
	program(w, n, `
    print(try fetch(format("http://h{}.test:1{}/", $N - 1, $N - 1)))
    try fetch(format("http://h{}.test:1$N/", $N - 1))`)
	w.Allow = new("io," + numbered(n, ",", "net:h#.test:1#"))
	w.Calls = []string{fmt.Sprintf("GET http://h%d.test:1%[1]d/", n-1)}
	prints(w, "hello")
	w.Error = endsAt("E314", 3)
}

func moduleGrants(w *casefile.Written, n int) {
	program(w, n, `
    check py("m" + ($N - 1), "f", args()) { ok v { } fail why { } }
    try py("m$N", "f", args())`)
	w.Allow = new("io,ffi:" + numbered(n, ",", "m#"))
	w.Calls = []string{fmt.Sprintf("py m%d f", n-1)}
	w.Error = endsAt("E311", 3)
}

func toolGrants(w *casefile.Written, n int) {
	program(w, n, `
    for i in 0 to $N { try tool("t" + i, "") }
    try tool("t$N", "")`)
	offerTools(w, numbered(n, ",", "tool:t#@1"), numbered(n+1, ",", `"t#":{}`))
	w.Calls = counted(n, func(i int) string { return fmt.Sprintf("tool t%d {}", i) })
	w.Error = endsAt("E321", 3)
}

const openTool = `"send": {"arguments": {"additionalProperties": true}}`

func patternGrants(w *casefile.Written, n int) {
	program(w, n, `
    try tool("send", json_of({"to": [format("{}-a", $N - 1), "z"]}))
    try tool("send", json_of({"to": "$N-a"}))`)
	offerTools(w, numbered(n, ",", "tool:send:to=#-*")+",tool:send:to=z", openTool)
	w.Calls = []string{fmt.Sprintf(`tool send {"to": ["%d-a", "z"]}`, n-1)}
	w.Error = endsAt("E321", 3)
}

// grantsMet uses each of n grants, within a profile and a ceiling that have as many.
func grantsMet(w *casefile.Written, n int) {
	program(w, n, `
    for i in 0 to $N { file_exists(format("/none/{}/a", i)) }
    file_exists("/none/0/b")`)
	wider := numbered(n, ",", "fs:read:/none/#,net:*.h#.test,tool:t#")
	w.Allow = new(numbered(n, ",", "fs:read:/none/#/a,net:a.h#.test,tool:t#@2"))
	w.ProfileFile = "profile.json"
	w.AddSource(w.ProfileFile, fmt.Sprintf(`{"schema": "lockstep.profile/1", "name": "wide", "allow": %q}`, wider))
	w.Ceilings = []string{"ceiling.json"}
	w.AddSource("ceiling.json", ceilingText(wider))
	w.Error = endsAt("E313", 3)
	w.Receipt = []byte(`{"grants_used":[` + numbered(n, ",", `{"times":1}`) + `]}`)
}

// manifestGrants has n grants of tools in a manifest, before one that is not of a tool.
func manifestGrants(w *casefile.Written, n int) {
	program(w, n, "")
	w.Manifest = "tools.json"
	w.AddSource(w.Manifest, `{"schema": "sabline.tools/1", "tools": {}, "allow": [`+numbered(n, ",", `"tool:t#"`)+`, "io"]}`)
	w.Invalid = true
}

// profileModules has n harmless modules in a profile, before one that needs its mark.
func profileModules(w *casefile.Written, n int) {
	unusableProfile(w, n, `"allow": "ffi:`+numbered(n, ",", "m#")+`,os"`)
}

// profileBytes repeats a key of a profile after n blanks.
func profileBytes(w *casefile.Written, n int) {
	unusableProfile(w, n, `"allow": "io",`+strings.Repeat(" ", n)+`"allow": "io"`)
}

func unusableProfile(w *casefile.Written, n int, members string) {
	program(w, n, "")
	w.Allow = nil
	w.ProfileFile = "profile.json"
	w.AddSource(w.ProfileFile, `{"schema": "lockstep.profile/1", "name": "p", `+members+`}`)
	w.Invalid = true
}

// grantComponents grants a path of n components and a host of n labels.
func grantComponents(w *casefile.Written, n int) {
	directory, domain := "/none"+strings.Repeat("/d", n-2), strings.Repeat("d.", n-2)+"test"
	program(w, n, `
    print(file_exists("`+directory+`/a/x"))
    print(try fetch("http://a.`+domain+`/"))
    file_exists("`+directory+`/b")`)
	w.Allow = new("io,fs:read:" + directory + "/a,net:*." + domain)
	w.Calls = []string{"GET http://a." + domain + ":80/"}
	prints(w, false, "hello")
	w.Error = endsAt("E313", 4)
}

// patternBytes holds values of n bytes to a pattern. The second differs in its last.
func patternBytes(w *casefile.Written, n int) {
	program(w, n, `
    let t = read_line()
    try tool("send", json_of({"to": t + "a"}))
    try tool("send", json_of({"to": t + "b"}))`)
	w.Stdin = strings.Repeat("x", n-1)
	offerTools(w, "io,tool:send:to="+w.Stdin[:n/2]+"*a", openTool)
	w.Calls = []string{`tool send {"to": "` + w.Stdin + `a"}`}
	w.Error = endsAt("E321", 4)
}

// grantCount makes the n operations that it may, and then one more. Its receipt
// counts as many declassifications.
func grantCount(w *casefile.Written, n int) {
	program(w, n, `
    let root = env("ROOT", "/")
    for i in 0 to $N + 9 { file_exists(declassify(root, "why")) }`)
	w.Allow = new(fmt.Sprint("env,declassify,fs@", n))
	w.Error = endsAt("E315", 3)
	w.EffectsUsed = map[string]int{"env": 1, "declassify": n + 1, "fs": n + 1}
	w.Receipt = fmt.Appendf(nil, `{"declassifications":[{"times":%d}],"grants_used":[{"times":%[1]d}]}`, n+1)
}

// ceilings has n, of which only the last refuses the run.
func ceilings(w *casefile.Written, n int) {
	program(w, n, "")
	w.Allow = new("io,fs@1")
	for i := range n {
		w.Ceilings = append(w.Ceilings, fmt.Sprint(i, ".json"))
		w.AddSource(w.Ceilings[i], ceilingText(fmt.Sprint("io,fs@", n-1-i)))
	}
	w.Error = fmt.Sprintf("E325 %d.json:0", n-1)
}

// auditedLiterals names n paths, hosts, modules and tools, for its audit to list.
func auditedLiterals(w *casefile.Written, n int) {
	program(w, n, "", "fn unused() uses fs, net, ffi, tool or fail {",
		numbered(n, "\n", `write_file("#",0) try fetch("h#.test") try py_json("m#","","") try tool("t#","")`), "}")
}
