package vm

import "lockstep/fastrt/internal/optimisation"

// dispatch runs instructions until it meets one that it cannot finish without a
// function call: one that allocates, copies, hashes, or ends in an error. It
// leaves that one untouched for [Machine.slow].
//
// A single call here would make the compiler spill ip and f around every
// instruction, so all that this function uses must be inlined. Each case
// advances ip itself, which keeps the code that they all return to short. That
// code is up to twice as slow if it straddles a cache line. On amd64 it cannot while
// it lies between bytes 32 and 64 of the function, which depends on the statements
// before the loop. A case that needs many machine registers brings spills too. So
// after a change, read the start of what "go tool objdump -s dispatch" shows.
func (m *Machine) dispatch() {
	m.halted = false
	ip, f := m.ip, m.frame
loop:
	for {
		switch ip.Op {
		case OpNumber:
			*f.num(ip.A) = ip.K
			ip = ip.next()
		case OpConst:
			*f.ref(ip.A) = m.Consts[ip.K]
			ip = ip.next()
		case OpMoveNum:
			*f.num(ip.A) = *f.num(ip.B)
			ip = ip.next()
		case OpMove:
			*f.num(ip.A), *f.ref(ip.A) = *f.num(ip.B), (*f.ref(ip.B)).sharedIf(ip.Keep)
			ip = ip.next()
		case OpShare:
			(*f.ref(ip.A)).shared = true
			ip = ip.next()
		case OpTag:
			*f.ref(ip.A) = &m.tags[ip.Kind]
			ip = ip.next()

		case OpAdd:
			sum, ok := Add(*f.num(ip.B), *f.num(ip.C))
			if !ok {
				break loop
			}
			*f.num(ip.A) = sum
			ip = ip.next()
		case OpSub:
			difference, ok := Sub(*f.num(ip.B), *f.num(ip.C))
			if !ok {
				break loop
			}
			*f.num(ip.A) = difference
			ip = ip.next()
		case OpMul:
			product, ok := Mul(*f.num(ip.B), *f.num(ip.C))
			if !ok {
				break loop
			}
			*f.num(ip.A) = product
			ip = ip.next()
		case OpDiv:
			x, y := *f.num(ip.B), *f.num(ip.C)
			if y <= 0 {
				break loop
			}
			*f.num(ip.A) = x/y + x%y>>63
			ip = ip.next()
		case OpMod:
			x, y := *f.num(ip.B), *f.num(ip.C)
			if y <= 0 {
				break loop
			}
			*f.num(ip.A) = x%y + x%y>>63&y
			ip = ip.next()
		case OpAddK:
			sum, ok := Add(*f.num(ip.B), ip.K)
			if !ok {
				break loop
			}
			*f.num(ip.A) = sum
			ip = ip.next()
		case OpSubK:
			difference, ok := Sub(*f.num(ip.B), ip.K)
			if !ok {
				break loop
			}
			*f.num(ip.A) = difference
			ip = ip.next()
		case OpMulK:
			product, ok := Mul(*f.num(ip.B), ip.K)
			if !ok {
				break loop
			}
			*f.num(ip.A) = product
			ip = ip.next()
		case OpDivK:
			x, y := *f.num(ip.B), ip.K
			*f.num(ip.A) = x/y + x%y>>63
			ip = ip.next()
		case OpModK:
			x, y := *f.num(ip.B), ip.K
			*f.num(ip.A) = x%y + x%y>>63&y
			ip = ip.next()
		case OpShift:
			*f.num(ip.A) = *f.num(ip.B) >> (ip.K & 63)
			ip = ip.next()
		case OpMask:
			*f.num(ip.A) = *f.num(ip.B) & ip.K
			ip = ip.next()
		case OpNeg:
			negated, ok := Sub(0, *f.num(ip.B))
			if !ok {
				break loop
			}
			*f.num(ip.A) = negated
			ip = ip.next()
		case OpToFloat:
			*f.float(ip.A) = float64(*f.num(ip.B))
			ip = ip.next()

		case OpAddF:
			*f.float(ip.A) = *f.float(ip.B) + *f.float(ip.C)
			ip = ip.next()
		case OpSubF:
			*f.float(ip.A) = *f.float(ip.B) - *f.float(ip.C)
			ip = ip.next()
		case OpMulF:
			*f.float(ip.A) = *f.float(ip.B) * *f.float(ip.C)
			ip = ip.next()
		case OpDivF:
			if *f.float(ip.C) == 0 {
				break loop
			}
			*f.float(ip.A) = *f.float(ip.B) / *f.float(ip.C)
			ip = ip.next()
		case OpAddFK:
			*f.float(ip.A) = *f.float(ip.B) + ip.floatK()
			ip = ip.next()
		case OpMulFK:
			*f.float(ip.A) = *f.float(ip.B) * ip.floatK()
			ip = ip.next()
		case OpMulAddF: // the conversion rounds the product, where a processor would not
			*f.float(ip.A) = float64(*f.float(ip.B)**f.float(ip.C)) + *f.float(int32(ip.K))
			ip = ip.next()
		case OpNegF:
			*f.float(ip.A) = -*f.float(ip.B)
			ip = ip.next()

		case OpJump:
			ip = ip.target()
		case OpIfEq:
			ip = ip.branch(*f.num(ip.A) == *f.num(ip.B))
		case OpIfNe:
			ip = ip.branch(*f.num(ip.A) != *f.num(ip.B))
		case OpIfLt:
			ip = ip.branch(*f.num(ip.A) < *f.num(ip.B))
		case OpIfLe:
			ip = ip.branch(*f.num(ip.A) <= *f.num(ip.B))
		case OpIfEqK:
			ip = ip.branch(*f.num(ip.A) == ip.K)
		case OpIfNeK:
			ip = ip.branch(*f.num(ip.A) != ip.K)
		case OpIfLtK:
			ip = ip.branch(*f.num(ip.A) < ip.K)
		case OpIfLeK:
			ip = ip.branch(*f.num(ip.A) <= ip.K)
		case OpIfGtK:
			ip = ip.branch(*f.num(ip.A) > ip.K)
		case OpIfGeK:
			ip = ip.branch(*f.num(ip.A) >= ip.K)
		case OpIfMask:
			ip = ip.branch(*f.num(ip.A)&ip.K == 0 == ip.JumpIf)
		case OpIfLtLength:
			ip = ip.branch(*f.num(ip.A) < int64((*f.ref(ip.B)).length))
		case OpIfEqF:
			ip = ip.branch(*f.float(ip.A) == *f.float(ip.B) == ip.JumpIf)
		case OpIfLtF:
			ip = ip.branch(*f.float(ip.A) < *f.float(ip.B) == ip.JumpIf)
		case OpIfLeF:
			ip = ip.branch(*f.float(ip.A) <= *f.float(ip.B) == ip.JumpIf)
		case OpIfLtFK:
			ip = ip.branch(*f.float(ip.A) < ip.floatK() == ip.JumpIf)
		case OpIfLeFK:
			ip = ip.branch(*f.float(ip.A) <= ip.floatK() == ip.JumpIf)
		case OpIfGtFK:
			ip = ip.branch(*f.float(ip.A) > ip.floatK() == ip.JumpIf)
		case OpIfGeFK:
			ip = ip.branch(*f.float(ip.A) >= ip.floatK() == ip.JumpIf)
		case OpIfEqual:
			kind := (*f.ref(ip.A)).kind
			if kind == KindInt {
				ip = ip.branch(*f.num(ip.A) == *f.num(ip.B) == ip.JumpIf)
				continue
			}
			if kind != KindText {
				break loop
			}
			fallthrough
		case OpIfEqText:
			x, y := (*f.ref(ip.A)).text(), (*f.ref(ip.B)).text()
			if !x.isShort() || !y.isShort() {
				break loop
			}
			ip = ip.branch(x.code() == y.code() == ip.JumpIf)
		case OpNext:
			i := *f.num(ip.A) + 1
			if i == minInt {
				break loop
			}
			*f.num(ip.A) = i
			ip = ip.branch(i < *f.num(ip.B))
		case OpNextK:
			i := *f.num(ip.A) + 1
			if i == minInt {
				break loop
			}
			*f.num(ip.A) = i
			ip = ip.branch(i < ip.K)
		case OpNextLength:
			i := *f.num(ip.A) + 1
			if i == minInt {
				break loop
			}
			*f.num(ip.A) = i
			ip = ip.branch(i < int64((*f.ref(ip.B)).length))

		case OpCall:
			if m.depth >= m.freeDepth || ip.K > f.upTo(m.last) {
				break loop
			}
			m.calls[m.depth] = ip
			m.depth++
			ip, f = ip.target(), f.shift(ip.B)
		case OpApply:
			applied := (*f.ref(ip.C)).record()
			fn := m.Shapes[applied.shape].Func
			if m.depth >= m.freeDepth || int64(ip.B)+int64(fn.Frame) > f.upTo(m.last) {
				break loop
			}
			m.applied = applied
			m.calls[m.depth] = ip
			m.depth++
			ip, f = fn.start, f.shift(ip.B)
		case OpCaptureNum:
			*f.num(ip.A) = *m.applied.num(uint32(ip.K))
			ip = ip.next()
		case OpCaptureRef:
			*f.ref(ip.A) = *m.applied.ref(uint32(ip.K))
			ip = ip.next()
		case OpReturnNum:
			num := *f.num(ip.A)
			m.depth--
			ip = m.calls[m.depth]
			f = f.shift(-ip.B)
			*f.num(ip.A) = num
			ip = ip.next()
		case OpReturn:
			num, ref := *f.num(ip.A), *f.ref(ip.A)
			m.depth--
			ip = m.calls[m.depth]
			f = f.shift(-ip.B)
			*f.num(ip.A), *f.ref(ip.A) = num, ref
			ip = ip.next()
		case OpReturnTagged:
			num, tag := *f.num(ip.A), &m.tags[ip.Kind]
			m.depth--
			ip = m.calls[m.depth]
			f = f.shift(-ip.B)
			*f.num(ip.A), *f.ref(ip.A) = num, tag
			ip = ip.next()
		case OpReason:
			*f.ref(ip.A) = m.reason
			ip = ip.next()

		case OpLength:
			*f.num(ip.A) = int64((*f.ref(ip.B)).length)
			ip = ip.next()
		case OpConcat:
			t, tail := (*f.ref(ip.B)).text(), (*f.ref(ip.C)).text()
			end := len(t.bytes)
			size := end + len(tail.bytes)
			if !tail.isShort() || int64(size) > m.room || m.Off.Has(optimisation.SpareCapacity) {
				break loop
			}
			switch {
			case size <= maxShort:
				*(*shortBuffer)(m.joined[:]) = *t.buffer()
				*(*shortBuffer)(m.joined[end:]) = *tail.buffer()
				if t.shared || ip.Keep {
					if len(m.spareTexts) == 0 {
						break loop
					}
					length := t.length
					t = m.spareText()
					t.length = length
				}
				*t.buffer() = shortBuffer(m.joined[:])
			case !t.shared && !ip.Keep && end+maxShort < cap(t.bytes): // the zeros after the tail do no harm
				*(*shortBuffer)(t.bytes[end:cap(t.bytes)]) = *tail.buffer()
			default:
				break loop
			}
			t.bytes = t.bytes[:size]
			t.length += tail.length
			if m.room != Unlimited {
				m.room -= int64(size)
			}
			*f.ref(ip.A) = &t.Object
			ip = ip.next()
		case OpCodeAt:
			t, i := (*f.ref(ip.B)).text(), *f.num(ip.C)
			if t.length != len(t.bytes) || uint64(i) >= uint64(len(t.bytes)) {
				break loop
			}
			*f.num(ip.A) = int64(t.bytes[i])
			ip = ip.next()
		case OpGetNum:
			l, i := (*f.ref(ip.B)).list(), *f.num(ip.C)
			if uint64(i) >= uint64(len(l.nums)) {
				break loop
			}
			*f.num(ip.A) = l.nums[i]
			ip = ip.next()
		case OpGet:
			switch l, i := (*f.ref(ip.B)).list(), *f.num(ip.C); {
			case uint64(i) < uint64(len(l.refs)):
				*f.ref(ip.A) = l.refs[i].sharedIf(l.shared || ip.Keep)
			case uint64(i) < uint64(len(l.nums)):
				*f.num(ip.A), *f.ref(ip.A) = l.nums[i], l.tag
			case uint64(i) < uint64(len(l.bools)):
				*f.num(ip.A), *f.ref(ip.A) = int64(l.bools[i]), l.tag
			default:
				break loop
			}
			ip = ip.next()
		case OpPushNum:
			l := (*f.ref(ip.B)).list()
			n := len(l.nums)
			if l.shared || ip.Keep || n >= cap(l.nums) {
				break loop
			}
			l.nums, l.length = l.nums[:n+1], n+1
			l.nums[n] = *f.num(ip.C)
			*f.ref(ip.A) = &l.Object
			ip = ip.next()
		case OpPush:
			l := (*f.ref(ip.B)).list()
			switch n := l.length; {
			case l.shared || ip.Keep:
				break loop
			case n < cap(l.refs):
				l.refs = l.refs[:n+1]
				l.refs[n] = *f.ref(ip.C)
			case n < cap(l.nums):
				l.nums = l.nums[:n+1]
				l.nums[n] = *f.num(ip.C)
			case n < cap(l.bools):
				l.bools = l.bools[:n+1]
				l.bools[n] = byte(*f.num(ip.C))
			default:
				break loop
			}
			l.length++
			*f.ref(ip.A) = &l.Object
			ip = ip.next()
		case OpSetNum:
			l, i := (*f.ref(ip.B)).list(), *f.num(ip.C)
			if l.shared || ip.Keep || uint64(i) >= uint64(len(l.nums)) {
				break loop
			}
			l.nums[i] = *f.num(int32(ip.K))
			*f.ref(ip.A) = &l.Object
			ip = ip.next()
		case OpSet:
			l, i := (*f.ref(ip.B)).list(), *f.num(ip.C)
			switch {
			case l.shared || ip.Keep:
				break loop
			case uint64(i) < uint64(len(l.bools)):
				l.bools[i] = byte(*f.num(int32(ip.K)))
			case uint64(i) < uint64(len(l.refs)):
				l.refs[i] = *f.ref(int32(ip.K))
			case uint64(i) < uint64(len(l.nums)):
				l.nums[i] = *f.num(int32(ip.K))
			default:
				break loop
			}
			*f.ref(ip.A) = &l.Object
			ip = ip.next()
		case OpPop:
			l := (*f.ref(ip.B)).list()
			switch last := l.length - 1; {
			case l.shared || ip.Keep:
				break loop
			case len(l.nums) > 0:
				l.nums = l.nums[:last]
			case len(l.refs) > 0:
				l.refs[last] = nil
				l.refs = l.refs[:last]
			default:
				break loop
			}
			l.length--
			*f.ref(ip.A) = &l.Object
			ip = ip.next()

		case OpLookup, OpGetOr, OpHas, OpPut:
			x := (*f.ref(ip.B)).table().index
			c := code{low: uint64(*f.num(ip.C))}
			if x.keys.tag == nil {
				key := (*f.ref(ip.C)).text()
				if !key.isShort() {
					break loop
				}
				c = key.code()
			}
			switch {
			case x.foundLast(c):
			case x.neverHashed:
				break loop
			case x.slots == nil:
				x.latest = x.scan(c)
			default:
				x.probe(c, x.home(c))
			}
			t := (*f.ref(ip.B)).table()
			switch i, values := x.latest, t.values; {
			case ip.Op == OpHas:
				*f.num(ip.A) = Bool(i < uint(t.length))
			case i >= uint(t.length):
				if ip.Op != OpGetOr || !ip.Kind.Scalar() {
					break loop
				}
				*f.num(ip.A) = *f.num(int32(ip.K))
			case ip.Op == OpPut:
				switch {
				case t.shared || values.shared || ip.Keep:
					break loop
				case i < uint(len(values.refs)):
					values.refs[i] = *f.ref(int32(ip.K))
				case i < uint(len(values.nums)):
					values.nums[i] = *f.num(int32(ip.K))
				default:
					break loop
				}
				*f.ref(ip.A) = &t.Object
			case i < uint(len(values.refs)):
				*f.ref(ip.A) = values.refs[i].sharedIf(t.shared || values.shared || ip.Keep)
			case i < uint(len(values.nums)):
				*f.num(ip.A), *f.ref(ip.A) = values.nums[i], values.tag
			default:
				break loop
			}
			ip = ip.next()

		case OpRecord, OpRebuild:
			s := m.Shapes[ip.K]
			var r *record
			switch {
			case ip.Op == OpRebuild && !ip.Keep && !(*f.ref(ip.B)).shared:
				r = (*f.ref(ip.B)).record()
				r.shape = int32(ip.K)
			case len(s.spare) > 0:
				r = s.fromBatch()
			default:
				break loop
			}
			for i, reg := range s.Nums {
				*r.num(uint32(i)) = *f.num(reg)
			}
			for i, reg := range s.Refs {
				*r.ref(uint32(i)) = *f.ref(reg)
			}
			*f.ref(ip.A) = r.object()
			ip = ip.next()
		case OpFieldNum:
			*f.num(ip.A) = *(*f.ref(ip.B)).record().num(uint32(ip.K))
			ip = ip.next()
		case OpFieldRef:
			r := (*f.ref(ip.B)).record()
			*f.ref(ip.A) = (*r.ref(uint32(ip.K))).sharedIf(r.shared || ip.Keep)
			ip = ip.next()

		case OpStep:
			if m.steps == 0 {
				break loop
			}
			m.steps--
			ip = ip.next()
		case OpRecall:
			steps, size := *f.num(ip.A + memoSteps), *f.num(ip.A + memoRoom)
			if *f.num(ip.A + MemoValid) == 0 || steps > m.steps || size > m.room {
				break loop
			}
			m.steps -= steps
			m.room -= size
			ip = ip.target()
		case OpClauses:
			m.clauses += int(ip.K)
			m.setFreeDepth()
			ip = ip.next()
		case OpNeedSet:
			if *f.num(ip.A) == 0 {
				break loop
			}
			ip = ip.next()
		case OpHalt:
			m.halted = true
			break loop
		default:
			break loop
		}
	}
	m.ip, m.frame = ip, f
}

const minInt = -1 << 63

// branch returns the target of in if taken, and else the next instruction.
func (in *Instr) branch(taken bool) *Instr {
	if taken {
		return in.target()
	}
	return in.next()
}
