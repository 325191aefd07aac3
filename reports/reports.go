// Package reports writes a gate.Result for people and for programs.
//
// Everything in a result may come from a program or a side, so every format
// keeps it as text.
package reports

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/gate"
)

// Schema names the format that [JSON] writes.
const Schema = "lockstep.report/1"

// JSON writes the whole result. Invalid UTF-8 in it becomes U+FFFD.
func JSON(w io.Writer, result *gate.Result) error {
	report := struct {
		Schema string `json:"schema"`
		*gate.Result
	}{Schema, result}
	if err := json.MarshalWrite(w, report, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}
