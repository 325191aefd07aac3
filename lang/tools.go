package lang

import (
	"fmt"
	"strings"
)

// NoManifest reports a tool call in a run that has no manifest.
func NoManifest(builtin, tool string) Message {
	return say("E320", "%s cannot call '%s': this run offers no tools", builtin, clip(tool)).
		fix("give a manifest with --tools")
}

// ToolNotOffered reports a tool that the manifest lacks. offered is sorted.
func ToolNotOffered(builtin, tool string, offered []string) Message {
	return say("E320", "%s cannot call '%s': the tools offered are %s", builtin, clip(tool), clip(commas(offered))).
		fix("check the spelling against the manifest")
}

// BadToolArguments reports arguments that cannot be sent. why is
// [PolicyTooLarge], [NotJSON], [PolicyNotObject] or the schema checker's reason.
func BadToolArguments(tool, why string) Message {
	return say("E323", "bad arguments for the tool %s: %s", tool, clip(why)).
		fix("give a JSON object that fits the tool's schema in the manifest")
}

// SecretTool reports a call through "tool" of a tool that the manifest, or its
// reply, marks as secret.
func SecretTool(tool string) Message {
	return say("E323", "the tool %s gives a secret", tool).fix("call it with tool_secret")
}

// A Grantor is one of the two things that must allow a tool call.
type Grantor string

// The grantors, in the order in which they are asked.
const (
	TheBudget   Grantor = "the budget"
	TheManifest Grantor = "the manifest"
)

// ToolNotGranted reports a tool that by does not grant.
func ToolNotGranted(tool string, by Grantor) Message {
	return say("E321", "%s does not grant the tool %s", by, tool).
		fix("if you trust the program with it, add tool:%s to %s", tool, by)
}

// ArgumentNotHeld reports a held argument that is missing or does not match.
// patterns are sorted and unescaped.
func ArgumentNotHeld(tool, argument string, patterns []string, by Grantor) Message {
	return say("E321", "%s holds the argument %s of the tool %s to %s", by, argument, tool, clip(strings.Join(patterns, " or "))).
		fix("give a value that matches, or add a pattern to %s", by)
}

// ToolCountSpent reports a call past a count for this one tool.
func ToolCountSpent(tool string, number, limit int64, by Grantor) Message {
	return say("E322", "this would be call %d of the tool %s, and %s allows %d", number, tool, by, limit).
		fix("raise the count in %s", by)
}

// ToolTotalSpent reports a call past a count for all tools, or past the
// manifest's ceiling on calls.
func ToolTotalSpent(tool string, number, limit int64, by Grantor) Message {
	return say("E322", "%s would be tool call %d, and %s allows %d", tool, number, by, limit).
		fix("raise the count in %s", by)
}

// ToolCostSpent reports a call that would take the cost past the manifest's
// ceiling. total and limit are Floats in their written form.
func ToolCostSpent(tool, total, limit, unit string) Message {
	return say("E322", "the tool %s would bring the cost to %s %s, and the manifest allows %s", tool, total, clip(unit), limit).
		fix("raise ceiling.cost in the manifest")
}

// What can be wrong with a tool's reply, in the order tested. None quotes the
// reply, which may hold a secret.
const (
	ReplyNotObject = "the reply is not a JSON object"
	ReplyWrongID   = "the reply has another id"
	ReplyAmbiguous = `the reply must have exactly one of "result" and "error"`
	ReplyBadCost   = "the reply's cost is not a number of at least 0"
)

// ExchangeBroken reports a tool call whose answer failed, or whose reply is wrong.
func ExchangeBroken(id int, why string) Message {
	return say("E324", "the host broke the exchange at tool call %d: %s", id, clip(why)).
		fix("answer each call with one line of JSON that has its id, and a result or an error")
}

// ToolFailed is why a tool call fails on a reply with an error. It keeps the
// first 300 characters.
func ToolFailed(tool, message string) string {
	return fmt.Sprintf("the tool %s failed: %.300s", tool, message)
}
