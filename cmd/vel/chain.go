package main

import (
	"fmt"
	"io"
	"slices"

	"lockstep/internal/sys/printable"
	"lockstep/protocol"
)

const (
	// maxCycle is the most calls that go round in a recursion which is folded.
	maxCycle = 8
	// maxRuns is how many runs of a chain are shown, half from each end.
	maxRuns = 16
)

// A callRun is some calls of a chain, and how many times they come in a row.
type callRun struct {
	calls []protocol.CallSite
	times int
}

// showChain writes each call that led to an error, innermost first, with its line of source.
func (s source) showChain(w io.Writer, chain []protocol.CallSite) {
	runs := fold(chain)
	if len(runs) <= maxRuns {
		s.showRuns(w, runs)
		return
	}
	s.showRuns(w, runs[:maxRuns/2])
	hidden := 0
	for _, run := range runs[maxRuns/2 : len(runs)-maxRuns/2] {
		hidden += len(run.calls) * run.times
	}
	fmt.Fprintf(w, "  ... calls not shown: %d\n", hidden)
	s.showRuns(w, runs[len(runs)-maxRuns/2:])
}

func (s source) showRuns(w io.Writer, runs []callRun) {
	for _, run := range runs {
		for _, call := range run.calls {
			fmt.Fprintf(w, "  called from %s, line %d\n", printable.Line(call.File), call.Line)
			s.show(w, call.File, call.Line)
		}
		switch {
		case run.times == 1:
		case len(run.calls) == 1:
			fmt.Fprintf(w, "  ... and that call %d more times\n", run.times-1)
		default:
			fmt.Fprintf(w, "  ... and those %d calls %d more times\n", len(run.calls), run.times-1)
		}
	}
}

// fold cuts a chain into runs. Each is one call, or a cycle that comes three times or more.
func fold(chain []protocol.CallSite) (runs []callRun) {
	for len(chain) > 0 {
		longest := callRun{chain[:1], 1}
		for length := 1; length <= min(maxCycle, len(chain)); length++ {
			run := callRun{chain[:length], repeats(chain, length)}
			if run.times >= 3 && length*run.times > len(longest.calls)*longest.times {
				longest = run
			}
		}
		runs = append(runs, longest)
		chain = chain[len(longest.calls)*longest.times:]
	}
	return runs
}

// repeats returns how many times in a row chain has its first length calls.
func repeats(chain []protocol.CallSite, length int) (times int) {
	for some := range slices.Chunk(chain, length) {
		if !slices.Equal(some, chain[:length]) {
			break
		}
		times++
	}
	return times
}
