package jsondoc

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"lockstep/lang"
	"lockstep/reference/internal/value"
)

// The longest integer, and the most arrays and objects open at once.
const (
	maxDigits = 4300
	maxDepth  = 1000
)

// A Mode is how much a reading refuses. Each refuses all that the one before does.
type Mode uint8

// The modes.
const (
	Lenient Mode = iota // takes NaN and the infinities
	Strict              // takes only finite numbers
	Unique              // takes no repeated key
)

// Read returns the document in text, which is valid UTF-8. The error words its
// first flaw.
func Read(text string, mode Mode) (value.Value, error) {
	r := &reader{text: text, mode: mode}
	doc, err := r.value()
	if err != nil {
		return nil, err
	}
	r.skipSpace()
	if r.at < len(text) {
		return nil, r.syntaxError(lang.JSONExtraData, r.at)
	}
	return doc, nil
}

type reader struct {
	text  string
	mode  Mode
	at    int
	depth int
}

// syntaxError reports a flaw at a byte of the text.
func (r *reader) syntaxError(flaw lang.JSONFlaw, at int) error {
	before := r.text[:at]
	onLine := before[strings.LastIndexByte(before, '\n')+1:]
	line := 1 + strings.Count(before, "\n")
	column := 1 + utf8.RuneCountInString(onLine)
	return errors.New(lang.NotJSON(flaw, line, column, utf8.RuneCountInString(before)))
}

func (r *reader) rest() string { return r.text[r.at:] }

func (r *reader) sees(s string) bool { return strings.HasPrefix(r.rest(), s) }

// accept takes s, if it comes next.
func (r *reader) accept(s string) bool {
	seen := r.sees(s)
	if seen {
		r.at += len(s)
	}
	return seen
}

// skip takes all the characters of set that come next, and reports whether there were any.
func (r *reader) skip(set string) bool {
	start := r.at
	r.at = len(r.text) - len(strings.TrimLeft(r.rest(), set))
	return r.at > start
}

func (r *reader) skipSpace() { r.skip(" \t\r\n") }

// punctuation takes white space and then, if it comes next, s.
func (r *reader) punctuation(s string) bool {
	r.skipSpace()
	return r.accept(s)
}

// words are the values that are spelled out, with the last mode that takes each.
var words = [...]struct {
	spelling string
	value    value.Value
	upTo     Mode
}{
	{"true", value.Bool(true), Unique},
	{"false", value.Bool(false), Unique},
	{"null", value.Null{}, Unique},
	{"NaN", value.Float(math.NaN()), Lenient},
	{"Infinity", value.Float(math.Inf(1)), Lenient},
	{"-Infinity", value.Float(math.Inf(-1)), Lenient},
}

// value = object | array | string | word | number
func (r *reader) value() (value.Value, error) {
	r.skipSpace()
	switch {
	case r.sees("{"):
		return r.object()
	case r.sees("["):
		return r.array()
	case r.sees(`"`):
		return r.string()
	}
	for _, word := range words {
		if r.mode <= word.upTo && r.accept(word.spelling) {
			return word.value, nil
		}
	}
	return r.number()
}

// sequence takes an opening bracket, then parts with commas between them, then closing.
func (r *reader) sequence(closing string, part func() error) error {
	if r.depth == maxDepth {
		return r.syntaxError(lang.JSONTooDeep, r.at)
	}
	r.at++
	r.depth++
	for first := true; !r.punctuation(closing); first = false {
		if !first && !r.punctuation(",") {
			return r.syntaxError(lang.JSONWantsComma, r.at)
		}
		if err := part(); err != nil {
			return err
		}
	}
	r.depth--
	return nil
}

// array = "[" [ value { "," value } ] "]"
func (r *reader) array() (value.Value, error) {
	list := new(value.List)
	return list, r.sequence("]", func() error {
		item, err := r.value()
		list.Items = append(list.Items, item)
		return err
	})
}

