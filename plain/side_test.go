//go:build unix

package plain

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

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

// The background child holds a FIFO open, which reads as ended once it has gone.
func TestTheGroupEndsWithTheCase(t *testing.T) {
	for last, want := range map[string]string{"exit": "||0", "wait": "context canceled"} {
		fifo := filepath.Join(t.TempDir(), "fifo")
		if err := syscall.Mkfifo(fifo, 0o600); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		gone := make(chan error)
		go func() {
			held, err := os.Open(fifo)
			if err == nil {
				defer held.Close()
				if held.Read(make([]byte, 1)); last == "wait" {
					cancel()
				}
				_, err = io.ReadAll(held)
			}
			gone <- err
		}()
		side := shell(t)
		side.Env = []string{"FIFO=" + fifo}
		if got := observe(ctx, t, side, "case", `exec 3>"$FIFO"; sleep 600 & echo >&3; `+last, ""); got != want {
			t.Errorf("%s: got %q, want %q", last, got, want)
		}
		select {
		case err := <-gone:
			if err != nil {
				t.Error(err)
			}
		case <-time.After(time.Minute):
			t.Errorf("%s: the background child lives on", last)
		}
	}
}

func TestAChildThatLeavesTheGroupCannotHoldTheGate(t *testing.T) {
	testenv.Program(t, "setsid")
	// The child ends when its directory does.
	const script = `setsid sh -c ': >left; while [ -e left ]; do sleep 0.1; done' & until [ -e left ]; do sleep 0.01; done; printf a`
	if got := observe(t.Context(), t, shell(t), "case", script, ""); got != "a||0" {
		t.Errorf("got %q", got)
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
