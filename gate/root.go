package gate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// RootMark stands for the directory of a trial in what laws and findings see,
// since that directory is another in every check.
const RootMark = "{ROOT}"

// rootSpellings are the ways in which a side may write the directory of a trial.
// A path of plain ASCII with forward slashes has only one.
type rootSpellings [][]byte

func spellRoot(dir string) (spellings rootSpellings) {
	for _, path := range []string{dir, filepath.ToSlash(dir)} {
		inJSON, _ := json.Marshal(path) // any string can be
		for _, quoted := range []string{`"` + path + `"`, strconv.Quote(path), string(inJSON), escapeToASCII(inJSON)} {
			spelling := []byte(quoted[1 : len(quoted)-1])
			if !slices.ContainsFunc(spellings, func(s []byte) bool { return bytes.Equal(s, spelling) }) {
				spellings = append(spellings, spelling)
			}
		}
	}
	return spellings
}

// escapeToASCII writes each character of a JSON text that is not ASCII as \uXXXX.
func escapeToASCII(text []byte) string {
	var b strings.Builder
	for _, unit := range utf16.Encode(bytes.Runes(text)) {
		if unit < utf8.RuneSelf {
			b.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// mark returns text with RootMark for the directory.
func (spellings rootSpellings) mark(text []byte) []byte {
	for _, spelling := range spellings {
		if bytes.Contains(text, spelling) {
			text = bytes.ReplaceAll(text, spelling, []byte(RootMark))
		}
	}
	return text
}

func (spellings rootSpellings) markAll(seen Observation) Observation {
	marked := make(Observation, len(seen))
	for stage, text := range seen {
		marked[stage] = spellings.mark(text)
	}
	return marked
}