// object = "{" [ key value { "," key value } ] "}"
func (r *reader) object() (value.Value, error) {
	var entries []value.Value
	seen := map[value.Text]bool{}
	err := r.sequence("}", func() error {
		key, err := r.key(seen)
		if err != nil {
			return err
		}
		v, err := r.value()
		entries = append(entries, key, v)
		return err
	})
	return value.NewMap(entries...), err
}

// key = string ":"
func (r *reader) key(seen map[value.Text]bool) (key value.Text, err error) {
	r.skipSpace()
	if !r.sees(`"`) {
		return key, r.syntaxError(lang.JSONWantsKey, r.at)
	}
	start := r.at
	key, err = r.string()
	switch {
	case err != nil:
		return key, err
	case seen[key]:
		return key, r.syntaxError(lang.JSONRepeatedKey, start)
	case !r.punctuation(":"):
		return key, r.syntaxError(lang.JSONWantsColon, r.at)
	case r.mode == Unique:
		seen[key] = true
	}
	return key, nil
}

// string = `"` { character | escape } `"`
func (r *reader) string() (value.Text, error) {
	start := r.at
	var content strings.Builder
	r.at++
	for !r.accept(`"`) {
		switch rest := r.rest(); {
		case rest == "" || rest == `\`:
			return value.Text{}, r.syntaxError(lang.JSONUnclosed, start)
		case rest[0] < 0x20:
			return value.Text{}, r.syntaxError(lang.JSONControl, r.at)
		case rest[0] == '\\':
			character, length := escape(rest)
			if length == 0 {
				return value.Text{}, r.syntaxError(lang.JSONBadEscape, r.at)
			}
			content.WriteRune(character)
			r.at += length
		default:
			content.WriteByte(rest[0])
			r.at++
		}
	}
	return value.NewText(content.String()), nil
}

var namedEscapes = map[byte]rune{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// escape reads the escape that starts s. The length is 0 if there is none.
func escape(s string) (character rune, length int) {
	if character, ok := namedEscapes[s[1]]; ok {
		return character, 2
	}
	character, length = codeUnit(s)
	if !utf16.IsSurrogate(character) {
		return character, length
	}
	partner, more := codeUnit(s[length:])
	if character = utf16.DecodeRune(character, partner); character != utf8.RuneError {
		length += more
	}
	return character, length
}

// codeUnit reads the \uXXXX that starts s. The length is 0 if there is none.
func codeUnit(s string) (unit rune, length int) {
	if hex, ok := strings.CutPrefix(s, `\u`); ok && len(hex) >= 4 {
		if n, err := strconv.ParseUint(hex[:4], 16, 16); err == nil {
			return rune(n), len(`\uXXXX`)
		}
	}
	return 0, 0
}

const digits = "0123456789"

// number = [ "-" ] ( "0" | digits ) [ "." digits ] [ ( "e" | "E" ) [ "+" | "-" ] digits ]
func (r *reader) number() (value.Value, error) {
	start := r.at
	r.accept("-")
	if !r.accept("0") && !r.skip(digits) {
		return nil, r.syntaxError(lang.JSONWantsValue, start)
	}
	whole := r.text[start:r.at]
	r.digitsAfter(".")
	r.digitsAfter("e", "e+", "e-", "E", "E+", "E-")

	switch spelling := r.text[start:r.at]; {
	case spelling != whole:
		x, err := strconv.ParseFloat(spelling, 64) // an error of range comes with an infinity
		if err != nil && r.mode >= Strict {
			return nil, r.syntaxError(lang.JSONHugeNumber, start)
		}
		return value.Float(x), nil
	case len(strings.TrimPrefix(whole, "-")) > maxDigits:
		return nil, r.syntaxError(lang.JSONLongNumber, start)
	case whole == "-0":
		return value.Numeral("0"), nil
	}
	return value.Numeral(whole), nil
}

// digitsAfter takes one of marks and the digits after it, or else nothing.
func (r *reader) digitsAfter(marks ...string) {
	start := r.at
	for _, mark := range marks {
		if r.accept(mark) && r.skip(digits) {
			return
		}
		r.at = start
	}
}
