package protocol

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
)

// A File is the outcome of reading a file: its bytes, or the fault met.
type File struct {
	Path  string `json:"path"`
	Data  []byte `json:"data,omitzero"`
	Fault string `json:"fault,omitzero"`
}

// ReadFile reads the file at path. It stops one byte past limit, so a longer
// file shows as len(Data) > limit.
func ReadFile(path string, limit int64) File {
	f, err := os.Open(path)
	if err != nil {
		return File{Path: path, Fault: Fault(err)}
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, min(limit, math.MaxInt64-1)+1))
	if err != nil {
		return File{Path: path, Fault: Fault(err)}
	}
	return File{Path: path, Data: data}
}

// ReadRegularFile is [ReadFile] for a path that nobody stands by to feed: it
// refuses a pipe or a device, which could block for ever.
func ReadRegularFile(path string, limit int64) File {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return File{Path: path, Fault: "not a regular file"}
	}
	return ReadFile(path, limit)
}

// Source returns the source file that the program spells as path: the entry of
// r.Sources with exactly that spelling, or else the file on disk, from r.Dir.
// A file longer than [MaxSource] shows as in [ReadFile].
//
// Only regular files are read from disk: /dev/stdin is the protocol itself.
func (r *Request) Source(path string) File {
	for _, f := range r.Sources {
		if f.Path == path {
			return f
		}
	}
	f := ReadRegularFile(r.onDisk(path), MaxSource)
	f.Path = path
	return f
}

// Fault returns the cause of err without the path, which messages name themselves.
func Fault(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}
