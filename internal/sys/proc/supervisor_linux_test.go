package proc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"testing"
	"time"

	"lockstep/internal/testing/testenv"
)

// TestMain is also a program that supervises a script, given "supervise SCRIPT".
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "supervise" {
		os.Exit(m.Run())
	}
	NewSupervisor((*exec.Cmd).Start).Run(context.Background(), script(os.Args[2], os.Stdout))
}

func script(text string, stdout *os.File) Command {
	return Command{
		Path: "/bin/sh", Args: []string{"sh", "-c", text}, Env: os.Environ(),
		Stdin: os.Stdin, Stdout: stdout, Stderr: stdout,
	}
}

// supervisors returns one of each kind.
func supervisors(t *testing.T) map[string]Supervisor {
	all := map[string]Supervisor{
		"tree":  NewSupervisor((*exec.Cmd).Start),
		"group": groupSupervisor{(*exec.Cmd).Start, NewGuard()},
	}
	for _, s := range all {
		t.Cleanup(s.Close)
	}
	return all
}

func TestHowACommandEnds(t *testing.T) {
	for kind, s := range supervisors(t) {
		absent := script("", os.Stdout)
		absent.Path = t.TempDir() + "/absent"
		if _, err := s.Run(t.Context(), absent); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: a program that is absent gave %v", kind, err)
		}
		for text, want := range map[string]Exit{
			"exit 0":                         {},
			"exit 137":                       {Status: 137},
			"kill -KILL $$":                  {Crash: "signal: killed"},
			"(exit 1 &); sleep 0.1; exit $A": {Status: 2},
			"test ! -e /proc/$$/fd/3":        {},
		} {
			c := script(text, os.Stdout)
			c.Env = append(c.Env, "A=1", "A=2")
			if got, err := s.Run(t.Context(), c); got != want || err != nil {
				t.Errorf("%s: %s gave %v and %v, want %v", kind, text, got, err, want)
			}
		}
	}
}

// A witness is a pipe that a script's processes hold. The first of them writes a
// line to it, and it reads as ended once they have all gone.
type witness struct{ r, w *os.File }

func newWitness(t *testing.T) witness {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	r.SetReadDeadline(time.Now().Add(30 * time.Second))
	return witness{r, w}
}

func (w witness) awaitLine() { bufio.NewReader(w.r).ReadString('\n') }

func (w witness) allGone() bool {
	w.w.Close()
	_, err := io.ReadAll(w.r)
	return err == nil
}

// The ways to leave a process behind. Each returns once its child is in place.
const (
	inTheGroup     = `sleep 60 &`
	inAnotherGroup = `timeout 60 sh -c ': >ready; exec sleep 60' & until [ -e ready ]; do sleep 0.01; done;`
	asADaemon      = `(setsid sh -c ': >ready; cd /; exec env -i sleep 60' &); until [ -e ready ]; do sleep 0.01; done;`
)

func TestNothingOutlivesItsCommand(t *testing.T) {
	testenv.Program(t, "setsid")
	testenv.Program(t, "timeout")
	all := supervisors(t)
	for _, test := range []struct {
		kind, leave string
		cancel      bool
	}{
		{"tree", inTheGroup, false}, {"tree", inAnotherGroup, false}, {"tree", asADaemon, false},
		{"tree", inTheGroup, true}, {"tree", inAnotherGroup, true}, {"tree", asADaemon, true},
		{"group", inTheGroup, false}, {"group", inTheGroup, true}, {"group", inAnotherGroup, true},
	} {
		w := newWitness(t)
		ctx, cancel := context.WithCancelCause(t.Context())
		c := script(test.leave, w.w)
		var want error
		if test.cancel {
			c = script(test.leave+" echo; sleep 60", w.w)
			want = errors.New("enough")
			go func() {
				w.awaitLine()
				cancel(want)
			}()
		}
		c.Dir = t.TempDir()
		if _, err := all[test.kind].Run(ctx, c); err != want {
			t.Errorf("%+v: got %v, want %v", test, err, want)
		}
		if !w.allGone() {
			t.Errorf("%+v: a process lives on", test)
		}
		cancel(nil)
	}
}

func TestNothingOutlivesAKilledCaller(t *testing.T) {
	testenv.Program(t, "setsid")
	w := newWitness(t)
	caller := exec.Command(ownProgram, "supervise", asADaemon+" echo; sleep 60")
	caller.Dir = t.TempDir()
	caller.Stdout = w.w
	if err := caller.Start(); err != nil {
		t.Fatal(err)
	}
	w.awaitLine()
	caller.Process.Kill()
	caller.Wait()
	if !w.allGone() {
		t.Error("a process lives on")
	}
}

func TestOneSupervisorSparesAnothersDaemon(t *testing.T) {
	testenv.Program(t, "setsid")
	dir := t.TempDir()
	w := newWitness(t)
	slow := script(`(setsid sh -c 'echo; until [ -e go ]; do sleep 0.01; done; : >done' &); until [ -e done ]; do sleep 0.01; done`, w.w)
	slow.Dir = dir
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	ended := make(chan error)
	first := supervisors(t)["tree"]
	go func() {
		_, err := first.Run(ctx, slow)
		ended <- err
	}()
	w.awaitLine()
	_, err := supervisors(t)["tree"].Run(ctx, script(inTheGroup, w.w))
	if err := errors.Join(err, os.WriteFile(dir+"/go", nil, 0o666), <-ended); err != nil {
		t.Error(err)
	}
}

func TestACommandThatKillsItsParentCostsOnlyItself(t *testing.T) {
	s := supervisors(t)["tree"]
	w := newWitness(t)
	if exit, err := s.Run(t.Context(), script("kill -KILL $PPID; exec sleep 60", w.w)); err == nil || !w.allGone() {
		t.Errorf("got %v and %v, or it lives on", exit, err)
	}
	if exit, err := s.Run(t.Context(), script("exit 3", os.Stdout)); fmt.Sprint(exit, err) != "exit status 3 <nil>" {
		t.Errorf("the next gave %v and %v", exit, err)
	}
}

func TestADaemonsMemoryCounts(t *testing.T) {
	c := script(`( (held=$(head -c 8000000 /dev/zero | tr '\0' x); sleep 30; true) &); sleep 30`, os.Stdout)
	c.MaxMemory = 4 << 20
	if exit, err := supervisors(t)["tree"].Run(t.Context(), c); err != ErrPastCap {
		t.Errorf("got %v and %v", exit, err)
	}
}
