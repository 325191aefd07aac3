package host_test

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"lockstep/host"
	"lockstep/protocol"
	"lockstep/runtimes"
)

func TestMain(m *testing.M) {
	runtimes.ServeIfChild()
	os.Exit(m.Run())
}

var bothRuntimes = []string{runtimes.Fast, runtimes.Reference}

// start starts the copy of a runtime that is in the test's own binary.
func start(t *testing.T, name string) *host.Runtime {
	command, err := runtimes.Command(name)
	if err != nil {
		t.Fatal(err)
	}
	runtime, err := host.Start(t.Context(), command...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { runtime.Close() })
	return runtime
}

func source(text string) host.Program {
	return host.Program{Dir: os.TempDir(), Entry: protocol.File{Path: "main.vel", Data: []byte(text)}}
}

func program(statements string) host.Program {
	return source("fn main() uses io {\n" + statements + "\n}")
}

// code returns that of the problem which ended a run, if any did.
func code(result *host.Result) string {
	if result == nil || len(result.Problems) == 0 {
		return ""
	}
	return result.Problems[0].Code
}

func TestOutputsKeepTheirOrder(t *testing.T) {
	runtime := start(t, runtimes.Fast)
	var console strings.Builder
	opts := host.Options{Stdin: strings.NewReader("x\r\n"), Stdout: &console, Stderr: &console}
	_, err := runtime.Run(t.Context(), program(`print(1) log(2) print(ask("3")) print(length(read_line()))`), opts)
	if want := "1\n2\n3 x\r\n0\n"; err != nil || console.String() != want {
		t.Errorf("got %q, %v; want %q", &console, err, want)
	}
}

func TestABadBudgetLeavesTheRuntimeUsable(t *testing.T) {
	runtime := start(t, runtimes.Fast)
	_, err := runtime.Run(t.Context(), program(""), host.Options{Budget: host.Budget{Allow: new("oi")}})
	if _, ok := errors.AsType[*host.BudgetError](err); !ok {
		t.Errorf("got %v, want a BudgetError", err)
	}
	if reply, err := runtime.Check(t.Context(), program("x"), host.CheckOptions{}); err != nil || reply.Problems[0].Code != "E402" {
		t.Errorf("got %v, %v; want E402", reply, err)
	}
}

// onWrite is a writer that calls itself.
type onWrite func() error

func (f onWrite) Write(b []byte) (int, error) { return len(b), f() }

func TestAContextEndsARun(t *testing.T) {
	silent, _ := io.Pipe()
	defer silent.Close()
	for _, statements := range []string{`print(1) while true { }`, `ask("?")`} {
		runtime := start(t, runtimes.Fast)
		ctx, cancel := context.WithCancel(t.Context())
		opts := host.Options{Stdin: silent, Stdout: onWrite(func() error { cancel(); return nil })}
		if result, err := runtime.Run(ctx, program(statements), opts); !errors.Is(err, context.Canceled) || code(result) != "E615" {
			t.Errorf("%s: got %v, %v; want it cancelled", statements, result, err)
		}
		if result, err := runtime.Run(t.Context(), program(""), host.Options{}); err != nil || result.Status != 0 {
			t.Errorf("%s: the next run gave %v, %v", statements, result, err)
		}
	}
}

func TestAFailedWriteEndsARun(t *testing.T) {
	runtime := start(t, runtimes.Fast)
	opts := host.Options{Stdout: onWrite(func() error { return io.ErrClosedPipe })}
	if _, err := runtime.Run(t.Context(), program(`while true { print(1) }`), opts); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want the writer's error", err)
	}
}

func TestMaxAllowMustCoverTheBudget(t *testing.T) {
	runtime := start(t, runtimes.Fast)
	opts := host.Options{Budget: host.Budget{Allow: new("io,clock")}, MaxAllow: new("io")}
	result, err := runtime.Run(t.Context(), program(""), opts)
	if refusal, ok := errors.AsType[*host.BudgetError](err); !ok || !refusal.Outside || result != nil {
		t.Errorf("got %v, %v; want a BudgetError that is Outside", result, err)
	}
}
