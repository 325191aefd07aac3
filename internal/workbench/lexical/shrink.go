package lexical

import (
	"bytes"
	"regexp"
	"slices"
)

const (
	// maxDetailed is the size of the largest text that is cut finer than into lines.
	maxDetailed = 1 << 20
	// maxRun is how many neighbouring parts are tried together, wherever they begin.
	maxRun = 4
	// maxFolded is how long a line may be made by joining two.
	maxFolded = 80
)

// A shrinker makes one program smaller.
type shrinker struct {
	text   []byte // the smallest that has been kept
	keep   func([]byte) bool
	giveUp func() bool
}

// Prune takes blocks, lines and statements out of a program for as long as keep
// accepts what is left, and returns that. keep may be asked about a text twice.
func Prune(program []byte, keep func([]byte) bool, giveUp func() bool) []byte {
	s := &shrinker{program, keep, giveUp}
	s.repeat(s.blocks, s.statements)
	return s.text
}

// Shrink is [Prune], and then works within statements too.
func Shrink(program []byte, keep func([]byte) bool, giveUp func() bool) []byte {
	s := &shrinker{program, keep, giveUp}
	s.repeat(s.blocks, s.statements, s.inlineFunctions, s.inlineVariables, s.outerBlocks, s.expressions, s.literals, s.quotes, s.fold)
	return s.text
}

// repeat makes passes until none makes the text smaller. After one that does, it
// starts again, because the early passes remove the most for the fewest tries.
func (s *shrinker) repeat(passes ...func()) {
	for i := 0; i < len(passes) && !s.giveUp() && (i == 0 || len(s.text) <= maxDetailed); {
		before := s.text
		passes[i]()
		if bytes.Equal(before, s.text) {
			i++
		} else {
			i = 0
		}
	}
}

// try keeps text if it has fewer lines, or else fewer bytes, and is accepted.
func (s *shrinker) try(text []byte) bool {
	linesSaved := bytes.Count(s.text, []byte("\n")) - bytes.Count(text, []byte("\n"))
	smaller := linesSaved > 0 || linesSaved == 0 && len(text) < len(s.text)
	if !smaller || s.giveUp() || !s.keep(text) {
		return false
	}
	s.text = text
	return true
}

func (s *shrinker) blocks()      { s.cut(byIndentation(s.text), false) }
func (s *shrinker) statements()  { s.cut(byBrackets(s.text), false) }
func (s *shrinker) outerBlocks() { s.cut(byIndentation(s.text), true) }
func (s *shrinker) expressions() { s.cut(byBrackets(s.text), true) }

// cut takes parts out of an outline, outermost first, and puts what is inside a
// part in its place. Only if fine does it take a statement apart, or unwrap an
// outermost block, which is likely to be the main program.
func (s *shrinker) cut(root *part, fine bool) {
	var visit func(p *part)
	visit = func(p *part) {
		replace := func(from, to int, with []*part) bool {
			was := p.inside
			p.inside = slices.Concat(was[:from], with, was[to:])
			// A file that ends in a line feed must still end in one.
			text := root.appendTo(nil)
			kept := (len(text) == 0 || endsLine(text) || !endsLine(s.text)) && s.try(text)
			if !kept {
				p.inside = was
			}
			return kept
		}
		mayCut := fine || !p.statement
		if mayCut {
			Thin(p.inside, func(rest []*part) bool { return replace(0, len(p.inside), rest) }, s.giveUp)
			for run := 2; run <= maxRun; run++ {
				for end := len(p.inside); end >= run && !s.giveUp(); end = min(end-1, len(p.inside)) {
					replace(end-run, end, nil)
				}
			}
		}
		for i := len(p.inside) - 1; i >= 0 && !s.giveUp(); i-- {
			inner := p.inside[i]
			visit(inner)
			if !mayCut || p == root && !fine || inner.statement || len(inner.inside) == 0 {
				continue
			}
			// Brackets may have to go with the name that they call.
			if !replace(i, i+1, inner.unwrapped()) && p.statement && i > 0 && replace(i-1, i+1, inner.unwrapped()) {
				i--
			}
		}
	}
	visit(root)
}

func endsLine(text []byte) bool { return bytes.HasSuffix(text, []byte("\n")) }

// literals puts a plain value in the place of a call that only has to give one.
func (s *shrinker) literals() {
	source := newSource(s.text)
	statements := source.callStatements()
	for _, at := range source.slotsFromTheEnd() {
		isCall := at.place.kind == termKind && source.isName(at.from) && source.is(at.to-1, ")")
		if !isCall || slices.ContainsFunc(statements, func(c call) bool { return c.span == at.span }) {
			continue
		}
		for _, literal := range []string{"1", `""`, "{}"} {
			if s.giveUp() || s.try(source.replace(at.span, literal)) {
				return
			}
		}
	}
}

// quotes takes tokens out of quoted texts. It leaves alone those that may hold a
// path, since a part of one names some other file.
func (s *shrinker) quotes() {
	all := lexemes(s.text)
	for i, l := range all {
		if classOf(l) != quoted || bytes.ContainsRune(l, '/') {
			continue
		}
		end := bytes.LastIndexByte(l, l[0])
		quote := func(rest [][]byte) []byte { return slices.Concat(l[:1], join(rest), l[end:]) }
		all[i] = quote(Thin(tokens(l[1:end]), func(rest [][]byte) bool {
			return s.try(join(all[:i], [][]byte{quote(rest)}, all[i+1:]))
		}, s.giveUp))
	}
}

var strayBlanks = regexp.MustCompile(`(?m)[ \t]+$|(\()[ \t]+|[ \t]+(\))|(\S )[ \t]+`)

// fold joins the lines of short blocks, and takes away stray blanks.
func (s *shrinker) fold() {
	s.try(bytes.TrimLeft(s.text, " \t"))
	s.try(strayBlanks.ReplaceAll(s.text, []byte("$1$2$3")))
	for i := 1; i < len(lines(s.text)) && !s.giveUp(); i++ {
		all := lines(s.text)
		first := bytes.TrimRight(all[i-1], " \t\r\n")
		second := bytes.TrimLeft(all[i], " \t")
		within := indent(all[i]) > 0 || bytes.Count(first, []byte("{")) > bytes.Count(first, []byte("}")) || blockEnd.Match(second)
		if !within || len(first)+len(second) >= maxFolded {
			continue
		}
		for _, glue := range []string{" ", "; "} {
			if s.try(join(all[:i-1], [][]byte{first, []byte(glue), second}, all[i+1:])) {
				i--
				break
			}
		}
	}
}
