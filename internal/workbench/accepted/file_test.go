package accepted

import (
	"os"
	"slices"
	"strings"
	"testing"

	"lockstep/gate"
)

func TestAnyOutputComesBackAsItWasWritten(t *testing.T) {
	pieces := []string{"", "a", "\n", "\r", "\r\n", `"`, `"""`, "'''", `\`, "\x00", "\x1b", "\x7f", "\t", " ", "\uFEFF", "\uFFFD", "é", "\u2028"}
	var want []gate.Acceptance
	for _, a := range pieces {
		for _, b := range pieces {
			output := gate.Output{Stage: "stdout", Left: a + b, Right: a + "\n" + b}
			want = append(want, gate.Acceptance{Case: "case", Trial: "run", Output: output, Reason: "known" + a + b, BeforeCrash: b + a})
		}
	}
	want[0].Sides = [2]string{"gawk", "mawk"}
	want[1].Also = true
	path := Path(t.TempDir(), Check)
	if err := Write(path, want); err != nil {
		t.Fatal(err)
	}
	if got, err := Read(path); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %#v and %v\nwant %#v", got, err, want)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"schema = 'lockstep.accepted/2'": "its schema is",
		"[[difference]]\nwhy = 'a'":      `line 2: unknown key "difference.why"`,
		"schema = 'lockstep.accepted/1'\n[[difference]]\ncase = 'a'\ntrial = 'run'\nstage = 'stdout'\nreason = ' '":                `difference 1 ("a") needs`,
		"schema = 'lockstep.accepted/1'\n[[difference]]\ncase = 'a'\ntrial = 'run'\nstage = 'stdout'\nreason = 'r'\nsides = ['a']": "names of two sides",
	} {
		path := t.TempDir() + "/check.toml"
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: the error is %v, want one with %q", text, err, want)
		}
	}
}
