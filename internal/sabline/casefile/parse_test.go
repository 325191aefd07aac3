package casefile

import (
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lockstep/gate"
	"lockstep/internal/sabline/side"
)

const sampleFile = `lockstep.cases/1
Commentary.

-- case one --
error = "E403 main.vel:1"
args = []
-- main.vel --
fn main() { 1 / 0 }

-- lib/a.vel (quoted) --
"\xff\r\n"
"no line feed"
-- stdout --

-- case two --
allow = "rand, io"
canonical = "io,rand"
`

func TestACaseFileIsRead(t *testing.T) {
	cases, err := Parse("sample.txtar", []byte(sampleFile))
	if err != nil || len(cases) != 2 {
		t.Fatalf("got %d cases, %v", len(cases), err)
	}
	one, two := cases[0], cases[1]
	if one.ID != "sample/one" || one.summary() != "error E403 main.vel:1" || len(one.Args) != 0 || one.Steps != 20_000 {
		t.Errorf("the first case is %+v", one)
	}
	if got := string(one.Program()) + string(one.Files[1].Data); got != "fn main() { 1 / 0 }\n\xff\r\nno line feed" {
		t.Errorf("its files hold %q", got)
	}
	if !two.IsBudget() || *two.Allow != "rand, io" || *two.Canonical != "io,rand" {
		t.Errorf("the second case is %+v", two)
	}
}

func TestACaseFileMayBeSavedInAnyUsualWay(t *testing.T) {
	allFields := cmp.Exporter(func(reflect.Type) bool { return true })
	want, _ := Parse("sample.txtar", []byte(sampleFile))
	for name, text := range map[string]string{
		"CRLF":               strings.ReplaceAll(sampleFile, "\n", "\r\n"),
		"a byte-order mark":  "\uFEFF" + sampleFile,
		"no final line feed": strings.TrimSuffix(sampleFile, "\n"),
		"blanks after heads": strings.ReplaceAll(sampleFile, " --\n", " -- \t\n"),
		"lines of blanks":    strings.ReplaceAll(sampleFile, "\n\n", "\n  \n"),
		"blank lines":        "\n" + strings.ReplaceAll(sampleFile, "\n-- ", "\n\n\n-- ") + "\n\n",
	} {
		got, err := Parse("sample.txtar", []byte(text))
		if diff := cmp.Diff(want, got, allFields); err != nil || diff != "" {
			t.Errorf("with %s, the cases differ (%v):\n%s", name, err, diff)
		}
	}
}

func TestABadCaseFileNamesTheCause(t *testing.T) {
	const head, program = "lockstep.cases/1\n-- case a --\n", "-- main.vel --\n"
	for text, cause := range map[string]string{
		"":                               "first line is lockstep.cases/1",
		"lockstep.cases/2\n":             `not "lockstep.cases/2"`,
		"lockstep.cases/1\n":             "no '-- case NAME --'",
		"lockstep.cases/1\n" + program:   "comes before any",
		head + program + "-- case a --":  "two sections",
		head + program + program:         "two sections",
		head + "\neror = 1\n" + program:  `line 2: unknown key "eror"`,
		head + "exit = 'x'\n" + program:  "line 1",
		head + "-- ../a.vel --":          "not a clean relative path",
		head + "-- a (quoted) --\nx":     "not a Go string literal",
		head:                             "it needs a program",
		head + "error='E1'\n" + program:  `"E403 main.vel:3"`,
		head + "message='x'\n" + program: "message needs",

		head + "exit=1\nstopped='size 1'\n" + program:                      "only one of",
		head + "tests=1\n" + program:                                       "need test = true",
		head + "test=true\nevents=[]\n" + program:                          "tests have no receipt",
		head + "require_confinement='none'\n" + program:                    `"partial" or "full"`,
		head + "require_confinement='full'\nomit_confine=true\n" + program: "only one of require_confinement",
	} {
		if _, err := Parse("f.txtar", []byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error that says %s", text, err, cause)
		}
	}
}

func TestAMisspeltSectionIsNoFile(t *testing.T) {
	const head = "lockstep.cases/1\n-- case a --\n-- main.vel --\nrecord Receipt { } fn main() { read_file(\"input\") }\n"
	for _, name := range []string{"Receipt", "reciept", "std out", "stdin", "stdout.txt", "STDERR (quoted)", "stdout (qouted)", "out/a.txt (writen)", "Case b", "case", "ouptut"} {
		_, err := Parse("f.txtar", []byte(head+"-- "+name+" --\n"))
		if err == nil || !strings.Contains(err.Error(), strconv.Quote(name)+" is no expectation") {
			t.Errorf("%s: got %v, want an error that names it", name, err)
		}
	}
	for section, file := range map[string]string{
		"input": "input", "unused": "unused", "./Receipt": "Receipt", "./stdout": "stdout", "a.txt": "a.txt", "in/a": "in/a", "tree.vel": "tree.vel", "d/": "d",
	} {
		cases, err := Parse("f.txtar", []byte(head+"-- "+section+" --\n"))
		if err != nil || cases[0].Files[1].Name != file {
			t.Errorf("%s is not the file %s (%v)", section, file, err)
		}
	}
}

func TestAFileOfAnyNameIsSavedAsAFile(t *testing.T) {
	in := side.Defaults()
	for _, name := range []string{"main.vel", "stdout", "Receipt", "case b", "a b.txt"} {
		in.Files = append(in.Files, gate.File{Name: name, Data: []byte("1\n")})
	}
	text, err := Format(&in, "a", "")
	if err != nil {
		t.Fatal(err)
	}
	cases, _ := Parse("f.txtar", text) // Format has done so
	if diff := cmp.Diff(in.Files, cases[0].Files); diff != "" {
		t.Errorf("%s\nreads back as other files:\n%s", text, diff)
	}
}
