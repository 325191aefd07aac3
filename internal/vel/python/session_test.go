package python

import (
	"bufio"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
)

// A writerFunc is a function that takes all that is written to it.
type writerFunc func(text string) error

func (f writerFunc) Write(p []byte) (int, error) { return len(p), f(string(p)) }

func TestWithoutPython(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	s := New(Config{})
	defer s.Close(t.Context())
	missing := step{py("math", "sqrt", "4"), "fail: no Python is available: python3 is not on the PATH"}
	expect(t, s, "", missing, missing)
}

func TestDirAndEnv(t *testing.T) {
	t.Setenv("OURS", "secret")
	dir := t.TempDir()
	expect(t, open(t, Config{Dir: dir, Env: []string{"GIVEN=é"}}), "",
		step{py("os.path", "samefile", ".", dir), "True"},
		step{py("os", "getenv", "GIVEN"), "é"},
		step{py("os", "getenv", "OURS"), "None"},
	)
	expect(t, open(t, Config{}), "", step{py("os", "getenv", "OURS"), "None"})
	expect(t, open(t, Config{Dir: filepath.Join(dir, "missing")}), "", step{py("os", "getcwd"), "fail: starting python3: ..."})
}

func TestOutputIsWrittenBeforeItsCallReturns(t *testing.T) {
	var stdout, stderr strings.Builder
	s := open(t, Config{Stdout: &stdout, Stderr: &stderr})
	for _, c := range []struct{ statements, stdout, stderr string }{
		{`print('{"text": "é"}')`, `{"text": "é"}` + "\n", ""},
		{`import os; os.write(1, b'\0a\xff\0'); os.write(2, b'b')`, "\x00a\xff\x00", "b"},
		{`import sys; print('x' * 2**20, end=''); sys.stderr.write('\0' * 2**20)`, strings.Repeat("x", 1<<20), strings.Repeat("\x00", 1<<20)},
		{`import subprocess, sys; subprocess.run([sys.executable, '-c', 'print(1)'])`, "1\n", ""},
		{`import sys; sys.stdout = open(1, 'w', closefd=False); print('buffered')`, "buffered\n", ""},
		{`import os; os.close(1); os.close(2)`, "", ""},
	} {
		stdout.Reset()
		stderr.Reset()
		expect(t, s, "", step{run(c.statements), "None"})
		if stdout.String() != c.stdout || stderr.String() != c.stderr {
			t.Errorf("%s wrote %.80q and %.80q", c.statements, &stdout, &stderr)
		}
	}
}

func TestAMarkIsFoundAcrossReads(t *testing.T) {
	c := console{mark: []byte("\x00MARK")}
	const output = "a\x00MAR\x00\x00b\x00MA"
	for _, size := range []int{1, 2, 3, 16} {
		var got strings.Builder
		text := strings.Repeat("x", size) + output
		all := strings.NewReader(text + "\x00MARKlater")
		s := stream{unread: bufio.NewReaderSize(iotest.HalfReader(all), 16), to: &got}
		c.copyToMark(&s)
		if rest, _ := s.unread.ReadString(0); got.String() != text || rest != "later" {
			t.Errorf("copied %q of %q, and left %q", &got, text, rest)
		}
	}
}

func TestUnwantedOutputStallsNothing(t *testing.T) {
	broken := writerFunc(func(string) error { return errors.New("full") })
	expect(t, open(t, Config{Stderr: broken}), "",
		step{run("import sys\nfor to in sys.stdout, sys.stderr: print('x' * 2**20, file=to)"), "None"})
}

func TestStandardInputIsEmpty(t *testing.T) {
	expect(t, open(t, Config{}), "",
		step{py("builtins", "input"), "fail: EOFError: ..."},
		step{py("os", "read", "0", "9"), "b''"},
		step{eval("__import__('sys').argv"), "['-c']"},
	)
}

func TestExitsAndCrashes(t *testing.T) {
	expect(t, open(t, Config{}), "",
		step{pyNew("builtins", "list", "[[1]]"), "<list #2>"},
		step{py("sys", "exit", "3"), "fail: SystemExit: 3"},
		step{run("raise KeyboardInterrupt"), "fail: KeyboardInterrupt"},
		step{run("class Mute(Exception):\n def __str__(self): raise self\nraise Mute"), "fail: Mute"},
		step{pyDo(2, "pop", "[]"), "1"},
		step{py("os", "_exit", "7"), "fail: python3 ended (exit status 7)"},
		step{py("math", "sqrt", "4"), "fail: an earlier call lost Python: python3 ended (exit status 7)"},
	)
}

func TestMemoryCap(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux counts mappings against RLIMIT_DATA")
	}
	expect(t, open(t, Config{MemoryCap: 8 << 20}), "",
		step{eval("len(bytearray(6 << 20))"), "6291456"},
		step{eval("len(bytearray(12 << 20))"), "fail: MemoryError: Python may grow by at most 8388608 bytes"},
		step{py("math", "sqrt", "4"), "2.0"},
		step{py("builtins", "len", strings.Repeat("x", 16<<20)), "fail: python3 ended (exit status 1), perhaps at its memory limit of 8388608 bytes"},
	)
	expect(t, open(t, Config{MemoryCap: 1<<63 - 1}), "", step{py("math", "sqrt", "4"), "2.0"})
}

func TestAnEndedContextStopsACall(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	s := open(t, Config{Stdout: writerFunc(func(string) error {
		cancel(errors.New("time is up"))
		return nil
	})})
	const want = "the call was stopped: time is up"
	for range 2 {
		if got := s.Do(ctx, run("print('begun')\nwhile True: pass")); got.Fail != want {
			t.Errorf("got %+v", got)
		}
	}
	expect(t, s, "", step{py("math", "sqrt", "4"), "fail: an earlier call lost Python: " + want})
}

func TestCloseLetsPythonFinish(t *testing.T) {
	var stdout strings.Builder
	dir := t.TempDir()
	s := open(t, Config{Dir: dir, Stdout: &stdout})
	expect(t, s, "",
		step{pyNew("io", "open", `["notes", "w"]`), "<TextIOWrapper #2>"},
		step{pyDo(2, "write", `["kept"]`), "4"},
		step{run("import atexit; atexit.register(print, 'goodbye')"), "None"},
	)
	s.Close(t.Context())
	if notes, err := os.ReadFile(filepath.Join(dir, "notes")); string(notes) != "kept" || stdout.String() != "goodbye\n" {
		t.Errorf("the file holds %q (%v), and the output is %q", notes, err, &stdout)
	}
	expect(t, s, "", step{py("math", "sqrt", "4"), "fail: the run has ended"})
}
