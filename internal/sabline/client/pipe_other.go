//go:build !linux

package client

import (
	"io"
	"os"
)

// replyPipe returns a pipe. Closing its reader interrupts it.
func replyPipe() (io.ReadCloser, *os.File, error) { return os.Pipe() }
