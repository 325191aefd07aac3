package corpus

import (
	"fmt"
	"strings"
	"unicode"

	"lockstep/internal/sabline/laws"
	"lockstep/internal/sabline/side"
)

// Each small language inside Sabline has sets of characters that it allows here
// and not there. These cases try every ASCII character at a hole in a template,
// and expect only agreement and the laws.
const hole = "¤"

// textReaders are calls that can fail, in which c is the character.
var textReaders = []struct{ name, call string }{
	{"json-value", `json_get(c + "1", "")`},
	{"json-integer", `json_get("1" + c + "5", "")`},
	{"json-fraction", `json_get("1." + c + "5", "")`},
	{"json-exponent", `json_get("1e" + c + "5", "")`},
	{"json-end", `json_get("[]" + c, "")`},
	{"json-string", `json_get("\"" + c + "\"", "")`},
	{"json-escape", `json_get("\"\\" + c + "\"", "")`},
	{"json-code-unit", `json_get("\"\\u00" + c + "0\"", "")`},
	{"json-array", `json_get("[1" + c + "2]", "")`},
	{"json-member", `json_get("{\"a\"" + c + "1}", "")`},
	{"json-path", `json_get("{\"a\": {\"b\": 1}}", "a" + c + "b")`},
	{"json-position", `json_get("[7, 8]", "[" + c + "1]")`},
	{"loose-int", `json_int(json_of("1" + c + "5"), "")`},
	{"loose-underscore", `json_int(json_of(c + "_" + c), "")`},
	{"loose-float", `json_float(json_of("1" + c + "5"), "")`},
	{"int-start", `to_int(c + "15")`},
	{"int-inside", `to_int("1" + c + "5")`},
	{"money-start", `parse_money(c + "1.50", "EUR")`},
	{"money-point", `parse_money("1" + c + "50", "EUR")`},
	{"money-after-code", `parse_money("EUR " + c + "1", "EUR")`},
	{"hex", `hex_decode("4" + c)`},
	{"base64", `base64_decode("QU" + c + "B")`},
	{"url-encoding", `hex_decode(url_encode(c))`},
}

// budgetHoles are budgets, each with one that it may be within.
var budgetHoles = []struct{ name, allow, within string }{
	{"effect", "fs¤1", "fs"},
	{"count", "fs@¤1", "fs@5"},
	{"path-end", "fs:read:/no¤", "fs:read:/no"},
	{"escape", "fs:read:/no%2¤", "fs:read"},
	{"host", "net:¤:80", "net"},
	{"label", "net:a¤b.c.test", "net:*.c.test"},
	{"wildcard", "net:*.¤.1", "net"},
	{"port", "net:a.test:¤0", "net:a.test"},
	{"module", "ffi:a¤b", "ffi:a"},
	{"tool", "tool:a¤b", "tool"},
	{"star", "tool:a:k=x¤y", "tool:a:k=x*"},
}

// sourceHoles are statements.
var sourceHoles = []struct{ name, statement string }{
	{"name", `let a¤b = 1`},
	{"number", `let x = 1¤2`},
	{"escape", `let x = "\¤"`},
	{"audited-path", `let x = file_exists("a¤b")`},
	{"audited-host", `check fetch("http://a¤b.test/" + "x") { ok reply { } fail why { } }`},
}

// words are the reserved ones, and some that have a meaning and are not reserved.
const words = "and check else ensures fail false fn for if import invariant let not or record requires return true try uses while " +
	"any as in of ok result to"

// everyToken has each kind of token, and is cut short at each byte.
const everyToken = `import "a" as b record R { x: fn(Int) -> Int } fn f() { let x = [-1.5, "\n"] // c` + "\r\n" + `x.y != 10 }`

func alphabetCases() []Case {
	var ascii []string
	for c := range rune(unicode.MaxASCII + 1) {
		ascii = append(ascii, string(c))
	}
	var cases []Case
	add := func(id string, build func(id string) Case) {
		id = "alphabet/" + id
		cases = append(cases, Case{ID: id, Make: func() Case { return build(id) }})
	}
	for _, r := range textReaders {
		add(r.name, func(id string) Case {
			in := side.Defaults()
			in.Args = ascii
			in.AddSource(side.DefaultEntry, inMain("for c in args() { check "+r.call+" { ok v { print(v) } fail why { print(why) } } }"))
			return laws.Case(&in, id)
		})
	}
	for _, c := range ascii {
		for _, b := range budgetHoles {
			add(fmt.Sprintf("budget-%s-%x", b.name, c), func(id string) Case {
				return laws.Case(side.Budget(strings.Replace(b.allow, hole, c, 1), nil, &b.within), id)
			})
		}
		add(fmt.Sprintf("tool-argument-%x", c), func(id string) Case { return starCase(id, c) })
		for _, s := range sourceHoles {
			add(fmt.Sprintf("source-%s-%x", s.name, c), func(id string) Case {
				in := side.Defaults()
				in.AddSource(side.DefaultEntry, "fn main() uses fs, net {\n"+strings.Replace(s.statement, hole, c, 1)+"\n}\n")
				return in.Case(id, laws.ParseTrial(&in), laws.CheckTrial(&in))
			})
		}
	}
	for word := range strings.FieldsSeq(words) {
		add("word-"+word, func(id string) Case { return parseCase(id, "fn f("+word+": Int) { }") })
	}
	for end := range len(everyToken) {
		add(fmt.Sprint("cut-", end), func(id string) Case { return parseCase(id, everyToken[:end]) })
	}
	return cases
}

func parseCase(id, source string) Case {
	in := side.Defaults()
	in.AddSource(side.DefaultEntry, source)
	return in.Case(id, laws.ParseTrial(&in))
}

// starCase asks whether the star in a tool's grant takes the character c.
func starCase(id, c string) Case {
	in := side.Defaults()
	in.Allow = new("io,tool:send:to=x*")
	in.Manifest = "tools.json"
	in.Args = []string{"x" + c + "y"}
	in.AddSource(in.Manifest, `{"schema": "sabline.tools/1", "tools": {"send": {"arguments": {"additionalProperties": true}}}}`)
	in.AddSource(side.DefaultEntry, `fn main() uses io, tool {
    check tool("send", json_of({"to": get(args(), 0)})) { ok v { print(v) } fail why { print(why) } }
}`)
	return in.Case(id, laws.RunTrial(&in), laws.BudgetTrial(&in))
}
