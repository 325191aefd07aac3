package compile

import (
	"iter"

	"lockstep/fastrt/internal/vm"
)

// A flow answers questions about the paths through one function. Positions count
// from its entry.
type flow struct {
	code  []vm.Instr
	sites []vm.Site
	// The instructions that jump or fail to pc are a list that starts at
	// firstJump[pc] and goes on through nextJump. Both hold positions plus 1.
	firstJump, nextJump []int32

	visited []int32 // for each position, the number of the latest walk that came there
	walks   int32
	pending []int32
	effort  int // how many more positions may be visited
}

// The effort that a function is allowed keeps time and memory linear. It runs
// out only where hundreds of objects are live all through a long function.
const (
	effortPerInstr = 256
	maxEffort      = 1 << 25
)

func newFlow(code []vm.Instr, sites []vm.Site) *flow {
	n := len(code)
	w := &flow{
		code: code, sites: sites,
		firstJump: make([]int32, n), nextJump: make([]int32, n), visited: make([]int32, n),
		effort: min(effortPerInstr*n, maxEffort),
	}
	for pc := range int32(n) {
		if to, ok := w.detour(pc); ok {
			w.nextJump[pc] = w.firstJump[to]
			w.firstJump[to] = pc + 1
		}
	}
	return w
}

// exhausted reports whether the effort has run out. No answer is complete then.
func (w *flow) exhausted() bool { return w.effort < 0 }

// detour returns where the instruction at pc may jump or fail to. It writes no
// object on that way.
func (w *flow) detour(pc int32) (to int32, ok bool) {
	if in := &w.code[pc]; in.Op.Format().C == vm.Jumps {
		return pc + in.C, true
	}
	return pc + w.sites[pc].Handler, w.sites[pc].Handler != 0
}

// written returns the register that the instruction at pc writes, or noReg.
func (w *flow) written(pc int32) reg {
	in := &w.code[pc]
	if in.Op.Format().A == vm.Writes || in.Op == vm.OpNext || in.Op == vm.OpNextK || in.Op == vm.OpNextLength {
		return in.A
	}
	return noReg
}

// goesOnWith reports whether the instruction at pc may go on to the next, with r as it was.
func (w *flow) goesOnWith(pc int32, r reg) bool {
	return !w.code[pc].Op.Format().Ends && w.written(pc) != r
}

// A positions is a set of them.
type positions []uint64

func (s positions) has(pc int32) bool { return s[pc/64]>>(pc%64)&1 != 0 }
func (s positions) add(pc int32)      { s[pc/64] |= 1 << (pc % 64) }

// live returns the positions before which r is live. It follows r back from its
// accesses to where it is written.
func (w *flow) live(r reg, accesses []*access) positions {
	live := make(positions, len(w.code)/64+1)
	w.effort -= 8 * len(live)
	pending := w.pending[:0]
	for _, a := range accesses {
		pending = append(pending, a.pc)
	}
	for len(pending) > 0 && !w.exhausted() {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if live.has(pc) {
			continue
		}
		w.effort--
		live.add(pc)
		for from := w.firstJump[pc]; from != 0; from = w.nextJump[from-1] {
			pending = append(pending, from-1)
		}
		if pc > 0 && w.goesOnWith(pc-1, r) {
			pending = append(pending, pc-1)
		}
	}
	w.pending = pending
	return live
}

// walk yields once each position that can be reached from starts, while r keeps its
// value. It keeps to the positions in within. Walks do not nest.
func (w *flow) walk(r reg, within positions, starts ...int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		w.walks++
		w.pending = append(w.pending[:0], starts...)
		for len(w.pending) > 0 && !w.exhausted() {
			pc := w.pending[len(w.pending)-1]
			w.pending = w.pending[:len(w.pending)-1]
			if w.visited[pc] == w.walks || !within.has(pc) {
				continue
			}
			w.effort--
			w.visited[pc] = w.walks
			if !yield(pc) {
				return
			}
			w.pending = w.appendNext(w.pending, pc, r)
		}
	}
}

// appendNext appends the positions that may follow pc, with r as it was.
func (w *flow) appendNext(list []int32, pc int32, r reg) []int32 {
	if to, ok := w.detour(pc); ok {
		list = append(list, to)
	}
	if w.goesOnWith(pc, r) {
		list = append(list, pc+1)
	}
	return list
}
