package userfile

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// findMistake explains why a TOML document did not decode into a type, in the
// document's own terms. The decoder's errors speak of Go types, and some name no
// key or line. It returns nil if the cause is something else, such as bad syntax.
func findMistake(document []byte, t reflect.Type) error {
	parser := new(unstable.Parser)
	parser.Reset(document)
	root := setting{parser: parser, t: withoutPointers(t)}
	table := root
	for parser.NextExpression() {
		var err error
		line := parser.Expression()
		if line.Kind == unstable.KeyValue {
			err = table.checkEntry(line)
		} else {
			table, err = root.checkHeader(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A setting is a key of a document, and the type that its value is decoded into.
type setting struct {
	parser *unstable.Parser
	name   string         // dotted, from the top of the document
	at     unstable.Range // where the key is written
	t      reflect.Type
}

func (s setting) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", s.parser.Shape(s.at).Start.Line, fmt.Errorf(format, args...))
}

func (s setting) wrongType() error { return s.errorf("%s must be %s", s.name, describe(s.t)) }

// checkHeader checks a [table] or an [[array]] line, and returns what it names.
func (s setting) checkHeader(header *unstable.Node) (setting, error) {
	s, err := s.follow(header.Key())
	switch {
	case err != nil || s.t.Kind() == reflect.Interface:
		return s, err
	case header.Kind == unstable.Table && isTable(s.t), header.Kind == unstable.ArrayTable && isListOfTables(s.t):
		return s, nil
	}
	return s, s.wrongType()
}

// checkEntry checks a "key = value" of the table s.
func (s setting) checkEntry(entry *unstable.Node) error {
	s, err := s.follow(entry.Key())
	if err != nil {
		return err
	}
	return s.checkValue(entry.Value(), s.t)
}

// follow returns the setting that a dotted key leads to from s.
func (s setting) follow(key unstable.Iterator) (setting, error) {
	for key.Next() {
		s.at = key.Node().Raw
		if isListOfTables(s.t) {
			s.t = withoutPointers(s.t.Elem())
		}
		if !isTable(s.t) && s.t.Kind() != reflect.Interface {
			return s, s.wrongType()
		}
		part := string(key.Node().Data)
		s.name = strings.TrimPrefix(s.name+"."+part, ".")
		switch s.t.Kind() {
		case reflect.Map:
			s.t = withoutPointers(s.t.Elem())
		case reflect.Struct:
			t, keys := fieldType(s.t, part)
			if t == nil {
				return s, s.errorf("unknown key %q; the keys there are %s", s.name, strings.Join(keys, ", "))
			}
			s.t = withoutPointers(t)
		}
	}
	return s, nil
}

// fieldType returns the type of a struct's field for a key, or nil and all its keys.
func fieldType(t reflect.Type, key string) (reflect.Type, []string) {
	var keys []string
	for _, field := range reflect.VisibleFields(t) {
		tag, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		if !field.IsExported() || tag == "-" || field.Anonymous && tag == "" {
			continue
		}
		name := cmp.Or(tag, strings.ToLower(field.Name))
		if strings.EqualFold(name, key) { // as the decoder matches them
			return field.Type, nil
		}
		keys = append(keys, name)
	}
	return nil, keys
}

// checkValue checks the value of s, or an item of it, against t.
func (s setting) checkValue(value *unstable.Node, t reflect.Type) error {
	t = withoutPointers(t)
	var check func(*unstable.Node) error
	switch {
	case t.Kind() == reflect.Interface || fitsScalar(value, t):
		return nil
	case value.Kind == unstable.InlineTable && isTable(t):
		s.t = t
		check = s.checkEntry
	case value.Kind == unstable.Array && t.Kind() == reflect.Slice:
		check = func(item *unstable.Node) error { return s.checkValue(item, t.Elem()) }
	case value.Kind != unstable.InlineTable && value.Kind != unstable.Array && readsText(t):
		if err := reflect.New(t).Interface().(encoding.TextUnmarshaler).UnmarshalText(value.Data); err != nil {
			return s.errorf("%s: %w", s.name, err)
		}
		return nil
	default:
		return s.wrongType()
	}
	for children := value.Children(); children.Next(); {
		if err := check(children.Node()); err != nil {
			return err
		}
	}
	return nil
}

func fitsScalar(value *unstable.Node, t reflect.Type) bool {
	zero := reflect.Zero(t)
	switch value.Kind {
	case unstable.String:
		return t.Kind() == reflect.String
	case unstable.Bool:
		return t.Kind() == reflect.Bool
	case unstable.Float:
		return zero.CanFloat()
	case unstable.Integer:
		n, _ := strconv.ParseInt(string(value.Data), 0, 64) // one past 64 bits is the decoder's to report
		return zero.CanFloat() || zero.CanInt() && !zero.OverflowInt(n) || zero.CanUint() && n >= 0 && !zero.OverflowUint(uint64(n))
	}
	return false
}

// describe says what a value of a type looks like in a document.
func describe(t reflect.Type) string {
	t = withoutPointers(t)
	switch zero := reflect.Zero(t); {
	case readsText(t) || t.Kind() == reflect.String:
		return "a text in quotes"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanInt():
		return "a whole number"
	case zero.CanUint():
		return "a whole number that is not negative"
	case zero.CanFloat():
		return "a number"
	case isListOfTables(t):
		return "a list of tables, each headed by its name in [[double brackets]]"
	case t.Kind() == reflect.Slice:
		return "a list in [brackets], each item " + describe(t.Elem())
	}
	return "a table, headed by its name in [brackets]"
}

func readsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func isTable(t reflect.Type) bool {
	return t.Kind() == reflect.Map || t.Kind() == reflect.Struct && !readsText(t)
}

func isListOfTables(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && isTable(withoutPointers(t.Elem()))
}

func withoutPointers(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}
