//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"
)

// everyFrame makes a side write each kind of frame.
const everyFrame = `lockstep.cases/1
-- case console --
-- main.vel --
fn main() uses io {
    print(ask("name?") + read_line())
    log("done")
}
-- stdout --
name? 12
-- stderr --
done
-- case network --
allow = "net"
calls = ["GET https://a.test:443/"]
-- main.vel --
fn main() uses net { check fetch("a.test") { ok body { } fail why { } } }
-- case tests --
test = true
-- main.vel --
fn test_a() -> Bool { return true }
-- stdout --
=> test_a: passed
-- case budget --
allow = "rand"
canonical = "rand"
`

// patience bounds a wait that only a broken gate would use up.
const patience = 30 * time.Second

// A watched gate is one whose descendants and temporary files can be accounted for.
type watched struct {
	*exec.Cmd
	output  strings.Builder
	scratch string
	// family is a pipe whose other end every descendant inherits, so it ends
	// when the last of them does.
	family *os.File
}

func startGate(t *testing.T, args ...string) *watched {
	t.Helper()
	g := &watched{Cmd: exec.Command("gate", append([]string{"check"}, args...)...), scratch: t.TempDir()}
	g.Dir, g.Env = t.TempDir(), append(os.Environ(), "TMPDIR="+g.scratch)
	if err := os.WriteFile(filepath.Join(g.Dir, "frames.txtar"), []byte(everyFrame), 0o666); err != nil {
		t.Fatal(err)
	}
	family, heirloom, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer heirloom.Close()
	g.family, g.ExtraFiles, g.Stdout, g.Stderr = family, []*os.File{heirloom}, &g.output, &g.output
	if err := g.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		g.Process.Kill()
		family.Close()
	})
	return g
}

// expect waits for the gate, which must exit with status, say words, and leave
// nothing behind.
func (g *watched) expect(t *testing.T, status int, words string) {
	t.Helper()
	g.family.SetReadDeadline(time.Now().Add(patience))
	if _, err := io.ReadAll(g.family); err != nil {
		t.Fatalf("the gate or a process that it started is still running: %v", err)
	}
	g.Wait()
	if got := g.ProcessState.ExitCode(); got != status || !strings.Contains(g.output.String(), words) {
		t.Errorf("want status %d and %q; got status %d and\n%s", status, words, got, &g.output)
	}
	if left, _ := os.ReadDir(g.scratch); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func saboteur(args ...string) string { return "saboteur " + shellquote.Join(args...) }

func TestAMisbehavingSideIsNeverGreen(t *testing.T) {
	tests := []struct {
		name, side string
		status     int
		words      string
	}{
		{"no misbehaviour", saboteur("drop", "not in any frame"), 0, "green"},
		{"a byte of the greeting", saboteur("change", "exec/1", "exec/2"), 2, `it speaks "lockstep.exec/2"`},
		{"a byte of an op", saboteur("change", `"tables"`, `"cables"`), 2, `does not offer the op "tables"`},
		{"a byte of out", saboteur("change", `{"out":"12`, `{"out":"13`), 1, `"13\n"`},
		{"a byte of err", saboteur("change", `{"err":"done`, `{"err":"dune`), 1, `"dune\n"`},
		{"a byte of read", saboteur("change", `{"read":"line`, `{"read":"lane`), 1, `"lane"`},
		{"a byte of ask", saboteur("change", `{"ask":"name`, `{"ask":"game`), 1, `"game?"`},
		{"a byte of an event", saboteur("change", `"effect","line":3`, `"effect","line":4`), 1, "event.line"},
		{"a byte of a tree", saboteur("change", `"kind":"block"`, `"kind":"clock"`), 1, "end.tree[2].kind"},
		{"a byte of a check", saboteur("change", `"problems":[]}}`, `"problemz":[]}}`), 1, "checks (check)"},
		{"a byte of an audit", saboteur("change", `"ok":true`, `"oh":true`), 1, "audits (check)"},
		{"a byte of a call", saboteur("change", `"port":443`, `"port":444`), 1, "call.http.port"},
		{"a byte of a budget", saboteur("change", `"rand"`, `"band"`), 1, "end.canonical"},
		{"a byte of a policy", saboteur("change", `"net":"none"`, `"net":"some"`), 1, "policies (budget)"},
		{"a byte of a verdict", saboteur("change", `"name":"test_a"`, `"name":"test_b"`), 1, "tests (test)"},
		{"no test op", saboteur("change", `,"test"]`, `]`), 2, `does not offer the op "test"`},
		{"a byte of a document", saboteur("change", `"exit":0`, `"exit":1`), 1, "end.document.exit"},
		{"a byte of a receipt", saboteur("change", `"complete":true,"d`, `"complete":true,"e`), 1, "receipts (run)"},
		{"a byte beside a masked field", saboteur("change", "pkg:golang", "pkg:bolang"), 1, "predicate.producer.uri"},
		{"a byte of a frame's kind", saboteur("change", `{"out"`, `{"oat"`), 1, "this line is no frame"},
		{"a space", saboteur("change", `{"out":`, `{"out": `), 1, "the sides differ"},
		{"a dropped event", saboteur("drop", `"event":"subjects"`), 1, "streams (run)"},
		{"a doubled event", saboteur("double", `"builtin":"log"`), 1, "streams (run)"},
		{"a line that is not JSON", saboteur("babble", `{"err"`), 1, "low on coffee"},
		{"no greeting", saboteur("babble", `{"hello"`), 2, "did not start"},
		{"an exit in mid-run", saboteur("exit", `{"err"`), 1, "the right side crashed"},
		{"a hang", saboteur("hang", `{"err"`), 1, "the right side timed out"},
		{"a hang at the start", saboteur("hang", `{"hello"`), 2, "did not start within"},
		{"a command that does not exist", "./no-such-runtime", 2, "no-such-runtime"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			timeout := patience
			if strings.Contains(tt.name, "hang") {
				timeout = 2 * time.Second
			}
			startGate(t, "--right", tt.side, "--timeout", timeout.String(), "frames.txtar").expect(t, tt.status, tt.words)
		})
	}
}

func TestAChangedByteOfTheTablesIsRed(t *testing.T) {
	side := saboteur("change", `"name":"chars"`, `"name":"charm"`)
	startGate(t, "--only", "tables", "--right", side).expect(t, 1, `"charm"`)
}

func TestAFrameAfterTheLastReplyIsNotGreen(t *testing.T) {
	side := saboteur("double", `"canonical"`)
	startGate(t, "--only", "budget", "--right", side, "frames.txtar").expect(t, 2, "after its last reply")
}

func TestTwoSidesThatFailAlikeDoNotAgree(t *testing.T) {
	side := saboteur("exit", `{"err"`)
	startGate(t, "--left", side, "--right", side, "frames.txtar").expect(t, 1, "neither side answered")
}

func TestASignalEndsEverything(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		g := startGate(t, "--right", saboteur("hang", `{"err"`), "--timeout", "1h", "frames.txtar")
		for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
			if _, err := os.Stat(filepath.Join(g.Dir, "hung")); err == nil {
				break
			} else if time.Since(start) > patience {
				t.Fatal("the side never reached its hang")
			}
		}
		g.Process.Signal(signal)
		g.expect(t, 2, "interrupted")
	}
}
