//go:build !unix

package userfile

import "os"

// openWithoutWaiting opens a file for reading. Here that never waits for a writer.
func openWithoutWaiting(path string) (*os.File, error) { return os.Open(path) }
