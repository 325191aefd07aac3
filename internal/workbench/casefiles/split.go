package casefiles

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lockstep/internal/sys/userfile"
)

// The groups of a split pattern.
const (
	programGroup  = "program"
	stdinGroup    = "stdin"
	expectedGroup = "expected"
	nameGroup     = "name"
)

func compileSplit(text string) (*regexp.Regexp, error) {
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, err
	}
	known := []string{programGroup, stdinGroup, expectedGroup, nameGroup}
	for _, name := range pattern.SubexpNames() {
		if name != "" && !slices.Contains(known, name) {
			return nil, fmt.Errorf("it has a group named %q, and the names are %s", name, strings.Join(known, ", "))
		}
	}
	if pattern.SubexpIndex(programGroup) < 0 {
		return nil, errors.New("it needs a group (?P<program>...)")
	}
	return pattern, nil
}

// A span is the bytes of a text from start up to end. A group that took no part in
// a match has the span absent.
type span struct{ start, end int }

var absent = span{-1, -1}

func (s span) in(text []byte) []byte {
	if s == absent {
		return nil
	}
	return text[s.start:s.end:s.end]
}

// A block is one match of the split pattern, which is one case.
type block struct{ whole, program, stdin, expected, name span }

// blocksIn returns the matches in text, but for those that are only white space.
func blocksIn(pattern *regexp.Regexp, text []byte) (blocks []block) {
	for _, match := range pattern.FindAllSubmatchIndex(text, -1) {
		// Alternatives may each have a group of one name.
		group := func(name string) span {
			for i, each := range pattern.SubexpNames() {
				if each == name && match[2*i] >= 0 {
					return span{match[2*i], match[2*i+1]}
				}
			}
			return absent
		}
		whole, program := span{match[0], match[1]}, group(programGroup)
		if !blank(whole.in(text)) && program != absent {
			blocks = append(blocks, block{whole, program, group(stdinGroup), group(expectedGroup), group(nameGroup)})
		}
	}
	return blocks
}

func blank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

// splitText returns a split file as the pattern sees it: with no byte-order mark,
// LF for CRLF, and a line feed at the end.
func splitText(data []byte) ([]byte, error) {
	if userfile.IsUTF16(data) {
		return nil, userfile.ErrUTF16
	}
	text := userfile.Clean(data)
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(slices.Clip(text), '\n')
	}
	return text, nil
}

// namesOf returns what follows # in the id of each block: its name, or else a hash
// of its program and input. A name that is taken gets the hash too, and what is
// still taken gets a number.
func namesOf(blocks []block, text []byte) []string {
	names := make([]string, len(blocks))
	uses := map[string]int{}
	for i, b := range blocks {
		name := asText(strings.Join(strings.Fields(string(b.name.in(text))), " "))
		if name == "" {
			name = b.hash(text)
		} else if uses[name] > 0 {
			name += "~" + b.hash(text)
		}
		for base := name; uses[name] > 0; {
			uses[base]++
			name = fmt.Sprintf("%s~%d", base, uses[base])
		}
		uses[name] = 1
		names[i] = name
	}
	return names
}

func (b block) hash(text []byte) string {
	program := b.program.in(text)
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s%s", len(program), program, b.stdin.in(text)))
	return fmt.Sprintf("%x", sum[:4])
}

// linesOf returns the line on which each block's text begins, and the lines that
// are not blank and have no text in any block.
func linesOf(blocks []block, text []byte) (starts, unmatched []int) {
	number, offset := 0, 0
	unended := blocks
	for line := range bytes.Lines(text) {
		number++
		indent := len(line) - len(bytes.TrimLeftFunc(line, unicode.IsSpace))
		words := span{offset + indent, offset + indent + len(bytes.TrimSpace(line))}
		offset += len(line)
		if blank(line) {
			continue
		}
		for len(starts) < len(blocks) && blocks[len(starts)].whole.start < words.end {
			starts = append(starts, number)
		}
		for len(unended) > 0 && unended[0].whole.end <= words.start {
			unended = unended[1:]
		}
		if len(unended) == 0 || unended[0].whole.start >= words.end {
			unmatched = append(unmatched, number)
		}
	}
	return starts, unmatched
}
