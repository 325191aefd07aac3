package lang

// A Doubt is why a loop is not shown to end.
type Doubt string

// The doubts, in the order in which they are tested.
const (
	NoCounter  Doubt = "its condition compares no variable that its body changes"
	BoundMoves Doubt = "its bound is not plainly the same on every turn"
	NotStepped Doubt = "not every turn takes exactly one step toward its bound"
)

// LoopUnshown reports a loop, in a strict check.
func LoopUnshown(function string, doubt Doubt) Message {
	return say("E612", "a loop in %s is not shown to end: %s", function, doubt).
		fix("count by one toward a bound that is bound with 'let' before the loop")
}

// ComputedModule is an audit's warning about a program with ffi_any.
func ComputedModule() string {
	return "a Python module's name is computed, so the budget shown may not be enough"
}
