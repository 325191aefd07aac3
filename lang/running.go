package lang

// VariableUnset reports a read or call of a variable whose binding never ran.
func VariableUnset(name string) Message {
	return say("E402", "%s has no value: the statement that binds it did not run", name).
		fix("give it a value before the branch or loop that binds it")
}

// NoResult reports a function with a result type that reached its end.
func NoResult(function string) Message {
	return say("E503", "%s reached its end without returning a value", function).
		fix("end every path through it with 'return'")
}

// DivisionByZero reports a zero divisor. operation is "/", "%" or "percent_of".
func DivisionByZero(operation string) Message {
	return say("E403", "division by zero in '%s'", operation).
		fix("test the divisor first, or use div_or_fail or mod_or_fail")
}

// Overflow reports a result that is no Int. operation is the operator, with
// "-" for negation too, or the builtin's name.
func Overflow(operation string) Message {
	return say("E407", "the result of '%s' does not fit in an Int", operation).fix(intRange)
}

// BadExitStatus reports exit_with outside 0 to 255.
func BadExitStatus(status int64) Message {
	return say("E408", "%d is not an exit status", status).
		fix("exit_with takes 0 to 255")
}

// OutOfRange reports a bad position given to "get" on a list or to "code_at".
func OutOfRange(builtin string, position, length int64) Message {
	return say("E602", "%s: position %d is out of range for length %d", builtin, position, length).
		fix("positions run from 0 to one less than the length")
}

// SecretOutOfRange stands for [OutOfRange] where an argument's type is a Secret.
func SecretOutOfRange(builtin string) Message {
	return say("E602", "%s: position %s is out of range for length %[2]s", builtin, Redacted).
		fix("positions run from 0 to one less than the length")
}

// BadRandomBound reports random(n) with n below 1.
func BadRandomBound(n int64) Message {
	return say("E405", "random needs a bound of at least 1, not %d", n).
		fix("random(n) gives a number from 0 to n - 1")
}

// NoMessages reports hmac_sha256_chain of an empty list.
func NoMessages() Message {
	return say("E609", "hmac_sha256_chain needs at least one message").
		fix("test the list's length first")
}

// NoAnswer reports "ask" at the end of input.
func NoAnswer() Message {
	return say("E607", "ask reached the end of input").
		fix(`use read_line, which gives "" at the end of input`)
}

// EmptySeparator reports "split" with an empty separator.
func EmptySeparator() Message {
	return say("E609", "split needs a separator that is not empty").
		fix("use chars to take a text apart")
}

// CallTooDeep reports a call of function made when limit bodies, or limit
// contract clauses, are already active.
func CallTooDeep(function string, limit int) Message {
	return say("E609", "calling %s would nest more than %d calls", function, limit).
		fix("make sure that the recursion ends, or turn it into a loop")
}

// ValueTooDeep reports a value nested too deeply to write or compare.
func ValueTooDeep(limit int) Message {
	return say("E609", "a value is nested more than %d levels deep", limit).
		fix("keep the items in a flat list")
}

// TextTooLong reports a Text that would be longer than limit bytes.
func TextTooLong(limit int) Message {
	return say("E611", "this would make a text longer than %d MiB", limit>>20).
		fix("write the output in pieces")
}

// RequiresBroken reports a false "requires". docs/sabline/spec/running.md defines the
// clause's text and the values shown.
func RequiresBroken(function, clause string, values []Binding) Message {
	return say("E600", "%s requires %s%s", function, clip(clause), bindings(values)).
		fix("change the call so that this holds")
}

// EnsuresBroken reports a false "ensures", as [RequiresBroken] does.
func EnsuresBroken(function, clause string, values []Binding) Message {
	return say("E601", "%s fails to ensure %s%s", function, clip(clause), bindings(values)).
		fix("correct the function or its promise")
}

// InvariantBroken reports a false "invariant", as [RequiresBroken] does.
func InvariantBroken(function, clause string, values []Binding) Message {
	return say("E704", "a loop in %s breaks its invariant %s%s", function, clip(clause), bindings(values)).
		fix("an invariant must hold before the loop and after every turn")
}

// StepLimit is how a host reports a run that its step limit stopped. The run
// document gives a line but no file.
func StepLimit(line int) Message {
	return say("E610", "the run reached its step limit at line %d", line).
		fix("look for a loop that does not end, or raise --max-steps")
}

// SizeLimit is as [StepLimit], for the size limit.
func SizeLimit(line int) Message {
	return say("E611", "the run reached its size limit at line %d", line).
		fix("look for a value that keeps growing, or raise --max-size")
}
