//go:build linux

package examples

import (
	"fmt"
	"os/exec"
	"syscall"
	"testing"
)

// BenchmarkLargeDirectory checks directories of two sizes with trivial workers. Each
// case names a file that all share, and the case before it in a run of ten.
func BenchmarkLargeDirectory(b *testing.B) {
	for _, cases := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(cases), func(b *testing.B) {
			s := newSuite(b, "go-worker", 0)
			s.run("go build -o worker.exe worker.go")
			s.write("many/shared.txt", "")
			for i := range cases {
				s.write(fmt.Sprintf("many/t%d.re", i), fmt.Sprintf("a|shared.txt|t%d.re|%d\n", max(i-1, i/10*10), i))
			}
			s.check("worker", "./worker.exe")
			var seconds, kibibytes float64
			for b.Loop() {
				cmd := exec.Command(s.gate, "check", "--jobs", "2")
				cmd.Dir = s.dir
				if out, err := cmd.CombinedOutput(); err != nil {
					b.Fatalf("%v\n%s", err, out)
				}
				seconds += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
				kibibytes += float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
			}
			b.ReportMetric(seconds/float64(b.N), "cpu-s/op")
			b.ReportMetric(kibibytes/1024/float64(b.N), "peak-MiB")
		})
	}
}
