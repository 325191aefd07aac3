// Package schematest lets tests hold a document to a JSON Schema, with a
// validator that shares nothing with the code under test.
package schematest

import (
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Validate returns every way in which document breaks schema. Both are JSON.
func Validate(schema, document string) error {
	rules, err := jsonschema.UnmarshalJSON(strings.NewReader(schema))
	if err != nil {
		return err
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", rules); err != nil {
		return err
	}
	compiled, err := compiler.Compile("schema.json")
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(document))
	if err != nil {
		return err
	}
	return compiled.Validate(value)
}
