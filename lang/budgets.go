package lang

import "fmt"

// EffectNotGranted reports a builtin whose effect the budget lacks. budget is
// the canonical text.
func EffectNotGranted(builtin, effect, budget string) Message {
	return say("E310", "%s needs %s, which the budget '%s' does not grant", builtin, effect, budget).
		fix("if you trust the program with it, add %s to --allow", effect)
}

// UnknownGrant is why a budget with this item, trimmed, does not parse.
func UnknownGrant(item string) string {
	return fmt.Sprintf("cannot allow '%s': %s", clip(item), theEffects)
}

// UnknownDenial is why a denial of this item, trimmed, does not parse.
func UnknownDenial(item string) string {
	return fmt.Sprintf("cannot deny '%s': %s", clip(item), theEffects)
}
