// Package userfile reads text files as people save them.
package userfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Clean returns data without a leading byte-order mark, and with LF for CRLF.
func Clean(data []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
}

// DecodeTOML decodes data into v. An unknown key is an error, and errors name
// their line.
func DecodeTOML(data []byte, v any) error {
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(v)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: unknown key %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

// DecodeVersioned is DecodeTOML for a file as it was saved, whose key "schema"
// must name its format. So an empty file is an error, and not all the defaults.
func DecodeVersioned(data []byte, schema string, v any) error {
	data = Clean(data)
	// First, since a later format's keys would otherwise be called unknown.
	var head struct{ Schema string }
	if toml.Unmarshal(data, &head) == nil && head.Schema != "" && head.Schema != schema {
		return fmt.Errorf("its schema is %q, and this program reads %q", head.Schema, schema)
	}
	if err := DecodeTOML(data, v); err != nil || head.Schema != "" {
		return err
	}
	return fmt.Errorf("it must begin with schema = %q", schema)
}
