package gate

import (
	"bytes"
	"maps"
	"regexp"
	"slices"

	"lockstep/internal/sys/jsonspan"
)

// A Mask hides something that may rightly differ, such as a time. It has either
// a Path or a Pattern.
type Mask struct {
	// Name is what a [Result] counts it under. Several masks may share one.
	Name  string
	Stage Stage
	// Path is object keys, outermost first. The mask applies to each line that is
	// JSON and has a string or a number there. The value's presence and type are
	// still compared, as is every other byte.
	Path []string
	// Pattern's matches, unless they are empty, are replaced with {Name}. It sees
	// RootMark for the directory.
	Pattern *regexp.Regexp
}

// What values at a path are replaced with.
const (
	maskedString = `"*"`
	maskedNumber = `0`
)

// A maskSet holds the masks of each stage.
type maskSet map[Stage]*stageMasks

type stageMasks struct {
	paths    [][]string
	names    []string // of paths
	keys     [][]byte // in which the paths end, each once
	patterns []Mask
}

// maskUses counts how often the masks of each name applied.
type maskUses map[string]int

func newMaskSet(masks []Mask) maskSet {
	set := maskSet{}
	for _, m := range masks {
		if set[m.Stage] == nil {
			set[m.Stage] = new(stageMasks)
		}
		s := set[m.Stage]
		if m.Pattern != nil {
			s.patterns = append(s.patterns, m)
			continue
		}
		s.paths = append(s.paths, m.Path)
		s.names = append(s.names, m.Name)
		key := []byte(m.Path[len(m.Path)-1])
		if !slices.ContainsFunc(s.keys, func(k []byte) bool { return bytes.Equal(k, key) }) {
			s.keys = append(s.keys, key)
		}
	}
	return set
}

// apply returns an observation, masked.
func (set maskSet) apply(raw Observation, root rootSpellings, uses maskUses) Observation {
	obs := maps.Clone(raw)
	for stage, masks := range set {
		text, ok := obs[stage]
		if !ok {
			continue
		}
		masked := make([]byte, 0, len(text))
		for line := range bytes.Lines(text) {
			masked = masks.appendMasked(masked, line, uses)
		}
		for _, m := range masks.patterns {
			masked = m.Pattern.ReplaceAllFunc(root.mark(masked), func(match []byte) []byte {
				if len(match) == 0 {
					return nil
				}
				uses[m.Name]++
				return m.mark()
			})
		}
		obs[stage] = masked
	}
	return obs
}

func (s *stageMasks) appendMasked(dst, line []byte, uses maskUses) []byte {
	// Most lines have none of the keys, and need not be parsed.
	if !slices.ContainsFunc(s.keys, func(key []byte) bool { return bytes.Contains(line, key) }) {
		return append(dst, line...)
	}
	copied := 0
	for _, found := range jsonspan.Find(line, s.paths...) {
		var standIn string
		switch c := line[found.Start]; {
		case c == '"':
			standIn = maskedString
		case c == '-' || '0' <= c && c <= '9':
			standIn = maskedNumber
		default:
			continue
		}
		dst = append(append(dst, line[copied:found.Start]...), standIn...)
		copied = found.End
		uses[s.names[slices.IndexFunc(s.paths, func(path []string) bool { return slices.Equal(path, found.Path) })]]++
	}
	return append(dst, line[copied:]...)
}

// leaveSomething reports whether a masked text holds more than marks and space.
func (set maskSet) leaveSomething(stage Stage, text []byte) bool {
	if masks := set[stage]; masks != nil {
		for _, m := range masks.patterns {
			text = bytes.ReplaceAll(text, m.mark(), nil)
		}
	}
	return len(bytes.TrimSpace(text)) > 0
}

// mark returns what a pattern's matches are replaced with.
func (m Mask) mark() []byte { return []byte("{" + m.Name + "}") }
