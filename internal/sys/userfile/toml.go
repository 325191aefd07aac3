package userfile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// DecodeTOML decodes a file, as it was saved, into v. An unknown key is an error.
// An error names its line, and the key and what is allowed there.
func DecodeTOML(data []byte, v any) error {
	if IsUTF16(data) {
		return ErrUTF16
	}
	data = Clean(data)
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(v)
	if err == nil {
		return nil
	}
	if mistake := findMistake(data, reflect.TypeOf(v)); mistake != nil {
		return mistake
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("line %d: %s", line, strings.TrimPrefix(bad.Error(), "toml: "))
	}
	return err
}

// DecodeVersioned is [DecodeTOML] for a file whose key "schema" must name its
// format. So an empty file is an error, and not all the defaults.
func DecodeVersioned(data []byte, schema string, v any) error {
	// First, since a later format's keys would otherwise be called unknown.
	var head struct{ Schema string }
	if toml.Unmarshal(Clean(data), &head) == nil && head.Schema != "" && head.Schema != schema {
		return fmt.Errorf("its schema is %q, and this program reads %q", head.Schema, schema)
	}
	if err := DecodeTOML(data, v); err != nil || head.Schema != "" {
		return err
	}
	return fmt.Errorf("it must begin with schema = %q", schema)
}
