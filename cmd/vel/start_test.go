package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"lockstep/internal/testing/testenv"
)

// BenchmarkHello times the least "vel run" as a whole process, its runtime
// included, and what confinement adds to that. It builds vel, because the test
// binary has more to initialise.
func BenchmarkHello(b *testing.B) {
	vel := testenv.Build(b, "./cmd/vel")
	program := filepath.Join(b.TempDir(), "hello.vel")
	if err := os.WriteFile(program, []byte(hello), 0o666); err != nil {
		b.Fatal(err)
	}
	run := func(flag string) (wall, cpu time.Duration) {
		began := time.Now()
		cmd := exec.Command(vel, "run", program, flag)
		if out, err := cmd.Output(); err != nil || string(out) != "hello\n" {
			b.Fatalf("%v: %s", err, out)
		}
		return time.Since(began), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	var confined, unconfined, cpu time.Duration
	for b.Loop() { // in turn, so that both meet the same noise
		wall, used := run("--require-confinement=full")
		confined, cpu = confined+wall, cpu+used
		wall, _ = run("--no-confine")
		unconfined += wall
	}
	b.ReportMetric(float64(confined)/float64(b.N), "ns/op")
	b.ReportMetric(float64(cpu)/float64(b.N), "cpu-ns/op")
	b.ReportMetric(float64(confined-unconfined)/float64(b.N), "confinement-ns/op")
}
