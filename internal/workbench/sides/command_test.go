//go:build unix

package sides

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lockstep/gate"
	"lockstep/internal/workbench/runner"
	"lockstep/plain"
)

// A bench is a started side and the directory of its trials.
type bench struct {
	*testing.T
	session gate.Session[plain.Request]
	dir     string
	timeout time.Duration
}

func newBench(t *testing.T, side gate.Side[plain.Request]) *bench {
	session, err := side.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	temp, _ := filepath.EvalSymlinks(t.TempDir())
	t.Cleanup(func() { session.Close() })
	return &bench{t, session, filepath.Join(temp, "case"), time.Minute}
}

// observe puts a program to the side. It returns the stages that were observed,
// and then any error.
func (b *bench) observe(program string, request plain.Request) string {
	request.File = "p"
	dir := filepath.Join(b.dir, request.Dir)
	os.MkdirAll(dir, 0o777)
	if err := os.WriteFile(filepath.Join(dir, request.File), []byte(program), 0o777); err != nil {
		b.Fatal(err)
	}
	ctx, cancel := context.WithTimeoutCause(b.Context(), b.timeout, gate.ErrTimedOut)
	defer cancel()
	seen, err := b.session.Observe(ctx, b.dir, request)
	var parts []string
	for _, stage := range []gate.Stage{plain.Compile, plain.Stdout, plain.Stderr, plain.Status} {
		if text, ok := seen[stage]; ok {
			parts = append(parts, fmt.Sprintf("%s=%s", stage, strings.TrimSuffix(string(text), "\n")))
		}
	}
	if err != nil {
		parts = append(parts, "error="+err.Error())
	}
	return strings.ReplaceAll(strings.Join(parts, " "), b.dir, gate.RootMark)
}

func (b *bench) expect(program string, request plain.Request, want string) {
	b.Helper()
	if got := b.observe(program, request); got != want {
		b.Errorf("%.100s:\ngot  %.400q\nwant %.400q", program, got, want)
	}
}

// printed is what observe returns for a program that writes only standard output.
func printed(stdout string) string { return "compile=ok stdout=" + stdout + " stderr= status=0" }

func TestACaseMayHaveItsOwnArgumentsAndEnvironment(t *testing.T) {
	b := newBench(t, Command{Run: []string{"sh", "{}"}, Args: []string{"{out}"}, Options: runner.Options{Env: []string{"A=1", "B=1"}}})
	const program = `echo "$* $A$B $(pwd)"`
	b.expect(program, plain.Request{Dir: "d", Args: []string{"x={}"}, Env: []string{"B=2"}}, printed("x=./p 12 {ROOT}/d"))
	b.expect(program, plain.Request{}, printed("{out} 11 {ROOT}"))
}

func TestACrashComesWithWhatWasWritten(t *testing.T) {
	b := newBench(t, Command{Run: []string{"sh", "{}"}})
	b.expect("echo a; kill -KILL $$", plain.Request{}, "compile=ok stdout=a stderr= error=crashed (signal: killed)")
}

// The case is the compiler's script, and $1 is {out}.
func TestCompiling(t *testing.T) {
	b := newBench(t, Command{Compile: []string{"sh", "{}", "{out}"}, Run: []string{"{out}"}, Options: runner.Options{MaxOutput: 1000}})
	const builds = `cat; echo warning >&2; printf '#!/bin/sh\necho $0 $* $(cat) $(ls)' >$1; chmod +x $1; : >$1.o`
	for _, test := range [][2]string{
		{builds, printed("{ROOT}.out/build/program arg input p")},
		{`ls ${1%/*}; exit 1`, "compile=failed stderr="},
		{builds, printed("{ROOT}.out/build/program arg input p")},
		{"true", "error=the compiler exited with status 0, but left no program at {out}"},
		{"echo b; echo a >&2; exit 1", "compile=failed stderr=a\nb"},
		{"echo oh >&2; kill -KILL $$", "error=the compiler crashed (signal: killed), saying: oh"},
		{"yes >&2", "error=the compiler wrote something unreadable: more than 1000 bytes of stderr"},
	} {
		b.expect(test[0], plain.Request{Stdin: []byte("input"), Args: []string{"arg"}}, test[1])
	}
	b.timeout = 50 * time.Millisecond
	b.expect("sleep 60", plain.Request{}, "error=the compiler timed out")
}

func TestAProgramThatIsAbsentStopsTheStart(t *testing.T) {
	absent := []string{"no-such-program"}
	for _, side := range []gate.Side[plain.Request]{
		Command{Run: absent},
		Command{Compile: absent, Run: []string{"{out}"}},
		Command{Compile: []string{"true"}, Run: absent},
		Worker{Command: absent},
	} {
		if _, err := side.Start(t.Context()); !strings.Contains(fmt.Sprint(err), absent[0]) {
			t.Errorf("%+v: got %v", side, err)
		}
	}
}

func TestExpected(t *testing.T) {
	b := newBench(t, Expected{gate.Identity{Name: "e"}})
	b.expect("", plain.Request{Expected: map[string][]byte{"e": []byte("a"), "f": []byte("b")}}, "compile=ok stdout=a")
	b.expect("", plain.Request{Expected: map[string][]byte{"e": nil}}, "compile=ok stdout=")
	b.expect("", plain.Request{Expected: map[string][]byte{"f": nil}}, "error=waived")
}
