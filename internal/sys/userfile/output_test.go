package userfile

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestCheckOutputs(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"a.c", "b.c", "a.json", "b.json", "notes", "tool", "cases/deep/a.json"} {
		write(t, path, "source")
	}
	for _, path := range []string{"earlier.txt", "earlier.json", "cases/earlier.json"} {
		write(t, path, "report")
	}
	write(t, "empty.c", "")
	os.Chmod("tool", 0o777)
	os.Symlink("b.json", "link.json")
	os.Symlink(".", "here")

	const input, source, twice = "which the run needs", "which it did not write", "must be different files"
	for _, c := range []struct{ outputs, inputs, want string }{
		{"new.c", "b.c", ""},
		{"empty.c", "b.c", ""},
		{"earlier.txt", "b.c", ""},
		{"earlier.json", "b.json", ""},
		{"cases/earlier.json", "cases", ""},
		{"a.json notes", "b.c cases", ""},
		{os.DevNull + " " + os.DevNull, os.DevNull, ""},
		{"earlier.json", "./earlier.json", input},
		{"link.json", "b.json", input},
		{"a.c", "", source},
		{"tool", "", source},
		{"a.json", "b.json", source},
		{"cases/deep/a.json", "here/cases", source},
		{"new.json here/new.json", "", twice},
	} {
		var outputs []Output
		for path := range strings.FieldsSeq(c.outputs) {
			outputs = append(outputs, Output{Flag: "--json", Path: path, Extensions: []string{".json"}, Earlier: regexp.MustCompile("^report")})
		}
		err := CheckOutputs(strings.Fields(c.inputs), outputs...)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("writing %s and reading %s: got %v, want %q", c.outputs, c.inputs, err, c.want)
		}
	}
}

func TestAnOutputThatIsSourceMayReplaceOneOfItsKind(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, allowed := range map[string]bool{"small.c": true, "big.c": false, "build.sh": false} {
		write(t, path, "source")
		if err := CheckOutputs([]string{"big.c"}, Output{Flag: "-o", Path: path, Extensions: []string{".c"}}); (err == nil) != allowed {
			t.Errorf("%s: %v", path, err)
		}
	}
}
