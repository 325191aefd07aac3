package lexical

import (
	"bytes"
	"iter"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// The most that a seed may have.
const (
	maxSeedLines = 16
	maxSeedBytes = 800
	maxImports   = 32 // which are not counted among its lines and bytes
)

// IsSmall reports whether a program is no larger than a seed may be.
func IsSmall(program []byte) bool {
	return len(program) <= maxSeedBytes && bytes.Count(program, []byte("\n")) <= maxSeedLines
}

// Carve cuts seeds out of a program that [Habits.Reveal] has returned. A seed is
// one statement, with the blocks round it and the earlier statements that give its
// names their values. Since those are guessed, a seed may not run.
func (h *Habits) Carve(program []byte) [][]byte { return slices.Collect(h.seeds(program)) }

func (h *Habits) seeds(program []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if len(program) > maxDetailed {
			return
		}
		c := &carver{habits: h, mentions: map[string]int{}, yield: yield}
		for _, l := range lexemes(program) {
			c.mentions[trimmed(l)]++
		}
		c.carve(byIndentation(program).inside, nil, newScope(nil))
	}
}

// A statement is a line of a program, with any that are nested in it or carry it on.
type statement struct {
	order int // among those of its program
	text  []byte
	// around are the first and last lines of the blocks that it is in.
	around []*statement
	// needs has, for each name that it uses, the statements that made the value.
	needs [][]*statement
}

// A scope holds the names of one block.
type scope struct {
	// makers has, for each name, the statement that defined it and then those that
	// may have changed it since. It is empty for one that the block's first line binds.
	makers map[string][]*statement
	outer  *scope
}

func newScope(outer *scope) *scope { return &scope{map[string][]*statement{}, outer} }

func (visible *scope) makersOf(name string) []*statement {
	for s := visible; s != nil; s = s.outer {
		if makers, ok := s.makers[name]; ok {
			return makers
		}
	}
	return nil
}

// A carver walks through one program.
type carver struct {
	habits   *Habits
	mentions map[string]int // of each word, in the whole program
	imports  []*statement   // which every later seed gets
	count    int            // of statements so far
	yield    func(seed []byte) bool
}

var (
	// carriesOn matches a line that belongs to the statement before it.
	carriesOn = regexp.MustCompile(`^\s*(?:[)\]}{]|(?:else|elseif|elif|elsif|except|catch|finally|end|until)\b)`)
	// importLine matches a statement that brings in names without listing them.
	importLine = regexp.MustCompile(`^(?:# *include|import|from|use|using|package)\s`)
)

// carve yields the seeds of a block's parts, and reports whether to go on.
func (c *carver) carve(parts []*part, around []*statement, visible *scope) bool {
	for len(parts) > 0 {
		group := parts[:statementLength(parts)]
		parts = parts[len(group):]
		text := (&part{inside: group}).appendTo(nil)
		s := newSource(text)
		n := s.names()
		st := c.newStatement(text, around, n, visible)
		if importLine.Match(text) && len(c.imports) < maxImports {
			c.imports = append(c.imports, st)
			continue
		}
		// Something outside the program calls a function that it never mentions again.
		runs := len(n.defined) == 0 || bytes.Count(text, []byte("\n")) > 1 && c.mentions[n.defined[0]] == 1
		if runs {
			if seed := c.seedOf(st); seed != nil && !c.yield(seed) {
				return false
			}
			if !c.carveBlock(group, around, visible) {
				return false
			}
		}
		if !c.habits.onlyLooks(s) {
			visible.record(st, n)
		}
	}
	return true
}

// carveBlock yields the seeds inside a statement, if it is one block.
func (c *carver) carveBlock(group []*part, around []*statement, visible *scope) bool {
	var head []byte
	if len(group) == 2 && trimmed(group[1].head) == "{" { // on a line of its own
		head = group[0].appendTo(nil)
		group = group[1:]
	}
	block := group[0]
	if len(group) > 1 || block.tail == nil && !strings.HasSuffix(trimmed(block.head), ":") {
		return true
	}
	head = append(head, block.head...)
	n := newSource(head).names()
	first := c.newStatement(head, around, n, visible)
	// Last lines come after all else, those of inner blocks first.
	last := &statement{order: math.MaxInt32 - len(around), text: block.tail}
	inner := newScope(visible)
	for name := range n.bound {
		inner.makers[name] = nil
	}
	return c.carve(block.inside, slices.Concat(around, []*statement{first, last}), inner)
}

func (c *carver) newStatement(text []byte, around []*statement, n names, visible *scope) *statement {
	c.count++
	st := &statement{order: c.count, text: text, around: around}
	for _, name := range n.used {
		if makers := visible.makersOf(name); len(makers) > 0 {
			st.needs = append(st.needs, makers)
		}
	}
	return st
}

// statementLength returns how many of the parts make up the first statement.
func statementLength(parts []*part) int {
	open := 0
	for i, p := range parts[:min(len(parts), 4*maxSeedLines)] {
		for _, l := range lexemes(p.appendTo(nil)) {
			switch classOf(l) {
			case opener:
				open++
			case closer:
				open--
			}
		}
		if open <= 0 && (i+1 == len(parts) || !carriesOn.Match(parts[i+1].head)) {
			return i + 1
		}
	}
	return 1
}

// onlyLooks reports whether a statement prints or asserts, and so is taken to
// change nothing.
func (h *Habits) onlyLooks(s source) bool {
	first := s.trim(s.whole()).from
	if !s.isName(first) {
		return false
	}
	name := s.text(span{first, s.nameEnd(first)})
	return h.assertions[name] || strings.HasPrefix(h.Print, name+"(") || strings.HasPrefix(h.Print, name+" ")
}

// record notes what a statement defines, or else what it may change.
func (visible *scope) record(st *statement, n names) {
	for _, name := range n.defined {
		visible.makers[name] = []*statement{st}
	}
	if len(n.defined) > 0 {
		return
	}
	for _, name := range n.passed {
		if makers := visible.makersOf(name); len(makers) > 0 && len(makers) <= maxSeedLines && makers[len(makers)-1] != st {
			visible.makers[name] = append(slices.Clip(makers), st)
		}
	}
}

// seedOf returns a statement with all that it needs; or, if that is too much, with
// the definitions alone; or nil.
func (c *carver) seedOf(st *statement) []byte {
	for _, changes := range []bool{true, false} {
		taken := map[*statement]bool{}
		if !gather(taken, st, changes) {
			continue
		}
		ordered := slices.SortedFunc(maps.Keys(taken), func(a, b *statement) int { return a.order - b.order })
		if seed := textOf(ordered); IsSmall(seed) {
			return append(textOf(c.imports), seed...)
		}
	}
	return nil
}

// gather adds a statement and what it needs to taken, and reports whether they
// are few enough for a seed.
func gather(taken map[*statement]bool, st *statement, changes bool) bool {
	if taken[st] {
		return true
	}
	taken[st] = true
	needed := slices.Clone(st.around)
	for _, makers := range st.needs {
		if !changes {
			makers = makers[:1]
		}
		needed = append(needed, makers...)
	}
	return len(taken) <= maxSeedLines && len(st.text) <= maxSeedBytes &&
		!slices.ContainsFunc(needed, func(other *statement) bool { return !gather(taken, other, changes) })
}

func textOf(statements []*statement) (text []byte) {
	for _, st := range statements {
		text = append(text, st.text...)
	}
	return text
}
