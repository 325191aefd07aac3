// Package mutator makes small mechanical mistakes in source code.
//
// [Of] gives every mutant of a file: from its syntax tree if it is Go, and token by
// token if it is in one of the other [Languages]. [SizesOf] gives the size mutants of Go
// packages, which show only once something has grown large. [Sample] chooses among
// mutants, and [InsertProbes] helps to find out which Go mutants a run could notice.
package mutator

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"

	"lockstep/gate"
	"lockstep/internal/sys/textdiff"
)

// The kinds of mutant.
const (
	condition = "condition"
	boundary  = "boundary"
	operator  = "operator"
	constant  = "constant"
	dropped   = "dropped"
)

// A Mutant is one change to one file.
type Mutant struct {
	// ID stays the same until the changed line is edited.
	ID   string
	Kind string
	File string
	// Line is that of the byte at From.
	Line int
	// From and To are the offsets of the bytes that are replaced.
	From, To int

	source []byte // the whole file, unchanged
	text   string // what replaces those bytes
	// watch, for a size mutant, is how its probe is put in.
	watch []insertion
}

// Of returns every mutant of a file, whose name says what language it is in.
func Of(name string, source []byte) ([]Mutant, error) {
	f := newFile(name, source)
	if isGo(name) {
		return f.goMutants()
	}
	lang := languageOf(name)
	if lang == nil {
		return nil, fmt.Errorf("%s is in no language that can be mutated; those are %s", name, Languages())
	}
	return f.tokenMutants(lang), nil
}

func isGo(name string) bool { return path.Ext(name) == ".go" }

// Knows reports whether [Of] takes a file of this name.
func Knows(name string) bool { return isGo(name) || languageOf(name) != nil }

// Mutated returns the whole file with the change made.
func (m Mutant) Mutated() []byte {
	return slices.Concat(m.source[:m.From], []byte(m.text), m.source[m.To:])
}

// LastLine returns the line on which the replaced bytes end.
func (m Mutant) LastLine() int { return m.Line + bytes.Count(m.source[m.From:m.To], []byte("\n")) }

// Describe returns m as it is reported, before it has a fate.
func (m Mutant) Describe() gate.Mutant {
	diff := textdiff.Unified("a/"+m.File, string(m.source), "b/"+m.File, string(m.Mutated()))
	return gate.Mutant{ID: m.ID, Kind: m.Kind, File: m.File, Line: m.Line, Diff: diff}
}

// A file collects its mutants.
type file struct {
	name       string
	source     []byte
	lineStarts []int
	seen       map[[sha256.Size]byte]int64 // how many mutants have had each digest of what makes an id
	mutants    []Mutant
}

func newFile(name string, source []byte) *file {
	f := &file{name: name, source: source, seen: map[[sha256.Size]byte]int64{}}
	offset := 0
	for line := range bytes.Lines(source) {
		f.lineStarts = append(f.lineStarts, offset)
		offset += len(line)
	}
	return f
}

// same stands, in the text of a change, for what was there.
const same = "\x00"

// maxContext is how many bytes of its line, on each side, go into a mutant's id.
const maxContext = 4 << 10

// add adds the mutant that puts text in the place of some bytes. Its id is made from
// scope, from the words of its line and from text, so it holds no line number.
func (f *file) add(kind string, from, to int, text, scope string) {
	line := sort.SearchInts(f.lineStarts, from+1)
	before := f.source[max(f.lineStarts[line-1], from-maxContext):from]
	after, _, _ := bytes.Cut(f.source[from:min(from+maxContext, len(f.source))], []byte("\n"))
	words := [2][]string{strings.Fields(string(before)), strings.Fields(string(after))}
	key := fmt.Appendf(nil, "%q %q %q %q", f.name, scope, words, text)
	digest := sha256.Sum256(key)
	f.mutants = append(f.mutants, Mutant{
		ID:   fmt.Sprintf("%.6x", sha256.Sum256(strconv.AppendInt(key, f.seen[digest], 10))),
		Kind: kind, File: f.name, Line: line, From: from, To: to,
		source: f.source, text: strings.Replace(text, same, string(f.source[from:to]), 1),
	})
	f.seen[digest]++
}

// Sample returns n mutants, each as likely as any other. It ranks them by their
// ids, so a larger sample holds a smaller, and an edit leaves most of it alone.
func Sample(mutants []Mutant, n int, seed uint64) []Mutant {
	ranks := make(map[string]string, len(mutants))
	for _, m := range mutants {
		sum := sha256.Sum256(fmt.Append(nil, seed, " ", m.ID))
		ranks[m.ID] = string(sum[:])
	}
	ranked := slices.SortedFunc(slices.Values(mutants), func(a, b Mutant) int { return cmp.Compare(ranks[a.ID], ranks[b.ID]) })
	return ranked[:min(n, len(ranked))]
}
