package gate

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode/utf8"
)

// An Output is what the two sides wrote in one stage, fit to show and to store.
// Two Outputs are equal only if the bytes that they stand for are.
type Output struct {
	Stage Stage `json:"stage"`
	// Skipped is how many lines, the same on both sides, are left out at the start.
	Skipped int `json:"skipped,omitzero"`
	// Left and Right are UTF-8, with \xNN for each byte that was not. A long text
	// is cut down to the part around the first difference.
	Left  string `json:"left"`
	Right string `json:"right"`
	// Digest is the SHA-256 of both whole texts, if either was cut or escaped.
	Digest string `json:"digest,omitzero"`
}

// An Output keeps maxOutput bytes of each text, of which at most outputLead are
// before the first difference.
const (
	maxOutput  = 4 << 10
	outputLead = 1 << 10
)

func newOutput(stage Stage, l, r []byte) Output {
	o, start, dots := Output{Stage: stage}, 0, ""
	if same := commonPrefix(l, r); max(len(l), len(r)) > maxOutput && same > outputLead && !bytes.Equal(l, r) {
		start = same - outputLead
		if i := bytes.IndexByte(l[start:same], '\n'); i >= 0 {
			start += i + 1
		} else {
			start = runeStart(l[:same], start)
			dots = "..."
		}
		o.Skipped = bytes.Count(l[:start], []byte("\n"))
	}
	o.Left, o.Right = dots+storable(l[start:]), dots+storable(r[start:])
	if o.Left != string(l) || o.Right != string(r) {
		o.Digest = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d %s%s", len(l), l, r)))
	}
	return o
}

// storable returns the start of text, as UTF-8.
func storable(text []byte) string {
	var b strings.Builder
	for len(text) > 0 {
		if b.Len() >= maxOutput {
			return b.String() + "..."
		}
		r, n := utf8.DecodeRune(text)
		if r == utf8.RuneError && n == 1 {
			fmt.Fprintf(&b, `\x%02x`, text[0])
		} else {
			b.Write(text[:n])
		}
		text = text[n:]
	}
	return b.String()
}

func commonPrefix(a, b []byte) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
