package casefiles

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// outcome returns the ids and the notes of a load, or its error.
func outcome(s Settings, patterns ...string) string {
	suite, err := Load(s, patterns...)
	if err != nil {
		return strings.ReplaceAll(err.Error(), s.Dir+string(filepath.Separator), "")
	}
	return strings.Join(append([]string{strings.Join(ids(suite), " ")}, suite.Notes...), "\n")
}

func TestWhichFilesAreCases(t *testing.T) {
	root := tree(t, files{
		"t/a.c": "", "t/a.in": "", "t/a.c.out": "", "t/lost.in": "",
		"t/deep/er/b.c": "", "t/slow/s.c": "", "t/slow/s.in": "", "t/.cache/h.c": "", "t/include/x.h": "",
		"u/a.sh": "", "u/a.sh.stdin": "", "u/all.txt": "", "u/{x,y}.sh": "", "u/my.origin": "not ours",
	})
	list := strings.Fields
	for _, test := range []struct {
		name     string
		settings Settings
		patterns string
		want     string
	}{
		{"** crosses directories", Settings{Cases: list("t/**/*.c")}, "", "t/a.c t/deep/er/b.c t/slow/s.c"},
		{"** after a glob", Settings{Cases: list("*/d*/**")}, "", "t/deep/er/b.c"},
		{"a directory that ** matches", Settings{Cases: list("**/deep")}, "", "t/deep/er/b.c"},
		{"a hidden directory that is named", Settings{Cases: list("**/.cache/*.c")}, "", "t/.cache/h.c"},
		{"braces are alternatives", Settings{Cases: list("t/{slow,deep}/**/*.c")}, "", "t/deep/er/b.c t/slow/s.c"},
		{"unless they are in a name", Settings{Cases: list("u/{x,y}*")}, "", "u/{x,y}.sh"},
		{"** that matches nothing", Settings{Cases: list("t/**/*.py")}, "", "finding the cases of t/**/*.py: no file matches"},
		{"a bad glob", Settings{Cases: list("t/**/[")}, "", "finding the cases of t/**/[: syntax error in pattern"},
		{"an absolute glob", Settings{Cases: []string{filepath.Join(filepath.Dir(root), "*/t/**/b.c")}}, "", "t/deep/er/b.c"},

		{"exclude is counted", Settings{Cases: list("t/**/*.c"), Exclude: list("t/slow/** **/b.c")}, "",
			"t/a.c\n1 whole folder matched exclude: t/slow\n1 file matched exclude: t/deep/er/b.c"},
		{"exclude takes the input with its case", Settings{Cases: list("u/*.sh*"), Exclude: list("./u/a.sh")}, "", "u/{x,y}.sh\n1 file matched exclude: u/a.sh"},
		{"all is excluded", Settings{Cases: list("t/a.c"), Exclude: list("t")}, "", "there are no cases, since exclude covers them all"},
		{"a file that is asked for", Settings{Exclude: list("t")}, "t/a.c", "t/a.c"},

		{"companions and support", Settings{Cases: list("t"), Stdin: "{stem}.in", Support: list("t/include"), Expected: map[string]string{"e": "{path}.out"}}, "",
			"t/a.c t/deep/er/b.c t/slow/s.c\n1 file had the form of an input or an expected output, but no case: t/lost.in"},
		{"one input for all", Settings{Cases: list("u/a*"), Stdin: "u/all.txt"}, "", "u/a.sh u/a.sh.stdin"},
		{"which must be there", Settings{Cases: list("u/a.sh"), Stdin: "all.txt"}, "", "reading the case u/a.sh: stat all.txt: no such file or directory"},
		{"an input that no case has", Settings{Cases: list("t/a.c"), Stdin: "{path}.in"}, "", "t/a.c\nno case has the input that stdin names, such as t/a.c.in"},
		{"only companions", Settings{Cases: list("t/*.in"), Stdin: "{stem}.in"}, "",
			`there are no cases, since each file is named by stdin, expected or support (to feed a case itself, write stdin = "{path}")`},
		{"support that is not there", Settings{Cases: list("t"), Support: list("lib")}, "", "finding the support files of lib: no file matches"},
		{"a file named like an origin", Settings{Cases: list("u/my*")}, "", "u/my.origin"},
	} {
		test.settings.Dir = root
		same(t, test.name, outcome(test.settings, list(test.patterns)...), test.want)
	}
}

func TestLinkedDirectoriesAreFollowedOnce(t *testing.T) {
	root := tree(t, files{
		"c/real/a": "", "c/alias": "-> real", "c/more": "-> ../shared", "c/up": "-> ..", "c/real/self": "-> .",
		"shared/b": "", "shared/back": "-> ../c", "outside": "",
	})
	for _, pattern := range []string{"c", "c/**"} {
		same(t, pattern, outcome(Settings{Dir: root}, pattern),
			"c/more/b c/real/a\n4 links went unfollowed, leading back or to a folder that was read already; the first is c/alias")
	}
}

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	root := tree(t, files{"device": "-> " + os.DevNull, "dangling/a": "-> nowhere", "large": ""})
	if err := os.Truncate(filepath.Join(root, "large"), maxFile+1); err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string]string{
		"device":   "reading the case device: device is not a regular file",
		"dangling": "reading the case dangling/a: stat dangling/a: no such file or directory",
		"large":    "reading the case large: read large: it is longer than 64 MiB",
	} {
		same(t, pattern, outcome(Settings{Dir: root}, pattern), want)
	}
}

func TestIdsAreText(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("names must be Unicode here")
	}
	root := tree(t, files{"c/caf\xe9": "\xff\xfea\x00", "c/thé": ""})
	same(t, "ids", outcome(Settings{Dir: root}, "c"), "c/caf%E9 c/thé\n1 case looked like UTF-16, which few programs read: c/caf%E9")
}

func TestInputsAndExpectedOutputs(t *testing.T) {
	root := tree(t, files{"t/a.c": "a", "t/a.in": "in\r\n", "gold/t/a.out": "", "t/b.c": "b", "ok": "OK\n"})
	s := Settings{Dir: root, Cases: []string{"t/*.c"}, Stdin: "{stem}.in", Expected: map[string]string{"gold": "gold/{stem}.out", "ok": filepath.Join(root, "ok")}}
	cases := load(t, s).Cases
	same(t, "input", string(cases[0].Input), "in\r\n")
	same(t, "a", cases[0].Expected, map[string][]byte{"gold": {}, "ok": []byte("OK\n")})
	same(t, "b", cases[1].Expected, map[string][]byte{"ok": []byte("OK\n")})
}

func TestGlobsCoverIds(t *testing.T) {
	for _, test := range []struct {
		pattern, id string
		want        bool
	}{
		{"t/hash_*", "t/hash_1.c", true},
		{"t/hash_*", "t/deep/hash_1.c", false},
		{"**/hash_*", "t/deep/hash_1.c", true},
		{"./t/", "t/deep/a.c", true},
		{"t", "tests/a.c", false},
		{"t/[b].c", "t/[b].c", true},
		{"t/*.test", "t/jq.test#a/b", true},
		{"t/jq.test#add*", "t/jq.test#add two", true},
		{"t/jq.test#add*", "t/jq.test#sub", false},
		{"t/jq.test#.[", "t/jq.test#.[", true},
	} {
		g, err := NewGlobs(t.TempDir(), []string{test.pattern})
		if err != nil || g.Match(test.id) != test.want {
			t.Errorf("%s on %s: want %v (%v)", test.pattern, test.id, test.want, err)
		}
	}
}
