//go:build !unix

package accepted

// lockDirectory cannot lock a directory here.
func lockDirectory(string) (unlock func(), locked bool) { return nil, false }
