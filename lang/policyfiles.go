package lang

import "fmt"

// This file words what can be wrong with a ceiling, a profile or a manifest.
// A file that cannot be read is described by its fault, one that is not JSON by
// [NotJSON], and a bad budget in it by [BadGrant] or [UnknownGrant].

// PolicyTooLarge is why a file of more than limit bytes is not read.
func PolicyTooLarge(limit int) string { return fmt.Sprintf("it is larger than %d bytes", limit) }

// PolicyNotUTF8 is why a file in another encoding is not read.
func PolicyNotUTF8() string { return "it is not UTF-8 text" }

// PolicyNotObject is why a file that holds another JSON value is bad.
func PolicyNotObject() string { return "it is not a JSON object" }

// WrongSchema is why a file whose "schema" is missing, or is not wanted, is bad.
func WrongSchema(wanted string) string { return fmt.Sprintf(`"schema" must be "%s"`, wanted) }

// UnknownKey is why a file with this key is bad. A key inside another is
// spelled with dots: "tools.send.price".
func UnknownKey(key string) string { return fmt.Sprintf(`unknown key "%s"`, clip(key)) }

// A Shape is what a key's value must be.
type Shape string

// The shapes, with the keys that have them.
const (
	ShapeText      Shape = "a string"                         // allow of a ceiling or profile; ceiling.unit
	ShapeName      Shape = "a string that is not empty"       // name
	ShapeBool      Shape = "true or false"                    // unsafe
	ShapeObject    Shape = "an object"                        // tools.T; ceiling
	ShapeTools     Shape = "an object with at least one tool" // tools
	ShapeResult    Shape = `"text" or "secret"`               // tools.T.result
	ShapeCost      Shape = "a number of at least 0"           // tools.T.cost; ceiling.cost
	ShapeCount     Shape = "a whole number of at least 0"     // ceiling.calls
	ShapeToolItems Shape = "a list of tool grants, one each"  // allow of a manifest
)

// WrongShape is why a file is bad when key, spelled as in [UnknownKey], has
// another shape or is required and missing.
func WrongShape(key string, wanted Shape) string {
	return fmt.Sprintf(`"%s" must be %s`, clip(key), wanted)
}

// BadManifest is why a manifest cannot be used.
func BadManifest(path, why string) string {
	return fmt.Sprintf("cannot use the manifest %s: %s", path, why)
}

// ToolMisnamed is why a manifest with a tool whose name is no word is bad.
func ToolMisnamed(name string) string { return fmt.Sprintf("'%s': %s", clip(name), BadToolName) }

// ToolReserved is why a manifest with files.read or files.open is bad.
func ToolReserved(name string) string { return "the tool name " + name + " is reserved" }

// BadArgumentSchema is why a manifest is bad when the schema checker refuses a
// tool's schema, for the reason given.
func BadArgumentSchema(tool, why string) string {
	return fmt.Sprintf(`in "tools.%s.arguments", %s`, clip(tool), clip(why))
}
