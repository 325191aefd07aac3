package syntax

import (
	"slices"
	"strconv"

	"lockstep/lang"
	"lockstep/reference/internal/problem"
)

// The limits on the shape of a file. Together they bound the recursion of
// everything that walks a tree.
const (
	maxOperatorRun = 1000
	maxOperands    = 1000
	maxBlocks      = 4000
	maxFieldChain  = 1000
	maxTypes       = 1000
	maxHeight      = 10_000
)

// A Counter numbers the lambdas and list loops of one program, from 1.
type Counter int

// name returns the next generated name, such as "fn#3".
func (c *Counter) name(keyword string) string {
	*c++
	return keyword + "#" + strconv.Itoa(int(*c))
}

// Parse returns the tree of a file, or the first problem in it. The source is
// valid UTF-8, within the limit on a file's size.
func Parse(path string, source []byte, counter *Counter) (*File, *problem.Problem) {
	p := &parser{file: &File{Path: path}, source: normalize(string(source)), counter: counter}
	if bad := problem.Catch(func() { p.scan(); p.declarations() }); bad != nil {
		return nil, bad
	}
	return p.file, nil
}

// A parser has one method for each rule of the grammar. At the first problem
// it panics with a *problem.Problem.
type parser struct {
	file    *File
	source  string
	tokens  []token
	next    int // the index of the next token
	counter *Counter

	operands, blocks, types int // how many of each are open
	highest                 int // the greatest height met in the innermost lambda
}

func (p *parser) problem(line int, m lang.Message) *problem.Problem {
	return problem.At(p.file.Path, line, m)
}

// peek returns the token n past the next one.
func (p *parser) peek(n int) token { return p.tokens[min(p.next+n, len(p.tokens)-1)] }

// spelling returns the source of the token n past the next one.
func (p *parser) spelling(n int) string {
	t := p.peek(n)
	return p.source[t.start:t.end]
}

// line returns the line of the next token.
func (p *parser) line() int { return int(p.peek(0).line) }

// sees reports whether the next token is one of spellings.
func (p *parser) sees(spellings ...string) bool { return slices.Contains(spellings, p.spelling(0)) }

// seesName reports whether the token n past the next one is a NAME.
func (p *parser) seesName(n int) bool { return p.peek(n).kind == nameToken }

// take moves past the next token and returns its spelling.
func (p *parser) take() string {
	spelling := p.spelling(0)
	p.next++
	return spelling
}

// accept takes the next token if it is spelled so.
func (p *parser) accept(spelling string) bool {
	if p.spelling(0) != spelling {
		return false
	}
	p.next++
	return true
}

// expect takes the next token, which must be spelled so, and returns its line.
func (p *parser) expect(spelling string) at {
	line := p.line()
	if !p.accept(spelling) {
		panic(p.expected(lang.Token(spelling)))
	}
	return at(line)
}

func (p *parser) expected(wanted lang.Wanted) *problem.Problem {
	return p.problem(p.line(), lang.Expected(wanted, p.spelling(0)))
}

// name takes a NAME.
func (p *parser) name() string {
	if !p.seesName(0) {
		panic(p.expected(lang.AName))
	}
	return p.take()
}

// items parses { item [ "," ] } closing.
func (p *parser) items(closing string, item func()) {
	for !p.accept(closing) {
		item()
		p.accept(",")
	}
}

// countAgainstLimit counts something that begins at the next token against its limit.
func (p *parser) countAgainstLimit(count *int, bound lang.Bound, limit int) {
	if *count == limit {
		panic(p.problem(p.line(), lang.PastBound(bound, limit)))
	}
	*count++
}
