package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"lockstep/internal/testing/testenv"
)

// spinning starts vel on a program that never ends, and returns once it is running.
func spinning(t *testing.T, args ...string) (*place, *exec.Cmd) {
	p := newPlace(t, "endless.vel", `fn main() uses io { print("running") while true { } }`)
	cmd := p.command(append(args, "endless.vel", "--receipt", "receipt.json")...)
	stdout, err := cmd.StdoutPipe()
	p.must(err)
	p.must(cmd.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	p.must(err)
	return p, cmd
}

func TestAnInterruptedRunHasAReceipt(t *testing.T) {
	p, cmd := spinning(t, "run")
	p.must(cmd.Process.Signal(os.Interrupt))
	cmd.Wait()
	if r := p.receipt("receipt.json"); cmd.ProcessState.ExitCode() != 130 || r.Complete || *r.Exit.Code != "E615" {
		t.Errorf("%v, with the receipt %+v", cmd.ProcessState, r)
	}
}

func TestASignalAsksAnEvalToStop(t *testing.T) {
	testenv.Landlock(t)
	p, cmd := spinning(t, "eval", "--grace", "60")
	p.must(cmd.Process.Signal(syscall.SIGTERM))
	cmd.Wait()
	if r := p.receipt("receipt.json"); cmd.ProcessState.ExitCode() != 1 || !r.Complete || *r.Exit.Code != "E615" || r.Stop.Asked != "signal" {
		t.Errorf("%v, with the receipt %+v", cmd.ProcessState, r)
	}
}

func TestARunWhoseReaderLeavesHasAReceipt(t *testing.T) {
	testenv.Landlock(t)
	for _, command := range []string{"run", "eval"} {
		p := newPlace(t, "flood.vel", `fn main() uses io { while true { print(1) } }`)
		cmd := p.command(command, "flood.vel", "--receipt", "receipt.json")
		stdout, err := cmd.StdoutPipe()
		p.must(err)
		p.must(cmd.Start())
		stdout.Close()
		cmd.Wait()
		if r := p.receipt("receipt.json"); cmd.ProcessState.ExitCode() != 2 || r.Complete || *r.Exit.Code != "E000" {
			t.Errorf("%s: %v, with the receipt %+v", command, cmd.ProcessState, r)
		}
	}
}

func TestARunEndsWithItsParent(t *testing.T) {
	for _, runtime := range bothRuntimes {
		p, cmd := spinning(t, "run", "--runtime", runtime)
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", cmd.Process.Pid))
		var children []byte
		for _, list := range lists {
			more, _ := os.ReadFile(list)
			children = append(children, more...)
		}
		pid, err := strconv.Atoi(strings.TrimSpace(string(children)))
		p.must(err)
		child, err := unix.PidfdOpen(pid, 0)
		p.must(err)
		defer unix.Close(child)

		p.must(cmd.Process.Kill())
		cmd.Wait()
		n := 0
		err = error(unix.EINTR)
		for err == unix.EINTR {
			n, err = unix.Poll([]unix.PollFd{{Fd: int32(child), Events: unix.POLLIN}}, 60_000)
		}
		if n != 1 {
			unix.PidfdSendSignal(child, unix.SIGKILL, nil, 0)
			t.Errorf("the %s runtime is still running (%v)", runtime, err)
		}
	}
}
