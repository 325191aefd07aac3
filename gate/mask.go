package gate

import (
	"bytes"
	"maps"
	"slices"

	"lockstep/internal/jsonspan"
)

// A Mask hides one value that may rightly differ, such as a time. It applies
// to each line of its stage that is JSON and has a string or a number at Path.
// The value's presence and type are still compared, as is every other byte.
type Mask struct {
	Stage Stage
	Path  []string // object keys, outermost first; at least one
}

// What masked values are replaced with.
const (
	maskedString = `"*"`
	maskedNumber = `0`
)

// maskSet holds the masked paths of each stage.
type maskSet map[Stage][][]string

func newMaskSet(masks []Mask) maskSet {
	set := maskSet{}
	for _, m := range masks {
		set[m.Stage] = append(set[m.Stage], m.Path)
	}
	return set
}

// apply masks obs in place.
func (set maskSet) apply(obs Observation) {
	for stage, paths := range set {
		if text, ok := obs[stage]; ok {
			masked := make([]byte, 0, len(text))
			for line := range bytes.Lines(text) {
				masked = appendMasked(masked, line, paths)
			}
			obs[stage] = masked
		}
	}
}

func appendMasked(dst, line []byte, paths [][]string) []byte {
	// Most lines have none of the keys, and need not be parsed.
	if !slices.ContainsFunc(paths, func(path []string) bool { return bytes.Contains(line, []byte(path[len(path)-1])) }) {
		return append(dst, line...)
	}
	copied := 0
	for _, span := range jsonspan.Find(line, paths...) {
		var standIn string
		switch c := line[span.Start]; {
		case c == '"':
			standIn = maskedString
		case c == '-' || '0' <= c && c <= '9':
			standIn = maskedNumber
		default:
			continue
		}
		dst = append(append(dst, line[copied:span.Start]...), standIn...)
		copied = span.End
	}
	return append(dst, line[copied:]...)
}

// RootMark stands for the directory of a trial in what laws and findings see,
// since that directory is another in every check.
const RootMark = "{ROOT}"

// markRoot returns obs with RootMark written for dir.
func markRoot(obs Observation, dir string) Observation {
	marked := maps.Clone(obs)
	for stage, text := range obs {
		if bytes.Contains(text, []byte(dir)) {
			marked[stage] = bytes.ReplaceAll(text, []byte(dir), []byte(RootMark))
		}
	}
	return marked
}
