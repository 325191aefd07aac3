//go:build unix

package plain

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"lockstep/gate"
	"lockstep/internal/testing/testenv"
)

// observe puts a script to a side, and returns what it saw or how it broke down.
func observe(ctx context.Context, t *testing.T, side Side, name, script, stdin string) string {
	session, err := side.Start(ctx)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	seen, err := session.Observe(ctx, tree(t, map[string]string{name: script}), Request{File: name, Stdin: []byte(stdin)})
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s|%s|%s", seen[Stdout], seen[Stderr], strings.TrimSpace(string(seen[Status])))
}

func shell(t *testing.T) Side { return Side{Command: []string{testenv.Program(t, "sh"), "{}"}} }

func TestObservations(t *testing.T) {
	t.Setenv("LEAK", "leaked")
	side := shell(t)
	side.Env, side.MaxOutput = []string{"TZ=UTC"}, 100
	for _, test := range []struct{ script, stdin, want string }{
		{"printf a; printf b >&2; exit 124", "", "a|b|124"},
		{"cat", "\xff\r\n", "\xff\r\n||0"},
		{"true", strings.Repeat("unread", 1<<18), "||0"},
		{`printf %s "$LC_ALL,$TZ,$LEAK"`, "", "C.UTF-8,UTC,||0"},
		{"exit 137", "", "||137"},
		{"echo oh >&2; kill -KILL $$", "", "crashed (signal: killed), saying: oh"},
		{"cat", strings.Repeat("x", 100), strings.Repeat("x", 100) + "||0"},
		{"cat", strings.Repeat("x", 101), "wrote something unreadable: more than 100 bytes of stdout"},
		{"yes >&2", "", "wrote something unreadable: more than 100 bytes of stderr"},
	} {
		if got := observe(t.Context(), t, side, "case", test.script, test.stdin); got != test.want {
			t.Errorf("%s: got %q, want %q", test.script, got, test.want)
		}
	}
}

func TestAChildsMemoryCounts(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("memory is watched only on Linux")
	}
	side := shell(t)
	side.MaxMemory = 4 << 20
	script := `(held=$(head -c 8000000 /dev/zero | tr '\0' x); sleep 20; true); true`
	if got := observe(t.Context(), t, side, "case", script, ""); got != "took too much memory: more than 4 MiB" {
		t.Errorf("got %q", got)
	}
}

func TestANameIsOneArgument(t *testing.T) {
	side := Side{Command: []string{testenv.Program(t, "printf"), "<%s>", "{}", "--file={}"}}
	for _, name := range []string{"a b", `'a" $b`, "-n", "{}", "x=1"} {
		if got, want := observe(t.Context(), t, side, name, "", ""), "<./"+name+"><--file=./"+name+">||0"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSidesThatCannotJudge(t *testing.T) {
	for want, side := range map[string]Side{
		"the left side did not start": {Command: []string{"no-such-program", "{}"}},
		"neither side did real work":  {Command: []string{testenv.Program(t, "false"), "{}"}},
	} {
		cfg := gate.Config[Request]{Left: side, Right: side, Stages: Stages(), Lively: Lively}
		if r := gate.Check(t.Context(), cfg, []Case{NewCase("a", nil, nil)}); r.Verdict != gate.Broken || !strings.HasPrefix(r.Reason, want) {
			t.Errorf("got %s (%s), want broken (%s)", r.Verdict, r.Reason, want)
		}
	}
}
