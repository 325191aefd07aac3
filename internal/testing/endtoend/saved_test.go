package endtoend

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// A saving is a way in which editors and shells save a text.
type saving struct {
	name string
	save func(string) string
	// cause is what a message must say, if the result may be another.
	cause string
}

const blankLines = "blank lines"

func savings() []saving {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(text)) // any text can be
			return encoded
		}
	}
	return []saving{
		{name: "CRLF", save: crlf, cause: "CRLF"},
		{name: "a byte-order mark", save: func(text string) string { return "\uFEFF" + text }, cause: "byte-order mark"},
		{name: blankLines, save: func(text string) string { return "\n" + text + "\n \n" }},
		{name: "UTF-16LE", save: utf16(unicode.LittleEndian), cause: "UTF-8"},
		{name: "UTF-16BE", save: utf16(unicode.BigEndian), cause: "UTF-8"},
	}
}

// A format is a file that users write or edit, and a command that shows how it was read.
type format struct {
	file, line string
	shows      string // a part of the output that the file's content accounts for
}

var written = files{
	"gate.toml": `schema = "lockstep.gate/1"
cases = ["cases"]
left.command = "sh one.sh {}"
right.command = "sh two.sh {}"

[[mask]]
name = "author"
pattern = '''
^by \w+$'''
`,
	"one.sh":        `side=one; . "$1"`,
	"two.sh":        `side=two; . "$1"`,
	"cases/masked":  "echo by $side\n",
	"cases/differs": "echo $side\n",
	"accepted/check.toml": `schema = "lockstep.accepted/1"
[[difference]]
case = "cases/differs"
trial = "run"
stage = "stdout"
reason = "Each knows its name."
left = """
one
"""
right = """
two
"""
`,
	"injections/chatty.toml": `schema = "lockstep.fault/1"
fault = "It greets."
stage = "stdout"
[[edit]]
file = "two.sh"
old = "side=two"
new = "echo hello"
`,
	"suite.toml": `schema = "lockstep.gate/1"
cases = ["suite/**/*.sh"]
exclude = ["suite/slow/**"]
support = ["suite/helper"]
stdin = "{stem}.in"
max_output = "1 MiB"
writable = []
sandbox = false
fuzz = { valid = "sh -n {}", extension = ".sh", stdin = false }
least_finished = "50%"

[[side]]
name = "sh"
compile = "cp {} {out}"
command = """
sh {out}"""

[[side]]
name = "recorded"
expected = "{stem}.out"

[streams]
stdout = "json"
tolerance = 1e-6

[[override]]
cases = ["suite/text.sh"]
streams.stdout = "exact"

[[override]]
cases = ["suite/later.sh"]
skip = """
It is for
another day."""
`,
	"suite/number.sh":  "cat helper -\n",
	"suite/number.in":  "2\n",
	"suite/number.out": "1.0000001\n2\n",
	"suite/helper":     "1.0\n",
	"suite/text.sh":    "echo one; echo two\n",
	"suite/text.out":   "one\ntwo\n",
	"suite/later.sh":   "exit 1\n",
	"suite/slow/a.sh":  "sleep 100\n",
	"split.toml": `schema = "lockstep.gate/1"
cases = ["many.txt"]
split.pattern = '(?m)^(?P<program>echo.*)\n(?P<expected>(?:.+\n)*)'
side = [{ name = "sh", command = "sh {}" }, { name = "recorded", expected = "{expected}" }]
`,
	"many.txt": "echo one\none\n\necho two; echo three\ntwo\nthree\n",
	"mutate.toml": `schema = "lockstep.gate/1"
cases = ["many.txt"]
left.command = "sh -c 'echo 3' {}"
right.command = "sh sum.sh {}"

[mutate]
sources = [
	"sum.c",
]
`,
	"sum.sh":       `echo $(($(sed -n 's/^int sum = \(.*\);.*/\1/p' "${0%.sh}.c")))`,
	"sum.c":        "// The side works this out.\nint sum = -(-3);\n",
	"report.json":  "{\n  \"schema\": \"lockstep.report/1\",\n  \"verdict\": \"broken\",\n  \"reason\": \"it rained\"\n}\n",
	"builtin.toml": "schema = \"lockstep.gate/1\"\n",
	"cases.txtar": `lockstep.cases/1
-- case sum --
allow = "io"
-- main.vel --
fn main() uses io { print(6 * 7) }
-- stdout --
42
`,
	"main.vel":       "import \"lib.vel\"\nfn main() uses io {\n    print(answer())\n}\n",
	"lib.vel":        "fn answer() -> Int {\n    return 42\n}\n",
	"profile.json":   "{\"schema\": \"lockstep.profile/1\",\n\"name\": \"quiet\", \"allow\": \"io,clock\"}\n",
	"ceiling.json":   "{\"schema\": \"sabline.ceiling/1\",\n\"allow\": \"io,clock\"}\n",
	"tools.json":     "{\"schema\": \"sabline.tools/1\",\n\"tools\": {\"send\": {\"arguments\": {}}}}\n",
	"responses.json": "{\"schema\": \"sabline.responses/1\",\n\"calls\": []}\n",
}

