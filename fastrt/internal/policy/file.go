package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"lockstep/fastrt/internal/budget"
	"lockstep/fastrt/internal/jsondoc"
	"lockstep/lang"
	"lockstep/protocol"
)

// This file has what ceilings, profiles and manifests have in common.

// A format is a kind of file.
type format struct {
	schemas []string // the current one first
	keys    []string // besides schema and description
}

// read returns the object in a file of this format.
func (f format) read(file *protocol.File) (doc jsondoc.Value, err error) {
	switch {
	case file.Fault != "":
		return doc, errors.New(file.Fault)
	case len(file.Data) > protocol.MaxPolicy:
		return doc, errors.New(lang.PolicyTooLarge(protocol.MaxPolicy))
	case !utf8.Valid(file.Data):
		return doc, errors.New(lang.PolicyNotUTF8())
	}
	if doc, err = parseObject(strings.TrimPrefix(string(file.Data), "\ufeff"), jsondoc.Unique); err != nil {
		return doc, err
	}
	if schema := doc.Field("schema"); schema.Kind() != jsondoc.String || !slices.Contains(f.schemas, schema.Text()) {
		return doc, errors.New(lang.WrongSchema(f.schemas[0]))
	}
	return doc, onlyKeys(doc, "", append([]string{"schema", "description"}, f.keys...)...)
}

func parseObject(text string, strictness jsondoc.Strictness) (jsondoc.Value, error) {
	doc, err := jsondoc.Parse(text, strictness)
	if err == nil && doc.Kind() != jsondoc.Object {
		err = errors.New(lang.PolicyNotObject())
	}
	return doc, err
}

// onlyKeys refuses the first key of object that is not known. Keys are spelled
// with prefix before them.
func onlyKeys(object jsondoc.Value, prefix string, known ...string) error {
	for _, key := range sortedKeys(object) {
		if !slices.Contains(known, key) {
			return errors.New(lang.UnknownKey(prefix + key))
		}
	}
	return nil
}

func sortedKeys(object jsondoc.Value) []string {
	keys := make([]string, 0, object.Len())
	for key := range object.Fields() {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

func wrongShape(key string, wanted lang.Shape) error { return errors.New(lang.WrongShape(key, wanted)) }

// allowOf returns the budget of a ceiling or a profile.
func (p *Policy) allowOf(doc jsondoc.Value) (*budget.Budget, error) {
	if allow := doc.Field("allow"); allow.Kind() == jsondoc.String {
		return p.Parse(allow.Text())
	}
	return nil, wrongShape("allow", lang.ShapeText)
}

func digest(file *protocol.File) string {
	sum := sha256.Sum256(file.Data[:min(len(file.Data), protocol.MaxPolicy+1)])
	return hex.EncodeToString(sum[:])
}
