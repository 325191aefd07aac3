//go:build !windows

package python

import (
	"os"
	"os/exec"
)

// inherit gives f to cmd, and returns the descriptor that it will have there.
func inherit(cmd *exec.Cmd, f *os.File) (uintptr, error) {
	cmd.ExtraFiles = []*os.File{f}
	return 3, nil
}
