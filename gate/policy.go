package gate

import (
	"bytes"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A Policy says how much of a stage has to agree. It applies after the masks.
type Policy string

// The policies.
const (
	Exact       Policy = "exact"    // every byte; also the zero Policy
	SortedLines Policy = "sorted"   // the lines, in any order
	JSONValues  Policy = "json"     // a sequence of JSON values, however they are spelt; other text, every byte
	Success     Policy = "success"  // whether the text is the exit status 0
	Presence    Policy = "presence" // whether there is anything
	Ignored     Policy = "ignored"  // nothing
)

// apply returns what is compared of text.
func (p Policy) apply(text []byte) []byte {
	if len(text) == 0 {
		return nil
	}
	switch p {
	case SortedLines:
		return sortLines(text)
	case JSONValues:
		if values, ok := tidyJSON(text); ok {
			return values
		}
	case Success:
		if string(bytes.TrimSpace(text)) != "0" {
			return []byte("not 0\n")
		}
	case Presence:
		return []byte("(something)\n")
	case Ignored:
		return nil
	}
	return text
}

func sortLines(text []byte) []byte {
	body, ended := bytes.CutSuffix(text, []byte("\n"))
	lines := bytes.Split(body, []byte("\n"))
	slices.SortFunc(lines, bytes.Compare)
	if ended {
		lines = append(lines, nil)
	}
	return bytes.Join(lines, []byte("\n"))
}

// tidyJSON writes a sequence of JSON values one to a line, with no spaces, keys
// in order and strings spelt one way. Numbers keep their spelling, which a
// tolerance needs; [Terms.align] compares them. A repeated key or a string that
// is not Unicode has no one meaning, and is not JSON here.
func tidyJSON(text []byte) (values []byte, ok bool) {
	decoder := jsontext.NewDecoder(bytes.NewReader(text))
	for {
		value, err := decoder.ReadValue()
		if err != nil {
			return values, err == io.EOF
		}
		value = value.Clone()
		if value.Format(jsontext.ReorderRawObjects(true)) != nil {
			return nil, false
		}
		values = append(append(values, value...), '\n')
	}
}
