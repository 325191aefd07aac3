//go:build !linux

package atomicfile

import (
	"errors"
	"os"
)

// Only Linux has files with no name.

func createUnnamed(string, []byte) bool { return false }

func openUnnamed(string) (*os.File, error) { return nil, errors.ErrUnsupported }
