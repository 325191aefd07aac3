package casefiles

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
)

// recordGroups rewrites the expected groups of a split file, and nothing else in it.
//
// An output may not fit its group: one with a blank line, say, where a blank line
// ends a case. So each is tried in its own block first, and then the whole file must
// split into the same cases as before.
func (r *recorder) recordGroups(path string, cases []*Case) error {
	f, err := readFile(r.filename(path))
	if err != nil {
		return err
	}
	text, err := splitText(f.data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	blocks := blocksIn(r.split, text)
	wanted := contentsOf(blocks, text)
	place := map[string]int{}
	for i, name := range namesOf(blocks, text) {
		place[asText(path)+"#"+name] = i
	}

	var edits []edit
	var edited []*Case
	for _, c := range cases {
		output, recorded := r.outputs[c.ID]
		i, found := place[c.ID]
		switch {
		case !recorded:
		case !found || wanted[i].program != string(c.Program):
			r.leave([]*Case{c}, "it was edited while it ran")
		case blocks[i].expected == absent:
			r.Groupless++
		case wanted[i].expected == string(output):
			r.Unchanged++
		case !fitsGroup(r.split, text, blocks[i:], output):
			r.leave([]*Case{c}, "split.pattern would not read its output back")
		default:
			wanted[i].expected = string(output)
			edits = append(edits, edit{blocks[i].expected, output})
			edited = append(edited, c)
		}
	}
	if len(edits) == 0 {
		return nil
	}
	data := applyEdits(f.data, edits)
	if text, err = splitText(data); err != nil || len(data) > maxFile || !slices.Equal(contentsOf(blocksIn(r.split, text), text), wanted) {
		r.leave(edited, path+" would not be read back as the same cases")
		return nil
	}
	return r.write(path, data, len(edited))
}

// contents are the texts of a block's groups.
type contents struct{ program, stdin, expected, name string }

func contentsOf(blocks []block, text []byte) []contents {
	all := make([]contents, len(blocks))
	for i, b := range blocks {
		all[i] = contents{string(b.program.in(text)), string(b.stdin.in(text)), string(b.expected.in(text)), string(b.name.in(text))}
	}
	return all
}

// fitsGroup reports whether the first of the blocks would be read back with output as
// its expected group. It looks no further than the end of the second.
func fitsGroup(pattern *regexp.Regexp, text []byte, blocks []block, output []byte) bool {
	b, end := blocks[0], len(text)
	if len(blocks) > 1 {
		end = blocks[1].whole.end
	}
	want := contentsOf(blocks[:1], text)[0]
	want.expected = string(output)
	excerpt := slices.Concat(text[b.whole.start:b.expected.start], output, text[b.expected.end:end])
	got := contentsOf(blocksIn(pattern, excerpt), excerpt)
	return len(got) > 0 && got[0] == want && !bytes.Contains(output, []byte(crlf))
}

const crlf = "\r\n"

// An edit replaces a span of the text that [splitText] gives.
type edit struct {
	span
	with []byte
}

// applyEdits makes edits, which are in order, in the file as it was saved. New lines
// end as the file's first does.
func applyEdits(data []byte, edits []edit) []byte {
	lineEnd := []byte("\n")
	if first, _, _ := bytes.Cut(data, lineEnd); bytes.HasSuffix(first, []byte("\r")) {
		lineEnd = []byte(crlf)
	}
	if bytes.HasSuffix(data, []byte("\r")) { // which a line feed alone would join
		data = slices.Concat(data, []byte(crlf))
	} else if !bytes.HasSuffix(data, []byte("\n")) {
		data = slices.Concat(data, lineEnd)
	}
	// inData and inText are one place, in the file and in its text.
	inData, inText := len(data)-len(bytes.TrimPrefix(data, []byte("\uFEFF"))), 0
	advance := func(to int) int {
		for ; inText < to; inText++ {
			if bytes.HasPrefix(data[inData:], []byte(crlf)) {
				inData++
			}
			inData++
		}
		return inData
	}
	var result []byte
	copied := 0
	for _, e := range edits {
		result = append(result, data[copied:advance(e.start)]...)
		result = append(result, bytes.ReplaceAll(e.with, []byte("\n"), lineEnd)...)
		copied = advance(e.end)
	}
	return append(result, data[copied:]...)
}
