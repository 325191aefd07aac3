package gate

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"lockstep/internal/sys/jsonspan"
	"lockstep/internal/sys/printable"
)

// How many bytes of a long value are shown before and after the first
// differing byte.
const (
	contextBefore = 80
	contextAfter  = 120
)

// FirstDifference says where two texts first differ: the line, and the JSON
// path within it if the line is JSON. It returns what each has there, cut down
// to the part around the differing byte. at is "" if the texts are equal.
func FirstDifference(a, b []byte) (at, inA, inB string) {
	offset := commonPrefix(a, b)
	if offset == len(a) && offset == len(b) {
		return "", "", ""
	}
	start := bytes.LastIndexByte(a[:offset], '\n') + 1
	at = fmt.Sprintf("line %d", bytes.Count(a[:start], []byte("\n"))+1)
	offset -= start
	lineA, _, endedA := bytes.Cut(a[start:], []byte("\n"))
	lineB, _, endedB := bytes.Cut(b[start:], []byte("\n"))

	pathA, spanA, okA := jsonspan.At(lineA, offset)
	pathB, spanB, okB := jsonspan.At(lineB, offset)
	if okA && okB {
		// Where one side has a value and the other has none, the shorter path is true of both.
		if len(pathB) < len(pathA) {
			pathA = pathB
		}
		if pathA != "" {
			at += ", " + pathA
		}
		inA, inB = excerpt(lineA, spanA, offset), excerpt(lineB, spanB, offset)
		if inA != inB { // else the values are equal and what follows them is not
			return at, inA, inB
		}
	}
	return at, wholeLine(lineA, offset, endedA), wholeLine(lineB, offset, endedB)
}

func wholeLine(line []byte, offset int, ended bool) string {
	shown := excerpt(line, jsonspan.Span{End: len(line)}, offset)
	switch {
	case len(line) == 0 && ended:
		return "(an empty line)"
	case len(line) == 0:
		return "(nothing)"
	case len(line) == offset && !ended:
		return shown + " (and no line feed)"
	}
	return shown
}

// runeStart returns the first offset from i on at which a character of text begins.
func runeStart(text []byte, i int) int {
	for i < len(text) && !utf8.RuneStart(text[i]) {
		i++
	}
	return i
}

// excerpt returns the part of line[span] that is near offset.
func excerpt(line []byte, span jsonspan.Span, offset int) string {
	start, dots := span.Start, ""
	if offset-start > contextBefore {
		start = runeStart(line[:offset], offset-contextBefore)
		dots = "..."
	}
	limit := offset - start + contextAfter
	return dots + printable.Clip(string(line[start:min(span.End, start+limit+1)]), limit)
}
