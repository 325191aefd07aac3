package lang

import "fmt"

// ModuleNotGranted reports a module outside the ffi grants: the first component
// of the one named, or the one that the host reached.
func ModuleNotGranted(builtin, module string) Message {
	return say("E311", "%s may not use the module '%s': no ffi grant permits it", builtin, clip(module)).
		fix("if you trust the program with all that the module can do, add ffi:%s to --allow", clip(module))
}

// PrivateAttribute reports the first attribute that starts with an underscore.
func PrivateAttribute(builtin, attribute string) Message {
	return say("E311", "%s may not use the attribute '%s'", builtin, clip(attribute)).
		fix("no grant reaches a name that starts with _")
}

// Unrecorded reports a Python call that the host's recorded responses do not hold.
func Unrecorded(builtin, how string) Message {
	return say("E616", "%s departs from the recorded responses: %s", builtin, clip(how)).
		fix("give the run the arguments and input that it had, or record it again")
}

// PythonFailed is why a builtin of the py family fails when the host's answer does.
func PythonFailed(builtin, why string) string {
	return fmt.Sprintf("%s failed: %s", builtin, clip(why))
}

// PythonWrongResult is why py_int, py_float or py_new fails on an answer that is
// not of its type: "Int", "Float" or "Handle".
func PythonWrongResult(builtin, typ string) string {
	return PythonFailed(builtin, "the result is no "+typ)
}
