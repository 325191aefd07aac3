package casefiles

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// files are the texts of files, by path. A text "-> TARGET" makes a link, and one
// that begins #! an executable file.
type files map[string]string

// tree writes files in a new directory, whose name has the characters of a glob.
func tree(t testing.TB, files files) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "odd [root] {a,b}")
	for path, text := range files {
		filename := filepath.Join(root, path)
		err := os.MkdirAll(filepath.Dir(filename), 0o777)
		target, isLink := strings.CutPrefix(text, "-> ")
		switch {
		case err != nil:
		case isLink && runtime.GOOS == "windows":
			t.Skip("links need a privilege")
		case isLink:
			err = os.Symlink(target, filename)
		case strings.HasPrefix(text, "#!"):
			err = os.WriteFile(filename, []byte(text), 0o777)
		default:
			err = os.WriteFile(filename, []byte(text), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func load(t testing.TB, s Settings, patterns ...string) *Suite {
	t.Helper()
	suite, err := Load(s, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func ids(suite *Suite) (ids []string) {
	for _, c := range suite.Cases {
		ids = append(ids, c.ID)
	}
	return ids
}

// laidOut returns the names of a case's files in order, but with the program first.
// A directory's ends with a slash, and an executable's with a star.
func laidOut(c *Case) string {
	files, _ := c.Layout()
	var names []string
	for _, f := range files {
		switch {
		case f.Type.IsDir():
			f.Name += "/"
		case f.Executable:
			f.Name += "*"
		}
		names = append(names, f.Name)
	}
	slices.Sort(names[1:])
	return strings.Join(names, " ")
}

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestWrongSettingsAreNamed(t *testing.T) {
	for want, s := range map[string]Settings{
		`exclude: "a/[" is not a glob`:                      {Exclude: []string{"a/["}},
		`stdin: "{name}.in" has {name}, and`:                {Stdin: "{name}.in"},
		`stdin: "{stem}/{path}" has {path}, and`:            {Stdin: "{stem}/{path}"},
		`expected: {expected} needs a split.pattern`:        {Expected: map[string]string{"e": "{expected}"}},
		`split.pattern: error parsing regexp: missing`:      {Split: `(?P<program>.*`},
		`split.pattern: it needs a group (?P<program>...)`:  {Split: `(.*)`},
		`split.pattern: it has a group named "input", and`:  {Split: `(?P<program>.*)(?P<input>.*)`},
		`stdin is set, and split.pattern has a group of th`: {Stdin: "{path}", Split: `(?P<program>.*)(?P<stdin>.*)`},
	} {
		if err := s.Validate(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
