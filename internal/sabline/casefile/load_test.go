package casefile

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

// enter makes a working directory of files, and of links where the text starts "-> ".
func enter(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
		if target, ok := strings.CutPrefix(text, "-> "); ok {
			tree[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	if err := os.CopyFS(".", tree); err != nil {
		t.Fatal(err)
	}
}

func TestLinkedDirectoriesAreLoadedOnce(t *testing.T) {
	enter(t, map[string]string{
		"cases/a.vel": "", "cases/z/b.vel": "", "shared/c.vel": "",
		"cases/alias": "-> z", "cases/loop": "-> .", "cases/more": "-> ../shared", "shared/back": "-> ../cases",
	})
	cases, err := Load("cases")
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, c := range cases {
		ids = append(ids, c.ID)
	}
	if diff := cmp.Diff([]string{"cases/a.vel", "cases/z/b.vel", "cases/more/c.vel"}, ids); diff != "" {
		t.Error(diff)
	}
}

func TestWhatCannotBeLoadedIsNamed(t *testing.T) {
	enter(t, map[string]string{
		"broken/a.vel": "", "broken/more": "-> ../gone",
		"little.vel": "\xff\xfef\x00n\x00", "unmarked.vel": "\x00f\x00n", "wide.txtar": "\xfe\xff\x00l\x00o", "long.vel": "",
	})
	if err := os.Truncate("long.vel", int64(maxCaseFile)+1); err != nil {
		t.Fatal(err)
	}
	for path, cause := range map[string]string{
		"broken": "more cannot be followed", "little.vel": "UTF-16", "unmarked.vel": "UTF-16", "wide.txtar": "UTF-16", "long.vel": "longer than 64 MiB",
	} {
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want an error that names it and says %q", path, err, cause)
		}
	}
}
