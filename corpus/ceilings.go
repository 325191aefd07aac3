package corpus

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"lockstep/internal/sabline/casefile"
	"lockstep/internal/sabline/side"
	"lockstep/protocol"
)

// A ceilingRow is a budget, a ceiling's budget, and the effect for which the
// ceiling refuses it, if it does.
type ceilingRow struct{ name, allow, ceiling, refusedFor string }

// Each of these budgets has io added, so that the program can print.
var ceilingRows = []ceilingRow{
	{"inside", "rand", "clock,rand", ""},
	{"inside-all", "env,fs,net,ffi,tool", "all", ""},
	{"past-an-effect", "env", "rand", "env"},
	{"past-the-first-effect", "tool,clock", "rand", "clock"},
	{"effect-before-scope", "fs,net", "fs:read", "net"},
	{"inside-a-path", "fs:read:/no/share/docs", "fs:read:/no/share", ""},
	{"inside-a-relative-path", "fs:read:{ROOT}/data/a", "fs:read:data", ""},
	{"past-a-path", "fs:read:/no", "fs:read:/no/share", "fs"},
	{"past-a-path-by-its-name", "fs:read:/no/shared", "fs:read:/no/share", "fs"},
	{"past-a-path-by-dots", "fs:read:/no/share/../keys", "fs:read:/no/share", "fs"},
	{"past-a-path-by-having-none", "fs:read", "fs:read:/", "fs"},
	{"inside-a-direction", "fs:write:/no", "fs:write", ""},
	{"past-a-direction", "fs:write:/no", "fs:read:/no", "fs"},
	{"past-both-directions", "fs", "fs:read,fs:write", "fs"},
	{"at-a-count", "fs:read@5", "fs@5", ""},
	{"past-a-count", "fs@6", "fs@5", "fs"},
	{"past-a-count-by-having-none", "net:a.test", "net@5", "net"},
	{"inside-modules", "ffi:re", "ffi:csv,re", ""},
	{"past-a-module", "ffi:os,re", "ffi:csv,re", "ffi"},
	{"past-modules", "ffi", "ffi:re", "ffi"},
	{"inside-a-host", "net:a.test:443", "net:a.test", ""},
	{"inside-a-wildcard", "net:x.b.test,net:*.b.test", "net:*.b.test", ""},
	{"past-a-host", "net:a.test,net:b.test", "net:a.test", "net"},
	{"past-a-port", "net:a.test", "net:a.test:443", "net"},
	{"past-a-wildcard", "net:y.x.b.test", "net:*.b.test", "net"},
	{"past-a-wildcard-by-another", "net:*.x.b.test", "net:*.b.test", "net"},
	{"inside-a-tool", "tool:a:k=x,tool:a@1", "tool:a:k=x,tool:a:k=y,tool:a@2,tool:b", ""},
	{"past-a-tool", "tool:b", "tool:a", "tool"},
	{"past-tools", "tool@9", "tool:a,tool@9", "tool"},
	{"past-a-tools-total", "tool:a", "tool:a,tool@9", "tool"},
	{"past-a-held-argument", "tool:a@3", "tool:a:k=x*,tool:a@3", "tool"},
	{"past-a-pattern", "tool:a:k=xy", "tool:a:k=x*", "tool"},
}

func ceilingText(allow string) string {
	return fmt.Sprintf("{\n  \"schema\": \"sabline.ceiling/1\",\n  \"allow\": %q\n}\n", allow)
}

// brokenCeilings are the ways to be broken, each with what a run is told.
var brokenCeilings = []struct{ name, text, why string }{
	{"empty", "", "not JSON: Expecting value: line 1 column 1 (char 0)"},
	{"too-large", ceilingText("all") + strings.Repeat(" ", protocol.MaxPolicy+1-len(ceilingText("all"))), "it is larger than 1048576 bytes"},
	{"utf-16", "\xff\xfe{\x00}\x00", "it is not UTF-8 text"},
	{"cut-short", `{"allow": "all"`, "not JSON: Expecting ',' delimiter: line 1 column 16 (char 15)"},
	{"two-marks", "\uFEFF\uFEFF{}", "not JSON: Expecting value: line 1 column 1 (char 0)"},
	{"repeated-key", `{"allow": "io", "allow": "all"}`, "not JSON: Repeated key: line 1 column 17 (char 16)"},
	{"not-an-object", `["all"]`, "it is not a JSON object"},
	{"no-schema", `{"allow": "all"}`, `"schema" must be "sabline.ceiling/1"`},
	{"another-schema", `{"schema": "sabline.ceiling/2", "allow": "all", "x": 1}`, `"schema" must be "sabline.ceiling/1"`},
	{"unknown-keys", `{"schema": "sabline.ceiling/1", "deny": "net", "Allow": "all"}`, `unknown key "Allow"`},
	{"no-allow", `{"schema": "sabline.ceiling/1"}`, `"allow" must be a string`},
	{"null-allow", `{"schema": "sabline.ceiling/1", "allow": null}`, `"allow" must be a string`},
	{"list-allow", `{"schema": "sabline.ceiling/1", "allow": ["io"]}`, `"allow" must be a string`},
	{"bad-allow", ceilingText("io,net:a.test:0"), "cannot allow 'net:a.test:0': a port is from 1 to 65535"},
}

