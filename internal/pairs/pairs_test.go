package pairs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lockstep/internal/workbench/settings"
)

func load(t *testing.T, dir, text string) error {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, settings.FileName), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := settings.Find(dir)
	if err != nil {
		return err
	}
	return Of(s).Validate()
}

const (
	head      = "schema = 'lockstep.gate/1'\n"
	plainPair = "[left]\ncommand = 'a {}'\n[right]\ncommand = 'b {}'\n"
)

func TestBadSettingsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                                       `it must begin with schema = "lockstep.gate/1"`,
		"\n\ncase = []":                                          `line 3: unknown key "case"`,
		"[left]\ncomand = 'a'":                                   `line 2: unknown key "left.comand"`,
		"[streams]\nstdin = 'exact'":                             `line 2: unknown key "streams.stdin"`,
		"[[mask]]\nregex = 'a'":                                  `line 2: unknown key "mask.regex"`,
		"schema = 'lockstep.gate/2'\nnew = 1":                    `its schema is "lockstep.gate/2"`,
		"\ncases = 'cases'":                                      "line 2: ",
		"\ntimeout = 'soon'":                                     `line 2: timeout: "soon" is not a length of time`,
		"timeout = 10":                                           `line 1: timeout: "10" is not a length of time`,
		head + "max_output = -1":                                 "may not be negative",
		head + "[env]\n'A=B' = 'c'":                              `"A=B" cannot be`,
		"[streams]\nstdout = 'loose'":                            `line 2: streams.stdout: "loose" is not one of exact, sorted, presence, ignored`,
		"[streams]\nstatus = 'presence'":                         "the status is a number",
		"[[mask]]\nname = 'a'\npattern = '('":                    "line 3: mask.pattern: error parsing regexp: missing closing ): `(`",
		head + "[[mask]]\npattern = 'a'":                         "mask 1 needs a name",
		"[[mask]]\nstreams = ['status']":                         `line 2: mask.streams: "status" is not one of stdout, stderr`,
		head + "[[mask]]\nname = 'a'\npattern = 'a'":             "mask is for plain commands",
		head + "[left]\ncommand = 'a {}'":                        "only one side's command has {}",
		head + "[left]\nbuild = ' '":                             "the left side's build command: it is empty",
		head + "[right]\ncommand = 'a'\nwaive = ['walk']":        `waives "walk", which is no op`,
		"least_finished = 80":                                    `least_finished: "80" is not a percentage`,
		"least_finished = '101%'":                                `least_finished: "101%" is not a percentage`,
		"max_memory = '5 parsecs'":                               `max_memory: `,
		"[streams]\nfiles = 'json'":                              `streams.files: "json" is not one of`,
		head + "[streams]\ntolerance = 1":                        `streams.tolerance: 1 is not a fraction`,
		head + "[streams]\ntolerance = nan":                      `streams.tolerance: NaN is not a fraction`,
		head + "[streams]\nnormalize = '\"'":                     `streams.normalize: `,
		head + "[split]":                                         `split needs a pattern`,
		head + "[[override]]\nskip = 'why'":                      `override 1: it needs cases`,
		head + "[[override]]\ncases = ['a[']":                    `override 1: `,
		head + "[[override]]\ncases = ['a']\nargs = []":          `an override of more than timeout and skip is for plain commands`,
		head + "[[side]]\ncommand = 'a {}'":                      `only one [[side]]`,
		head + "[[side]]\n" + plainPair:                          `not both ways`,
		head + "[[side]]\n[[side]]\n[[side]]":                    `side 3 needs a command`,
		head + "[[side]]\nworker = 'a'\n[[side]]\ncommand = 'b'": `side 2 needs a command with {}`,
		head + "[[side]]\nname = 'a'\n[[side]]\nname = 'a'":      `two sides are called "a"`,
		head + plainPair + "worker = 'c'":                        `the right side is a worker, so it takes no command`,
		head + plainPair + "expected = '{path}.out'":             `the right side is an expected output`,
		head + "[left]\nworker = 'a {}'":                         `the left side's worker is started once`,
		head + "[left]\ncompile = 'cc {}'":                       `the left side compiles, so it needs a command`,
		head + "[left]\ncommand = '{out}'":                       `there is no compile to make it`,
		head + plainPair + "waive = ['run']":                     "waive is for sides that speak the exec protocol",
	} {
		if err := load(t, t.TempDir(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: the error is %v, want one with %q", text, err, want)
		}
	}
}
