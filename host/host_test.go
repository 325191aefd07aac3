package host_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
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

// start starts the copy of fastrt that is in the test's own binary.
func start() *host.Runtime {
	command, err := runtimes.Command(runtimes.Fast)
	if err != nil {
		log.Fatal(err)
	}
	runtime, err := host.Start(context.Background(), command...)
	if err != nil {
		log.Fatal(err)
	}
	return runtime
}

func program(statements string) host.Program {
	source := "fn main() uses io {\n" + statements + "\n}"
	return host.Program{Dir: os.TempDir(), Entry: protocol.File{Path: "main.vel", Data: []byte(source)}}
}

func ExampleRuntime_Run() {
	runtime := start()
	defer runtime.Close()
	for _, name := range []string{"sun", "moon"} {
		opts := host.Options{Stdin: strings.NewReader(name), Stdout: os.Stdout}
		reply, err := runtime.Run(context.Background(), program(`print("hello, " + read_line())`), opts)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("status", *reply.Document.Exit)
	}
	// Output:
	// hello, sun
	// status 0
	// hello, moon
	// status 0
}

func TestOutputsKeepTheirOrder(t *testing.T) {
	runtime := start()
	defer runtime.Close()
	var console strings.Builder
	opts := host.Options{Stdin: strings.NewReader("x\r\n"), Stdout: &console, Stderr: &console}
	_, err := runtime.Run(t.Context(), program(`print(1) log(2) print(ask("3")) print(length(read_line()))`), opts)
	if want := "1\n2\n3 x\r\n0\n"; err != nil || console.String() != want {
		t.Errorf("got %q, %v; want %q", &console, err, want)
	}
}

func TestABadBudgetLeavesTheRuntimeUsable(t *testing.T) {
	runtime := start()
	defer runtime.Close()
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
		runtime := start()
		ctx, cancel := context.WithCancel(t.Context())
		opts := host.Options{Stdin: silent, Stdout: onWrite(func() error { cancel(); return nil })}
		if _, err := runtime.Run(ctx, program(statements), opts); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want it cancelled", statements, err)
		}
		runtime.Close()
	}
}

func TestAFailedWriteEndsARun(t *testing.T) {
	runtime := start()
	defer runtime.Close()
	opts := host.Options{Stdout: onWrite(func() error { return io.ErrClosedPipe })}
	if _, err := runtime.Run(t.Context(), program(`while true { print(1) }`), opts); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want the writer's error", err)
	}
}
