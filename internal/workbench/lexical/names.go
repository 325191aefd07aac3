package lexical

import (
	"slices"
	"strings"
)

// names says what a text does with names.
type names struct {
	// defined are those to which its first line gives a whole new value.
	defined []string
	// bound are all that it assigns, declares or has as parameters, anywhere.
	bound map[string]bool
	// used are those that it reads before it binds them, and passed are those
	// of them that it does more than call.
	used, passed []string
}

func (s source) names() names {
	n := names{bound: map[string]bool{}}
	var assigned []string // by this line, whose right side still means the old values
	firstLine := true
	closing := -1 // where the outermost open brackets end
	for i := 0; i < len(s.lexemes); i++ {
		if i > closing {
			closing = s.next(i) - 1
		}
		if s.is(i, "\n", ";") || isControl(s.at(i)) {
			for _, name := range assigned {
				n.bound[name] = true
			}
			assigned = nil
			firstLine = firstLine && s.is(i, ";")
		}
		if !s.isName(i) || s.isMember(i) {
			continue
		}
		name := s.at(i)
		if parameters, ok := s.parameters(i); ok {
			for j := parameters.from; j < parameters.to; j = s.next(j) {
				n.bound[s.at(j)] = s.isName(j)
			}
		}
		switch {
		case s.isAssigned(i) || s.isDeclared(i):
			assigned = append(assigned, name)
			if firstLine && i == closing {
				n.defined = append(n.defined, name)
			}
		case n.bound[name]:
		case s.is(i+1, "(") || s.class(i+1) == quoted:
			n.used = append(n.used, name)
		default:
			n.used = append(n.used, name)
			n.passed = append(n.passed, name)
		}
	}
	for _, name := range assigned {
		n.bound[name] = true
	}
	n.used = slices.Compact(slices.Sorted(slices.Values(n.used)))
	return n
}

// maxListed is how many names may be assigned or declared together.
const maxListed = 16

// isAssigned reports whether the name at i is given a value: a in "a = 1", in
// "a, b = f()" and in "for a in b".
func (s source) isAssigned(i int) bool {
	for listed := 1; listed < maxListed && s.is(i+1, ",") && s.isName(i+2); listed++ {
		i += 2
	}
	return s.is(i+1, "=", "in") || s.is(i+1, ":") && s.is(i+2, "=")
}

// isDeclared reports whether the name at i follows a word that declares it: f in
// "function f(", and a and b in "local a, b". It does not in "function a.f(".
func (s source) isDeclared(i int) bool {
	if s.nameEnd(i) > i+1 {
		return false
	}
	for listed := 1; listed < maxListed && s.is(i-1, ",") && s.isName(i-2); listed++ {
		i -= 2
	}
	return s.isName(i-1) && !s.isMember(i-1)
}

// parameters returns those of the function that begins at i, if one does: either
// its name is declared there, or it is one of the usual words for a nameless one.
func (s source) parameters(i int) (span, bool) {
	bracket := s.nameEnd(i)
	if !s.is(bracket, "(") || !s.isName(i-1) && !s.is(i, "function", "func", "fn") {
		return span{}, false
	}
	return s.inside(bracket), true
}

// Borrowed returns the names that a program uses and does not itself define, each
// once. Mostly they are those of its language's library.
func Borrowed(program []byte) []string {
	s := newSource(program)
	own := s.names().bound
	var found []string
	for i := range s.lexemes {
		if s.isName(i) && !s.isName(i+1) && (s.isMember(i) || !own[s.at(i)]) {
			found = append(found, s.at(i))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// commonWords are what most programs need, in many languages, whatever they are about.
const commonWords = " const def false fn func function let local nil null print println puts echo true var "

// Topics returns the names that a program borrows, less those that say nothing of
// what it is about: common words, and the first part of a name such as string.find.
func Topics(program []byte) []string {
	s := newSource(program)
	qualifiers := map[string]bool{}
	for i := range s.lexemes {
		if s.isName(i) && s.class(i+2) == word && s.isMember(i+2) {
			qualifiers[s.at(i)] = true
		}
	}
	return slices.DeleteFunc(Borrowed(program), func(name string) bool {
		return qualifiers[name] || strings.Contains(commonWords, " "+name+" ")
	})
}
