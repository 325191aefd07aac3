package jsondoc

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"lockstep/fastrt/internal/scalar"
	"lockstep/lang"
)

const (
	maxDepth  = 1000
	maxDigits = 4300 // in an integer
)

// A Strictness says how much a reading lets pass.
type Strictness uint8

// The levels of strictness, each of which refuses all that the one before does.
const (
	Lenient Strictness = iota
	Strict             // every double is finite
	Unique             // no object repeats a key
)

// Parse reads a document, which is UTF-8 of less than 2 GiB. The error is
// worded by [lang.NotJSON].
func Parse(source string, strictness Strictness) (Value, error) {
	guess := min(len(source)/4, 64) // enough nodes that a short document seldom needs more
	p := parser{document: &document{source: source, nodes: make([]node, 0, guess)}, strictness: strictness, stack: make([]node, 0, guess)}
	if p.value(0) {
		p.peek()
		if p.pos == len(source) {
			return Value{p.document, p.stack[0]}, nil
		}
		p.flaw = lang.JSONExtraData
	}
	before := source[:p.pos]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return Value{}, errors.New(lang.NotJSON(p.flaw, strings.Count(before, "\n")+1, column, utf8.RuneCountInString(before)))
}

// A parser's methods push what they read, or leave pos at a flaw and return false.
type parser struct {
	*document
	strictness Strictness
	pos        int
	stack      []node // the children so far of the containers that are open
	flaw       lang.JSONFlaw
}

