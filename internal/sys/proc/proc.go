// Package proc holds the kernel calls that tie a child process's life to its
// parent's, and that cap its memory.
//
// A [Supervisor] runs commands that cannot be trusted to clean up after
// themselves. [Run] is for tools, such as a build, whose daemons may stay.
package proc

import "errors"

// ErrPastCap says that a process has passed its memory cap.
var ErrPastCap = errors.New("it passed its memory cap")
