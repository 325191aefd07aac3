package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"lockstep/protocol"
)

// ceilingVariable names a ceiling that is held as well as the system's.
const ceilingVariable = "SABLINE_CEILING"

// installedCeilings reads the ceilings that bind a run now. One that cannot be
// read is returned with its fault, and refuses every run.
func installedCeilings(systemPath string) []protocol.File {
	var ceilings []protocol.File
	if !absent(systemPath) {
		ceilings = append(ceilings, readCeiling(systemPath))
	}
	if path := os.Getenv(ceilingVariable); path != "" {
		ceilings = append(ceilings, readCeiling(path))
	}
	return ceilings
}

// absent reports whether it is certain that nothing was put at path. It is not
// if path, or a directory above it, is a dangling link or cannot be examined.
func absent(path string) bool {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	parent := filepath.Dir(path)
	_, err := os.Stat(parent)
	return err == nil || parent == path || absent(parent)
}

func readCeiling(path string) protocol.File {
	// An absolute path, since the run's directory need not be this process's.
	if !filepath.IsAbs(path) {
		if dir, err := os.Getwd(); err == nil {
			path = dir + string(filepath.Separator) + path
		}
	}
	return refuseUTF16(protocol.ReadRegularFile(path, protocol.MaxPolicy))
}
