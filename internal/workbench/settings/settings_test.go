package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func load(t *testing.T, dir, text string) *Settings {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := Find(dir)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAFileIsReadAsPeopleSaveIt(t *testing.T) {
	const text = "schema = 'lockstep.gate/1'\nargs = ['''two\nlines''']\n[left]\ncommand = 'a {}'\n[right]\ncommand = 'b {}'\n"
	dir := t.TempDir()
	clean := load(t, dir, text)
	saved := load(t, dir, "\uFEFF\r\n"+strings.ReplaceAll(text, "\n", "\r\n"))
	if diff := cmp.Diff(clean, saved, cmp.AllowUnexported(Settings{})); diff != "" {
		t.Error(diff)
	}
}

func TestCommandsFindTheirFilesFromAnywhere(t *testing.T) {
	s := Settings{Dir: t.TempDir()}
	in := func(name string) string { return filepath.Join(s.Dir, name) }
	for _, name := range []string{"run", "my main.py"} {
		if err := os.WriteFile(in(name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got := s.Words(Side{}, `bin/tool run 'my main.py' ./run . missing.py {}`)
	want := []string{in("bin/tool"), "run", in("my main.py"), in("run"), ".", "missing.py", "{}"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
