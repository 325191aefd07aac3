package compile

import (
	"slices"

	"lockstep/fastrt/internal/optimisation"
	"lockstep/fastrt/internal/vm"
)

// This file and family.go decide where an object must be marked as shared. The
// machine updates in place any object that is not, so the rule is this:
//
//	An access may take an object unmarked only if no later access can reach it.
//
// A parameter that its function never takes is borrowed. Passing an object to it
// is only a read that lasts until the call.

// ownership says whether a function needs the object of a parameter for itself.
type ownership struct {
	owned   bool
	lenders []*ownership // the parameters that are passed on to this one
}

// inferOwners makes a parameter owned if it is taken or a part of it is updated, or if
// either is passed on to one that is owned. An argument for such a parameter is handed to it.
func (c *compiler) inferOwners() {
	var owners []*ownership
	own := func(o *ownership) {
		if !o.owned {
			o.owned = true
			owners = append(owners, o)
		}
	}
	for _, f := range c.funcs {
		for a, param := range f.parameterAccesses {
			switch {
			case a.to != nil:
				a.to.lenders = append(a.to.lenders, &f.owns[param])
			case a.manner.takes() && (a.reg == param || a.manner != hand):
				own(&f.owns[param])
			}
		}
	}
	for i := 0; i < len(owners); i++ {
		for _, lender := range owners[i].lenders {
			own(lender)
		}
	}
	for _, f := range c.funcs {
		for i, a := range f.accesses {
			if a.to != nil && a.to.owned {
				f.accesses[i].manner = hand
			}
		}
	}
}

// parameterAccesses yields each access to a parameter's register, or to a part of its
// object, with that parameter. It finds parts by reading the code from top to bottom.
// That is a guess, and a wrong one costs only time.
func (f *function) parameterAccesses(yield func(*access, reg) bool) {
	if len(f.owns) == 0 {
		return
	}
	w := flow{code: f.out.Code[f.Entry:f.End]}
	partOf := map[reg]reg{}
	rest := f.accesses
	for pc := range int32(len(w.code)) {
		source := noReg // the parameter of which the instruction gives a part
		for ; len(rest) > 0 && rest[0].pc == pc; rest = rest[1:] {
			a := &rest[0]
			param, found := a.reg, int(a.reg) < len(f.owns)
			if !found {
				param, found = partOf[a.reg]
			}
			if found && !yield(a, param) {
				return
			}
			if found && (a.manner == extract || w.code[pc].Op == vm.OpMove) {
				source = param
			}
		}
		delete(partOf, w.written(pc))
		if source != noReg {
			partOf[w.written(pc)] = source
		}
	}
}

// A sharing is the work of marking the shared objects of one function.
type sharing struct {
	*function
	*flow
	registers map[reg]*register
	shares    []share
}

// A register is what is known of one that holds objects.
type register struct {
	accesses []*access // in the order of the code
	origins  []int32   // the positions at which it has just got an object that is no part of another
	live     positions // nil until it is needed
}

// markShared sets Keep wherever the rule demands it. It returns the marks
// that take an OpShare instead.
func (f *function) markShared() []share {
	if len(f.accesses) == 0 {
		return nil
	}
	if f.Off.Has(optimisation.InPlace) || len(f.accesses) > maxAnalysed {
		return f.markEach()
	}
	s := &sharing{function: f, flow: newFlow(f.out.Code[f.Entry:f.End], f.out.Sites[f.Entry:f.End]), registers: map[reg]*register{}}
	for _, r := range s.survey() {
		if !s.exhausted() {
			s.markFamily(r)
		}
		if s.exhausted() {
			for _, a := range s.registers[r].accesses {
				s.markRegardless(a)
			}
		}
	}
	return s.shares
}

// maxAnalysed is the most accesses in a function whose paths are followed.
const maxAnalysed = 1 << 16

