package policy

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"lockstep/lang"
	"lockstep/protocol"
	"lockstep/reference/internal/budget"
	"lockstep/reference/internal/jsondoc"
	"lockstep/reference/internal/value"
)

// A section is an object in a ceiling, a profile or a manifest.
type section struct {
	jsondoc.Object
	prefix string // what messages put before its keys: "" or, say, "tools.send."
}

// open makes the tests that all three files share. The file's schema must be
// one of schemas, of which the first is current, and its other keys among keys.
func open(file protocol.File, schemas []string, keys ...string) (section, error) {
	switch {
	case file.Fault != "":
		return section{}, errors.New(file.Fault)
	case len(file.Data) > protocol.MaxPolicy:
		return section{}, errors.New(lang.PolicyTooLarge(protocol.MaxPolicy))
	case !utf8.Valid(file.Data):
		return section{}, errors.New(lang.PolicyNotUTF8())
	}
	object, err := jsondoc.ReadObject(strings.TrimPrefix(string(file.Data), "\uFEFF"), jsondoc.Unique)
	if err != nil {
		return section{}, err
	}
	top := section{Object: object}
	if schema, _ := top.text("schema"); !slices.Contains(schemas, schema) {
		return section{}, errors.New(lang.WrongSchema(schemas[0]))
	}
	return top, top.only(append(keys, "schema", "description")...)
}

// digest returns the SHA-256 of a file, of which a host need send only one byte
// past the limit.
func digest(file protocol.File) string {
	return fmt.Sprintf("%x", sha256.Sum256(file.Data[:min(len(file.Data), protocol.MaxPolicy+1)]))
}

// only tests that s has no other keys.
func (s section) only(keys ...string) error {
	for _, key := range s.Sorted() {
		if !slices.Contains(keys, key) {
			return errors.New(lang.UnknownKey(s.prefix + key))
		}
	}
	return nil
}

func (s section) has(key string) bool { return s.Field(key) != nil }

func (s section) wrongShape(key string, wanted lang.Shape) error {
	return errors.New(lang.WrongShape(s.prefix+key, wanted))
}

// section returns the object at key, which may have only the given keys.
func (s section) section(key string, keys ...string) (section, error) {
	object, ok := jsondoc.AsObject(s.Field(key))
	if !ok {
		return section{}, s.wrongShape(key, lang.ShapeObject)
	}
	inner := section{object, s.prefix + key + "."}
	return inner, inner.only(keys...)
}

// text returns the string at key, if there is one.
func (s section) text(key string) (content string, ok bool) {
	text, ok := s.Field(key).(value.Text)
	return text.String(), ok
}

// allow returns the budget of a ceiling or a profile.
func (s section) allow(dir string) (*budget.Budget, error) {
	text, ok := s.text("allow")
	if !ok {
		return nil, s.wrongShape("allow", lang.ShapeText)
	}
	return budget.Parse(text, dir)
}
