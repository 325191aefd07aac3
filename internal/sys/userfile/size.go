package userfile

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
)

// A Size is a number of bytes. In a TOML file it is that number, or a text with
// a unit, such as "500 MiB" or "2 GB". Only the number can be negative.
type Size int

// UnmarshalText reads a number with a unit.
func (s *Size) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	// ParseBytes would read "1,5 GiB" as 15 GiB, and "1.5", whose unit was forgotten, as 1.
	misread := bytes.ContainsRune(text, ',') || bytes.ContainsRune(text, '.') && !bytes.ContainsFunc(text, unicode.IsLetter)
	if err != nil || n > math.MaxInt || misread {
		return fmt.Errorf(`%q is not a size, such as 1048576 or "500 MiB"`, text)
	}
	*s = Size(n)
	return nil
}

// String returns the size for a message, rounded, as in "64 MiB".
func (s Size) String() string { return strings.Replace(humanize.IBytes(uint64(s)), ".0 ", " ", 1) }
