package vm

// An Instr is one instruction. A, B and C are registers, or C is the distance
// to a jump's target. K is an immediate, an index or a fourth register.
type Instr struct {
	Op Op
	// Kind is the static kind of the value that the instruction stores.
	Kind Kind
	// Keep says that the object in B is still needed afterwards. Without it, the
	// instruction may take the object for its own. One that extracts a part of B
	// marks that part as shared if it has Keep, or if B is shared.
	Keep bool
	// JumpIf is the outcome of the test on which a jump marked ± is taken.
	JumpIf  bool
	A, B, C int32
	K       int64
}

// An Op is an operation.
type Op uint8

// The operations. Each works on the bank that its types call for; "both" means
// both banks, as the value of a type variable needs.
const (
	OpNumber  Op = iota // A = K
	OpConst             // A = constant K
	OpMoveNum           // A = B
	OpMove              // A = B, both
	OpShare             // mark the object in A as shared
	OpTag               // give the number in A the tag of Kind

	OpAdd     // A = B + C
	OpSub     // A = B - C
	OpMul     // A = B * C
	OpDiv     // A = B / C
	OpMod     // A = B % C
	OpAddK    // A = B + K
	OpSubK    // A = B - K
	OpMulK    // A = B * K
	OpDivK    // A = B / K, for K > 0
	OpModK    // A = B % K, for K > 0
	OpShift   // A = B >> K
	OpMask    // A = B & K
	OpNeg     // A = -B
	OpToFloat // A = to_float(B)

	OpAddF    // A = B + C
	OpSubF    // A = B - C
	OpMulF    // A = B * C
	OpDivF    // A = B / C
	OpAddFK   // A = B + K
	OpMulFK   // A = B * K
	OpMulAddF // A = B * C + K, which is a register
	OpNegF    // A = -B

	OpJump       // always
	OpIfEq       // A == B
	OpIfNe       // A != B
	OpIfLt       // A < B
	OpIfLe       // A <= B
	OpIfEqK      // A == K
	OpIfNeK      // A != K
	OpIfLtK      // A < K
	OpIfLeK      // A <= K
	OpIfGtK      // A > K
	OpIfGeK      // A >= K
	OpIfMask     // ± A & K == 0
	OpIfLtLength // A < length(B)
	OpIfEqF      // ± A == B
	OpIfLtF      // ± A < B
	OpIfLeF      // ± A <= B
	OpIfLtFK     // ± A < K
	OpIfLeFK     // ± A <= K
	OpIfGtFK     // ± A > K
	OpIfGeFK     // ± A >= K
	OpIfEqText   // ± A == B
	OpIfLtText   // ± A < B
	OpIfEqual    // ± A == B, both
	OpNext       // A += 1, then as OpIfLt
	OpNextK      // A += 1, then as OpIfLtK
	OpNextLength // A += 1, then as OpIfLtLength

	OpCall         // A = the function at C, with its frame at B; K registers are needed
	OpApply        // A = the function value in C, with its frame at B
	OpNative       // A = native K, of the C values from B
	OpCaptureNum   // A = number K of the function value just applied
	OpCaptureRef   // A = object K of the same
	OpReturnNum    // return A
	OpReturn       // return A, both
	OpReturnTagged // return the number in A with the tag of Kind
	OpFail         // fail with the reason in A
	OpReason       // A = the reason of the failure just caught

	OpLength  // A = length(B)
	OpConcat  // A = B + C, both texts
	OpJoin    // A = B + C, both; either is a text
	OpCodeAt  // A = code_at(B, C)
	OpList    // A = [], with room for K items of Kind
	OpGetNum  // A = get(B, C); like the other Num forms, for Ints and Floats
	OpGet     // A = get(B, C), both
	OpPushNum // A = push(B, C)
	OpPush    // A = push(B, C), both
	OpSetNum  // A = set_at(B, C, K)
	OpSet     // A = set_at(B, C, K), both
	OpPop     // A = pop(B)
	OpSlice   // A = slice(B, C, K)

	OpMap    // A = {}, with keys of Kind
	OpLookup // A = get(B, C), both
	OpGetOr  // A = get_or(B, C, K), both
	OpHas    // A = has(B, C)
	OpPut    // A = put(B, C, K)
	OpKeys   // A = keys(B)

	OpRecord   // A = a record of shape K
	OpRebuild  // the same, in place of the record in B if that can be taken
	OpClosure  // A = a function value of shape K
	OpFieldNum // A = number K of the record B
	OpFieldRef // A = object K of the record B

	OpStep     // count a step
	OpCharge   // count the size of the object in A
	OpRecall   // jump if the memo at A holds a value whose cost can be paid again
	OpRemember // record in the memo at A what its value cost; for K see [Machine.remember]
	OpClauses  // add K to the number of contract clauses being evaluated
	OpNeedSet  // E402 for the variable named by constant K, if its flag A is 0
	OpNoResult // E503, but see [Program.ResultOptional]
	OpBroken   // report clause K

	// OpHalt ends the run. Its being 255 spares the dispatch a range check.
	OpHalt Op = 255
)

