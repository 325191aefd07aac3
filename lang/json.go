package lang

import "fmt"

// A JSONFlaw is a way in which a document is not JSON. docs/sabline/spec/builtins.md says
// where each is reported.
type JSONFlaw string

// The flaws. The last two are found only in strict reading.
const (
	JSONWantsValue JSONFlaw = "Expecting value"
	JSONWantsKey   JSONFlaw = "Expecting property name enclosed in double quotes"
	JSONWantsColon JSONFlaw = "Expecting ':' delimiter"
	JSONWantsComma JSONFlaw = "Expecting ',' delimiter"
	JSONExtraData  JSONFlaw = "Extra data"
	JSONUnclosed   JSONFlaw = "Unterminated string"
	JSONControl    JSONFlaw = "Invalid control character"
	JSONBadEscape  JSONFlaw = "Invalid escape"
	JSONLongNumber JSONFlaw = "Exceeds the limit (4300 digits) for an integer"
	JSONTooDeep    JSONFlaw = "Exceeds the limit (1000 levels) for nesting"

	JSONHugeNumber  JSONFlaw = "Number out of range"
	JSONRepeatedKey JSONFlaw = "Repeated key"
)

// NotJSON is why a document cannot be read. line and column count from 1 and
// offset from 0, in code points; only a line feed ends a line.
func NotJSON(flaw JSONFlaw, line, column, offset int) string {
	return fmt.Sprintf("not JSON: %s: line %d column %d (char %d)", flaw, line, column, offset)
}

// NoSuchStep is why a reader fails when a step of its path leads nowhere.
func NoSuchStep(path, step string) string {
	return fmt.Sprintf("the JSON has no '%s' on the path '%s'", clip(step), clip(path))
}

// JSONNotInt is why json_int fails on the value that it found.
func JSONNotInt(path string) string { return fmt.Sprintf("the JSON at '%s' is not an Int", clip(path)) }

// JSONNotFloat is why json_float fails on the value that it found.
func JSONNotFloat(path string) string {
	return fmt.Sprintf("the JSON at '%s' is not a Float", clip(path))
}

// JSONNoLength is why json_len fails on the value that it found.
func JSONNoLength(path string) string {
	return fmt.Sprintf("the JSON at '%s' has no length", clip(path))
}

// NoJSONForm reports, at run time, that json_of has met a function or a handle.
func NoJSONForm() Message {
	return say("E501", "json_of cannot write a function or a Handle").
		fix("leave it out of the value, or write it with to_text")
}
