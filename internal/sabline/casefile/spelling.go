package casefile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/sergi/go-diff/diffmatchpatch"
)

// expectationSections are the names of the sections that are not files.
var expectationSections = []string{"stdout", "stderr", "tree", "receipt", "policy", "audit"}

// filePrefix, before a section's name, says that it is a file whatever it looks like.
const filePrefix = "./"

// checkSpelling returns an error for a section that would be laid out as a file, but
// is more likely a misspelt expectation, which would then test nothing. That is one
// whose name is doubtful, and is in none of the case's strings. The first section
// holds the settings.
func checkSpelling(sections []txtar.File) error {
	for _, section := range sections[1:] {
		name := strings.TrimSuffix(section.Name, quotedSuffix)
		if slices.Contains(expectationSections, name) || hasEnding(name) || !isDoubtful(name) {
			continue
		}
		if !slices.ContainsFunc(sections, func(s txtar.File) bool { return mentions(s.Data, name) }) {
			return fmt.Errorf("the section %q is no expectation (%s, or PATH%s), and nothing in the case uses a file of that name; if it is a file, write %q",
				section.Name, strings.Join(expectationSections, ", "), writtenSuffix, filePrefix+section.Name)
		}
	}
	return nil
}

// hasEnding reports whether a section's name ends by saying what it holds.
func hasEnding(name string) bool {
	return strings.HasSuffix(name, writtenSuffix) || strings.HasSuffix(name, linkSuffix) || strings.HasSuffix(name, dirSuffix)
}

// misspeltHead matches a name that starts as a case's does, or ends in brackets.
var misspeltHead = regexp.MustCompile(`(?i)^case\b[^./]*$|\)$`)

// isDoubtful reports whether a file's name could be meant as something else: the
// head of a case, a name with an ending, or a word within two slips of an expectation.
func isDoubtful(name string) bool {
	if strings.HasPrefix(name, filePrefix) {
		return false
	}
	word := strings.TrimSuffix(strings.ToLower(name), ".txt")
	differ := diffmatchpatch.New()
	isNear := func(meant string) bool {
		return len(word) <= len(meant)+2 && differ.DiffLevenshtein(differ.DiffMain(word, meant, false)) <= 2
	}
	guesses := []string{"stdin", "input", "output", "expected"} // which other formats have
	return misspeltHead.MatchString(name) || slices.ContainsFunc(slices.Concat(expectationSections, guesses), isNear)
}

// mentions reports whether text has name where a path or a part of one would start.
func mentions(text []byte, name string) bool {
	return slices.ContainsFunc([]string{`"`, `'`, "/", ":"}, func(before string) bool {
		return bytes.Contains(text, []byte(before+name))
	})
}
