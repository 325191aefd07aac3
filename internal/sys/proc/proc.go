// Package proc holds the kernel calls that tie a child process's life to its
// parent's, and that cap its memory.
package proc

import "errors"

// ErrPastCap ends the context of a process that has passed its memory cap.
var ErrPastCap = errors.New("it passed its memory cap")
