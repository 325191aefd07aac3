package guard

import (
	"slices"

	"lockstep/lang"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/jsondoc"
	"lockstep/reference/internal/value"
)

// A grantor is one of the two budgets that must allow a tool call: the run's,
// or the manifest's. Each method that gives a message is one objection that it
// may have to a call, and gives nil if it has not.
type grantor struct {
	name  lang.Grantor
	allow *budget.Budget
}

func (by grantor) toolMissing(tool string) *lang.Message {
	if !by.allow.GrantsTool(tool) {
		return new(lang.ToolNotGranted(tool, by.name))
	}
	return nil
}

func (by grantor) argumentUnmatched(tool string, arguments jsondoc.Object) *lang.Message {
	for _, argument := range by.allow.HeldArguments(tool) {
		patterns := by.allow.Patterns(tool, argument)
		if matching(patterns, arguments.Field(argument)) == nil {
			return new(lang.ArgumentNotHeld(tool, argument, patterns, by.name))
		}
	}
	return nil
}

// countSpent is given the number that the call would have among those of its tool.
func (by grantor) countSpent(tool string, number int64) *lang.Message {
	if limit, exhausted := by.allow.Exhausted(budget.Tool(tool), number); exhausted {
		return new(lang.ToolCountSpent(tool, number, limit, by.name))
	}
	return nil
}

// totalSpent is given the number that the call would have among those of all tools.
func (by grantor) totalSpent(tool string, number int64) *lang.Message {
	if limit, exhausted := by.allow.Exhausted(budget.Plain("tool"), number); exhausted {
		return new(lang.ToolTotalSpent(tool, number, limit, by.name))
	}
	return nil
}

// heldTo spells, for a receipt, each hold that a permitted call has met. It
// escapes nothing, and leaves out repeats.
func heldTo(tool string, arguments jsondoc.Object, grantors ...grantor) []string {
	holds := []string{}
	for _, by := range grantors {
		for _, argument := range by.allow.HeldArguments(tool) {
			for _, pattern := range matching(by.allow.Patterns(tool, argument), arguments.Field(argument)) {
				hold := "tool:" + tool + ":" + argument + "=" + pattern
				if !slices.Contains(holds, hold) {
					holds = append(holds, hold)
				}
			}
		}
	}
	return holds
}

// matching returns the first pattern that matches an argument or, if that is a
// list, the first for each item. It returns nil unless there is something to
// match and all of it matches.
func matching(patterns []string, argument value.Value) (matched []string) {
	items := []value.Value{argument}
	if list, ok := argument.(*value.List); ok {
		items = list.Items
	}
	for _, item := range items {
		if !isScalar(item) {
			return nil
		}
		first := slices.IndexFunc(patterns, func(pattern string) bool { return budget.Matches(pattern, jsondoc.Content(item)) })
		if first < 0 {
			return nil
		}
		matched = append(matched, patterns[first])
	}
	return matched
}

// isScalar reports whether a part of a document is a string, a number or a Bool.
func isScalar(v value.Value) bool {
	switch v.(type) {
	case value.Text, value.Numeral, value.Float, value.Bool:
		return true
	default:
		return false
	}
}
