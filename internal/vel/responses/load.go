package responses

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lockstep/internal/sys/userfile"
)

// Load reads a file of responses: strict JSON of at most [MaxSize] bytes, which
// may begin with a byte-order mark.
func Load(path string) (*Player, error) {
	data, err := userfile.ReadText(path, MaxSize)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	var responses []response
	if err == nil {
		responses, err = parse(data)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the responses in %s: %w", path, err)
	}
	return &Player{responses: responses}, nil
}

func parse(data []byte) ([]response, error) {
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("it is empty")
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New("it is not UTF-8")
	}
	// First, since another format's keys would otherwise be called unknown.
	var head struct {
		Schema string `json:"schema"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, locate(err, data)
	}
	if head.Schema != schema {
		return nil, fmt.Errorf("its schema is %.80q, and must be %q", head.Schema, schema)
	}
	var doc document
	if err := json.Unmarshal(data, &doc, json.RejectUnknownMembers(true)); err != nil {
		return nil, locate(err, data)
	}
	if doc.Calls == nil {
		return nil, errors.New(`it has no list of "calls"`)
	}
	for i, r := range doc.Calls {
		if err := r.validate(); err != nil {
			return nil, fmt.Errorf("call %d: %w", i+1, err)
		}
	}
	return doc.Calls, nil
}

// locate words an error from decoding data by its line, and without Go's types.
func locate(err error, data []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("line %d: it is not strict JSON: %w", line(bad.ByteOffset), bad.Err)
	}
	bad, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, json.ErrUnknownName):
		return fmt.Errorf("line %d: unknown key %.80q", line(bad.ByteOffset), bad.JSONPointer.LastToken())
	case bad.JSONPointer == "":
		return errors.New("it is not a JSON object")
	}
	return fmt.Errorf("line %d: %s has the wrong type", line(bad.ByteOffset), bad.JSONPointer)
}

func (r response) validate() error {
	outcomes := 0
	for _, present := range []bool{r.Result != nil, r.Failed != "", r.Reached != ""} {
		if present {
			outcomes++
		}
	}
	switch {
	case !recorded(r.Builtin):
		return fmt.Errorf("its builtin is %.80q, and must be py, py_int, py_float or py_json", r.Builtin)
	case r.Call == nil:
		return errors.New(`it has no "call"`)
	case outcomes != 1:
		return errors.New(`it must have exactly one of "result", "failed" and "reached"`)
	}
	return nil
}
