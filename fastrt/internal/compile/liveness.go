package compile

import "lockstep/fastrt/internal/vm"

// liveness finds where the variables of a function are live, one at a time.
type liveness struct {
	code   []vm.Instr
	jumps  [][]int32 // for each position, those that jump or fail to it
	traced []reg     // for each position, 1 more than the latest variable live there
	effort int       // how many more positions may be visited
}

// effortPerInstr keeps the time linear. It is reached only where scores of
// variables are live all through a long function; the rest are then taken to be
// live everywhere, which is safe.
const effortPerInstr = 64

func newLiveness(code []vm.Instr, sites []vm.Site) *liveness {
	l := &liveness{code, make([][]int32, len(code)), make([]reg, len(code)), effortPerInstr * len(code)}
	for pc, in := range code {
		distance := sites[pc].Handler
		if in.Op.Format().C == vm.Jumps {
			distance = in.C
		}
		if to := pc + int(distance); to != pc {
			l.jumps[to] = append(l.jumps[to], int32(pc))
		}
	}
	return l
}

// trace follows the variable r back from its reads to where it is written, and
// reports whether the effort sufficed. It uses reads as scratch space.
func (l *liveness) trace(r reg, reads []int) bool {
	for pending := reads; len(pending) > 0; {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		l.effort--
		if l.effort < 0 {
			return false
		}
		if l.before(pc, r) {
			continue
		}
		l.traced[pc] = r + 1
		for _, from := range l.jumps[pc] { // neither a jump nor a failure writes r
			pending = append(pending, int(from))
		}
		if pc > 0 {
			previous := &l.code[pc-1]
			if format := previous.Op.Format(); !format.Ends && (format.A != vm.Writes || previous.A != r) {
				pending = append(pending, pc-1)
			}
		}
	}
	return true
}

// before reports whether r, the variable last traced, is live before pc.
func (l *liveness) before(pc int, r reg) bool { return l.traced[pc] == r+1 }
