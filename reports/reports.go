// Package reports writes a gate.Result for people and for programs.
//
// Everything in a result may come from a program or a side, so every format
// keeps it as text.
package reports

import (
	"bytes"
	_ "embed"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/gate"
	"lockstep/internal/sys/printable"
)

// Schema names the format that [JSON] writes.
const Schema = "lockstep.report/1"

// JSONSchema is the JSON Schema of that format.
//
//go:embed report.schema.json
var JSONSchema string

// A report is a result as JSON has it.
type report struct {
	Schema string `json:"schema"`
	*gate.Result
}

// Read returns the result in a report that [JSON] wrote.
func Read(data []byte) (*gate.Result, error) {
	r := report{Result: new(gate.Result)}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &r); err != nil {
		return nil, fmt.Errorf("it is not a %s report: %w", Schema, err)
	}
	if r.Schema != Schema {
		return nil, fmt.Errorf("its schema is %q, not %q", r.Schema, Schema)
	}
	return r.Result, nil
}

// JSON writes the whole result, as [JSONSchema] describes it. A byte
// that is not UTF-8 is written \xNN, so that texts which differ still do.
func JSON(w io.Writer, result *gate.Result) error {
	text := json.MarshalToFunc(func(enc *jsontext.Encoder, s string) error {
		return enc.WriteToken(jsontext.String(printable.UTF8(s)))
	})
	err := json.MarshalWrite(w, report{Schema, result}, json.WithMarshalers(text), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, "\n")
	return err
}
