package lexical

import (
	"bytes"
	"slices"
	"strings"
)

// A Printer is a guess at how a language prints.
type Printer struct {
	Template string
	// Probe is a program that writes [ProbeOutput] if the guess is right. It is
	// carved from the program of the corpus whose index is Origin.
	Probe  []byte
	Origin int
}

// A probe prints a sum, since a statement that fails may well quote its own text.
const (
	probeSum    = "31000+415"
	ProbeOutput = "31415"
)

// How many templates are worth trying, and in how many programs each.
const (
	maxTemplates = 6
	maxProbes    = 3
)

// Printers returns guesses at [Habits.Print], the likeliest first. They are the
// statements that call something on one quoted text, as tests do to say how far
// they have got.
func (h *Habits) Printers(programs [][]byte) (printers []Printer) {
	type use struct {
		origin    int
		arguments span
	}
	uses := map[string][]use{} // of each template, the first in each program
	counts := map[string]int{}
	for origin, program := range sample(programs) {
		s := newSource(h.uncomment(program))
		for _, c := range s.callStatements() {
			text := c.arguments.from
			if h.assertions[c.name] || c.arguments.to != text+1 || s.class(text) != quoted {
				continue
			}
			template := trimmed(join(s.lexemes[c.from:text], [][]byte{[]byte(Hole)}, s.lexemes[text+1:c.to]))
			if earlier := uses[template]; len(earlier) == 0 || earlier[len(earlier)-1].origin != origin {
				uses[template] = append(earlier, use{origin, c.arguments})
				counts[template]++
			}
		}
	}
	templates := commonestFirst(counts)
	for _, template := range templates[:min(len(templates), maxTemplates)] {
		for _, u := range uses[template][:min(counts[template], maxProbes)] {
			program := newSource(h.uncomment(programs[u.origin])).replace(u.arguments, probeSum)
			if probe := h.seedWith(program, probeSum); probe != nil {
				printers = append(printers, Printer{template, probe, u.origin})
			}
		}
	}
	return printers
}

// seedWith returns the first seed of a program that has a text in it, or nil.
func (h *Habits) seedWith(program []byte, text string) []byte {
	for seed := range h.seeds(program) {
		if bytes.Contains(seed, []byte(text)) {
			return seed
		}
	}
	return nil
}

// Reveal returns a program without its comments, that prints what it asserted
// things about. With the template "print({})",
//
//	assert(f(1) == 2 and not g())
//
// becomes print(f(1)) and print(g()). So a changed program need not fail, and
// two sides that would both have failed show how they differ.
func (h *Habits) Reveal(program []byte) []byte {
	if len(program) > maxDetailed {
		return program
	}
	s := newSource(h.uncomment(program))
	var revealed []byte
	done := 0
	for _, c := range s.callStatements() {
		subjects := s.subjects(c.arguments)
		if h.Print == "" || !h.assertions[c.name] || len(subjects) == 0 {
			continue
		}
		var prints []string
		for _, subject := range subjects {
			prints = append(prints, strings.ReplaceAll(strings.TrimSuffix(h.Print, ";"), Hole, s.text(subject)))
		}
		separator := "; "
		before := s.previous(c.from)
		if s.is(before, "\n") { // it begins its line, and so shall each of them
			separator = "\n" + string(join(s.lexemes[before+1:c.from]))
			if s.is(c.to, ";") {
				separator = ";" + separator
			}
		}
		revealed = append(revealed, join(s.lexemes[done:c.from])...)
		revealed = append(revealed, respell(s.lexemes[c.to-1], strings.Join(prints, separator))...)
		done = c.to
	}
	return append(revealed, join(s.lexemes[done:])...)
}

// subjects returns the expressions that an assertion's arguments are about.
func (s source) subjects(arguments span) (found []span) {
	for n, claim := range s.split(arguments, ",", "and", "or", "&&", "||") {
		if s.is(claim.from, "not", "!") && claim.to > claim.from+1 {
			claim.from++
		}
		operands := s.split(claim, "==", "~=", "!=")
		switch i := slices.IndexFunc(operands, func(p span) bool { return !s.isLiteral(p) }); {
		case i >= 0 && len(operands) > 1:
			found = append(found, s.withoutEquals(operands[i]))
		case n == 0 || !s.isLiteral(claim): // a later literal is a message, or what is expected
			found = append(found, claim)
		}
	}
	return found
}

// withoutEquals takes off the last character of a "===", which is two lexemes.
func (s source) withoutEquals(p span) span {
	if s.is(p.from, "=") {
		p.from++
	}
	return p
}

func (s source) isLiteral(p span) bool {
	return p.to == p.from+1 && (s.class(p.from) == quoted || s.class(p.from) == number)
}
