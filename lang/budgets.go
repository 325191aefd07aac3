package lang

import "fmt"

// EffectNotGranted reports a builtin whose effect the budget lacks. budget is
// the canonical text.
func EffectNotGranted(builtin, effect, budget string) Message {
	return say("E310", "%s needs %s, which the budget '%s' does not grant", builtin, effect, budget).
		fix("if you trust the program with it, add %s to --allow", effect)
}

// CountSpent reports an operation of effect, "fs" or "net", past its count.
func CountSpent(builtin, effect string, number, limit int64) Message {
	return say("E315", "%s would be %s operation %d, and the budget allows %d", builtin, effect, number, limit).
		fix("raise the smallest @N among the %s grants", effect)
}

// AfterTaint turns a refusal of a tainted run into one that says so. line is
// that of the call which tainted it.
func AfterTaint(refusal Message, line int) Message {
	refusal.Fixes = nil
	return refusal.fix("the untrusted answer at line %d narrowed the budget; do this before that call", line)
}

// UnknownGrant is why a budget with this item, trimmed, does not parse, if it
// is of no known form.
func UnknownGrant(item string) string { return BadGrant(item, theEffects) }

// UnknownDenial is why a denial of this item, trimmed, does not parse.
func UnknownDenial(item string) string {
	return fmt.Sprintf("cannot deny '%s': %s", clip(item), theEffects)
}

// A GrantFlaw is a way in which an item of a budget is wrong.
// docs/sabline/spec/budgets.md gives the order in which they are looked for.
type GrantFlaw string

// The flaws.
const (
	BadCount     GrantFlaw = "a count is one @ and up to 4300 digits, at the end; write any other @ as %40"
	BadModule    GrantFlaw = "a module has a name, with no @ in it and no space around it"
	BadDirection GrantFlaw = "write fs, fs:read, fs:write, fs:read:PATH or fs:write:PATH"
	BadPath      GrantFlaw = "a path is UTF-8 text that is not empty, holds no NUL and does not end in a space"
	BadHost      GrantFlaw = "write net:HOST or net:HOST:PORT, with no scheme or path, and an IPv6 address in brackets"
	BadPort      GrantFlaw = "a port is from 1 to 65535"
	BadWildcard  GrantFlaw = "a wildcard is *. and then a name of two labels or more, as in *.example.org"
	BadToolName  GrantFlaw = "a tool's name is letters, digits, _, . and -, and starts with a letter or _"
	BadHold      GrantFlaw = "hold an argument as tool:NAME:ARGUMENT=PATTERN, with no ** in the pattern"
	CountedHold  GrantFlaw = "a pattern takes no count; give tool:NAME@N apart, or write this @ as %40"
)

// BadGrant is why a budget with this item, trimmed, does not parse.
func BadGrant(item string, flaw GrantFlaw) string {
	return fmt.Sprintf("cannot allow '%s': %s", clip(item), flaw)
}

// An Excess is the first way in which one budget goes past another.
// docs/sabline/spec/budgets.md defines it.
type Excess struct {
	Effect string
	Grant  string // as in canonical text, without a count
	Limit  string // the other budget's count, if that is what Grant goes past
}

// String is why the one budget is not within the other.
func (e Excess) String() string {
	if e.Limit != "" {
		return fmt.Sprintf("%s with no count, or one above %s, is not covered", clip(e.Grant), clip(e.Limit))
	}
	return clip(e.Grant) + " is not covered"
}

// PastCeiling reports a budget that a ceiling does not cover. ceiling is its
// canonical text, and fitting that of the budget's meet with every ceiling that
// is not broken.
func PastCeiling(path, ceiling string, excess Excess, fitting string) Message {
	return say("E325", "the budget asks for more %s than the ceiling %s allows: %s by '%s'", excess.Effect, path, excess, ceiling).
		fix("ask for less; the budget '%s' would fit", fitting).
		fix("or ask whoever keeps %s to widen it", path)
}

// CeilingBroken reports a ceiling that cannot be used, and why.
func CeilingBroken(path, why string) Message {
	return say("E325", "the ceiling %s is broken, so nothing may run: %s", path, why).
		fix("ask whoever keeps it to mend it; 'vel ceiling' shows what is installed")
}

// UnknownProfile is why a profile that is not built in cannot be used.
func UnknownProfile(name string) string {
	return fmt.Sprintf("unknown profile '%s': the profiles are locked-down, default and trusted; give a file as ./NAME", clip(name))
}

// BadProfile is why a profile's file cannot be used.
func BadProfile(path, why string) string {
	return fmt.Sprintf("cannot use the profile %s: %s", path, why)
}

// NeedsUnsafe is why a profile with this grant, "ffi" or the first "ffi:MODULE"
// that reaches the system, is bad without the mark.
func NeedsUnsafe(grant string) string {
	return grant + ` reaches the whole system, so the profile needs "unsafe": true`
}

// MayNotBeUnsafe is why a profile of this name is bad with the mark.
func MayNotBeUnsafe(name string) string { return "a profile named " + name + " may not be unsafe" }

// LoosensProfile is why a budget cannot override the named profile, whose
// canonical text is budget.
func LoosensProfile(name, budget string, excess Excess) string {
	return fmt.Sprintf("--allow may only narrow the profile %s: %s by '%s'", clip(name), excess, budget)
}

// OverrideNamesCredentials is why a budget with this grant, as in canonical text
// without a count, cannot override the named profile.
func OverrideNamesCredentials(name, grant string) string {
	return fmt.Sprintf("--allow may only narrow the profile %s: %s names credentials that it does not", clip(name), clip(grant))
}
