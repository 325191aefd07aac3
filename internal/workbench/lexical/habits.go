package lexical

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Hole is what stands for an expression in a template, such as "print({})".
const Hole = "{}"

const byteOrderMark = "\ufeff"

// Habits are how the programs of a corpus comment, assert and print.
type Habits struct {
	// Print is the template of a statement that prints a value. If it is empty,
	// assertions are left as they are.
	Print string

	comment    string          // what begins one that runs to the end of its line
	assertions map[string]bool // the names of the functions
}

// minAssertions is how often a function must be called on a comparison, as a
// whole statement, to be taken for an assertion without being named as one.
const minAssertions = 3

// LearnHabits finds out all that can be seen without running a program, which
// leaves Print: see [Habits.Printers].
func LearnHabits(programs [][]byte) *Habits {
	h := &Habits{assertions: map[string]bool{}}
	comments := map[string]int{}
	for _, program := range sample(programs) {
		for line := range bytes.Lines(program) {
			first, _, spaced := strings.Cut(strings.TrimPrefix(trimmed(line), byteOrderMark), " ")
			if spaced && slices.Contains([]string{"#", "//", "--", ";", ";;", "%"}, first) {
				comments[first]++
			}
		}
	}
	h.comment = cmp.Or(commonestFirst(comments)...)

	comparisons := map[string]int{}
	for _, program := range sample(programs) {
		s := newSource(h.uncomment(program))
		for _, c := range s.callStatements() {
			if len(s.split(c.arguments, "==")) > 1 {
				comparisons[c.name]++
			}
			if comparisons[c.name] >= minAssertions || strings.Contains(strings.ToLower(c.name), "assert") {
				h.assertions[c.name] = true
			}
		}
	}
	return h
}

// Asserts reports whether the corpus has any assertions.
func (h *Habits) Asserts() bool { return len(h.assertions) > 0 }

// sample yields programs, with their indexes, up to maxDetailed bytes in all.
func sample(programs [][]byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		room := maxDetailed
		for i, program := range programs {
			if len(program) > room {
				continue
			}
			room -= len(program)
			if !yield(i, program) {
				return
			}
		}
	}
}

func commonestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

// uncomment returns a program without its comments and blank lines, and with
// every line ended by a bare line feed.
func (h *Habits) uncomment(program []byte) (bare []byte) {
	for line := range bytes.Lines(bytes.TrimPrefix(program, []byte(byteOrderMark))) {
		column := 0
		for _, l := range lexemes(line) {
			afterBlank := column == 0 || oneOf(" \t", line[column-1])
			if h.comment != "" && afterBlank && bytes.HasPrefix(line[column:], []byte(h.comment)) {
				break
			}
			column += len(l)
		}
		if code := bytes.TrimRight(line[:column], " \t\r\n"); len(code) > 0 {
			bare = append(append(bare, code...), '\n')
		}
	}
	return bare
}

// A call is a statement that calls a function and does nothing else.
type call struct {
	span
	name      string
	arguments span
}

// callStatements returns the calls, in order: those with brackets, and those
// without that begin a line. It leaves out any within another's arguments.
func (s source) callStatements() (calls []call) {
	for i := 0; i < len(s.lexemes); i++ {
		if !s.isName(i) || !s.is(s.previous(i), "\n", ";", "{", ")", "do", "then", "else") {
			continue
		}
		after := s.nameEnd(i)
		c := call{name: s.text(span{i, after})}
		switch {
		case s.is(after, "(") && s.is(s.next(after), "\n", ";", "}", "end", "else"):
			c.span = span{i, s.next(after)}
			c.arguments = s.inside(after)
		case s.is(s.previous(i), "\n", "{") && (s.class(after) == quoted || c.name == "assert" && !s.is(after, "(", "=")):
			end := after
			for !s.is(end, "\n", ";", "}") {
				end = s.next(end)
			}
			c.span = span{i, end}
			c.arguments = span{after, end}
		default:
			continue
		}
		calls = append(calls, c)
		i = c.to - 1
	}
	return calls
}
