package gate

import (
	"bytes"
	"slices"
)

// A Policy says how much of a stage has to agree. It applies after the masks.
type Policy string

// The policies.
const (
	Exact       Policy = "exact"    // every byte; also the zero Policy
	SortedLines Policy = "sorted"   // the lines, in any order
	Presence    Policy = "presence" // whether there is anything
	Ignored     Policy = "ignored"  // nothing
)

// apply returns what is compared of text.
func (p Policy) apply(text []byte) []byte {
	switch {
	case p == Ignored || len(text) == 0:
		return nil
	case p == Presence:
		return []byte("(something)\n")
	case p == SortedLines:
		body, ended := bytes.CutSuffix(text, []byte("\n"))
		lines := bytes.Split(body, []byte("\n"))
		slices.SortFunc(lines, bytes.Compare)
		if ended {
			lines = append(lines, nil)
		}
		return bytes.Join(lines, []byte("\n"))
	}
	return text
}
