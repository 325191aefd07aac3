package userfile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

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
		return syntaxError(data, bad)
	}
	return err
}

func syntaxError(data []byte, bad *toml.DecodeError) error {
	line, column := bad.Position()
	// The decoder names only the first byte of a character, such as a no-break space
	// or a curly quote that was copied from a web page.
	rest := bytes.SplitN(data, []byte("\n"), line)[line-1][column-1:]
	if r, size := utf8.DecodeRune(rest); size > 1 && strings.Contains(bad.Error(), "U+") {
		return fmt.Errorf("line %d: the character %#U may only be inside plain quotes or a comment", line, r)
	}
	return fmt.Errorf("line %d: %s", line, strings.TrimPrefix(bad.Error(), "toml: "))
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
