package toolschema

import (
	"fmt"
	"testing"
)

func TestCheck(t *testing.T) {
	// Each schema is that of the one argument, a.
	tests := []struct{ schema, value, want string }{
		{`{"type":"integer"}`, `2`, ""},
		{`{"type":"integer"}`, `2.0`, "arguments.a must be of type integer, not number"},
		{`{"type":"number"}`, `2`, ""},
		{`{"type":["string","null"]}`, `true`, "arguments.a must be of type string or null, not boolean"},
		{`{"const":[1,{"b":null}]}`, `[1.0,{"b":null}]`, ""},
		{`{"const":null}`, `"null"`, "arguments.a must be the schema's const"},
		{`{"enum":[1,"x"]}`, `true`, "arguments.a must be one of the schema's enum"},
		{`{"minLength":2,"maxLength":2}`, `"é😀"`, ""},
		{`{"minLength":2}`, `"é"`, "arguments.a must have a length of at least 2"},
		{`{"maxLength":0}`, `[1]`, ""},
		{`{"minimum":0.5}`, `0`, "arguments.a must be at least 0.5"},
		{`{"maximum":9007199254740992}`, `9007199254740993`, "arguments.a must be at most 9007199254740992"},
		{`{"maxItems":1,"items":{"type":"null"}}`, `[1,2]`, "arguments.a must have a length of at most 1"},
		{`{"items":{"items":{"type":"null"}}}`, `[[],[null,1]]`, "arguments.a[1][1] must be of type null, not integer"},
		{`{"required":["b"]}`, `{"c":1}`, "arguments.a.b is required"},
		{`{}`, `{"b":1}`, "arguments.a.b is not in the schema"},
		{`{"properties":{"z":{"type":"null"}}}`, `{"b":1,"z":1}`, "arguments.a.z must be of type null, not integer"},
		{`{"additionalProperties":true}`, `{"b":{"c":[{"d":1}]}}`, ""},
		{`{"additionalProperties":{"type":"string"}}`, `{"b":1}`, "arguments.a.b must be of type string, not integer"},
	}
	for _, tt := range tests {
		s, err := Compile(fmt.Sprintf(`{"title":1,"properties":{"a":%s}}`, tt.schema))
		if err == nil {
			err = s.Check(fmt.Sprintf(`{"a":%s}`, tt.value))
		}
		if err == nil && tt.want != "" || err != nil && err.Error() != tt.want {
			t.Errorf("%s against %s: got %v, want %q", tt.value, tt.schema, err, tt.want)
		}
	}
}

func TestABadSchemaNamesItsKeyword(t *testing.T) {
	for schema, want := range map[string]string{
		`[]`:                                  `the schema must be an object`,
		`{"type":"string"}`:                   `"type" must be "object"`,
		`{"type":[]}`:                         `"type" must be one or a list of object, array, string, integer, number, boolean and null`,
		`{"properties":{"a":{"pattern":""}}}`: `"properties.a.pattern" is not a keyword`,
		`{"properties":{"a":true}}`:           `"properties.a" must be a schema`,
		`{"minItems":-1}`:                     `"minItems" must be a whole number of at least 0`,
		`{"maximum":"1"}`:                     `"maximum" must be a number`,
		`{"enum":[]}`:                         `"enum" must be a list that is not empty`,
		`{"required":[1,"a"]}`:                `"required" must be a list of names`,
		`{"additionalProperties":null}`:       `"additionalProperties" must be a schema`,
	} {
		if _, err := Compile(schema); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", schema, err, want)
		}
	}
}
