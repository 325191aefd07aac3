package sides

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lockstep/internal/testing/testenv"
	"lockstep/internal/workbench/runner"
	"lockstep/plain"
)

func TestEveryProgramIsHeldByTheSandbox(t *testing.T) {
	testenv.Landlock(t)
	testenv.Program(t, "bash")
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	outside := t.TempDir()
	// probe prints the name of each thing that it can do. The case's directory is $1.
	probe := fmt.Sprintf(`
		exec 2>/dev/null
		touch "${1:-.}/a" && printf 'case '
		touch "${TMPDIR:-.}/a" && printf 'temp '
		touch %[1]s/cache/a && printf 'writable '
		touch %[1]s/a && printf 'outside '
		touch "${1:-.}/../a" && printf 'above '
		bash -c ': </dev/tcp/127.0.0.1/%[2]d' && printf 'network '
		printf end`, outside, server.Addr().(*net.TCPAddr).Port)

	for _, test := range []struct {
		sandbox bool
		want    string
	}{{true, "=case temp writable end"}, {false, "=case temp writable outside above network end"}} {
		o := runner.Options{Sandbox: test.sandbox, Writable: []string{filepath.Join(outside, "cache")}}
		filtered, err := Tool{Command: []string{"sh"}, Options: o}.Filter(t.Context(), []byte(probe))
		compiled := Command{Compile: []string{"cp", "{}", "{out}"}, Run: []string{"{out}"}, Options: o}
		compiler := Command{Compile: []string{"sh", "{}"}, Run: []string{"true"}, Options: o}
		for kind, got := range map[string]string{
			"command":  newBench(t, Command{Run: []string{"sh", "{}"}, Options: o}).observe(probe, plain.Request{}),
			"compiled": newBench(t, compiled).observe("#!/bin/sh\n"+probe, plain.Request{}),
			"compiler": newBench(t, compiler).observe(probe+"; exit 1", plain.Request{}),
			"worker":   newBench(t, shellWorker(o)).observe(`set "${dir%%\"*}"; say "$(`+probe+`)"`, plain.Request{}),
			"tool":     fmt.Sprint("=", string(filtered), err),
		} {
			if !strings.Contains(got, test.want) {
				t.Errorf("a %s, with sandbox %t: got %q, want %q", kind, test.sandbox, got, test.want)
			}
		}
	}
}

func TestEachCaseHasAFreshTemporaryDirectory(t *testing.T) {
	testenv.Landlock(t)
	b := newBench(t, Command{Run: []string{"sh", "{}"}, Options: runner.Options{Sandbox: true}})
	const program = `echo $TMPDIR $(ls $TMPDIR); : >$TMPDIR/a; : >a`
	b.expect(program, plain.Request{}, printed("{ROOT}.out/tmp"))
	b.expect(program, plain.Request{}, printed("{ROOT}.out/tmp"))
	os.RemoveAll(b.dir) // which the sandbox then has no right to
	b.expect(program, plain.Request{}, printed("{ROOT}.out/tmp"))
}

func TestASandboxThatCannotBeHadStopsTheStart(t *testing.T) {
	side := Command{Run: []string{"true"}, Options: runner.Options{Sandbox: true, Writable: []string{os.DevNull + "/below"}}}
	if _, err := side.Start(t.Context()); !strings.Contains(fmt.Sprint(err), "a writable path cannot be used") {
		t.Errorf("got %v", err)
	}
}
