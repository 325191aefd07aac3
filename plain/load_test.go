package plain

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func tree(t *testing.T, files map[string]string) string {
	root := filepath.Join(t.TempDir(), "odd [root]")
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestPatterns(t *testing.T) {
	root := tree(t, map[string]string{
		"c/a.awk": "", "c/a.awk.stdin": "", "c/[b].awk": "", "c/deep/d.lua": "", "c/.swap.awk": "", "c/.git/x": "",
		"orphan/sum.awk": "", "orphan/sum.stdin": "", "empty/.keep": "",
	})
	for patterns, want := range map[string]string{
		"c":                     "c/[b].awk c/a.awk c/deep/d.lua",
		"c/*.awk":               "c/[b].awk c/a.awk",
		"c/[b].awk":             "c/[b].awk",
		"c/.swap.awk":           "c/.swap.awk",
		"c/deep ./c/deep/d.lua": "c/deep/d.lua",
		"c/a.awk c/a.awk.stdin": "c/a.awk",
		"c c/*.py":              "finding the cases of c/*.py: no file matches",
		"empty":                 "finding the cases of empty: no file matches",
		"c/[":                   "finding the cases of c/[: syntax error in pattern",
		"c/**/*.awk":            "c/[b].awk c/a.awk",
		"orphan":                "finding the cases of orphan: orphan/sum.stdin is the input of no case, since there is no orphan/sum",
	} {
		cases, err := Load(root, strings.Fields(patterns)...)
		var got []string
		for _, c := range cases {
			got = append(got, c.ID)
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", patterns, got, want)
		}
	}
}

func TestBytesAreKept(t *testing.T) {
	const program, stdin = "\uFEFFa\r\n\xff", "\x00b\r\n"
	root := tree(t, map[string]string{"c/a": program, "c/a.stdin": stdin})
	cases, err := Load(root, filepath.Join(root, "c"))
	if err != nil {
		t.Fatal(err)
	}
	c := cases[0]
	if c.ID != "c/a" || string(c.Files[0].Data) != program || string(c.Trials[0].Request.Stdin) != stdin {
		t.Errorf("loaded %+v", c)
	}
}