// The ceiling under test, and one that covers anything.
const (
	orgCeiling  = "org.json"
	wideCeiling = "wide.json"
)

// ceilingCases puts each ceiling alone, and before and after one that covers
// anything, over a program that prints.
func ceilingCases() []Case {
	var cases []Case
	add := func(name, allow string, ceiling protocol.File, expect func(*casefile.Written)) {
		ceiling.Path = orgCeiling
		for _, order := range [][]string{{orgCeiling}, {orgCeiling, wideCeiling}, {wideCeiling, orgCeiling}, {wideCeiling, orgCeiling, orgCeiling}} {
			w := casefile.New(fmt.Sprintf("ceiling/%s/%s", name, strings.ReplaceAll(strings.Join(order, "-"), ".json", "")))
			w.Sources = []protocol.File{{Path: side.DefaultEntry, Data: []byte(inMain(""))}, ceiling, {Path: wideCeiling, Data: []byte(ceilingText("all"))}}
			w.Allow, w.Ceilings = &allow, order
			expect(w)
			cases = append(cases, Case{ID: w.ID, Make: w.RunOnly})
		}
	}
	for _, row := range ceilingRows {
		ceiling := ceilingText(strings.Replace("io,"+row.ceiling, "io,all", "all", 1))
		add(row.name, "io,"+row.allow, protocol.File{Data: []byte(ceiling)}, expectCeiling(row.refusedFor))
	}
	add("all-under-less", "all", protocol.File{Data: []byte(ceilingText("io"))}, expectCeiling("clock"))
	add("all-under-all", "all", protocol.File{Data: []byte(ceilingText(" all "))}, expectCeiling(""))
	add("io-under-nothing", "io", protocol.File{Data: []byte(ceilingText(""))}, expectCeiling("io"))
	add("nothing-under-nothing", "", protocol.File{Data: []byte(ceilingText(""))}, func(w *casefile.Written) { w.Error = "E310 main.vel:3" })

	clean := ceilingText("io")
	for _, saved := range [][2]string{
		{"crlf", strings.ReplaceAll(clean, "\n", "\r\n")}, {"marked", "\uFEFF" + clean}, {"unended", strings.TrimSpace(clean)},
	} {
		add(saved[0]+"-inside", "io", protocol.File{Data: []byte(saved[1])}, expectCeiling(""))
		add(saved[0]+"-past", "io,env", protocol.File{Data: []byte(saved[1])}, expectCeiling("env"))
	}

	for _, broken := range brokenCeilings {
		digest := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(broken.text)))
		add("broken-"+broken.name, "", protocol.File{Data: []byte(broken.text)}, expectBroken(broken.why, digest))
	}
	for _, fault := range []string{"no such file or directory", "permission denied"} {
		add("broken-"+strings.ReplaceAll(fault, " ", "-"), "io", protocol.File{Fault: fault}, expectBroken(fault, "null"))
	}
	return cases
}

// expectCeiling expects a refusal for effect, or a whole run if that is "".
func expectCeiling(effect string) func(*casefile.Written) {
	if effect == "" {
		return func(w *casefile.Written) { w.Stdout = []byte("ok\n") }
	}
	return func(w *casefile.Written) { expectRefusal(w, `"`+effect+`"`, `{"path":"org.json"}`) }
}

func expectBroken(why, digest string) func(*casefile.Written) {
	return func(w *casefile.Written) {
		expectRefusal(w, "null", `{"allow":null,"path":"org.json","sha256":`+digest+`}`)
		w.Message = new("the ceiling org.json is broken, so nothing may run: " + why)
	}
}

// expectRefusal expects E325, and a receipt that lists every ceiling. effect
// and org, its entry for the ceiling under test, are JSON.
func expectRefusal(w *casefile.Written, effect, org string) {
	listed := strings.NewReplacer(orgCeiling, org, wideCeiling, `{"path":"wide.json"}`).Replace(strings.Join(w.Ceilings, ","))
	w.Error = "E325 org.json:0"
	w.Events = &[]string{"refusal"}
	w.Receipt = fmt.Appendf(nil, `{"exit":{"outcome":"refused","status":1},"run_parameters":{"ceilings":[%s]},
		"refusals":[{"code":"E325","effect":%s,"line":0,"stopped":true,"times":1}]}`, listed, effect)
}
