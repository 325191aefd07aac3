package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"lockstep/internal/testenv"
)

// BenchmarkHello times the least "vel run" as a whole process, its runtime
// included. It builds vel, because the test binary has more to initialise.
func BenchmarkHello(b *testing.B) {
	dir := b.TempDir()
	if out, err := exec.Command(testenv.Program(b, "go"), "build", "-o", dir, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	hello := filepath.Join(dir, "hello.vel")
	if err := os.WriteFile(hello, []byte(`fn main() uses io { print("hello") }`), 0o666); err != nil {
		b.Fatal(err)
	}
	var cpu time.Duration
	for b.Loop() {
		cmd := exec.Command(filepath.Join(dir, "vel"), "run", hello)
		if out, err := cmd.CombinedOutput(); err != nil || string(out) != "hello\n" {
			b.Fatalf("%v: %s", err, out)
		}
		cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	b.ReportMetric(float64(cpu)/float64(b.N), "cpu-ns/op")
}
