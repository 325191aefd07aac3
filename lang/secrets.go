package lang

// Redacted is shown in the place of a value whose type carries a secret.
const Redacted = "<secret>"

// HMACReason is the reason recorded for each HMAC.
const HMACReason = "hmac signature"

const howToDeclassify = `if it may be known, say why: declassify(value, "reason")`

// SecretEscapes reports a value that carries a secret, at an [Argument] of a
// builtin that has an effect or can fail, or as a [FailReason].
func SecretEscapes(place Place, typ string) Message {
	return say("E560", "%s may not carry a secret, but is %s", place, clip(typ)).fix(howToDeclassify)
}

// SecretInTypeVariable reports the first type variable, by name, that a call
// binds to a type which carries a secret.
func SecretInTypeVariable(callee, variable, typ string) Message {
	return say("E560", "the type variable %s of %s may not carry a secret, but would be %s", variable, callee, clip(typ)).
		fix("a generic function could print it; declare the parameter as Secret of %s", variable)
}

// SecretCondition reports a condition that carries a secret.
func SecretCondition(typ string) Message {
	return say("E563", "a condition may not carry a secret, but is %s", clip(typ)).fix(howToDeclassify)
}

// SecretGuardsEffect reports an "and" or "or" whose left side carries a secret
// and whose right side has effects.
func SecretGuardsEffect(operator string) Message {
	return say("E563", "a secret on the left of '%s' would decide whether the effects on its right happen", operator).
		fix("give the right side a name with 'let' first")
}

// DeclassifyNeedsSecret reports declassify of something that is not itself a Secret.
func DeclassifyNeedsSecret(found string) Message {
	return say("E561", "declassify takes a Secret, not %s", clip(found)).
		fix("declassify the secret itself, not a list or record that holds it")
}

// DeclassifyNeedsReason reports a reason that is blank or no literal.
func DeclassifyNeedsReason() Message {
	return say("E561", "the reason of declassify must be a text in quotes that is not blank").
		fix("write it in the call, so that an audit can show it")
}

// KeyNotSecret reports the key of an HMAC builtin.
func KeyNotSecret(builtin, found string) Message {
	return say("E561", "the key of %s must be Secret of Text, not %s", builtin, clip(found)).
		fix("get the key from env, read_file_secret or tool_secret")
}

// SecretFormatCount stands for [FormatCount] where the template is a Secret.
func SecretFormatCount(values int) Message {
	return say("E406", "the template has %s {} but is given %s", Redacted, count(values, "value")).
		fix("give one value for each {}")
}
