// Package proc holds the kernel calls that tie a child process's life to its
// parent's, and that cap its memory.
package proc
