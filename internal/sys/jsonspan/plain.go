package jsonspan

import "encoding/binary"

// IsPlain reports whether s is printable ASCII with no quote or backslash, and so
// stands for itself in a JSON string. It looks at eight bytes at a time.
func IsPlain(s []byte) bool {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; len(s) >= 8; s = s[8:] {
		// Each term sets the top bit of some byte if any is of the sort that it names.
		word := binary.LittleEndian.Uint64(s)
		control := word - ' '*ones
		pastTilde := word | (word + ones)
		quote := (word ^ '"'*ones) - ones
		backslash := (word ^ '\\'*ones) - ones
		if (control|pastTilde|quote|backslash)&tops != 0 {
			return false
		}
	}
	for _, c := range s {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}
