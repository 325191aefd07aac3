package cmdline

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/kballard/go-shellquote"
	"pgregory.net/rapid"

	"lockstep/internal/testing/testenv"
)

func TestWindowsKeepsBackslashes(t *testing.T) {
	for line, want := range map[string][]string{
		`C:\tools\awk.exe {}`:                  {`C:\tools\awk.exe`, "{}"},
		` "C:\Program Files\lua\" \\host\x `:   {`C:\Program Files\lua\`, `\\host\x`},
		`awk -F'\t' "it's" 'say "a b"' "" end`: {"awk", `-F\t`, "it's", `say "a b"`, "", "end"},
	} {
		got, err := splitWindows(line)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", line, err, diff)
		}
	}
	if words, err := splitWindows(`awk "a`); err == nil {
		t.Errorf("an open quote gave %q", words)
	}
}

func TestALineNeedsAWord(t *testing.T) {
	if words, err := Split(" \t"); err == nil {
		t.Errorf("got %q", words)
	}
}

func TestSplitUndoesJoin(t *testing.T) {
	word := rapid.StringOf(rapid.RuneFrom([]rune("aé \t\n\\\"'#~{}$")))
	testenv.Property(t, func(t *rapid.T) {
		want := rapid.SliceOfN(word, 1, 4).Draw(t, "words")
		unix, _ := shellquote.Split(join(want, quoteUnix))
		windows, _ := splitWindows(join(want, quoteWindows))
		if !cmp.Equal(want, unix) || !cmp.Equal(want, windows) {
			t.Errorf("got %q on Unix and %q on Windows", unix, windows)
		}
	})
}

func TestAShellUndoesJoin(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the quoting there is not a Unix shell's")
	}
	words := []string{"#h", "# h", "~", "", "caf\xe9", "a\nb"}
	for c := byte(1); c < 0x80; c++ {
		words = append(words, string(c), string(c)+"a", "a "+string(c))
	}
	out, err := exec.Command(testenv.Program(t, "sh"), "-c", `printf '%s\0' `+Join(words...)).Output()
	if diff := cmp.Diff(append(words, ""), strings.Split(string(out), "\x00")); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}
