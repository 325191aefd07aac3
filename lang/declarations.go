package lang

import "strings"

// NoMain reports a run of a program that has no main.
func NoMain() Message {
	return say("E400", "there is no main function to run").
		fix("add fn main() { ... }")
}

// MainHasParameters reports a main with n parameters.
func MainHasParameters(n int) Message {
	return say("E401", "main takes no parameters but declares %d", n).
		fix("read the command line with args()")
}

// MainCanFail reports "or fail" on main.
func MainCanFail() Message {
	return say("E524", "main cannot be 'or fail'").
		fix("handle each failure in main with 'check'")
}

// BuiltinRedeclared reports an unprefixed function named as a core builtin.
func BuiltinRedeclared(name string) Message {
	return say("E204", "%s is a builtin, so this function could never be called", name).
		fix("rename the function")
}

// UnknownFunction reports a callee that does not exist. name is as the call
// spells it: "f" or "geo.f".
func UnknownFunction(name string) Message {
	m := say("E200", "unknown function %s", name)
	if alias, _, qualified := strings.Cut(name, "."); qualified {
		return m.fix("check that a file is first imported 'as %s' and declares this function", alias)
	}
	return m.fix("check the spelling, or import the file that declares it")
}

// UnknownEffect reports a name after "uses" that is no effect.
func UnknownEffect(function, name string) Message {
	return say("E300", "%s uses %s, which is not an effect", function, name).fix(theEffects)
}

const theEffects = "the effects are clock, declassify, env, ffi, fs, io, net, rand and tool"

// UndeclaredEffects reports a call that needs effects which the caller lacks.
// missing is sorted.
func UndeclaredEffects(caller, callee string, missing []string) Message {
	m := say("E300", "%s calls %s without declaring that it uses %s", caller, callee, commas(missing))
	if isLambda(caller) {
		return m.fix("an inline function is pure; make the call outside it")
	}
	return m.fix("add 'uses %s' to %s", commas(missing), caller)
}

func isLambda(function string) bool { return strings.Contains(function, "#") }

// EffectInClause reports a callee with effects in a clause. keyword is
// "requires", "ensures" or "invariant".
func EffectInClause(keyword, callee string) Message {
	return say("E310", "'%s' cannot call %s, which has effects", keyword, callee).
		fix("contracts and invariants may only call pure functions")
}

// TryInClause reports a "try" in a clause. keyword is as in [EffectInClause].
func TryInClause(keyword string) Message {
	return say("E310", "'%s' cannot use 'try'", keyword).
		fix("move the call into a function that handles the failure with 'check'")
}

// RecordNamedAsType reports a record named as a built-in type.
func RecordNamedAsType(name string) Message {
	return say("E507", "%s is a built-in type and cannot name a record", name).
		fix("rename the record")
}

// RecordNamedAsFunction reports a record that shares its name with a function.
func RecordNamedAsFunction(name string) Message {
	return say("E507", "%s names both a record and a function", name).
		fix("rename one of them")
}

// FieldDeclaredTwice reports the first field that a declaration repeats.
func FieldDeclaredTwice(record, field string) Message {
	return say("E507", "record %s declares field %s twice", record, field).
		fix("rename or remove one of them")
}

// InvalidType reports a written type that does not exist. written is the whole
// type, and owner a [Field], [Parameter], [Result] or [Variable].
func InvalidType(owner Place, written string) Message {
	return say("E500", "%s has the type %s, which does not exist", owner, clip(written)).
		fix("check the spelling, and declare a type variable with 'for any'").
		fix("the keys of a map are Text or Int")
}

// TypeVariableUnused reports a type variable that no parameter's type mentions.
func TypeVariableUnused(function, variable string) Message {
	return say("E540", "no parameter of %s mentions its type variable %s", function, variable).
		fix("use %s in a parameter's type, or take it out of 'for any'", variable)
}

// TypeVariableTaken reports a type variable named as a built-in type or a record.
func TypeVariableTaken(function, variable string) Message {
	return say("E541", "the type variable %s of %s is already a type", variable, function).
		fix("give it a name of its own, such as T")
}

// NamedAsAlias reports a parameter or variable named as an import's alias.
func NamedAsAlias(name string) Message {
	return say("E514", "%s names an import and cannot also name a variable", name).
		fix("rename the variable or the import")
}
