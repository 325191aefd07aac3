// Package gocover reads which blocks of its code a program ran, from the files
// that it leaves in $GOCOVERDIR if it was built with "go build -cover".
//
// Go's own reader is internal to it, and "go tool covdata" takes far longer than
// the program that it reports on. The format is that of internal/coverage/defs.go.
package gocover

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Take returns a number for each block that ran, and removes the files of counters
// that say so. A block has the same number in every run of one build.
func Take(dir string) (blocks []uint64, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "covcounters.") || !entry.Type().IsRegular() {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		data, err := os.ReadFile(path)
		if err = errors.Join(err, os.Remove(path)); err != nil {
			return nil, err
		}
		if blocks, err = appendBlocks(blocks, data); err != nil {
			return nil, fmt.Errorf("reading the coverage in %s: %w", entry.Name(), err)
		}
	}
	return blocks, nil
}

// A header begins a file of counters, and its first segment. A program that exits
// writes just one.
type header struct {
	Magic   [4]byte
	Version uint32
	Build   [2]uint64 // a hash of the program's blocks
	Flavor  uint8
	_       [7]byte

	Functions     uint64
	StringsSize   uint32
	ArgumentsSize uint32
}

const (
	magic   = "\x00cwm"
	version = 1
	varints = 2 // the flavor in which each number is a ULEB128
)

var errCutShort = errors.New("it is cut short")

func appendBlocks(blocks []uint64, data []byte) ([]uint64, error) {
	var h header
	size, err := binary.Decode(data, binary.LittleEndian, &h)
	if err != nil {
		return nil, errCutShort
	}
	if string(h.Magic[:]) != magic || h.Version != version || h.Flavor != varints {
		return nil, errors.New("it is not in the format that Go 1.20 to 1.26 write")
	}
	start := (uint64(size) + uint64(h.StringsSize) + uint64(h.ArgumentsSize) + 3) &^ 3
	r := bytes.NewReader(data[min(start, uint64(len(data))):])
	next := func() (n uint64) {
		if err == nil {
			n, err = binary.ReadUvarint(r)
		}
		return n
	}
	for f := uint64(0); f < h.Functions && err == nil; f++ {
		counters := next()
		pkg := next()
		function := next()
		for i := uint64(0); i < counters && err == nil; i++ {
			if next() > 0 {
				blocks = append(blocks, h.Build[0]^(pkg<<44|function<<22|i))
			}
		}
	}
	if err != nil {
		return nil, errCutShort
	}
	return blocks, nil
}
