package vm

import (
	"strconv"
	"strings"
)

// notations has each operation's name, and then what a listing shows it to do.
// [listing.operand] fills in the words that start with $.
var notations = [256]string{
	OpNumber:  "Number $A = $bits",
	OpConst:   "Const $A = $const",
	OpMoveNum: "MoveNum $A = $B",
	OpMove:    "Move $A = $B",
	OpShare:   "Share $A",
	OpTag:     "Tag $A as $kind",

	OpAdd:     "Add $A = $B + $C",
	OpSub:     "Sub $A = $B - $C",
	OpMul:     "Mul $A = $B * $C",
	OpDiv:     "Div $A = $B / $C",
	OpMod:     "Mod $A = $B % $C",
	OpAddK:    "AddK $A = $B + $K",
	OpSubK:    "SubK $A = $B - $K",
	OpMulK:    "MulK $A = $B * $K",
	OpDivK:    "DivK $A = $B / $K",
	OpModK:    "ModK $A = $B % $K",
	OpShift:   "Shift $A = $B >> $K",
	OpMask:    "Mask $A = $B & $K",
	OpNeg:     "Neg $A = -$B",
	OpToFloat: "ToFloat $A = to_float($B)",

	OpAddF:    "AddF $A = $B + $C",
	OpSubF:    "SubF $A = $B - $C",
	OpMulF:    "MulF $A = $B * $C",
	OpDivF:    "DivF $A = $B / $C",
	OpAddFK:   "AddFK $A = $B + $float",
	OpMulFK:   "MulFK $A = $B * $float",
	OpMulAddF: "MulAddF $A = $B * $C + $K",
	OpNegF:    "NegF $A = -$B",

	OpJump:       "Jump goto $C",
	OpIfEq:       "IfEq if $A == $B goto $C",
	OpIfNe:       "IfNe if $A != $B goto $C",
	OpIfLt:       "IfLt if $A < $B goto $C",
	OpIfLe:       "IfLe if $A <= $B goto $C",
	OpIfEqK:      "IfEqK if $A == $K goto $C",
	OpIfNeK:      "IfNeK if $A != $K goto $C",
	OpIfLtK:      "IfLtK if $A < $K goto $C",
	OpIfLeK:      "IfLeK if $A <= $K goto $C",
	OpIfGtK:      "IfGtK if $A > $K goto $C",
	OpIfGeK:      "IfGeK if $A >= $K goto $C",
	OpIfMask:     "IfMask $if $A & $K == 0 goto $C",
	OpIfLtLength: "IfLtLength if $A < length($B) goto $C",
	OpIfEqF:      "IfEqF $if $A == $B goto $C",
	OpIfLtF:      "IfLtF $if $A < $B goto $C",
	OpIfLeF:      "IfLeF $if $A <= $B goto $C",
	OpIfLtFK:     "IfLtFK $if $A < $float goto $C",
	OpIfLeFK:     "IfLeFK $if $A <= $float goto $C",
	OpIfGtFK:     "IfGtFK $if $A > $float goto $C",
	OpIfGeFK:     "IfGeFK $if $A >= $float goto $C",
	OpIfEqText:   "IfEqText $if $A == $B goto $C",
	OpIfLtText:   "IfLtText $if $A < $B goto $C",
	OpIfEqual:    "IfEqual $if $A == $B goto $C",
	OpNext:       "Next $A += 1, if it < $B goto $C",
	OpNextK:      "NextK $A += 1, if it < $K goto $C",
	OpNextLength: "NextLength $A += 1, if it < length($B) goto $C",

	OpCall:         "Call $A = $callee, frame at $B",
	OpApply:        "Apply $A = $C, frame at $B",
	OpNative:       "Native $A = $native",
	OpCaptureNum:   "CaptureNum $A = captured number $K",
	OpCaptureRef:   "CaptureRef $A = captured object $K",
	OpReturnNum:    "ReturnNum $A",
	OpReturn:       "Return $A",
	OpReturnTagged: "ReturnTagged $A as $kind",
	OpFail:         "Fail $A",
	OpReason:       "Reason $A = why it failed",

	OpLength:  "Length $A = length($B)",
	OpConcat:  "Concat $A = $B + $C",
	OpJoin:    "Join $A = $B + $C",
	OpCodeAt:  "CodeAt $A = code_at($B, $C)",
	OpList:    "List $A = [] of $kind, with room for $K",
	OpGetNum:  "GetNum $A = get($B, $C)",
	OpGet:     "Get $A = get($B, $C)",
	OpPushNum: "PushNum $A = push($B, $C)",
	OpPush:    "Push $A = push($B, $C)",
	OpSetNum:  "SetNum $A = set_at($B, $C, $K)",
	OpSet:     "Set $A = set_at($B, $C, $K)",
	OpPop:     "Pop $A = pop($B)",
	OpSlice:   "Slice $A = slice($B, $C, $K)",

	OpMap:    "Map $A = {} with keys of $kind",
	OpLookup: "Lookup $A = get($B, $C)",
	OpGetOr:  "GetOr $A = get_or($B, $C, $K)",
	OpHas:    "Has $A = has($B, $C)",
	OpPut:    "Put $A = put($B, $C, $K)",
	OpKeys:   "Keys $A = keys($B)",

	OpRecord:   "Record $A = $shape",
	OpRebuild:  "Rebuild $A = $shape, reusing $B",
	OpClosure:  "Closure $A = $shape",
	OpFieldNum: "FieldNum $A = number $K of $B",
	OpFieldRef: "FieldRef $A = object $K of $B",

	OpStep:     "Step",
	OpCharge:   "Charge $A",
	OpRecall:   "Recall if the memo at $A serves goto $C",
	OpRemember: "Remember the memo at $A",
	OpClauses:  "Clauses += $K",
	OpNeedSet:  "NeedSet $A, or $const is unset",
	OpNoResult: "NoResult",
	OpBroken:   "Broken showing $shown",
	OpHalt:     "Halt",
}

// String returns the name of op, without its "Op".
func (op Op) String() string {
	if name, _, _ := strings.Cut(notations[op], " "); name != "" {
		return name
	}
	return strconv.Itoa(int(op))
}

var kindNames = [kindMoney]string{
	KindAny: "any", KindText: "Text", KindList: "List", KindMap: "Map", KindRecord: "record",
	KindFunc: "fn", KindInt: "Int", KindFloat: "Float", KindBool: "Bool", KindHandle: "Handle",
}

func (k Kind) name() string {
	if k >= kindMoney {
		return "Money of " + k.currency().Code()
	}
	return kindNames[k]
}