// A Role says what an instruction does with one of its operands.
type Role uint8

// The roles.
const (
	Unused Role = iota // and so 0, except that K may be an immediate
	Reads
	Writes
	Jumps
	Special // see [Program.verifySpecial]
)

// A Format describes the operands of an operation.
type Format struct {
	A, B, C, K Role
	Fails      bool // whether it can fail, and so can have a handler
	Ends       bool // whether it never goes on to the next instruction
	valid      bool
}

// Format returns the format of op.
func (op Op) Format() *Format { return &formats[op] }

var formats = func() (formats [256]Format) {
	give := func(f Format, ops ...Op) {
		f.valid = true
		for _, op := range ops {
			formats[op] = f
		}
	}
	give(Format{}, OpStep, OpClauses, OpNoResult)
	give(Format{A: Writes}, OpNumber, OpCaptureNum, OpCaptureRef, OpReason, OpList, OpMap)
	give(Format{A: Writes, K: Special}, OpConst, OpRecord, OpClosure)
	give(Format{A: Reads}, OpShare, OpTag, OpCharge)
	give(Format{A: Reads, K: Special}, OpNeedSet)
	give(Format{A: Writes, B: Reads}, OpMoveNum, OpMove, OpAddK, OpSubK, OpMulK, OpDivK, OpModK, OpShift, OpMask,
		OpNeg, OpToFloat, OpAddFK, OpMulFK, OpNegF, OpLength, OpKeys, OpFieldNum, OpFieldRef)
	give(Format{A: Writes, B: Reads, C: Reads}, OpAdd, OpSub, OpMul, OpDiv, OpMod, OpAddF, OpSubF, OpMulF, OpDivF,
		OpConcat, OpJoin, OpCodeAt, OpGetNum, OpGet, OpPushNum, OpPush, OpHas)
	give(Format{A: Writes, B: Reads, C: Reads, K: Reads}, OpMulAddF, OpGetOr, OpPut)
	give(Format{A: Writes, B: Reads, K: Special}, OpRebuild)
	give(Format{A: Writes, B: Reads, Fails: true}, OpPop)
	give(Format{A: Writes, B: Reads, C: Reads, Fails: true}, OpLookup)
	give(Format{A: Writes, B: Reads, C: Reads, K: Reads, Fails: true}, OpSetNum, OpSet, OpSlice)
	give(Format{C: Jumps, Ends: true}, OpJump)
	give(Format{A: Reads, C: Jumps}, OpIfEqK, OpIfNeK, OpIfLtK, OpIfLeK, OpIfGtK, OpIfGeK, OpIfMask,
		OpIfLtFK, OpIfLeFK, OpIfGtFK, OpIfGeFK, OpNextK)
	give(Format{A: Reads, B: Reads, C: Jumps}, OpIfEq, OpIfNe, OpIfLt, OpIfLe, OpIfLtLength,
		OpIfEqF, OpIfLtF, OpIfLeF, OpIfEqText, OpIfLtText, OpIfEqual, OpNext, OpNextLength)
	give(Format{A: Writes, B: Special, C: Special, K: Special, Fails: true}, OpCall, OpNative)
	give(Format{A: Writes, B: Special, C: Reads}, OpApply)
	give(Format{A: Reads, Ends: true}, OpReturnNum, OpReturn, OpReturnTagged)
	give(Format{A: Reads, Ends: true, Fails: true}, OpFail)
	give(Format{A: Special, C: Jumps}, OpRecall)
	give(Format{A: Special}, OpRemember)
	give(Format{K: Special, Ends: true}, OpBroken)
	give(Format{Ends: true}, OpHalt)
	return formats
}()
