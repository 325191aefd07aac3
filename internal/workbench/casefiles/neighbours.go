package casefiles

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
)

// The limits on neighbours.
const (
	maxNeighbours        = 256      // files and directories, for one case
	maxNeighbourBytes    = 64 << 20 // for one case
	maxAllNeighbourBytes = 1 << 30  // for a suite, which is held in memory
)

var errTooManyBytes = fmt.Errorf("the cases name more than %d MiB of other files; check fewer at a time", maxAllNeighbourBytes>>20)

// A neighbourhood finds the files that cases name, and those that they name. It
// reads each file once, and works out what it names once for each working directory.
type neighbourhood struct {
	index index
	files map[string]readResult // by filename
	held  int                   // bytes in files
	named map[namer]*named
}

type readResult struct {
	file *file
	err  error
}

// A namer is a file that is used by the cases of one directory.
type namer struct {
	file *file
	home *home
}

// A shortfall says why a case lacks something that it names. A field is set if that
// happened, to the filename.
type shortfall struct{ overLimit, largeDir, unreadable string }

// neighboursOf returns a case's neighbours, nearest first. Support files are not among
// them, but what those name is, if the case names them.
func (n *neighbourhood) neighboursOf(c *Case) (neighbours []*file, lack shortfall, err error) {
	seen := map[string]bool{filepath.Join(c.home.dir, c.Name()): true}
	tried, size := 0, 0
	for queue := []*named{namedIn(c.Program, n.index, c.home, c.home.dir)}; len(queue) > 0; queue = queue[1:] {
		lack.largeDir = cmp.Or(lack.largeDir, queue[0].largeDir)
		for _, e := range queue[0].entries {
			if seen[e.filename] {
				continue
			}
			seen[e.filename] = true
			supported := c.home.supports[e.filename]
			if !supported {
				tried++
			}
			if tried > maxNeighbours {
				lack.overLimit = e.filename
				return neighbours, lack, nil
			}
			f, err := n.file(e)
			switch {
			case errors.Is(err, errTooManyBytes):
				return nil, lack, err
			case err != nil:
				lack.unreadable = cmp.Or(lack.unreadable, e.filename)
			case supported:
				queue = append(queue, n.namedBy(f, c.home))
			case size+len(f.data) > maxNeighbourBytes:
				lack.overLimit = cmp.Or(lack.overLimit, e.filename)
			default:
				size += len(f.data)
				neighbours = append(neighbours, f)
				queue = append(queue, n.namedBy(f, c.home))
			}
		}
	}
	return neighbours, lack, nil
}

// file reads an entry, unless it has been read.
func (n *neighbourhood) file(e entry) (*file, error) {
	r, done := n.files[e.filename]
	if done {
		return r.file, r.err
	}
	if r.file, r.err = e.read(); r.err == nil {
		n.held += len(r.file.data)
	}
	if n.held > maxAllNeighbourBytes {
		return nil, errTooManyBytes
	}
	n.files[e.filename] = r
	return r.file, r.err
}

// namedBy returns what a neighbour names. Some languages look beside the file that
// has the name, and others in the working directory.
func (n *neighbourhood) namedBy(f *file, h *home) *named {
	key := namer{f, h}
	if n.named[key] == nil {
		text := f.data
		if bytes.Contains(text[:min(len(text), 1<<10)], []byte{0}) {
			text = nil // it is no program's source
		}
		n.named[key] = namedIn(text, n.index, h, slices.Compact([]string{filepath.Dir(f.filename), h.dir})...)
	}
	return n.named[key]
}
