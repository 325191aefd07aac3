//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"testing/fstest"
	"time"
)

// The fault makes a script start a child that holds a FIFO open. That reads as
// ended once the script and the child have both gone.
func TestAKilledInjectLeavesNoChildAndNoChange(t *testing.T) {
	for _, script := range []string{"build.sh", "right.sh"} {
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
			t.Run(fmt.Sprint(script, " ", signal), func(t *testing.T) {
				t.Parallel()
				dir, temp := t.TempDir(), t.TempDir()
				fifo := filepath.Join(t.TempDir(), "fifo")
				files := fstest.MapFS{
					"gate.toml": {Data: []byte(`schema = "lockstep.gate/1"
						cases = ["case"]
						timeout = "10m"
						left.command = "true {}"
						right = { command = "sh right.sh {}", build = "sh build.sh" }`)},
					"injections/hangs.toml": {Data: fmt.Appendf(nil, `schema = "lockstep.fault/1"
						fault = "It hangs."
						stage = "stdout"
						edit = [{ file = %q, old = "true", new = "exec 3>'%s'; sleep 600 & sleep 0.2; echo >&3; wait" }]`, script, fifo)},
					"case": {}, "build.sh": {Data: []byte("true")}, "right.sh": {Data: []byte("true")},
				}
				cmd := exec.Command("gate", "inject")
				cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "TMPDIR="+temp), t.Output()
				for _, err := range []error{os.CopyFS(dir, files), syscall.Mkfifo(fifo, 0o600), cmd.Start()} {
					if err != nil {
						t.Fatal(err)
					}
				}
				gone := make(chan error, 1)
				go func() {
					held, err := os.Open(fifo)
					if err == nil {
						defer held.Close()
						held.Read(make([]byte, 1))
						cmd.Process.Signal(signal)
						_, err = io.ReadAll(held)
					}
					gone <- err
				}()
				select {
				case err := <-gone:
					if err != nil {
						t.Error(err)
					}
				case <-time.After(time.Minute):
					t.Error("a child lives on, or never started")
					cmd.Process.Kill()
				}
				cmd.Wait()
				if text, err := os.ReadFile(filepath.Join(dir, script)); string(text) != "true" {
					t.Errorf("%s now holds %q (%v)", script, text, err)
				}
				if left, _ := os.ReadDir(temp); signal == syscall.SIGTERM && (len(left) > 0 || cmd.ProcessState.ExitCode() != 2) {
					t.Errorf("it ended with %v, and left %v", cmd.ProcessState, left)
				}
			})
		}
	}
}
