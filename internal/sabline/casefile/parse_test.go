package casefile

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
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
