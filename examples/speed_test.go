//go:build unix

package examples

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lockstep/internal/testing/testenv"
)

// A suite is a copy of an example with many cases, each a file of its own. What is
// timed is the whole command, from its start to its verdict, with two jobs.
type suite struct {
	*testing.B
	gate, dir string
}

func newSuite(b *testing.B, example string, cases int) suite {
	s := suite{b, testenv.Build(b, "./cmd/gate"), copyOf(b, example)}
	s.run("mkdir many")
	for i := range cases {
		s.write(fmt.Sprintf("many/%d.re", i), fmt.Sprintf("a|%d\n", i))
	}
	return s
}

func (s suite) write(name, text string) {
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o666); err != nil {
		s.Fatal(err)
	}
}

// run runs a script that must succeed, and returns how long it took.
func (s suite) run(script string) time.Duration {
	start := time.Now()
	if out, status := shell(s, s.gate, s.dir, script); status != 0 {
		s.Fatalf("%s gave status %d:\n%s", script, status, out)
	}
	return time.Since(start)
}

// check times the gate with the same setting for both sides.
func (s suite) check(key, command string) time.Duration {
	side := fmt.Sprintf("%s = %q\n", key, command)
	s.write("gate.toml", "schema = 'lockstep.gate/1'\ncases = ['many']\nstdin = 'lines.txt'\n[left]\n"+side+"[right]\n"+side)
	return s.run("gate check --jobs 2")
}

func BenchmarkGoWorkers(b *testing.B) {
	const cases = 10_000
	s := newSuite(b, "go-worker", cases)
	s.run("go build -o worker.exe worker.go")
	for b.Loop() {
		s.check("worker", "./worker.exe")
	}
	b.ReportMetric(float64(cases*b.N)/b.Elapsed().Seconds(), "cases/s")
}

func BenchmarkPythonWorkersAgainstProcesses(b *testing.B) {
	s := newSuite(b, "python-worker", 500)
	// The interpreter itself, since a version manager's wrapper would flatter the workers.
	python, _ := shell(b, s.gate, s.dir, "python3 -c 'import sys; print(sys.executable)'")
	python = strings.TrimSpace(python)
	s.write("once.py", `
import re, sys
pattern = re.compile(open(sys.argv[1], "rb").read().rstrip(b"\n"))
sys.stdout.buffer.writelines(line for line in sys.stdin.buffer if pattern.search(line))
`)
	var workers, processes time.Duration
	for b.Loop() {
		workers += s.check("worker", python+" worker.py")
		processes += s.check("command", python+" once.py {}")
	}
	b.ReportMetric(processes.Seconds()/workers.Seconds(), "times-as-fast")
}

func BenchmarkCommandsAgainstXargs(b *testing.B) {
	s := newSuite(b, "go-worker", 2000)
	s.run("ls many/* many/* >both-sides.txt")
	var gate, xargs time.Duration
	for b.Loop() {
		gate += s.check("command", "cat {}")
		xargs += s.run(`env -i LC_ALL=C.UTF-8 PATH="$PATH" xargs -P 2 -n 1 "$(command -v cat)" <both-sides.txt >/dev/null`)
	}
	b.ReportMetric(gate.Seconds()/xargs.Seconds(), "times-as-long")
}
