//go:build unix

package corpus

import (
	"slices"
	"syscall"
	"testing"
	"time"

	"lockstep/gate"
	"lockstep/internal/sabline/stage"
	"lockstep/internal/sys/ballast"
	"lockstep/internal/sys/proc"
)

// cpuTime returns what this process has used, and what its ended children have.
func cpuTime(b *testing.B) (own, children time.Duration) {
	used := func(who int) time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return used(syscall.RUSAGE_SELF), used(syscall.RUSAGE_CHILDREN)
}

// BenchmarkShareOfCPU is the whole of "gate check", set up as that command sets
// itself up. It reports the CPU time of the gate and of its sides.
func BenchmarkShareOfCPU(b *testing.B) {
	proc.CoarsenTimers()
	ownBefore, sidesBefore := cpuTime(b)
	for b.Loop() {
		result := ballast.While(func() *gate.Result { return check(b, must(Outline(stage.All()))) })
		if result.Verdict != gate.Green {
			b.Fatalf("the check is %v: %s", result.Verdict, result.Reason)
		}
	}
	own, sides := cpuTime(b)
	own, sides = own-ownBefore, sides-sidesBefore
	b.ReportMetric(own.Seconds()/float64(b.N), "gate-cpu-s/op")
	b.ReportMetric(sides.Seconds()/float64(b.N), "sides-cpu-s/op")
	b.ReportMetric(100*own.Seconds()/(own+sides).Seconds(), "%gate")
}

// BenchmarkRate judges every twentieth case in one job, with the sides kept from
// case to case and with new processes for each.
func BenchmarkRate(b *testing.B) {
	proc.CoarsenTimers()
	var sample []Case
	for some := range slices.Chunk(must(Outline(stage.All())), 20) {
		sample = append(sample, some[0].Made())
	}
	for _, way := range []struct {
		name  string
		batch int
	}{{"kept", len(sample)}, {"a-process-a-case", 1}} {
		b.Run(way.name, func(b *testing.B) {
			for b.Loop() {
				for cases := range slices.Chunk(sample, way.batch) {
					judgeOnOnePair(b, cases)
				}
			}
			b.ReportMetric(float64(b.N*len(sample))/b.Elapsed().Seconds(), "cases/s")
		})
	}
}

func judgeOnOnePair(b *testing.B, cases []Case) {
	pair := must(gate.NewPair(builtinPair()))
	defer pair.Close()
	for _, c := range cases {
		if findings := must(pair.Judge(b.Context(), c)); len(findings) > 0 {
			b.Fatalf("%s: %s", c.ID, findings[0].Summary)
		}
	}
}