var formats = []format{
	{"gate.toml", "gate check", "masked: author"},
	{"accepted/check.toml", "gate check", "1 accepted"},
	{"injections/chatty.toml", "gate inject --list", "It greets."},
	{"suite.toml", "gate check --config suite.toml", "\ngreen"},
	{"suite/number.out", "gate check --config suite.toml", "\ngreen"},
	{"suite/text.out", "gate check --config suite.toml", "\ngreen"},
	{"split.toml", "gate check --config split.toml", "2 ran to their end"},
	{"many.txt", "gate check --config split.toml", "2 ran to their end"},
	{"mutate.toml", "gate mutate --config mutate.toml --sample 1 --jobs 1", "1 of 3 tried; 1 caught"},
	{"sum.c", "gate mutate --config mutate.toml --sample 1 --jobs 1", "1 of 3 tried; 1 caught"},
	{"report.json", "gate merge report.json", "it rained"},
	{"cases.txtar", "gate check --config builtin.toml cases.txtar", "1 ran to their end"},
	{"main.vel", "gate check --config builtin.toml main.vel", "1 ran to their end"},
	{"main.vel", "vel run main.vel", "42"},
	{"lib.vel", "vel run main.vel", "42"},
	{"profile.json", "vel budget --profile profile.json", "clock,io"},
	{"ceiling.json", "env SABLINE_CEILING=ceiling.json vel run main.vel", "42"},
	{"tools.json", "vel run main.vel --tools tools.json", `"tools":["send"]`},
	{"receipt.json", "vel replay receipt.json", "same"},
	{"responses.json", "vel replay receipt.json --responses responses.json", "same"},
	{"output.txt", "vel replay receipt.json --expect-output output.txt", "same"},
}

// linesCount lists the files in which a blank line matters: a program's output, and
// source whose line numbers are shown.
var linesCount = []string{"output.txt", "suite/text.out", "sum.c"}

// digest matches the SHA-256 of a file's bytes, which rightly differs.
var digest = regexp.MustCompile(`[0-9a-f]{64}`)

func testSaved(t *testing.T) {
	recorded := newPlace(t, written)
	recorded.run("vel run main.vel --receipt receipt.json")
	clean := recorded.files().with(files{"output.txt": "42\n"})

	for _, f := range formats {
		t.Run(f.file, func(t *testing.T) {
			t.Parallel()
			wantStatus, want := newPlace(t, clean).run(f.line)
			if !strings.Contains(want, f.shows) {
				t.Fatalf("with a clean file, %s does not show %q:\n%s", f.line, f.shows, want)
			}
			for _, s := range savings() {
				if s.name == blankLines && slices.Contains(linesCount, f.file) {
					continue
				}
				status, got := newPlace(t, clean.with(files{f.file: s.save(clean[f.file])})).run(f.line)
				same := status == wantStatus && digest.ReplaceAllString(got, "") == digest.ReplaceAllString(want, "")
				explained := s.cause != "" && strings.Contains(got, s.cause)
				if !same && !explained {
					t.Errorf("with %s, %s ends with %d and writes\n%s", s.name, f.line, status, got)
				}
			}
		})
	}
}
