package python

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"lockstep/internal/testing/testenv"
)

// startSleeper starts a child in Python's group, and prints both their ids.
const startSleeper = `
import os, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(3600)"])
print(os.getpid(), child.pid)
`

// awaitEnd returns once each process is gone or a zombie. One that lives on
// holds the test until it times out.
func awaitEnd(t *testing.T, line string) {
	t.Helper()
	pids := strings.Fields(line)
	if len(pids) != 2 {
		t.Fatalf("got %q, want two process ids", line)
	}
	for _, pid := range pids {
		for {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			if err != nil || strings.Contains(string(stat), ") Z ") {
				break
			}
			time.Sleep(time.Millisecond)
		}
	}
}

func TestCloseEndsTheGroupOfAPythonThatWillNotExit(t *testing.T) {
	var stdout strings.Builder
	s := open(t, Config{Stdout: &stdout})
	expect(t, s, "", step{run(startSleeper + "import threading; threading.Timer(3600, print).start()"), "None"})
	s.Close(t.Context())
	awaitEnd(t, stdout.String())
}

func TestACrashEndsTheGroup(t *testing.T) {
	var stdout strings.Builder
	expect(t, open(t, Config{Stdout: &stdout}), "",
		step{run(startSleeper + "os.kill(os.getpid(), 9)"), "fail: python3 ended (signal: killed)"})
	awaitEnd(t, stdout.String())
}

func TestTheGroupEndsWithThisProcess(t *testing.T) {
	if os.Getenv("BE_THE_HOST") != "" {
		New(Config{Stdout: os.Stdout}).Do(t.Context(), run(startSleeper+"while True: pass"))
		return
	}
	testenv.Program(t, "python3")
	host := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	host.Env = append(os.Environ(), "BE_THE_HOST=1")
	stdout, err := host.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	host.Process.Kill()
	host.Wait()
	awaitEnd(t, line)
}

func TestAForkDoesNotAnswer(t *testing.T) {
	expect(t, open(t, Config{}), "",
		step{eval("__import__('os').fork() and __import__('os').wait()[1] + 7"), "7"},
		step{py("math", "sqrt", "4"), "2.0"},
	)
}

func TestAForkThatLeftTheGroupHoldsNothingUp(t *testing.T) {
	var stdout strings.Builder
	s := open(t, Config{Stdout: &stdout})
	expect(t, s, "", step{run(`
import os, time
pid = os.fork()
if pid == 0:
    time.sleep(3600)
os.setpgid(pid, pid)
print(pid, end="")
os._exit(5)
`), "fail: python3 ended (exit status 5)"})
	pid, err := strconv.Atoi(stdout.String())
	if err != nil {
		t.Fatal(err)
	}
	syscall.Kill(pid, syscall.SIGKILL)
}

func TestOutputBetweenCallsWaitsForTheNext(t *testing.T) {
	var stdout strings.Builder
	dir := t.TempDir()
	fifo := filepath.Join(dir, "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	s := open(t, Config{Dir: dir, Stdout: &stdout})
	expect(t, s, "", step{run(`
def later():
    with open("fifo", "w"):
        print("later")
import threading
threading.Thread(target=later).start()
`), "None"})
	if _, err := os.ReadFile(fifo); err != nil || stdout.Len() > 0 {
		t.Fatalf("between calls: output %q, error %v", &stdout, err)
	}
	expect(t, s, "", step{py("math", "sqrt", "4"), "2.0"})
	if stdout.String() != "later\n" {
		t.Errorf("after the next call: output %q", &stdout)
	}
}

func TestAPython3ThatIsSomethingElse(t *testing.T) {
	for script, want := range map[string]string{
		"exit 127":                    "fail: python3 ended (exit status 127)",
		"read -r call; echo oops >&3": "fail: reading python3's answer: ...",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "python3"), fmt.Appendf(nil, "#!/bin/sh\n%s\nread -r more\n", script), 0o777); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", dir)
		expect(t, open(t, Config{}), "", step{py("math", "sqrt", "4"), want})
	}
}

func TestCloseLeavesNothing(t *testing.T) {
	use := func() {
		for _, dir := range []string{"", "/no/such/directory"} {
			s := open(t, Config{Dir: dir, Stdout: io.Discard})
			s.Do(t.Context(), py("builtins", "print"))
			s.Close(t.Context())
		}
	}
	descriptors := func() int {
		entries, _ := os.ReadDir("/proc/self/fd")
		return len(entries)
	}
	use() // Go opens its poller once
	before := descriptors()
	goroutines := runtime.NumGoroutine()
	use()
	if after := descriptors(); after != before {
		t.Errorf("%d descriptors became %d", before, after)
	}
	if pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil); err != syscall.ECHILD {
		t.Errorf("a child is left: wait gave %d, %v", pid, err)
	}
	for runtime.NumGoroutine() > goroutines { // one that has signalled its end may have yet to return
		time.Sleep(time.Millisecond)
	}
}