// markEach is markShared without any analysis.
func (f *function) markEach() []share {
	s := &sharing{function: f, flow: &flow{code: f.out.Code[f.Entry:f.End]}}
	for i := range f.accesses {
		s.markRegardless(&f.accesses[i])
	}
	return s.shares
}

// survey fills in the registers, and returns those that may need marks: the
// ones from which a part is extracted, and the variables that are taken.
func (s *sharing) survey() (roots []reg) {
	extractions := make(positions, len(s.code)/64+1)
	for i := range s.accesses {
		a := &s.accesses[i]
		if s.registers[a.reg] == nil {
			s.registers[a.reg] = new(register)
		}
		add(&s.registers[a.reg].accesses, a)
		if a.manner == extract {
			extractions.add(a.pc)
		}
	}
	for pc := range int32(len(s.code)) {
		if r := s.registers[s.written(pc)]; r != nil && !extractions.has(pc) {
			r.origins = append(r.origins, pc+1)
		}
	}
	for number, r := range s.registers {
		if int(number) < len(s.owns) {
			r.origins = append(r.origins, 0)
		}
		if slices.ContainsFunc(r.accesses, (*access).mayNeedMark) {
			roots = append(roots, number)
		}
	}
	slices.Sort(roots)
	return roots
}

func (a *access) mayNeedMark() bool { return a.manner == extract || a.manner.takes() && !a.temporary }

// markRegardless is right whatever the paths are, if it is done for every access to
// a register. It marks each part that is extracted, and each object that a variable
// hands on.
func (s *sharing) markRegardless(a *access) {
	in := &s.code[a.pc]
	replaced := a.mark == a.pc && a.manner.takes() && in.A == a.reg && !s.Off.Has(optimisation.InPlace)
	if a.mayNeedMark() && !replaced && in.Op != vm.OpReturn {
		s.mark(a)
	}
}

// mark has the object that a takes, or the part that it extracts, marked as shared.
func (s *sharing) mark(a *access) {
	if a.mark == noMark {
		s.shares = append(s.shares, share{s.Entry + int(a.pc), a.reg})
	} else {
		s.code[a.mark].Keep = true
	}
}

// liveAt returns the positions before which r is live.
func (s *sharing) liveAt(number reg) positions {
	r := s.registers[number]
	if r == nil {
		r = new(register)
		s.registers[number] = r
	}
	if r.live == nil {
		r.live = s.live(number, r.accesses)
	}
	return r.live
}

// A share is an OpShare that is to go before the instruction at pc.
type share struct {
	pc  int
	reg reg
}

// insertShares puts shares, which are in order, into the linked program. A jump
// to an instruction lands on the first of its shares.
func insertShares(p *vm.Program, shares []share) {
	if len(shares) == 0 {
		return
	}
	moved := func(pc int) int {
		before, _ := slices.BinarySearchFunc(shares, pc, func(s share, pc int) int { return s.pc - pc })
		return pc + before
	}
	end := len(p.Code)
	p.Code = append(p.Code, make([]vm.Instr, len(shares))...)
	p.Sites = append(p.Sites, make([]vm.Site, len(shares))...)
	waiting := len(shares)
	for pc := end - 1; pc >= 0; pc-- {
		in, site := p.Code[pc], p.Sites[pc]
		to := pc + waiting
		if in.Op.Format().C == vm.Jumps || in.Op == vm.OpCall {
			in.C = int32(moved(pc+int(in.C)) - to)
		}
		if site.Handler != 0 {
			site.Handler = int32(moved(pc+int(site.Handler)) - to)
		}
		p.Code[to], p.Sites[to] = in, site
		site.Handler = 0
		site.Redacts = false
		for waiting > 0 && shares[waiting-1].pc == pc {
			waiting--
			p.Code[pc+waiting] = vm.Instr{Op: vm.OpShare, A: shares[waiting].reg}
			p.Sites[pc+waiting] = site
		}
	}
	for _, fn := range p.Funcs {
		fn.Entry, fn.End = moved(fn.Entry), moved(fn.End)
	}
}
