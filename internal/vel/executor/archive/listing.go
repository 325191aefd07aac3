package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/go-json-experiment/json"
)

// The limits, in bytes, of an archive's file, of what it would unpack to, and of
// its listing.
const (
	MaxFile     = 256 << 20
	maxUnpacked = 1 << 30
	maxListing  = 4 << 20
)

var (
	errUnknown   = errors.New("it is not a zip or tar archive, or is truncated before its first entry")
	errTruncated = errors.New("the archive is truncated")
	errDamaged   = errors.New("the archive is truncated or damaged")
	errBomb      = errors.New("the archive would unpack to over 1 GiB")
	errLong      = errors.New("the archive's listing would be over 4 MiB")
)

// parse returns the listing of an archive, whose first bytes tell its format.
func parse(file io.ReaderAt, size int64) ([]byte, error) {
	whole := io.NewSectionReader(file, 0, min(size, MaxFile))
	magic := make([]byte, 4)
	if _, err := whole.ReadAt(magic, 0); err != nil {
		return nil, errUnknown
	}
	format, read := "tar", readTar
	switch {
	case string(magic) == "PK\x03\x04", string(magic) == "PK\x05\x06":
		format, read = "zip", readZip
	case string(magic[:2]) == "\x1f\x8b":
		format, read = "tar.gz", readGzippedTar
	}
	var l listing
	fmt.Fprintf(&l.text, `{"format":%q,"entries":[`, format)
	if err := read(whole, &l); err != nil {
		return nil, err
	}
	return append(l.text.Bytes(), closing...), nil
}

const closing = "]}"

// A listing is JSON that lacks its closing, and the totals that are held to limits.
type listing struct {
	text     bytes.Buffer
	entries  int
	unpacked uint64
}

type entry struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Size uint64 `json:"size"` // as the archive claims
}

func (l *listing) add(name string, mode fs.FileMode, size uint64) error {
	if size > maxUnpacked-l.unpacked {
		return errBomb
	}
	if l.entries > 0 {
		l.text.WriteByte(',')
	}
	l.entries++
	l.unpacked += size
	if err := json.MarshalWrite(&l.text, entry{strings.ToValidUTF8(name, "\uFFFD"), typeName(mode), size}); err != nil {
		return err
	}
	if l.text.Len()+len(closing) > maxListing {
		return errLong
	}
	return nil
}

func typeName(mode fs.FileMode) string {
	switch mode.Type() {
	case 0:
		return "file"
	case fs.ModeDir:
		return "directory"
	case fs.ModeSymlink:
		return "link"
	}
	return "other"
}
