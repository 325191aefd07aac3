package toolschema

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A kind is a JSON type, by its name in a schema.
type kind string

const (
	object  kind = "object"
	array   kind = "array"
	text    kind = "string"
	integer kind = "integer" // a number written with no fraction and no exponent
	number  kind = "number"
	boolean kind = "boolean"
	null    kind = "null"
)

// A value is any JSON value.
type value struct {
	kind   kind
	text   string   // a scalar as text: a string without its quotes and escapes
	number *big.Rat // exact
	items  []value
	fields map[string]value
}

// parse reads JSON that a runtime wrote, so its numbers fit in a Float or are
// integers of at most 4300 digits.
func parse(text string) (value, error) { return read(jsontext.NewDecoder(strings.NewReader(text))) }

func read(dec *jsontext.Decoder) (value, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return value{}, err
	}
	v := value{text: token.String()}
	switch token.Kind() {
	case '{':
		v.kind, v.fields = object, map[string]value{}
		for err == nil && dec.PeekKind() != '}' {
			var key value
			if key, err = read(dec); err == nil {
				v.fields[key.text], err = read(dec)
			}
		}
	case '[':
		v.kind = array
		for err == nil && dec.PeekKind() != ']' {
			var item value
			item, err = read(dec)
			v.items = append(v.items, item)
		}
	case '0':
		v.kind = integer
		if strings.ContainsAny(v.text, ".eE") {
			v.kind = number
		}
		v.number, _ = new(big.Rat).SetString(v.text)
	case '"':
		v.kind = text
	case 'n':
		v.kind = null
	default:
		v.kind = boolean
	}
	if err == nil && (v.kind == object || v.kind == array) {
		_, err = dec.ReadToken() // the closing bracket
	}
	return v, err
}

// equal compares numbers by value, so 1 equals 1.0. Neither equals true.
func (v value) equal(w value) bool {
	if v.number != nil && w.number != nil {
		return v.number.Cmp(w.number) == 0
	}
	return v.kind == w.kind && v.text == w.text &&
		slices.EqualFunc(v.items, w.items, value.equal) && maps.EqualFunc(v.fields, w.fields, value.equal)
}
