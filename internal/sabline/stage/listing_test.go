package stage

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAListerSeesAFileInADirectoryThatWasEmpty(t *testing.T) {
	past := time.Now().Add(-time.Minute)
	for name, times := range map[string]struct{ empty, filled time.Time }{
		"a new directory":                   {},
		"one that was set back":             {empty: past},
		"one set back twice in a rough way": {past.Truncate(time.Second), past.Truncate(time.Second)},
	} {
		var l Lister
		dir := t.TempDir()
		list := func(modified time.Time) string { // the zero time changes nothing
			if err := os.Chtimes(dir, modified, modified); err != nil {
				t.Fatal(err)
			}
			text, err := l.List(dir)
			if err != nil {
				t.Fatal(err)
			}
			return string(text)
		}
		before := list(times.empty) + list(times.empty)
		if err := os.WriteFile(filepath.Join(dir, "a"), []byte("1"), 0o666); err != nil {
			t.Fatal(err)
		}
		if after := list(times.filled); before != "" || after != `- "a" "1"`+"\n" {
			t.Errorf("%s is listed as %q and then as %q", name, before, after)
		}
	}
}

func TestAListerReadsNoMoreThanItsLimit(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	if err := errors.Join(os.WriteFile(path, nil, 0o666), os.Truncate(path, int64(maxListed)+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := new(Lister).List(dir); err == nil || !strings.Contains(err.Error(), "256 MiB") {
		t.Errorf("got %v, want an error that names the limit", err)
	}
}

func TestAListerShowsOnlyUnusualPermissions(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(os.WriteFile(filepath.Join(dir, "a"), nil, 0o666), os.WriteFile(filepath.Join(dir, "b"), nil, 0o400))
	if err != nil {
		t.Fatal(err)
	}
	text, err := new(Lister).List(dir)
	if want := `- "a" ""` + "\n" + `- "b" ""` + "\n" + `mode "b" -r--`; err != nil || !strings.HasPrefix(string(text), want) {
		t.Errorf("got %q and %v, want it to start %q", text, err, want)
	}
}
