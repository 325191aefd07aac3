package target

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// A difference is where two observations first part, and what each has there.
type difference struct {
	// place is a JSON path without its indexes, such as "end.problems[].line".
	place       string
	left, right string
}

func firstDifference(left, right observation) *difference {
	// Only the last frame is an end frame, so a side with fewer differs at that one.
	for i := range min(len(left.frames), len(right.frames)) {
		if place := differingPath(left.frames[i], right.frames[i]); place != "" {
			return &difference{place, string(left.frames[i]), string(right.frames[i])}
		}
	}
	if left.files != right.files {
		return &difference{"the files left behind", left.files, right.files}
	}
	return nil
}

// masked reports whether the value at path is one that runtimes may write differently.
func masked(path string) bool {
	for _, parent := range []string{"end.receipt.predicate.", "event.receipt.predicate.", "event."} {
		if field, ok := strings.CutPrefix(path, parent); ok {
			return slices.Contains([]string{"producer.name", "producer.version", "startedAt", "wall_time_ms"}, field)
		}
	}
	return false
}

// differingPath returns the path at which the bytes of two frames first differ, masked
// values aside, or "" if they do not.
func differingPath(left, right []byte) string {
	if bytes.Equal(left, right) {
		return ""
	}
	l, r := newCursor(left), newCursor(right)
	for {
		a, moreLeft := l.next()
		b, moreRight := r.next()
		if !bytes.Equal(a, b) && !(l.atValue && r.atValue && masked(l.path())) {
			if l.atKey && r.atKey {
				return l.path() + " or " + r.path()
			}
			return cmp.Or(l.path(), r.path(), "the frame")
		}
		if !moreLeft && !moreRight {
			return ""
		}
	}
}

// A cursor goes through a frame a token at a time.
type cursor struct {
	frame   []byte
	decoder *json.Decoder
	offset  int64
	// steps lead to the token: "[]" in an array, and in an object "." and the latest key.
	steps []string
	// The token is a key, or a value that has no parts, or else a bracket.
	atKey, atValue bool
}

func newCursor(frame []byte) *cursor {
	decoder := json.NewDecoder(bytes.NewReader(frame))
	decoder.UseNumber()
	return &cursor{frame: frame, decoder: decoder}
}

func (c *cursor) path() string { return strings.TrimPrefix(strings.Join(c.steps, ""), ".") }

// next returns the next token as it was written, with the punctuation before it. Where
// the frame ends or stops being JSON, it returns whatever is left, and false.
func (c *cursor) next() (text []byte, more bool) {
	token, err := c.decoder.Token()
	if err != nil {
		c.atKey, c.atValue = false, false
		return c.frame[c.offset:], false
	}
	last := len(c.steps) - 1
	key, isString := token.(string)
	_, isBracket := token.(json.Delim)
	c.atKey = isString && !c.atKey && last >= 0 && c.steps[last] != "[]"
	c.atValue = !c.atKey && !isBracket
	switch {
	case c.atKey:
		c.steps[last] = "." + key
	case token == json.Delim('{'):
		c.steps = append(c.steps, "")
	case token == json.Delim('['):
		c.steps = append(c.steps, "[]")
	case isBracket:
		c.steps = c.steps[:last]
	}
	start := c.offset
	c.offset = c.decoder.InputOffset()
	return c.frame[start:c.offset], true
}