func (p *parser) fail(flaw lang.JSONFlaw, at int) bool {
	p.flaw, p.pos = flaw, at
	return false
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.pos < len(p.source); p.pos++ {
		if c := p.source[p.pos]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (p *parser) accept(c byte) bool {
	found := p.peek() == c
	if found {
		p.pos++
	}
	return found
}

// scalar pushes the source up to end.
func (p *parser) scalar(kind Kind, end int) bool {
	p.stack = append(p.stack, node{kind: kind, from: int32(p.pos), to: int32(end)})
	p.pos = end
	return true
}

var words = [...]struct {
	text string
	kind Kind
}{{"true", True}, {"false", False}, {"null", Null}, {"NaN", Double}, {"Infinity", Double}, {"-Infinity", Double}}

func (p *parser) value(depth int) bool {
	c := p.peek()
	digit := p.pos
	switch c {
	case '"':
		return p.string()
	case '[':
		return p.container(Array, ']', depth+1)
	case '{':
		return p.container(Object, '}', depth+1)
	case '-':
		digit++
	}
	if end := scalar.SkipDigits(p.source, digit); end > digit {
		return p.number(digit, end)
	}
	for _, word := range words {
		if strings.HasPrefix(p.source[p.pos:], word.text) && (word.kind != Double || p.strictness == Lenient) {
			return p.scalar(word.kind, p.pos+len(word.text))
		}
	}
	return p.fail(lang.JSONWantsValue, p.pos)
}

// number reads a number that begins with the digits from first up to end.
func (p *parser) number(first, end int) bool {
	if p.source[first] == '0' {
		end = first + 1
	}
	whole := end
	end = p.digitsAfter(p.digitsAfter(end, ".", ""), "eE", "+-")
	if end == whole {
		if end-first > maxDigits {
			return p.fail(lang.JSONLongNumber, p.pos)
		}
		return p.scalar(Integer, end)
	}
	if p.strictness >= Strict {
		if x, _ := strconv.ParseFloat(p.source[p.pos:end], 64); math.IsInf(x, 0) {
			return p.fail(lang.JSONHugeNumber, p.pos)
		}
	}
	return p.scalar(Double, end)
}

// digitsAfter returns the end of one of marks, perhaps one of signs, and digits,
// if those are at start. Otherwise it returns start.
func (p *parser) digitsAfter(start int, marks, signs string) int {
	has := func(i int, set string) bool { return i < len(p.source) && strings.IndexByte(set, p.source[i]) >= 0 }
	first := start + 1
	if has(first, signs) {
		first++
	}
	if has(start, marks) && has(first, "0123456789") {
		return scalar.SkipDigits(p.source, first)
	}
	return start
}

func (p *parser) container(kind Kind, closer byte, depth int) bool {
	if depth > maxDepth {
		return p.fail(lang.JSONTooDeep, p.pos)
	}
	p.pos++
	base := len(p.stack)
	var index map[string]int32
	for first := true; !p.accept(closer); first = false {
		if !first && !p.accept(',') {
			return p.fail(lang.JSONWantsComma, p.pos)
		}
		if kind == Array && !p.value(depth) || kind == Object && !p.member(base, &index, depth) {
			return false
		}
	}
	from := int32(len(p.nodes))
	p.nodes = append(p.nodes, p.stack[base:]...)
	p.stack = append(p.stack[:base], node{kind: kind, from: from, to: int32(len(p.nodes))})
	if index != nil {
		if p.keys == nil {
			p.keys = map[int32]map[string]int32{}
		}
		p.keys[from] = index
	}
	return true
}

// member reads a key and a value of the object whose members start at base. Once
// that is long, index has the position among them of each key's value.
func (p *parser) member(base int, index *map[string]int32, depth int) bool {
	if p.peek() != '"' {
		return p.fail(lang.JSONWantsKey, p.pos)
	}
	quote := p.pos
	top := len(p.stack)
	if !p.string() {
		return false
	}
	earlier := p.find(p.stack[base:top], *index, p.text(p.stack[top]))
	switch {
	case earlier > 0 && p.strictness == Unique:
		return p.fail(lang.JSONRepeatedKey, quote)
	case !p.accept(':'):
		return p.fail(lang.JSONWantsColon, p.pos)
	case !p.value(depth):
		return false
	case earlier > 0:
		p.stack[base+int(earlier)] = p.stack[top+1]
		p.stack = p.stack[:top]
	case top-base >= 2*shortObject:
		if *index == nil {
			*index = map[string]int32{}
		}
		for i := 2 * len(*index); base+i <= top; i += 2 {
			(*index)[p.text(p.stack[base+i])] = int32(i + 1)
		}
	}
	return true
}

func (p *parser) string() bool {
	var content []byte // as far as start, if there has been an escape
	start := p.pos + 1
	for i := start; i < len(p.source); {
		switch c := p.source[i]; {
		case c == '"':
			n := node{kind: String, from: int32(start), to: int32(i)}
			if content != nil {
				n = node{kind: String, escaped: true, from: int32(len(p.unescaped))}
				p.unescaped = append(p.unescaped, string(append(content, p.source[start:i]...)))
			}
			p.stack = append(p.stack, n)
			p.pos = i + 1
			return true
		case c < ' ':
			return p.fail(lang.JSONControl, i)
		case c == '\\' && i+1 < len(p.source):
			r, size := unescape(p.source[i:])
			if size == 0 {
				return p.fail(lang.JSONBadEscape, i)
			}
			content = utf8.AppendRune(append(content, p.source[start:i]...), r) // a lone surrogate is U+FFFD
			i += size
			start = i
		default:
			i++
		}
	}
	return p.fail(lang.JSONUnclosed, p.pos)
}

// unescape reads the escape that begins s. Its size is 0 if it is none.
func unescape(s string) (r rune, size int) {
	if i := strings.IndexByte(escapeNames, s[1]); i >= 0 {
		return rune(escapable[i]), 2
	}
	r, size = codeUnit(s)
	if utf16.IsSurrogate(r) {
		low, more := codeUnit(s[size:])
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, size + more
		}
	}
	return r, size
}

// codeUnit is [unescape] for a single \uXXXX.
func codeUnit(s string) (r rune, size int) {
	const length = len(`\uXXXX`)
	if len(s) >= length && s[:2] == `\u` {
		if unit, err := strconv.ParseUint(s[2:length], 16, 16); err == nil {
			return rune(unit), length
		}
	}
	return 0, 0
}
